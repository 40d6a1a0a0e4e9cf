"""Arrays of whole numbers that never overflow: int64 while they fit, Python's integers after."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from ..errors import TooLong
from . import limits

FITS = 62  # bits, which leaves room for one addition
BITS_PER_DIGIT = math.log2(10)


def bits(values: np.ndarray) -> int:
    """The length of the largest."""
    if values.size == 1:
        return values.item().bit_length()
    return max(int(values.max(initial=0)), -int(values.min(initial=0))).bit_length()


def narrow(values: np.ndarray) -> np.ndarray:
    return values.astype(np.int64) if values.dtype == object and bits(values) <= FITS else values


def column(values: Iterable[int]) -> np.ndarray:
    return narrow(np.array(list(values), dtype=object))


def plus(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if object in (left.dtype, right.dtype):
        check_room(max(left.size, right.size) * max(bits(left), bits(right)) / BITS_PER_DIGIT)
    total = left + right
    return total.astype(object) if total.dtype != object and bits(total) > FITS else total


def times(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if right.shape == (1,) and right[0] == 1:
        return left
    length = bits(left) + bits(right)
    if length <= FITS:
        return narrow(left * right)
    check_room(max(left.size, right.size) * length / BITS_PER_DIGIT)
    return left.astype(object) * right.astype(object)


def check_room(digits: float) -> None:
    if digits > limits.COLUMN_DIGITS:
        raise TooLong(f"the exact values of all hypotheses together pass the limit of {limits.COLUMN_DIGITS:,} digits")


def check_length(length: float, digits: float) -> None:
    """Refuse a number of so many bits if that is more than so many digits."""
    if length > digits * BITS_PER_DIGIT + 1:
        raise TooLong(f"an exact value passes the limit of {digits:,.0f} digits")


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom as float64."""
    return np.asarray(top / bottom, dtype=float)


def pick(values: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
    """These rows of a column. A column of one value stands for that value in every row."""
    return values if len(values) == 1 else values[rows]


def item(values: np.ndarray, row: int) -> int:
    return int(values[0 if len(values) == 1 else row])


def passed(values: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """How many of the sorted marks each value has reached. For a few, comparing beats searching tenfold."""
    if len(marks) > 48:
        return marks.searchsorted(values, "right")
    count = (values >= marks[0]).view(np.uint8) if len(marks) else np.zeros(len(values), np.uint8)
    for mark in marks[1:]:
        count += (values >= mark).view(np.uint8)
    return count
