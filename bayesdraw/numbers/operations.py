"""The arithmetic of formulas that goes beyond + - *: what can fail, grow without bound or leave the rationals."""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, reduce

import numpy as np

from .. import limits
from ..errors import InputError, TooLong
from . import integers
from .rationals import Rationals

_KEPT, _WORKING = Context(prec=16), Context(prec=30)


class RowError(InputError):
    """A fault in one row of a column, so that the message can name the hypothesis."""

    def __init__(self, cause: str, row: int, hint: str = "") -> None:
        super().__init__(cause, hint)
        self.row = row


class _LongRow(RowError, TooLong):
    pass


def refuse(faulty: np.ndarray, cause: str, hint: str = "") -> None:
    if faulty.any():
        raise RowError(cause, int(faulty.argmax()), hint)


def _check_size(digits: np.ndarray, rows: int) -> None:
    if digits.max() > limits.FORMULA_DIGITS:
        row = int((digits > limits.FORMULA_DIGITS).argmax())
        raise _LongRow(f"the result passes the limit of {limits.FORMULA_DIGITS:,} digits", row)
    integers.check_room(digits.mean() * rows)


def bounded(value: Rationals) -> Rationals:
    """The value, if it is within the limit on digits."""
    if _length(value) > limits.FORMULA_DIGITS * integers.BITS_PER_DIGIT:
        value = value.reduced()
        _check_size(_digits(value), len(value))
    return value


def _length(value: Rationals) -> int:
    return max(integers.bits(value.top), integers.bits(value.bottom))


def _digits(value: Rationals) -> np.ndarray:
    larger = np.maximum(abs(value.top), value.bottom)
    return np.array(list(map(math.log10, larger))) if larger.dtype == object else np.log10(larger)


def _size(value: Rationals) -> np.ndarray:
    """The absolute value as a float, capped far above any that passes a limit."""
    return minimum(abs(value), Rationals.of(10**15)).floats()


def _each(function: Callable[..., Fraction], *columns: Rationals) -> Rationals:
    size = max(map(len, columns))
    arrays = [array.tolist() for column in columns for array in column.arrays(size)]
    return Rationals.of(*map(cache(function), *arrays))


def divide(left: Rationals, right: Rationals) -> Rationals:
    refuse(right.top == 0, "it divides by zero")
    return left / right


def check_power(sign: np.ndarray, exponent: Rationals) -> None:
    refuse((sign == 0) & (exponent.top < 0), "it divides by zero")
    refuse((sign < 0) & ~exponent.is_whole(), "it takes a root of a negative number")


def power(base: Rationals, exponent: Rationals) -> Rationals:
    check_power(base.top, exponent)
    whole = exponent.is_whole().all()
    if not whole or _length(base) * _size(exponent).max() > 53:  # a short power gains nothing from lowest terms
        base = base.reduced()
    digits = _digits(base) * _size(exponent)
    _check_size(digits, len(digits))
    if not whole:
        return _each(_root_power, base, exponent.reduced())
    kind = np.int64 if digits.max() < 18 and max(_length(base), _length(exponent)) < integers.FITS else object
    times = exponent.floor().astype(kind)
    raised = Rationals(base.top.astype(kind) ** abs(times), base.bottom.astype(kind) ** abs(times))
    top, bottom = np.where(times < 0, raised.bottom, raised.top), np.where(times < 0, raised.top, raised.bottom)
    return Rationals(top) / Rationals(bottom)


def _root(number: int, degree: int) -> int | None:
    """The whole root, if there is one, by Newton's method from above."""
    if number < 2 or degree > number.bit_length():
        return number if number < 2 else None
    root = math.isqrt(number) if degree == 2 else 1 << -(-number.bit_length() // degree)
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root if root**degree == number else None


def _root_power(top: int, bottom: int, times: int, degree: int) -> Fraction:
    above, below = _root(top, degree), _root(bottom, degree)
    if above is not None and below is not None:
        return Fraction(above, below) ** times
    base = _decimal(top, bottom)
    if degree == 2:
        return Fraction(_KEPT.power(_WORKING.sqrt(base), times))
    return Fraction(_KEPT.power(base, _decimal(times, degree)))


def _decimal(top: int, bottom: int) -> Decimal:
    return _WORKING.divide(Decimal(top), Decimal(bottom))


def sqrt(value: Rationals) -> Rationals:
    return power(value, Rationals.of(Fraction(1, 2)))


def exp(value: Rationals) -> Rationals:
    _check_size(_size(value) / math.log(10), len(value))
    return _each(lambda top, bottom: Fraction(_KEPT.exp(_decimal(top, bottom))), value)


def check_comb(total: Rationals, chosen: Rationals) -> None:
    whole_numbers = total.is_whole() & chosen.is_whole() & (total.top >= 0)
    refuse(~whole_numbers, "comb needs whole numbers, the first 0 or more")


def comb(total: Rationals, chosen: Rationals) -> Rationals:
    check_comb(total, chosen)
    fewer = maximum(minimum(chosen, total - chosen), Rationals.of(0))
    # comb(n, k) is at least (n / k) ** k, and at most a few times as long.
    ratio = Rationals((total / maximum(fewer, Rationals.of(1))).floor())
    digits = _size(fewer) * _digits(ratio)
    _check_size(digits, len(digits))
    last = 0, 0, 1

    def ways(n: int, _: int, k: int, __: int) -> Fraction:
        nonlocal last
        follows = k > 0 and last[:2] == (n, k - 1)  # along a row of Pascal's triangle, each is one step from the last
        last = n, k, last[2] * (n - k + 1) // k if follows else math.comb(n, k) if k >= 0 else 0
        return Fraction(last[2])

    return _each(ways, total.reduced(), chosen.reduced())


def minimum(*values: Rationals) -> Rationals:
    return reduce(lambda left, right: left.combined(right, np.minimum), values)


def maximum(*values: Rationals) -> Rationals:
    return reduce(lambda left, right: left.combined(right, np.maximum), values)
