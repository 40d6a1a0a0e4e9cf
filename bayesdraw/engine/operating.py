"""A plan as it is told, in counts of one outcome, and its operating curve."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model.hypotheses import Hypotheses
from ..model.scenario import Scenario
from ..model.urns import Urns
from .choice import HIGH, LOW
from .plans import FixedPlan
from .sequential import SequentialPlan


class Step(NamedTuple):
    """A row of a sequential plan's table. None stands where no count stops yet."""

    draw: int
    at_most: int | None
    at_least: int | None


class Curve(NamedTuple):
    chance: np.ndarray
    decided: np.ndarray


@dataclass(frozen=True, eq=False)
class Plan:
    scenario: Scenario
    rule: FixedPlan | SequentialPlan
    outcome: int = 0  # the one that is counted

    @property
    def hypotheses(self) -> Hypotheses:
        return self.scenario.require_hypotheses()

    @property
    def fixed(self) -> FixedPlan:
        return self.rule if isinstance(self.rule, FixedPlan) else self.rule.fixed

    @property
    def label(self) -> str:
        return self.hypotheses.outcomes.label(self.outcome)

    def sides(self) -> tuple[int, int]:
        """Of the hypothesis that few of the outcome decide for, and of the other."""
        return (LOW, HIGH) if self.outcome == self.rule.choice.counted else (HIGH, LOW)

    def rows(self) -> list[int]:
        return [self.rule.choice.rows[side] for side in self.sides()]

    def names(self) -> list[str]:
        return self.hypotheses.names(self.rows())

    def by_name(self, pair: np.ndarray) -> dict[str, float]:
        """From values for the low and the high hypothesis, in the file's order."""
        return {self.hypotheses.name(row): float(pair[self.rule.choice.rows.index(row)]) for row in (0, 1)}

    @property
    def at_most(self) -> int:
        """The fixed plan's cut-off."""
        return self.fixed.cut if self.outcome == self.rule.choice.counted else self.fixed.draws - self.fixed.cut - 1

    def steps(self) -> list[Step]:
        assert isinstance(self.rule, SequentialPlan)
        draws, (at_most, at_least) = np.arange(1, self.rule.draws + 1), self.rule.table()
        if self.outcome != self.rule.choice.counted:
            at_most, at_least = draws - at_least, draws - at_most
        rows = zip(draws.tolist(), at_most.tolist(), at_least.tolist(), strict=True)
        return [Step(draw, most if most >= 0 else None, least if least <= draw else None) for draw, most, least in rows]

    @cached_property
    def chances(self) -> list[Fraction]:
        """Of the outcome, under the two hypotheses, the lower first."""
        return list(map(self.hypotheses.urns.first_chance(self.outcome).at, self.rows()))

    def round_chances(self, parts: int = 1) -> np.ndarray:
        """About ten round chances that span the fall of the curve, with each gap cut into so many parts."""
        (low, high), draws = map(float, self.chances), self.fixed.draws
        cut = (self.at_most + 0.5) / draws
        reach = 4 * math.sqrt(cut * (1 - cut) / draws)
        start = max(min(low - (high - low) / 2, cut - reach), 0)
        stop = min(max(high + (high - low) / 2, cut + reach), 1)
        power = Fraction(10) ** math.floor(math.log10((stop - start) / 10))
        gap = next(power * times for times in (1, 2, 5, 10) if power * times * 10 >= stop - start)
        marks = range(math.floor(start / gap) * parts, math.ceil(stop / gap) * parts + 1)
        return np.array([min(float(mark * gap / parts), 1) for mark in marks])

    def urns_at(self, chances: np.ndarray) -> Urns:
        """In order, and with the hypotheses' own chances. They are as large as the urn that few decide for."""
        return self.rule.choice.urns_like(self.rows()[0], self.outcome, np.r_[chances, list(map(float, self.chances))])

    @cached_property
    def curve(self) -> Curve:
        """How often it decides as few of the outcome do, at each true chance of it."""
        urns = self.urns_at(np.r_[0, self.round_chances(20), 1])
        return Curve(urns.first_chance(self.outcome).floats(), self.rule.decides(self.sides()[0], urns))
