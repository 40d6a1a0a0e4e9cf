"""Numbers for people to read. What is possible never shows as 0, nor what is uncertain as 1."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .. import limits
from ..numbers.numerals import fraction_over, fraction_text, value_text
from ..numbers.probabilities import Probability

_SHORT = 10_000  # a fraction is short if its denominator is below this
_FIGURES = 4
_LOG10_2 = math.log10(2)


class Style(NamedTuple):
    exact: bool = False
    decimal: bool = False
    digits: int | None = None
    top: int = 20
    view: str = "table"
    worksheet: bool = False
    handout: bool = False  # whether it is read away from its scenario, and so must state the problem

    @property
    def figures(self) -> int:
        return self.digits or _FIGURES

    @property
    def exact_digits(self) -> int:
        """How long fractions may grow. Without --exact only short ones are shown, so long ones are not worked out."""
        return limits.EXACT_DIGITS if self.exact else 300

    def fits(self, probability: Probability) -> bool:
        """Whether to show it as a fraction."""
        exact = probability.exact
        return exact is not None and (self.exact or (not self.decimal and exact.denominator < _SHORT))

    def probability(self, probability: Probability) -> str:
        return _decimal(probability.value, probability.log2, self.digits)

    def chance(self, chance: Probability) -> str:
        """As a fraction with its decimal where that helps, or as a decimal."""
        if chance.exact is None or chance.exact.denominator == 1 or not self.fits(chance):
            return self.probability(chance)
        return f"{fraction_text(chance.exact)} ({self.probability(chance)})"

    def texts(self, column: Sequence[Probability], fractions: bool) -> list[str]:
        """Fractions share their denominator while that is short: 6/21, 5/21, 4/21."""
        if not fractions:
            return [_decimal(value, log2, self.digits) for value, log2, _ in column]
        common = 1
        for cell in column:
            common = math.lcm(common, cell.exact.denominator) if cell.exact and common < _SHORT else common

        def text(value: Fraction) -> str:
            return fraction_over(value, common) if common < _SHORT else fraction_text(value)

        return [self.probability(cell) if cell.exact is None else text(cell.exact) for cell in column]

    def resolving(self, size: float, spread: float) -> Style:
        """With enough digits to show a number of this size to within a tenth of its spread."""
        if self.digits or not 0 < 1e-14 * abs(size) < spread:
            return self._replace(digits=self.figures)
        return self._replace(digits=max(self.figures, math.ceil(math.log10(abs(size) / spread)) + 2))

    def interval(self, low: float, high: float) -> str:
        wide = self.resolving(high, high - low)
        return f"{wide.number(low)} to {wide.number(high)}"

    def ratio(self, log2: float) -> str:
        if not math.isfinite(log2):
            return "undefined" if math.isnan(log2) else "infinite" if log2 > 0 else "0"
        if 1e-12 < abs(log2) < 0.002:  # it would round to 1
            return self._replace(digits=max(self.figures, 3 - math.floor(math.log10(abs(log2))))).power(log2)
        return self.power(log2)

    def power(self, log2: float) -> str:
        """2 ** log2, however large or small."""
        return self.number(2**log2) if abs(log2) < 1000 else _power(log2, self.digits)

    def number(self, value: float, large: float = 1e6) -> str:
        """With an exponent if it is large or tiny."""
        if value and not 1e-4 <= abs(value) < large:
            return _with_exponent(value, self.digits)
        text = f"{value:.{self.figures}g}"
        return f"{value:,.0f}" if "e" in text else text


@lru_cache(maxsize=1000)  # a prior is the posterior before it, and a likelihood often repeats
def _decimal(value: float, log2: float, digits: int | None) -> str:
    if value < 1e-300:
        return _power(log2, digits) if log2 > -math.inf else "0"
    if value < 1e-4:
        return _with_exponent(value, digits)
    text = f"{value:#.{digits or _FIGURES}g}"
    if text[0] == "1":
        return "1" if log2 == 0 else ">0." + "9" * (digits or _FIGURES)
    return text


def _power(log2: float, digits: int | None) -> str:
    """2 ** log2 with an exponent, however large or small."""
    if abs(log2) < 1000:
        return _with_exponent(2**log2, digits)
    exponent, rest = divmod(log2 * _LOG10_2, 1)
    return _with_exponent(10**rest, digits, int(exponent))


def _with_exponent(value: float, digits: int | None, shift: int = 0) -> str:
    """Three digits are enough here, unless more were asked for."""
    mantissa, _, exponent = f"{value:.{(digits or 3) - 1}e}".partition("e")
    return f"{mantissa}e{int(exponent) + shift}"


def percent(share: Fraction) -> str:
    text = value_text(share * 100)
    return f"{text if len(text) < 20 and '/' not in text else format(float(share * 100), '.4g')}%"
