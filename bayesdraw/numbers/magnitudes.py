"""Formulas in logs, for a prior whose exact values would be too long. Each result is right to about 12 digits."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from .. import limits
from . import counting, operations
from .logs import Logs
from .operations import refuse
from .rationals import Rationals


class Magnitudes(NamedTuple):
    """A column of numbers of any size."""

    sign: np.ndarray
    log2: np.ndarray  # of the absolute value; 0 for the number 0

    @classmethod
    def of(cls, values: Rationals) -> Magnitudes:
        sign = np.sign(values.top).astype(float)
        return cls(sign, np.where(sign == 0, 0, Logs.of(abs(values)).log2))

    def as_decimals(self) -> tuple[Rationals, np.ndarray]:
        """Each as 17 digits and a power of ten."""
        _check_range(self.log2)
        tens, rest = np.divmod(self.log2 * math.log10(2), 1)
        return Rationals((self.sign * 10 ** (rest + 16)).astype(np.int64)), tens.astype(np.int64) - 16

    def as_logs(self) -> Logs:
        """Of the absolute values."""
        _check_range(self.log2)
        return Logs.from_log2(self.log2) * Logs.of(Rationals(self.sign != 0))


def negative(value: Magnitudes) -> Magnitudes:
    return Magnitudes(-value.sign, value.log2)


def absolute(value: Magnitudes) -> Magnitudes:
    return Magnitudes(abs(value.sign), value.log2)


def add(left: Magnitudes, right: Magnitudes) -> Magnitudes:
    logs = [np.where(value.sign == 0, -1e300, value.log2) for value in (left, right)]
    top = np.maximum(*logs)
    total = left.sign * np.exp2(logs[0] - top) + right.sign * np.exp2(logs[1] - top)
    return Magnitudes(np.sign(total), np.where(total == 0, 0, top + np.log2(abs(total) + (total == 0))))


def subtract(left: Magnitudes, right: Magnitudes) -> Magnitudes:
    return add(left, negative(right))


def multiply(left: Magnitudes, right: Magnitudes) -> Magnitudes:
    return Magnitudes(left.sign * right.sign, left.log2 + right.log2)


def divide(left: Magnitudes, right: Magnitudes) -> Magnitudes:
    refuse(right.sign == 0, "it divides by zero")
    return Magnitudes(left.sign * right.sign, left.log2 - right.log2)


def power(base: Magnitudes, exponent: Rationals) -> Magnitudes:
    operations.check_power(base.sign, exponent)
    odd = exponent.is_whole() & (exponent.floor() % 2 == 1)
    sign = np.where(exponent.top == 0, 1, np.where(odd, base.sign, abs(base.sign)))
    return Magnitudes(sign, base.log2 * _floats(exponent))


def sqrt(value: Magnitudes) -> Magnitudes:
    return power(value, Rationals.of(Fraction(1, 2)))


def exp(value: Rationals) -> Magnitudes:
    return Magnitudes(np.ones(1), _floats(value) / math.log(2))


def comb(total: Rationals, chosen: Rationals) -> Magnitudes:
    operations.check_comb(total, chosen)
    parts = np.column_stack(np.broadcast_arrays(_floats(chosen), _floats(total - chosen))).astype(np.int64)
    some = parts.min(axis=1) >= 0
    return Magnitudes(some.astype(float), counting.multinomial_in_logs(parts * some[:, None]).log2[:, 0])


def maximum(*values: Magnitudes) -> Magnitudes:
    def larger(left: Magnitudes, right: Magnitudes) -> Magnitudes:
        keep = subtract(left, right).sign >= 0
        return Magnitudes(np.where(keep, left.sign, right.sign), np.where(keep, left.log2, right.log2))

    return reduce(larger, values)


def minimum(*values: Magnitudes) -> Magnitudes:
    return negative(maximum(*map(negative, values)))


def _floats(values: Rationals) -> np.ndarray:
    _check_range(values.floor())
    return values.floats()


def _check_range(values: np.ndarray) -> None:
    refuse(abs(values) > limits.COUNT, "the result is too large or too small even for logarithms")
