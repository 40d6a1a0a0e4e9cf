"""The Bayes table of each step. Which rows show, and as fractions or decimals, is decided here for every page."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from ..bayes import Belief, Steps
from ..engine.comparing import compare, top_rows
from ..engine.exact import exact_belief, exact_tables
from ..errors import TooLong
from ..labels import counted
from ..model.draws import Draws
from ..model.hypotheses import Hypotheses
from ..numbers.probabilities import Probabilities, Probability
from .blocks import Table
from .style import Style
from .words import tally_words

HEADER = ("Hypothesis", "Prior", "Likelihood", "Numerator", "Posterior")
_MOST_FOR_FRACTIONS = 5000  # hypotheses; more rarely have short fractions, and finding that out takes time
_MOST_LEFT = 4  # outcomes whose amounts are listed one by one

_T = TypeVar("_T")


def step_title(steps: Steps, step: int) -> str:
    outcomes, batch, last = steps.before.hypotheses.outcomes, steps.batch, int(steps.draws[step])
    if isinstance(batch, Draws):
        return f"Draw {last:,}: {outcomes.label(int(batch.outcomes[batch.codes[step]]))}"
    tally = batch.at(step)
    span = f"Draws {last - tally.total + 1:,} to {last:,}" if tally.total > 1 else f"Draw {last:,}"
    return f"{span}: {tally_words(outcomes, tally)}"


class Tables:
    """Makes the tables of a run in their order. They show fractions until one table's are no longer all short."""

    def __init__(self, hypotheses: Hypotheses, style: Style) -> None:
        self.hypotheses, self.style = hypotheses, style
        self.fractions = style.exact or (not style.decimal and len(hypotheses) <= _MOST_FOR_FRACTIONS)

    def exactly(self, work: Callable[[float], _T]) -> _T | None:
        """What this function makes with the digits that it is given, if fractions are still wanted and in reach."""
        try:
            return work(self.style.exact_digits) if self.fractions else None
        except TooLong:
            if self.style.exact:
                raise
            return None

    def prior(self, belief: Belief) -> Table:
        belief = self.exactly(partial(exact_belief, belief)) or belief
        rows = top_rows(belief.as_beliefs(), self.style.top)[0]
        cells = self._cells(belief.posterior, rows)
        fractions = all(map(self.style.fits, cells))
        table = Table("Before any draw", HEADER[:2], [], ("Total", "1"))
        leading = compare(belief.as_beliefs())[0, rows] == 0
        return self._filled(table, rows, [self.style.texts(cells, fractions)], cells, leading, fractions)

    def of(self, steps: Steps) -> Iterator[Table]:
        exact = exact_tables(steps, self.style.exact_digits)
        leading = compare(steps.beliefs) == 0
        for step, rows in enumerate(top_rows(steps.beliefs, self.style.top)):
            numbers = self.exactly(lambda _: next(exact)) or steps.table(step)
            prior, likelihood = self._cells(numbers.prior, rows), numbers.likelihood.each(rows)
            numerator, posterior = self._cells(numbers.numerator, rows), self._cells(numbers.posterior, rows)
            cells = [prior, likelihood, numerator, posterior, [numbers.evidence]]
            self.fractions = self.fractions and all(map(self.style.fits, chain(*cells)))
            *columns, (evidence,) = (self.style.texts(column, self.fractions) for column in cells)
            table = Table(step_title(steps, step), HEADER, [], ("Total", "1", "", evidence, "1"))
            if not self.hypotheses.urns.fixed:
                caption, left = self._left(steps.beliefs.at(step), rows)
                columns.append(left)
                table = table._replace(header=(*HEADER, "Left"), footer=(*table.footer, ""), caption=caption)
            yield self._filled(table, rows, columns, posterior, leading[step, rows], self.fractions)

    def _cells(self, column: Probabilities, rows: np.ndarray) -> list[Probability]:
        """Those of these rows, and then one for all the other rows together."""
        if len(rows) == len(self.hypotheses):
            return column.each(rows)
        others = np.ones(len(self.hypotheses), bool)
        others[rows] = False
        return [*column.each(rows), column[others].sum()]

    def _left(self, belief: Belief, rows: np.ndarray) -> tuple[str, list[str]]:
        urns, outcomes = self.hypotheses.urns, self.hypotheses.outcomes
        if outcomes.size > _MOST_LEFT:
            caption, left = "Left: balls still in each urn", urns.total(belief.seen.total)[None]
        else:
            caption = f"Left: {' + '.join(outcomes.labels(_MOST_LEFT))} still in each urn"
            left = urns.amounts(np.arange(outcomes.size), belief.seen.count(np.arange(outcomes.size)))
        pairs = zip(left[:, rows].T.tolist(), belief.likelihood_so_far[rows].positive, strict=True)
        return caption, [" + ".join(map(str, amounts)) if feasible else "" for amounts, feasible in pairs]

    def _filled(
        self,
        table: Table,
        rows: np.ndarray,
        columns: list[list[str]],
        posterior: list[Probability],
        leading: np.ndarray,
        fractions: bool,
    ) -> Table:
        names = self.hypotheses.names(rows)
        if len(rows) < len(self.hypotheses):
            names.append(f"({counted(len(self.hypotheses) - len(rows), 'other')})")
        styles, remarks = [], []
        for cell, bold in zip_longest(posterior, [] if leading.all() else leading.tolist()):
            decimal = self.style.probability(cell) if fractions else ""
            remarks.append(decimal if cell.possible else "ruled out")
            styles.append("bold" if bold else "" if cell.possible else "dim")
        return table._replace(
            rows=list(zip_longest(names, *columns, fillvalue="")),
            least_width=0 if fractions else self.style.figures + 5,
            remarks=remarks,
            bars=[cell.value for cell in posterior],
            styles=styles,
        )
