"""Arrays of whole numbers that never overflow: int64 while they fit, Python's integers after."""

import math
from collections.abc import Iterable

import numpy as np

from .. import limits
from ..errors import TooLong

FITS = 62  # bits, which leaves room for one addition
BITS_PER_DIGIT = math.log2(10)
SLACK = 3  # how many times longer than its limit an exact value may be before it is put in lowest terms


def bits(values: np.ndarray) -> int:
    """The number of bits in the largest."""
    if values.size == 1:
        return int(values.item()).bit_length()
    return max(int(values.max(initial=0)), -int(values.min(initial=0))).bit_length()


def narrow(values: np.ndarray) -> np.ndarray:
    return values.astype(np.int64) if values.dtype == object and bits(values) <= FITS else values


def column(values: Iterable[int]) -> np.ndarray:
    return narrow(np.array(list(values), dtype=object))


def plus(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if object in (left.dtype, right.dtype):
        check_room(max(left.size, right.size) * max(bits(left), bits(right)) / BITS_PER_DIGIT)
    total: np.ndarray = left + right
    return total.astype(object) if total.dtype != object and bits(total) > FITS else total


def times(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if right.shape == (1,) and right[0] == 1:
        return left
    length = bits(left) + bits(right)
    if length <= FITS:
        return narrow(left * right)
    check_room(max(left.size, right.size) * length / BITS_PER_DIGIT)
    return np.asarray(left.astype(object) * right.astype(object))


def check_room(digits: float) -> None:
    if digits > limits.COLUMN_DIGITS:
        raise TooLong(f"the exact values of all hypotheses together pass the limit of {limits.COLUMN_DIGITS:,} digits")


def check_length(length: float, digits: float) -> None:
    """Refuse a number of so many bits if that is more than so many digits."""
    if length > digits * BITS_PER_DIGIT + 1:
        raise TooLong(
            f"an exact value passes the limit of {digits:,.0f} digits", "Leave out --exact, or use fewer draws."
        )


def check_column(length: float, rows: int, digits: float) -> None:
    """Refuse to work out so many numbers of this many bits, if they could not be reduced to so many digits."""
    check_length(length / SLACK, digits)
    check_room(rows * length / BITS_PER_DIGIT)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom as float64."""
    return np.asarray(top / bottom, dtype=float)


def binary_ratio(top: np.ndarray, bottom: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """top / bottom as a mantissa and a power of 2, however far outside a float's range it lies."""
    if object not in (top.dtype, bottom.dtype) or max(bits(top), bits(bottom)) < 1000:
        return np.frexp(ratio(top, bottom))
    top, bottom, length = top.astype(object), bottom.astype(object), np.frompyfunc(int.bit_length, 1, 1)
    gap = length(top) - length(bottom)
    mantissa, exponent = np.frexp(ratio(top << np.maximum(-gap, 0), bottom << np.maximum(gap, 0)))
    return mantissa, exponent + gap.astype(float)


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
