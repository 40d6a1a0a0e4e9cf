"""A column of exact fractions, one for each member of a family, without an object for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from . import integers
from .numerals import decimal_places, value_text


class Rationals:
    """top / bottom, not always in lowest terms. Bottoms are positive. An array of one value serves every row."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: np.ndarray, bottom: np.ndarray | None = None) -> None:
        self.top = top
        self.bottom = np.ones(1, np.int64) if bottom is None else bottom

    @classmethod
    def of(cls, *values: Fraction | int) -> Rationals:
        return cls(integers.column(v.numerator for v in values), integers.column(v.denominator for v in values))

    @classmethod
    def joined(cls, parts: Sequence[Rationals], sizes: Sequence[int]) -> Rationals:
        if len(parts) == 1:
            return parts[0]
        tops, bottoms = zip(*(part.arrays(size) for part, size in zip(parts, sizes, strict=True)), strict=True)
        return cls(np.concatenate(tops), np.concatenate(bottoms))

    def arrays(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        return np.broadcast_to(self.top, size), np.broadcast_to(self.bottom, size)

    def __len__(self) -> int:
        return len(self.top) if len(self.bottom) == 1 else len(self.bottom)

    def __getitem__(self, rows: np.ndarray | slice) -> Rationals:
        return Rationals(integers.pick(self.top, rows), integers.pick(self.bottom, rows))

    def at(self, row: int) -> Fraction:
        return Fraction(integers.item(self.top, row), integers.item(self.bottom, row))

    def floats(self) -> np.ndarray:
        return integers.ratio(self.top, self.bottom)

    def is_whole(self) -> np.ndarray:
        return self.top % self.bottom == 0 if integers.bits(self.bottom) > 1 else np.ones(1, bool)

    def floor(self) -> np.ndarray:
        return integers.narrow(self.top // self.bottom)

    def reduced(self) -> Rationals:
        divisor = np.gcd(self.top, self.bottom)
        return Rationals(integers.narrow(self.top // divisor), integers.narrow(self.bottom // divisor))

    def over_one_bottom(self, digits: float) -> tuple[np.ndarray, int]:
        """Python integers in the same proportions, and what to divide them by."""
        common = 1
        for bottom in set(self.bottom.tolist()):
            common = math.lcm(common, bottom)
            integers.check_length(common.bit_length(), digits)
            integers.check_room(len(self) * common.bit_length() / integers.BITS_PER_DIGIT)
        return self.top.astype(object) * (common // self.bottom.astype(object)), common

    def sum(self) -> Fraction:
        tops, bottom = self.over_one_bottom(math.inf)
        return Fraction(tops.sum(), bottom)

    def shares(self, digits: float) -> Rationals:
        """Scaled to total 1, over the lowest common bottom. Raises TooLong if that passes so many digits."""
        tops = self.over_one_bottom(digits * integers.SLACK)[0]
        tops //= math.gcd(*tops.tolist())
        integers.check_length(tops.sum().bit_length(), digits)
        return Rationals(tops, tops.sum(keepdims=True))

    def scattered(self, rows: np.ndarray, size: int) -> Rationals:
        """A column of this size with these values at these rows, and 0 elsewhere."""
        tops, bottom = np.zeros(size, object), self.bottom.astype(object)
        tops[rows] = self.top
        if len(bottom) > 1:
            bottom = np.ones(size, object)
            bottom[rows] = self.bottom
        return Rationals(tops, bottom)

    def ascending(self, size: int) -> np.ndarray:
        """The rows in the order of their values."""
        tops, bottoms = self.arrays(size)
        if len(self.bottom) == 1:
            return tops.argsort(kind="stable")
        if integers.bits(tops) + integers.bits(bottoms) < 50:  # then unequal fractions are unequal floats
            return np.argsort(tops / bottoms, kind="stable")
        return np.array(sorted(range(size), key=self.at))

    def aligned(self, other: Rationals) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Both tops over a common bottom, and that bottom."""
        divisor = np.gcd(self.bottom, other.bottom)
        mine, theirs = other.bottom // divisor, self.bottom // divisor
        return integers.times(self.top, mine), integers.times(other.top, theirs), integers.times(self.bottom, mine)

    def combined(self, other: Rationals, operation: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Rationals:
        left, right, bottom = self.aligned(other)
        return Rationals(operation(left, right), bottom)

    def __add__(self, other: Rationals) -> Rationals:
        return self.combined(other, integers.plus)

    def __neg__(self) -> Rationals:
        return Rationals(-self.top, self.bottom)

    def __sub__(self, other: Rationals) -> Rationals:
        return self + -other

    def __abs__(self) -> Rationals:
        return Rationals(abs(self.top), self.bottom)

    def __mul__(self, other: Rationals) -> Rationals:
        return Rationals(integers.times(self.top, other.top), integers.times(self.bottom, other.bottom))

    def __truediv__(self, other: Rationals) -> Rationals:
        return self * Rationals(np.where(other.top < 0, -other.bottom, other.bottom), abs(other.top))

    def texts(self, size: int) -> list[str]:
        """Every row as `value_text` writes it."""
        tops, bottoms = self.arrays(size)
        places = decimal_places(int(self.bottom[0])) if len(self.bottom) == 1 else None
        if places == 0 and tops.dtype != object:
            return list(map(str, tops.tolist()))
        if places and places < 16 and integers.bits(self.top) + places * 4 - integers.bits(self.bottom) < 48:
            # So few digits pass through a float unharmed.
            texts = map(f"%.{places}f".__mod__, integers.ratio(tops, bottoms).tolist())
            return [text.rstrip("0").rstrip(".") for text in texts]
        return list(map(value_text, map(Fraction, tops.tolist(), bottoms.tolist())))


def product_of_powers(powers: Iterable[tuple[Rationals, int]], digits: float) -> Rationals:
    """Of fractions that are at most 1. Raises TooLong before it would pass so many digits."""
    top, bottom, length = np.ones(1, object), np.ones(1, object), 0.0
    for fraction, exponent in powers:
        base = fraction.reduced()
        largest = base.bottom.max(keepdims=True)
        length += exponent * math.log2(largest[0])
        integers.check_column(length, len(base), digits)
        if not (largest % base.bottom).any():  # as on a grid; one bottom for all spares long divisions later
            base = Rationals(base.top * (largest // base.bottom), largest)
        top, bottom = top * base.top.astype(object) ** exponent, bottom * base.bottom.astype(object) ** exponent
    return Rationals(top, bottom)
