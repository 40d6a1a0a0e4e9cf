"""The answers of `prob`: exact chances of statements about draws, and tables of them."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from ..errors import InputError, TooLong, clip
from ..labels import counted
from ..model.effort import Effort
from ..model.events import Between, ByTraits, Event, InTurn, OverTrait, Query, Statement, Total, together
from ..model.space import SampleSpace
from ..model.ways import gathered
from ..numbers.numerals import value_text
from .weighing import Scoring, Weighed, chance_of, weigh
from .working import Chance, Worker

_MOST_CELLS = 5000  # in a table over traits


class Conditional(NamedTuple):
    asked: Statement
    joint: Chance
    given: Chance | None
    value: Fraction


class TraitRow(NamedTuple):
    name: str
    prior: Fraction
    likelihood: Fraction | None
    numerator: Fraction
    posterior: Fraction


class TraitTable(NamedTuple):
    """The Bayes table over the values of a trait, a count or a sum."""

    trait: str
    rows: list[TraitRow]
    total: TraitRow
    evidence: Fraction
    weighed: Weighed | None = None  # for a count or a sum: the numerators
    mean: Fraction | None = None

    def pooled(self, name: str, rows: list[TraitRow]) -> TraitRow:
        return _row(name, _sum(row.prior for row in rows), _sum(row.numerator for row in rows), self.evidence)


class JointTable(NamedTuple):
    down: str
    across: str
    cells: dict[str, dict[str, Fraction]]
    row_totals: dict[str, Fraction]
    column_totals: dict[str, Fraction]
    dependent: tuple[str, str, Fraction] | None  # the first cell that is not its margins' product, and that product


Solution = Conditional | TraitTable | JointTable


def solve(space: SampleSpace, query: Query, rows: int, show: Callable[[float], None]) -> Solution:
    """A table of working has up to so many `rows`. `show` is told the share of the work that is done."""
    left = space.urns.most_draws - space.drawn
    if query.draws > left:
        balls = counted(left, "ball") + (" left" if space.seen.total else "")
        raise InputError(f"the urn has {balls}, too few for {counted(query.draws, 'draw')} without replacement")
    try:
        return _solution(Worker(space, query.least_draws, rows, Effort(show)), query)
    except TooLong as error:
        raise TooLong(error.cause, "prob is always exact. Ask about fewer draws, or fewer hypotheses.") from None


def _solution(worker: Worker, query: Query) -> Solution:
    asked, given = query.asked, query.given
    if isinstance(asked, ByTraits):
        return _joint_table(worker, *asked)
    halves = worker.effort.parts(range(2 if given else 1), alike=False)
    next(halves)
    known = worker.chance(given) if given else None
    if known and not known.value:
        raise InputError(f"'{clip(known.statement.text, 200)}' cannot happen, so nothing has a probability given it")
    evidence = known.value if known else Fraction(1)
    next(halves, None)
    if isinstance(asked, OverTrait):
        return _trait_table(worker, asked, given, evidence)
    if isinstance(asked, Total):
        return _distribution(worker, asked, given, evidence)
    joint = worker.chance(together(asked, given))
    return Conditional(asked, joint, known, joint.value / evidence)


def _chance(worker: Worker, statement: Statement) -> Fraction:
    return chance_of(worker.space, statement, worker.effort, worker.least_draws)


def _values(space: SampleSpace, *names: str) -> list[list[Event]]:
    """For each of these traits, an event for each of its values."""
    traits = [space.traits[name] for name in names]
    if math.prod(len(trait.values) for trait in traits) > _MOST_CELLS:
        raise InputError(f"the table would be past the limit of {_MOST_CELLS:,} cells")
    return [[Event(value, trait.codes == code) for code, value in enumerate(trait.values)] for trait in traits]


def _row(name: str, prior: Fraction, numerator: Fraction, evidence: Fraction) -> TraitRow:
    likelihood = None if not prior else Fraction(1) if numerator is prior else numerator / prior
    return TraitRow(name, prior, likelihood, numerator, numerator / evidence)


def _total_row(prior: Fraction, numerator: Fraction, evidence: Fraction) -> TraitRow:
    return TraitRow("Total", prior, None, numerator, numerator / evidence)


def _sum(chances: Iterable[Fraction]) -> Fraction:
    return sum(chances, Fraction(0))


def _trait_table(worker: Worker, asked: OverTrait, given: Statement | None, evidence: Fraction) -> TraitTable:
    rows = []
    for value in worker.effort.parts(_values(worker.space, asked.trait)[0]):
        prior = _chance(worker, asked.at(value))
        numerator = _chance(worker, together(asked.at(value), given)) if given else prior
        rows.append(_row(value.text, prior, numerator, evidence))
    total = _total_row(_sum(row.prior for row in rows), _sum(row.numerator for row in rows), evidence)
    return TraitTable(asked.trait, rows, total, evidence)


def _distribution(worker: Worker, total: Total, given: Statement | None, evidence: Fraction) -> TraitTable:
    """It has every count from 0, or every sum that can come up."""

    anything = Between(total.text, total, 0, total.most_points)

    def chances(statement: Statement) -> tuple[Weighed, dict[int, Fraction]]:
        weighed = weigh(worker.space, Scoring(statement, [total]), total.draws, worker.effort)
        tops = gathered((case[:1], top) for case, top in weighed.tops.items())
        worker.effort.spend(len(tops) * (3 if given else 1) * (20 + 10 * (weighed.bottom.bit_length() / 1000) ** 2))
        fractions = {points: Fraction(top, weighed.bottom) for (points,), top in tops.items()}
        return weighed._replace(scoring=Scoring(anything, [total]), tops=tops), fractions

    before, priors = chances(anything)
    after, numerators = chances(given) if given else (before, priors)
    none = Fraction(0)
    rows = [
        _row(value_text(total.value(points)), priors.get(points, none), numerators.get(points, none), evidence)
        for points in (range(total.draws + 1) if total.counted else priors)
    ]
    all_points = sum(points * top for (points,), top in after.tops.items())
    mean = total.value(Fraction(all_points, sum(after.tops.values()))) if after.tops else None
    return TraitTable(total.text, rows, _total_row(before.value, after.value, evidence), evidence, after, mean)


def _joint_table(worker: Worker, down: str, across: str) -> JointTable:
    def chance(event: Event) -> Fraction:
        return _chance(worker, InTurn.of([event]))

    rows, columns = _values(worker.space, down, across)
    cells = {row.text: {column.text: chance(row & column) for column in columns} for row in worker.effort.parts(rows)}
    row_totals = {row: _sum(each.values()) for row, each in cells.items()}
    column_totals = {column.text: _sum(each[column.text] for each in cells.values()) for column in columns}
    products = ((row, column, row_totals[row] * column_totals[column]) for row in cells for column in cells[row])
    dependent = next(
        ((row, column, product) for row, column, product in products if cells[row][column] != product), None
    )
    return JointTable(down, across, cells, row_totals, column_totals, dependent)
