"""Exact numbers, from text and back."""

import re
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache

from .. import limits
from ..errors import InputError, clip

_SHORT_BITS = 2000
_UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX)
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
DECIMAL = rf"(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][+-]?[0-9]{{1,18}})?"
NUMBER = re.compile(rf"\s*([+-]?)({DECIMAL})\s*(?:(%)|/\s*({DECIMAL}))?\s*")


def read_decimal(text: str) -> tuple[int, int]:
    """The digits and the power of ten of text that matches DECIMAL: 1.25e3 gives (125, 1)."""
    digits, _, exponent = text.replace("_", "").lower().partition("e")
    whole, _, places = digits.partition(".")
    digits = whole + places
    # int() refuses long text, and Decimal does not.
    return int(digits) if len(digits) < 600 else int(Decimal(digits)), int(exponent or 0) - len(places)


def read_number(text: str) -> Fraction:
    """A number as people write one: 3, 0.2, 1/3, 20%, 1e-3, 1_000_000."""
    match = NUMBER.fullmatch(text)
    if not match:
        raise InputError(f"'{clip(text)}' is not a number", "Write a number like 3, 0.25, 1/4 or 25%.")
    sign, top, percent, bottom = match.groups()
    divisor = _fraction(bottom) if bottom else 100 if percent else 1
    if not divisor:
        raise InputError(f"'{clip(text)}' divides by zero")
    return _fraction(top) / (-divisor if sign == "-" else divisor)


def read_odds(text: str) -> list[str] | None:
    """The numbers of odds such as 1:9, and None for any other text."""
    parts = [part.strip() for part in text.split(":")]
    return parts if len(parts) > 1 and all(map(NUMBER.fullmatch, parts)) else None


def _fraction(text: str) -> Fraction:
    if len(text) <= limits.FORMULA_DIGITS:
        digits, exponent = read_decimal(text)
        if abs(exponent) < limits.FORMULA_DIGITS:
            return digits * Fraction(10) ** exponent
    raise InputError(f"'{clip(text)}' is past the limit of {limits.FORMULA_DIGITS:,} digits")


def read_count(text: str) -> int:
    """A number of draws."""
    text = text.strip()
    if re.fullmatch(r"[1-9][0-9]{0,2}([., ][0-9]{3})+", text):
        plain = re.sub("[., ]", "", text)
        raise InputError(f"the count '{clip(text)}' could be read in two ways", f"For thousands, write {plain}.")
    value = read_number(text) if NUMBER.fullmatch(text) and "%" not in text else None
    if value is None or value < 0 or value.denominator != 1:
        raise InputError(f"'{clip(text)}' is not a count", "A count is a whole number, 0 or more.")
    return countable(int(value))


def countable(draws: int) -> int:
    if draws > limits.COUNT:
        raise InputError(f"more than {limits.COUNT:,} draws cannot be counted")
    return draws


def rounding_of(text: str) -> Fraction:
    """How far a written decimal may lie from the number that was rounded to give it; 0 for any other formula."""
    match = NUMBER.fullmatch(text)
    if not match or match[4]:
        return Fraction(0)
    exponent = read_decimal(match[2])[1] - (2 if match[3] else 0)
    return Fraction(10) ** exponent / 2 if exponent < 0 else Fraction(0)


@lru_cache(maxsize=32)  # the fractions of a column share a few denominators
def _long_text(number: int) -> str:
    return str(_as_decimal(number))


def integer_text(number: int) -> str:
    """str(number), which alone would refuse a long one."""
    return str(number) if number.bit_length() < _SHORT_BITS else _long_text(number)


def _as_decimal(number: int) -> Decimal:
    """Decimal(number), whose time grows with the square of the length. Converting it by halves is far quicker."""
    if number.bit_length() < _SHORT_BITS:
        return Decimal(number)
    shift = 1 << (number.bit_length().bit_length() - 2)
    high, low = number >> shift, number & ((1 << shift) - 1)
    return _UNROUNDED.fma(_as_decimal(high), _power_of_two(shift), _as_decimal(low))


@cache
def _power_of_two(exponent: int) -> Decimal:
    return _UNROUNDED.power(2, exponent)


def fraction_text(value: Fraction) -> str:
    top = integer_text(value.numerator)
    return top if value.denominator == 1 else f"{top}/{integer_text(value.denominator)}"


def fraction_over(value: Fraction, denominator: int) -> str:
    """A chance over a multiple of its own denominator, as 1/3 is 7/21. 0 and 1 stay as they are."""
    return f"{integer_text(int(value * denominator))}/{integer_text(denominator)}" if 0 < value < 1 else str(value)


def decimal_places(denominator: int) -> int | None:
    """The places after which fractions with this denominator end, if they do."""
    twos = (denominator & -denominator).bit_length() - 1
    rest, fives = denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def value_text(value: Fraction) -> str:
    """A whole number, else a decimal where that ends, else a fraction."""
    places = decimal_places(value.denominator)
    if not places:
        return fraction_text(value)
    digits = integer_text(abs(value.numerator) * 10**places // value.denominator).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"
