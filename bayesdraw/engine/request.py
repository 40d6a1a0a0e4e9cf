"""What a run or a study is asked to do, as values that are already checked against the scenario."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import limits
from ..bayes import Belief
from ..model.draws import NOTHING, Draws, Tally
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..model.matching import true_of
from ..model.scenario import Scenario
from ..model.sources import AnyUrns

ALL = limits.COUNT + 1  # as `every`: one step for all the draws


class Target(NamedTuple):
    """A reason to stop: its subject reaches the level."""

    subject: int | Group | None  # a hypothesis's row, a group, or None for any hypothesis
    level: Fraction
    awaited: tuple[range, ...] = ()  # the outcomes of each source that must have had a draw first


@dataclass(frozen=True, eq=False, repr=False)
class Request:
    """It is made before the first draw, and never changes."""

    scenario: Scenario
    prior: Belief
    seed: int
    random_prior: bool
    every: int
    until: tuple[Target, ...]
    ask: tuple[Group, ...]
    mass: Fraction
    hidden: AnyUrns | None = None  # what a simulation draws from; inference never looks at it
    truth: int | None = None  # the first hypothesis that is true of the hidden urn
    draws: int = 0  # the most that a simulation makes
    real_draws: int = 0  # how many are real, though there is a hidden urn
    source: int | None = None  # the only one that a simulation draws from
    so_far: Tally = NOTHING  # the draws that a study goes on from

    @property
    def seed_used(self) -> int | None:
        """None if nothing in a run is random."""
        return self.seed if self.hidden or self.random_prior else None

    @property
    def hypotheses(self) -> Hypotheses:
        return self.prior.hypotheses

    @property
    def final(self) -> bool:
        return self.every == ALL

    @property
    def truth_name(self) -> str | None:
        return None if self.truth is None else self.hypotheses.name(self.truth)

    @cached_property
    def truths(self) -> list[int]:
        """Every hypothesis that is true of the hidden urn."""
        return list(true_of(self.hidden, self.hypotheses.urns)) if self.hidden else []

    def hiding(self, hidden: AnyUrns | int) -> Request:
        """With this hidden urn, or with that of this hypothesis."""
        if isinstance(hidden, int):
            return replace(self, hidden=self.hypotheses.urns.urn(hidden), truth=hidden)
        return replace(self, hidden=hidden, truth=next(true_of(hidden, self.hypotheses.urns), None))

    def without_urn(self) -> Request:
        """For real draws."""
        return replace(self, hidden=None, truth=None)

    @property
    def hidden_urn(self) -> AnyUrns:
        assert self.hidden
        return self.hidden

    def turns(self, drawn: int) -> np.ndarray:
        """The source of each further draw after so many. The sequence repeats."""
        if self.source is not None:
            return np.array([self.source])
        return np.roll(np.arange(len(self.hypotheses.outcomes.by_source)), -drawn)

    @property
    def first_turn(self) -> int:
        """After real draws, the source that has had the fewest goes first."""
        return int(np.argmin([self.so_far.count(np.array(own)).sum() for own in self.hypotheses.outcomes.by_source]))

    def simulate(self, count: int) -> Iterator[Draws]:
        return self.hidden_urn.simulate(self.seed, count, NOTHING, NOTHING, self.turns(0))
