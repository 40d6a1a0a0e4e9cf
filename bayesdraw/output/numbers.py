"""Numbers for people to read. What is possible never shows as 0, nor what is uncertain as 1."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from ..engine import compare
from ..engine.summary import Chance
from ..model import limits
from ..model.numbers import fraction_text, value_text

SHORT = 10_000  # a fraction is short if its denominator is below this
_LOG10_2 = math.log10(2)


class Style(NamedTuple):
    exact: bool = False
    decimal: bool = False
    digits: int | None = None
    top: int = 20

    @property
    def figures(self) -> int:
        return self.digits or 4

    @property
    def exact_digits(self) -> int:
        """How long exact values may grow. Unless they were asked for, they only serve while they are short."""
        return limits.EXACT_DIGITS if self.exact else 40

    def fits(self, value: Fraction) -> bool:
        return self.exact or (not self.decimal and value.denominator < SHORT)

    def probability(self, value: float, log2: float, certain: bool) -> str:
        if log2 == -math.inf or certain:
            return "1" if certain else "0"
        if value < 1e-4:
            return self.power(log2) if value < 1e-300 else self.number(value)
        text = f"{value:#.{self.figures}g}"
        return ">0." + "9" * self.figures if text[0] == "1" else text

    def chance(self, chance: Chance) -> str:
        """As a fraction with its decimal where that helps, or as a decimal."""
        decimal = self.probability(*chance[:3])
        if chance.exact is None or chance.exact.denominator == 1 or not self.fits(chance.exact):
            return decimal
        return f"{fraction_text(chance.exact)} ({decimal})"

    def rounded(self, value: Fraction) -> str:
        return self.probability(float(value), compare.log2(value), value == 1)

    def power(self, log2: float) -> str:
        """2 ** log2, however large or small."""
        if abs(log2) < 1000:
            return self.number(2**log2)
        exponent, rest = divmod(log2 * _LOG10_2, 1)
        mantissa, _, carry = f"{10**rest:.{(self.digits or 3) - 1}e}".partition("e")
        return f"{mantissa}e{int(exponent) + int(carry)}"

    def number(self, value: float, large: float = 1e6) -> str:
        """With an exponent if it is large or tiny; there, three digits are enough unless more were asked for."""
        if value and not 1e-4 <= abs(value) < large:
            mantissa, _, exponent = f"{value:.{(self.digits or 3) - 1}e}".partition("e")
            return f"{mantissa}e{int(exponent)}"
        text = f"{value:.{self.figures}g}"
        return f"{value:,.0f}" if "e" in text else text


def percent(share: Fraction) -> str:
    text = value_text(share * 100)
    return f"{text if len(text) < 20 and '/' not in text else format(float(share * 100), '.4g')}%"
