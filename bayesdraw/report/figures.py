"""The numbers of each step as a page shows them: which rows, and whether as fractions. Every view starts from these."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from ..bayes import Belief, Steps
from ..engine.comparing import compare, top_rows
from ..engine.exact import exact_belief, exact_tables
from ..engine.ranges import range_masses, range_table, round_cuts
from ..errors import TooLong
from ..labels import counted
from ..model.draws import Draws
from ..model.hypotheses import Hypotheses
from ..numbers.probabilities import Probabilities, Probability
from .chance_tables import has_ranges, range_rows
from .style import Style
from .words import tally_words

_MOST_FOR_FRACTIONS = 5000  # hypotheses; more rarely have short fractions, and finding that out takes time
_T = TypeVar("_T")


class Column(NamedTuple):
    """The rows of a page, with what is believed of each."""

    heading: str  # of their names
    names: list[str]  # the last may stand for all the other hypotheses together
    rows: np.ndarray  # of the hypotheses that are named; none if the rows are ranges of a chance
    cells: list[Probability]
    leading: list[bool]
    fractions: bool


class Figures(NamedTuple):
    """One step. A row for all the other hypotheses has no likelihood."""

    steps: Steps
    step: int
    prior: list[Probability]
    likelihood: list[Probability]
    numerator: list[Probability]
    posterior: Column
    evidence: Probability

    @property
    def title(self) -> str:
        return step_title(self.steps, self.step)

    @property
    def is_tally(self) -> bool:
        return not isinstance(self.steps.batch, Draws) and self.steps.batch.at(self.step).total > 1

    @property
    def subject(self) -> int:
        """The row to speak of. Of two it is the first, so that the steps tell one story. Of more, it is the leader."""
        cells = self.posterior.cells[: len(self.likelihood)]
        if len(cells) == 2 and self.prior[0].possible:
            return 0
        return max(range(len(cells)), key=lambda row: cells[row].log2)


def step_title(steps: Steps, step: int) -> str:
    outcomes, batch, last = steps.before.hypotheses.outcomes, steps.batch, int(steps.draws[step])
    if isinstance(batch, Draws):
        return f"Draw {last:,}: {outcomes.label(int(batch.outcomes[batch.codes[step]]))}"
    tally = batch.at(step)
    if tally.total == 1:
        return f"Draw {last:,}: {outcomes.label(int(tally.outcomes[0]))}"
    return f"Draws {last - tally.total + 1:,} to {last:,}: {tally_words(outcomes, tally)}"


class Figuring:
    """Takes the steps of a run in their order. They have fractions until one step's are no longer all short."""

    def __init__(self, hypotheses: Hypotheses, style: Style) -> None:
        self.hypotheses, self.style = hypotheses, style
        self.fractions = style.exact or (not style.decimal and len(hypotheses) <= _MOST_FOR_FRACTIONS)
        self._top = style.top + (len(hypotheses) == style.top + 1)  # one row takes no more room than "1 other"

    def exactly(self, work: Callable[[float], _T]) -> _T | None:
        """What this function makes with the digits that it is given, if fractions are still wanted and in reach."""
        try:
            return work(self.style.exact_digits) if self.fractions else None
        except TooLong:
            if self.style.exact:
                raise
            return None

    def before(self, belief: Belief) -> Column:
        """The prior."""
        if not has_ranges(self.hypotheses):
            return self.of_hypotheses(belief)
        cuts = round_cuts(belief)
        return self._of_ranges(cuts, range_masses(belief, cuts, self._range_digits))

    def of_hypotheses(self, belief: Belief) -> Column:
        belief = self.exactly(partial(exact_belief, belief)) or belief
        rows = top_rows(belief.as_beliefs(), self._top)[0]
        cells = self._cells(belief.posterior, rows)
        return self._column(rows, cells, compare(belief.as_beliefs())[0, rows] == 0, all(map(self.style.fits, cells)))

    def of(self, steps: Steps) -> Iterator[Figures]:
        return self._over_ranges(steps) if has_ranges(self.hypotheses) else self._over_hypotheses(steps)

    @property
    def _range_digits(self) -> float | None:
        """The masses of ranges are fractions only on request, since they are seldom short."""
        return self.style.exact_digits if self.style.exact else None

    def _over_ranges(self, steps: Steps) -> Iterator[Figures]:
        digits = self._range_digits
        tables = exact_tables(steps, digits) if digits else map(steps.table, range(len(steps)))
        for step, whole in enumerate(tables):
            one = steps[step : step + 1]
            cuts, table = range_table(one.before, one.after, whole.evidence, digits)
            prior, likelihood, numerator = (column.each() for column in table[:3])
            yield Figures(
                steps, step, prior, likelihood, numerator, self._of_ranges(cuts, table.posterior), table.evidence
            )

    def _of_ranges(self, cuts: Sequence[Fraction], masses: Probabilities) -> Column:
        heading, names = range_rows(self.hypotheses, cuts)
        return Column(heading, names, np.zeros(0, int), masses.each(), [], masses.exact is not None)

    def _over_hypotheses(self, steps: Steps) -> Iterator[Figures]:
        exact = exact_tables(steps, self.style.exact_digits)
        leading = compare(steps.beliefs) == 0
        for step, rows in enumerate(top_rows(steps.beliefs, self._top)):
            table = self.exactly(lambda _: next(exact)) or steps.table(step)
            prior, likelihood = self._cells(table.prior, rows), self._cells(table.likelihood, rows, others=False)
            numerator, posterior = self._cells(table.numerator, rows), self._cells(table.posterior, rows)
            cells = chain(prior, likelihood, numerator, posterior, [table.evidence])
            self.fractions = self.fractions and all(map(self.style.fits, cells))
            column = self._column(rows, posterior, leading[step, rows], self.fractions)
            yield Figures(steps, step, prior, likelihood, numerator, column, table.evidence)

    def _cells(self, column: Probabilities, rows: np.ndarray, others: bool = True) -> list[Probability]:
        """Those of these rows, and then one for all the `others` together."""
        if len(rows) == len(column.value):
            return column.each()
        if not others:
            return column[rows].each()
        rest = np.ones(len(column.value), bool)
        rest[rows] = False
        return [*column[rows].each(), column[rest].sum()]

    def _column(self, rows: np.ndarray, cells: list[Probability], leading: np.ndarray, fractions: bool) -> Column:
        names, others = self.hypotheses.names(rows), len(self.hypotheses) - len(rows)
        names += [f"({counted(others, 'other')})"] if others else []
        return Column("Hypothesis", names, rows, cells, [] if leading.all() else leading.tolist(), fractions)
