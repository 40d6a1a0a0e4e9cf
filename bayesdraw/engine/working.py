"""The chance of a statement, with the figures of whichever working a student can follow best."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..model.effort import Effort, TooMuch
from ..model.events import ANY, LONG_SEQUENCE, Between, Event, InTurn, Joined, Same, Statement, Total, simple_parts
from ..model.space import SampleSpace
from ..numbers.numerals import value_text
from .branches import Branch, NoTree, in_turn, meets, sequences
from .weighing import Scoring, Weighed, chance_of, values_of, weigh

_LONGEST_LISTED = 6  # draws in a sequence that is written on one line
_MOST_SEARCHED = 1300  # sequences, to find the few that meet a statement; four dice have 1,296


class Product(NamedTuple):
    """One sequence, draw by draw."""

    branches: list[Branch]


class Listed(NamedTuple):
    """The sequences that meet the statement."""

    paths: list[list[Branch]]


class Values(NamedTuple):
    """Values of a trait that are equally common."""

    names: list[str]  # of the first few
    size: int
    branches: list[Branch]
    each: Fraction  # the chance that all the draws have the first

    @property
    def chance(self) -> Fraction:
        return self.size * self.each


class ByValue(NamedTuple):
    """For `same`."""

    rows: list[Values]


class Averaged(NamedTuple):
    weights: list[Fraction]
    in_each_urn: list[Fraction | None]  # None for an urn that could not have given the draws seen

    @property
    def products(self) -> list[Fraction]:
        return [weight * (chance or 0) for weight, chance in zip(self.weights, self.in_each_urn, strict=True)]


class Complement(NamedTuple):
    whole: Fraction  # 1, unless some urns have too few balls
    opposite: Chance


class Chance(NamedTuple):
    statement: Statement
    value: Fraction
    working: Product | Listed | ByValue | Averaged | Complement | Weighed | None


class Worker(NamedTuple):
    space: SampleSpace
    least_draws: int
    rows: int  # the most that a table of working should have
    effort: Effort

    def chance(self, statement: Statement) -> Chance:
        space, draws = self.space, max(statement.draws, self.least_draws)
        if opposite := _opposite(statement):
            inner, whole = self.chance(opposite), chance_of(space, InTurn.of([ANY]), self.effort, draws)
            return Chance(statement, whole - inner.value, Complement(whole, inner))
        by_urn = 1 < len(space.urns) <= self.rows
        is_open = isinstance(statement, Between) and statement.high >= statement.total.most_points
        in_full = [statement.total] if isinstance(statement, Between) and is_open and not by_urn else []
        weighed = weigh(space, Scoring(statement, in_full), draws, self.effort, by_urn)
        if by_urn:
            feasible = enumerate(space.feasible())
            each = [weighed.in_each_urn.get(urn, Fraction(0)) if allowed else None for urn, allowed in feasible]
            return Chance(statement, weighed.value, Averaged(list(map(space.weights.at, range(len(each)))), each))
        working = None
        with suppress(NoTree, TooMuch):  # the answer stands without it
            working = self._replace(effort=Effort())._from_one_urn(statement) if len(space.urns) == 1 else None
        if working is None and not isinstance(statement, InTurn | Same):
            return Chance(statement, weighed.value, weighed)
        return Chance(statement, weighed.value, working)

    def _from_one_urn(self, statement: Statement) -> Product | Listed | ByValue | Weighed | None:
        if isinstance(statement, InTurn):
            is_short = statement.draws <= LONG_SEQUENCE
            return Product(list(in_turn(self.space, statement.events, self.effort))) if is_short else None
        if isinstance(statement, Same):
            return self._by_value(statement)
        parts = list(simple_parts(statement))
        totals = [part.total for part in parts if isinstance(part, Between)]
        if len(totals) == len(parts):
            return self._by_counts(statement, totals) if len(parts) > 1 else None
        if statement.draws > _LONGEST_LISTED:
            return None
        every = sequences(self.space, [statement], statement.draws, _MOST_SEARCHED)
        meeting = [events for events in every if meets(self.space, statement, events)]
        if len(meeting) > self.rows:
            return None
        paths = (list(in_turn(self.space, events, self.effort)) for events in meeting)
        return Listed([path for path in paths if path[-1].so_far])

    def _by_counts(self, statement: Statement, totals: list[Total]) -> Weighed | None:
        """With a case for each set of counts, where `at least` would pool them. Then each has a formula."""
        if not all(total.counted for total in totals) or (statement.draws + 1) ** len(set(totals)) > _MOST_SEARCHED:
            return None
        weighed = weigh(self.space, Scoring(statement, totals), max(statement.draws, self.least_draws), self.effort)
        return weighed if len(weighed.tops) <= self.rows else None

    def _by_value(self, same: Same) -> ByValue | None:
        space, values = self.space, values_of(self.space, same.traits)
        examples = np.unique(values, return_index=True)[1]
        by_amount = defaultdict(list)
        amounts = space.merged(values, len(examples), np.array([0]))[:, 0]
        for kind, amount in zip(examples[amounts > 0].tolist(), amounts[amounts > 0].tolist(), strict=True):
            by_amount[amount].append(kind)
        if len(by_amount) > self.rows:
            return None
        rows = []
        for kinds in by_amount.values():
            events = [Event("", (values == values[kinds[0]])[:, None])] * same.draws
            branches = list(in_turn(space, events, self.effort)) if same.draws <= LONG_SEQUENCE else []
            names = [space.label(kind, same.traits) for kind in kinds[:6]]
            rows.append(Values(names, len(kinds), branches, chance_of(space, InTurn("", events), self.effort)))
        return ByValue(rows)


def _opposite(statement: Statement) -> Statement | None:
    """If that is the shorter way, as it is for `at least 1`."""
    if isinstance(statement, Joined) and statement.word == "not":
        return statement.parts[0]
    if not isinstance(statement, Between):
        return None
    total, low = statement.total, statement.low
    if statement.high < total.most_points or not 0 < low <= total.most_points / 2:
        return None
    if not total.counted:
        return Between(f"{total.text} < {value_text(total.value(low))}", total, 0, low - 1)
    what = total.counted.as_counted
    return Between(f"exactly 0 {what}" if low == 1 else f"at most {low - 1} {what}", total, 0, low - 1)
