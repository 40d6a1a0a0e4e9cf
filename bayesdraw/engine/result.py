"""What a run comes to: the leaders, the next draw, the credible set, the parameters and the groups asked about."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs
from ..model.draws import Tally, blocks_of
from ..numbers.probabilities import DOUBT, Probability
from ..numbers.rationals import Rationals
from .comparing import credible_set, first_reaching, leaders
from .exact import exact_belief
from .grouping import thinned
from .request import Request, Target
from .stopping import target_reached, updates

_MOST_PREDICTED = 1000  # outcomes


class Asked(NamedTuple):
    condition: str
    prior: Probability
    posterior: Probability
    log2_factor: float  # the group against the rest; nan or infinite where one side is empty or ruled out


class Estimate(NamedTuple):
    mean: float | Fraction
    sd: float
    median: Fraction
    interval: tuple[Fraction, Fraction]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    request: Request
    belief: Belief
    history: tuple[Tally, ...] = ()  # all the draws, in ever longer tallies; kept only if a chart needs it

    def in_fractions(self, digits: float) -> Result:
        """The same result, whose probabilities all have their fractions. Raises TooLong past so many digits."""
        request = replace(self.request, prior=exact_belief(self.request.prior, digits))
        return Result(request, exact_belief(self.belief, digits), self.history)

    @property
    def draws(self) -> int:
        return self.belief.seen.total

    @cached_property
    def reached(self) -> Target | None:
        """What stopped the run."""
        return target_reached(self.belief, self.request.until)

    @property
    def emptied(self) -> bool:
        """Whether a simulation ended because the hidden urn had no balls left."""
        return self.draws < self.request.draws and not self.reached

    @cached_property
    def leaders(self) -> np.ndarray:
        return leaders(self.belief)

    @cached_property
    def runner_up(self) -> int | None:
        others = self.belief.posterior.possible
        others[self.leaders[0]] = False
        return int(leaders(self.belief, others)[0]) if others.any() else None

    def log2_factor(self, row: int, other: int) -> float:
        """How many times as likely the draws are under one hypothesis as under another."""
        return float((self.belief.likelihood_so_far[row] * self.belief.likelihood_so_far[other] ** -1).log2)

    @property
    def evidence(self) -> Probability:
        """Of all the draws, in one order."""
        certain = not self.belief.likelihood_so_far.log2.any(where=self.request.prior.posterior.possible)
        log2 = 0.0 if certain else min(self.belief.log2_evidence, -DOUBT)
        return Probability(2**log2, log2)

    @cached_property
    def credible_set(self) -> np.ndarray:
        return credible_set(self.belief, self.request.mass)

    @cached_property
    def next(self) -> list[Probability] | None:
        """The chance of each outcome on the next draw, given that a ball remains."""
        urns, seen = self.belief.hypotheses.urns, self.belief.seen
        outcomes = self.belief.hypotheses.outcomes.size
        not_empty = urns.total(seen.total) > 0
        if outcomes > _MOST_PREDICTED or not self.belief.posterior.possible.any(where=not_empty):
            return None
        posterior = self.belief.posterior.given(not_empty)
        blocks = (np.arange(outcomes)[some] for some in blocks_of(outcomes, len(urns)))
        return [p for some in blocks for p in posterior.averages(urns.chances(some, seen.count(some), seen.total))]

    @cached_property
    def parameters(self) -> dict[str, Estimate]:
        return {name: self._estimate(values) for name, values in self.belief.hypotheses.parameters.items()}

    def _estimate(self, values: Rationals) -> Estimate:
        posterior, size, mass = self.belief.posterior, len(self.belief.hypotheses), self.request.mass
        order = values.ascending(size)
        order = order[posterior.possible[order]]
        levels = Fraction(1, 2), (1 - mass) / 2, (1 + mass) / 2
        median, low, high = (values.at(order[first_reaching(self.belief, order, level)]) for level in levels)
        # Measured from the median, so that a large parameter with a small spread keeps its digits.
        offsets = np.broadcast_to((values - Rationals.of(median)).floats(), size)
        sd = math.sqrt(posterior.value @ np.square(offsets - posterior.value @ offsets))
        if posterior.exact is not None:
            return Estimate((posterior.exact * values).sum(), sd, median, (low, high))
        return Estimate(float(posterior.value @ np.broadcast_to(values.floats(), size)), sd, median, (low, high))

    @cached_property
    def asked(self) -> list[Asked]:
        found = []
        for group in self.request.ask:
            beliefs = self.request.prior, self.belief
            prior, posterior = (belief.posterior.share(group.members) for belief in beliefs)
            others_before, others_after = (belief.posterior.share(~group.members) for belief in beliefs)
            log2_factor = (posterior.log2 - others_after.log2) - (prior.log2 - others_before.log2)
            found.append(Asked(group.condition, prior, posterior, log2_factor))
        return found

    def over_time(self, cells: float) -> Iterator[tuple[np.ndarray, Beliefs]]:
        """The beliefs along the history, from the prior on, with their numbers of draws. About so many cells in all."""
        prior = self.request.prior
        yield np.zeros(1, int), prior.as_beliefs()
        for steps in updates(prior, thinned(self.history, max(int(cells / len(prior.hypotheses)), 12))):
            yield steps.draws, steps.beliefs
