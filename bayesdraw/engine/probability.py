"""The answers of `prob`: exact chances of events over successive draws, with the figures of their working."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from .. import limits
from ..errors import InputError
from ..labels import counted
from ..model.events import ANY, Event, Query, SampleSpace, sequence_text
from ..numbers.rationals import Rationals

_MOST_CELLS = 5000  # in a table over traits


class Factor(NamedTuple):
    """One draw of a sequence from one urn."""

    chance: Fraction  # after the draws before it
    so_far: Fraction
    balls: tuple[int, int] | None  # the chance as so many of so many balls, where it is that simple


class Chance(NamedTuple):
    """The chance of a sequence of events, and how it comes about."""

    events: list[Event]
    value: Fraction
    in_each_urn: Rationals
    products: Rationals  # of the prior and that
    factors: list[Factor]  # with one urn: up to the first that is 0


class Conditional(NamedTuple):
    asked: list[Event]
    joint: Chance
    given: Chance  # of no events, if nothing is given
    value: Fraction


class TraitRow(NamedTuple):
    name: str
    prior: Fraction
    likelihood: Fraction | None
    numerator: Fraction
    posterior: Fraction


class TraitTable(NamedTuple):
    """The Bayes table over the values of a trait."""

    trait: str
    rows: list[TraitRow]
    total: TraitRow
    evidence: Fraction


class JointTable(NamedTuple):
    down: str
    across: str
    cells: dict[str, dict[str, Fraction]]
    row_totals: dict[str, Fraction]
    column_totals: dict[str, Fraction]
    dependent: (
        tuple[str, str, Fraction] | None
    )  # the first cell that is not the product of its margins, and that product


Solution = Conditional | TraitTable | JointTable


def solve(space: SampleSpace, query: Query) -> Solution:
    if query.draws > space.urns.most_draws:
        balls = counted(space.urns.most_draws, "ball")
        raise InputError(f"the urn has {balls}, too few for {query.draws} draws without replacement")
    evidence = _chance(space, query.given)
    if not evidence:
        raise InputError(f"'{sequence_text(query.given)}' cannot happen, so nothing has a probability given it")
    trait = next((event for event in query.asked if isinstance(event, str)), None)
    if trait is not None:
        return _joint_table(space, trait, query.by) if query.by else _trait_table(space, trait, query, evidence)
    asked = [event for event in query.asked if isinstance(event, Event)]
    joint = _worked(space, _together(asked, query.given))
    return Conditional(asked, joint, _worked(space, query.given), joint.value / evidence)


def _together(one: Sequence[Event], other: Sequence[Event]) -> list[Event]:
    """Both sequences at once. Each starts at the first draw."""
    return [left & right for left, right in zip_longest(one, other, fillvalue=ANY)]


def _chance(space: SampleSpace, events: Sequence[Event]) -> Fraction:
    return _averaged(space, space.urns.chance_in_turn([event.holds for event in events]))


def _averaged(space: SampleSpace, chances: Rationals) -> Fraction:
    tops, bottom = chances.over_one_bottom(limits.EXACT_DIGITS)
    return (space.prior * Rationals(tops)).sum() / bottom


def _worked(space: SampleSpace, events: list[Event]) -> Chance:
    in_each_urn = space.urns.chance_in_turn([event.holds for event in events])
    factors = list(_factors(space, events)) if len(space.urns) == 1 else []
    return Chance(events, _averaged(space, in_each_urn), in_each_urn, space.prior * in_each_urn, factors)


def _factors(space: SampleSpace, events: list[Event]) -> Iterator[Factor]:
    contents, before = space.urns.contents, Fraction(1)
    counted = contents.counted[0] and contents.outcomes.observer.scale == 1
    for drawn in range(len(events)):
        so_far, total = _chance(space, events[: drawn + 1]), int(space.urns.total(drawn)[0])
        amount = so_far / before * total
        yield Factor(so_far / before, so_far, (int(amount), total) if counted and amount.denominator == 1 else None)
        if not (before := so_far):
            return


def _values(space: SampleSpace, *names: str) -> list[list[Event]]:
    """For each of these traits, an event for each of its values."""
    traits = [space.traits[name] for name in names]
    if math.prod(len(trait.values) for trait in traits) > _MOST_CELLS:
        raise InputError(f"the table would be past the limit of {_MOST_CELLS:,} cells")
    return [[Event(value, trait.codes == code) for code, value in enumerate(trait.values)] for trait in traits]


def _trait_table(space: SampleSpace, trait: str, query: Query, evidence: Fraction) -> TraitTable:
    rows = []
    for value in _values(space, trait)[0]:
        events = [value if isinstance(event, str) else event for event in query.asked]
        prior = _chance(space, events)
        numerator = _chance(space, _together(events, query.given)) if query.given else prior
        rows.append(TraitRow(value.text, prior, numerator / prior if prior else None, numerator, numerator / evidence))
    prior, numerator = sum((row.prior for row in rows), Fraction(0)), sum((row.numerator for row in rows), Fraction(0))
    return TraitTable(trait, rows, TraitRow("Total", prior, None, numerator, numerator / evidence), evidence)


def _joint_table(space: SampleSpace, down: str, across: str) -> JointTable:
    rows, columns = _values(space, down, across)
    cells = {row.text: {column.text: _chance(space, [row & column]) for column in columns} for row in rows}
    row_totals = {row.text: _chance(space, [row]) for row in rows}
    column_totals = {column.text: _chance(space, [column]) for column in columns}
    products = ((row, column, row_totals[row] * column_totals[column]) for row in cells for column in cells[row])
    dependent = next(
        ((row, column, product) for row, column, product in products if cells[row][column] != product), None
    )
    return JointTable(down, across, cells, row_totals, column_totals, dependent)
