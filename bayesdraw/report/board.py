"""How `prob` writes its numbers: as fractions while they are short, and as decimals after."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ..engine.branches import Branch
from ..numbers.numerals import fraction_over, fraction_text
from ..numbers.probabilities import Probability
from .blocks import Table, maths
from .style import Style
from .tables import DECIMAL

_LINE = 80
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

    def equation(self, left: str, steps: Sequence[str], value: Fraction) -> list[str]:
        """P(blue then red) = 3/5 x 2/4 = 3/10 (0.3000), on as few lines as it fits."""
        exact = self.number(value)
        steps = [step for step in steps if step != exact]
        end = f"{exact} ({self.decimal(value)})" if "/" in exact else exact
        if len(steps) > 1 and len(f"  = {steps[-1]} = {end}") <= _LINE:  # the sum stays beside its result
            end = f"{steps.pop()} = {end}"
        lines, length = [left], len(left)
        for step in [*steps, end]:
            written, length = f"= {step}" if "P(" in step else maths(f"= {step}"), length + len(step) + 3
            if length <= _LINE:
                lines[-1] += f" {written}"
            else:
                lines.append(f"  {written}" if len(step) <= _LINE - 4 else written)  # an indented line never folds
                length = len(step) + 4
        return lines

    def factor(self, branch: Branch) -> str:
        """The chance of a draw, as so many of so many balls where it is that."""
        return "{}/{}".format(*branch.balls) if branch.balls and not self.style.decimal else self.number(branch.chance)

    def with_bars(self, table: Table, values: Sequence[Fraction], full: Fraction) -> Table:
        """For the values of its last column. If those are fractions, their decimals stand beside them."""
        if any("/" in row[-1] for row in table.rows):
            rows = [(*row, self.decimal(value)) for row, value in zip(table.rows, values, strict=True)]
            footer = (*table.footer, "") if table.footer else ()
            table = table._replace(header=(*table.header, DECIMAL), rows=rows, footer=footer)
        return table._replace(remarks=[""] * len(values), bars=[float(value / full) for value in values])

    def each(self, values: Sequence[Fraction | None]) -> list[str]:
        """A column as in a run's table, or all in decimals if any is long."""
        cells = [Probability.of(value) for value in values if value is not None]
        short = not self.style.decimal and all(value is None or value.denominator < 10**6 for value in values)
        texts = iter(self.style.texts(cells, self.style.exact or short))
        return ["" if value is None else next(texts) for value in values]

    def column(self, values: Sequence[Fraction], natural: int = 1) -> list[str]:
        """Over one denominator, so that they can be added by eye: 1/36, 2/36. A short `natural` one is kept."""
        common = math.lcm(natural if natural < _SHORT else 1, *(value.denominator for value in values))
        if self.style.decimal or (common >= _SHORT and not self.style.exact):
            return list(map(self.decimal, values))
        return [fraction_over(value, common) for value in values]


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
