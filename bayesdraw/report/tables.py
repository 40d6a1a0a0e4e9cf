"""The Bayes table of each step. Which rows show, and as fractions or decimals, is decided here for every page."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from ..bayes import Belief, Steps
from ..engine.comparing import compare, top_rows
from ..engine.exact import exact_belief, exact_tables
from ..engine.ranges import range_masses, range_table, round_cuts
from ..errors import TooLong
from ..labels import counted
from ..model.draws import NOTHING, Draws
from ..model.hypotheses import Hypotheses
from ..numbers.probabilities import Probabilities, Probability
from .blocks import Table
from .chance_tables import has_ranges, outcome_table, range_rows
from .style import Style
from .words import known_adds, tally_words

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

    def __init__(self, hypotheses: Hypotheses, style: Style, mass: Fraction = Fraction(95, 100)) -> None:
        self.hypotheses, self.style, self._mass = hypotheses, style, mass
        self.fractions = style.exact or (not style.decimal and len(hypotheses) <= _MOST_FOR_FRACTIONS)

        self._changing = set(known_adds(hypotheses.urns)) - {0}

    def exactly(self, work: Callable[[float], _T]) -> _T | None:
        """What this function makes with the digits that it is given, if fractions are still wanted and in reach."""
        try:
            return work(self.style.exact_digits) if self.fractions else None
        except TooLong:
            if self.style.exact:
                raise
            return None

    def prior(self, belief: Belief) -> Table:
        table = Table("Before any draw", HEADER[:2], [], ("Total", "1"))
        if has_ranges(self.hypotheses):
            cuts = round_cuts(belief)
            return self._over_ranges(table, cuts, [range_masses(belief, cuts, self._range_digits)])
        if self.hypotheses.lone_unknown:
            return outcome_table(table.title, belief, NOTHING, self.style, self._mass)
        belief = self.exactly(partial(exact_belief, belief)) or belief
        rows = top_rows(belief.as_beliefs(), self.style.top)[0]
        cells = self._cells(belief.posterior, rows)
        fractions = all(map(self.style.fits, cells))
        leading = compare(belief.as_beliefs())[0, rows] == 0
        return self._filled(table, self._names(rows), [self.style.texts(cells, fractions)], cells, leading, fractions)

    def of(self, steps: Steps) -> Iterator[Table]:
        if has_ranges(self.hypotheses):
            return self._of_ranges(steps)
        if self.hypotheses.lone_unknown:
            each = ((step_title(steps, i), steps.beliefs.at(i), steps.batch.at(i)) for i in range(len(steps)))
            return (outcome_table(*step, self.style, self._mass) for step in each)
        return self._of_hypotheses(steps)

    @property
    def _range_digits(self) -> float | None:
        """The masses of ranges are fractions only on request, since they are seldom short."""
        return self.style.exact_digits if self.style.exact else None

    def _of_ranges(self, steps: Steps) -> Iterator[Table]:
        digits = self._range_digits
        tables = exact_tables(steps, digits) if digits else map(steps.table, range(len(steps)))
        for step, whole in enumerate(tables):
            one = steps[step : step + 1]
            cuts, numbers = range_table(one.before, one.after, whole.evidence, digits)
            [evidence] = self.style.texts([numbers.evidence], self.style.exact)
            table = Table(step_title(steps, step), HEADER, [], ("Total", "1", "", evidence, "1"))
            yield self._over_ranges(
                table, cuts, [numbers.prior, numbers.likelihood, numbers.numerator, numbers.posterior]
            )

    def _over_ranges(self, table: Table, cuts: list[Fraction], columns: list[Probabilities]) -> Table:
        heading, names = range_rows(self.hypotheses, cuts)
        cells = [column.each(np.arange(len(names))) for column in columns]
        texts = [self.style.texts(column, self.style.exact) for column in cells]
        table = table._replace(header=(heading, *table.header[1:]))
        return self._filled(table, names, texts, cells[-1], np.zeros(len(names), bool), columns[-1].exact is not None)

    def _of_hypotheses(self, steps: Steps) -> Iterator[Table]:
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
            if self._changing:
                heading, caption, left = self._left(steps.beliefs.at(step), rows, steps.batch.at(step).outcomes[0])
                columns.append(left)
                table = table._replace(header=(*HEADER, heading), footer=(*table.footer, ""), caption=caption)
            yield self._filled(table, self._names(rows), columns, posterior, leading[step, rows], self.fractions)

    def _cells(self, column: Probabilities, rows: np.ndarray) -> list[Probability]:
        """Those of these rows, and then one for all the other rows together."""
        if len(rows) == len(self.hypotheses):
            return column.each(rows)
        others = np.ones(len(self.hypotheses), bool)
        others[rows] = False
        return [*column.each(rows), column[others].sum()]

    def _names(self, rows: np.ndarray) -> list[str]:
        names, others = self.hypotheses.names(rows), len(self.hypotheses) - len(rows)
        return [*names, f"({counted(others, 'other')})"] if others else names

    def _left(self, belief: Belief, rows: np.ndarray, drawn: int) -> tuple[str, str, list[str]]:
        """The heading, the caption and the cells of the column that says what the urns that were drawn from hold."""
        names = self.hypotheses.outcomes
        source = next(source for source, own in enumerate(names.by_source) if drawn in own)
        own = names.by_source[source]
        holding = self.hypotheses.urns.holding(np.array(own[:_MOST_LEFT]), belief.seen)
        if len(own) > _MOST_LEFT:
            what, left = f"balls of {names.sources[source]}" if names.sources else "balls", holding.total[None]
        else:
            what, left = " + ".join(map(names.label, own)), holding.amounts
        has_balls = belief.likelihood_so_far[rows].positive & holding.contents.counted[rows]
        cells = [
            " + ".join(map(str, amounts)) if shown else ""
            for amounts, shown in zip(left[:, rows].T.tolist(), has_balls, strict=True)
        ]
        if self._changing == {-1}:
            return "Left", f"Left: {what} still in each urn", cells
        return "Holds", f"Holds: {what} now in each urn", cells

    def _filled(
        self,
        table: Table,
        names: list[str],
        columns: list[list[str]],
        posterior: list[Probability],
        leading: np.ndarray,
        fractions: bool,
    ) -> Table:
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
