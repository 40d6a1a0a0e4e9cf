"""How `prob` writes its numbers: as fractions while they are short, and as decimals after."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ..numbers.numerals import fraction_text, integer_text
from ..numbers.probabilities import Probability
from .style import Style

_SHORT = 10**10  # the longest denominator that a column shares


class Board(NamedTuple):
    style: Style

    def as_fraction(self, value: Fraction) -> bool:
        return self.style.exact or (not self.style.decimal and value.denominator < 10**20)

    def decimal(self, value: Fraction) -> str:
        return self.style.probability(Probability.of(value))

    def number(self, value: Fraction | None) -> str:
        if value is None:
            return ""
        return fraction_text(value) if self.as_fraction(value) else self.decimal(value)

    def result(self, value: Fraction, *working: str) -> str:
        """3/5 x 2/4 = 3/10 (0.3000)"""
        text = " = ".join(dict.fromkeys([*filter(None, working), self.number(value)]))
        return f"{text} ({self.decimal(value)})" if self.as_fraction(value) and value not in (0, 1) else text

    def each(self, values: Sequence[Fraction | None]) -> list[str]:
        """A column in lowest terms, or all in decimals if any is long."""
        if self.style.exact or all(value is None or value.denominator < _SHORT for value in values):
            return list(map(self.number, values))
        return ["" if value is None else self.decimal(value) for value in values]

    def column(self, values: Sequence[Fraction]) -> list[str]:
        """Over one denominator, so that they can be added by eye: 1/36, 2/36, 3/36."""
        common = math.lcm(*(value.denominator for value in values))
        if self.style.decimal or (common >= _SHORT and not self.style.exact):
            return list(map(self.decimal, values))
        return [
            f"{integer_text(int(value * common))}/{integer_text(common)}" if 0 < value < 1 else str(value)
            for value in values
        ]


def runs(weights: Sequence[int], most: int) -> Iterator[slice]:
    """The rows of a distribution in about `most` runs. Those in the middle are of equal length; a thin tail is one."""
    size = len(weights)
    if size <= most + 2:
        yield from (slice(row, row + 1) for row in range(size))
        return
    thin = sum(weights) // 2000
    start = sum(so_far <= thin for so_far in accumulate(weights))
    stop = size - sum(so_far <= thin for so_far in accumulate(reversed(weights)))
    step = math.ceil((stop - start) / max(most - 2, 1))
    cuts = sorted({0, *range(start, min(stop + step, size), step), size})
    yield from map(slice, cuts, cuts[1:])


def run_name(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
