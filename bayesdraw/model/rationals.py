"""A column of exact fractions, one for each member of a family, without an object for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from . import whole
from .numbers import decimal_places, value_text
from .whole import plus, times


class Rationals:
    """top / bottom, not always in lowest terms. Bottoms are positive. An array of one value serves every row."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: np.ndarray, bottom: np.ndarray | None = None) -> None:
        self.top = top
        self.bottom = np.ones(1, np.int64) if bottom is None else bottom

    @classmethod
    def of(cls, *values: Fraction | int) -> Rationals:
        return cls(whole.column(v.numerator for v in values), whole.column(v.denominator for v in values))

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
        return Rationals(whole.pick(self.top, rows), whole.pick(self.bottom, rows))

    def at(self, row: int) -> Fraction:
        return Fraction(whole.item(self.top, row), whole.item(self.bottom, row))

    def floats(self) -> np.ndarray:
        return whole.ratio(self.top, self.bottom)

    def is_whole(self) -> np.ndarray:
        return self.top % self.bottom == 0 if whole.bits(self.bottom) > 1 else np.ones(1, bool)

    def floor(self) -> np.ndarray:
        return whole.narrow(self.top // self.bottom)

    def reduced(self) -> Rationals:
        divisor = np.gcd(self.top, self.bottom)
        return Rationals(whole.narrow(self.top // divisor), whole.narrow(self.bottom // divisor))

    def over_one_bottom(self, digits: float) -> tuple[np.ndarray, int]:
        """Python integers in the same proportions, and what to divide them by."""
        common = 1
        for bottom in set(self.bottom.tolist()):
            common = math.lcm(common, bottom)
            whole.check_length(common.bit_length(), digits)
            whole.check_room(len(self) * common.bit_length() / whole.BITS_PER_DIGIT)
        return self.top.astype(object) * (common // self.bottom.astype(object)), common

    def aligned(self, other: Rationals) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Both tops over a common bottom, and that bottom."""
        shared = np.gcd(self.bottom, other.bottom)
        mine, theirs = other.bottom // shared, self.bottom // shared
        return times(self.top, mine), times(other.top, theirs), times(self.bottom, mine)

    def combined(self, other: Rationals, operation: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Rationals:
        left, right, bottom = self.aligned(other)
        return Rationals(operation(left, right), bottom)

    def __add__(self, other: Rationals) -> Rationals:
        return self.combined(other, plus)

    def __neg__(self) -> Rationals:
        return Rationals(-self.top, self.bottom)

    def __sub__(self, other: Rationals) -> Rationals:
        return self + -other

    def __abs__(self) -> Rationals:
        return Rationals(abs(self.top), self.bottom)

    def __mul__(self, other: Rationals) -> Rationals:
        return Rationals(times(self.top, other.top), times(self.bottom, other.bottom))

    def __truediv__(self, other: Rationals) -> Rationals:
        return self * Rationals(np.where(other.top < 0, -other.bottom, other.bottom), abs(other.top))

    def texts(self, size: int) -> list[str]:
        """value_text of every row."""
        tops, bottoms = self.arrays(size)
        places = decimal_places(int(self.bottom[0])) if len(self.bottom) == 1 else None
        if places == 0 and tops.dtype != object:
            return list(map(str, tops.tolist()))
        if places and places < 16 and whole.bits(self.top) + places * 4 - whole.bits(self.bottom) < 48:
            # So few digits pass through a float unharmed.
            texts = map(f"%.{places}f".__mod__, whole.ratio(tops, bottoms).tolist())
            return [text.rstrip("0").rstrip(".") for text in texts]
        return list(map(value_text, map(Fraction, tops.tolist(), bottoms.tolist())))
