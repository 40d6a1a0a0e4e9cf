"""What a run or a study is asked to do, as values that are already checked against the scenario."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from .. import limits
from ..bayes import Belief
from ..model.draws import NOTHING, Draws, Tally
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..model.matching import true_of
from ..model.scenario import Scenario
from ..model.urns import Urns

ALL = limits.COUNT + 1  # as `every`: one step for all the draws


class Target(NamedTuple):
    """A reason to stop: its subject reaches the level."""

    subject: int | Group | None  # a hypothesis's row, a group, or None for any hypothesis
    level: Fraction


@dataclass(frozen=True, eq=False, repr=False)
class Request:
    scenario: Scenario
    prior: Belief
    seed: int
    random_prior: bool
    every: int
    until: tuple[Target, ...]
    ask: tuple[Group, ...]
    mass: Fraction
    hidden: Urns | None = None  # what a simulation draws from; inference never looks at it
    truth: int | None = None  # the first hypothesis that is true of the hidden urn
    draws: int = 0  # the most that a simulation makes
    real_draws: int = 0  # how many are real, though there is a hidden urn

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

    def hiding(self, hidden: Urns | int) -> Request:
        """With this hidden urn, or with that of this hypothesis."""
        if isinstance(hidden, int):
            return replace(self, hidden=self.hypotheses.urns.urn(hidden), truth=hidden)
        return replace(self, hidden=hidden, truth=next(true_of(hidden, self.hypotheses.urns), None))

    def without_urn(self) -> Request:
        """For real draws."""
        return replace(self, hidden=None, truth=None)

    @property
    def hidden_urn(self) -> Urns:
        assert self.hidden
        return self.hidden

    def simulate(self, stop: int, start: int = 0, given: Tally = NOTHING) -> Iterator[Draws]:
        return self.hidden_urn.simulate(self.seed, stop, start, given)
