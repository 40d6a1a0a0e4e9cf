"""What a run comes to: the leaders, the next draw, the credible set, the parameters and the groups asked about."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs
from ..errors import InputError
from ..model.draws import Batch, Tally, blocks_of
from ..model.groups import Group
from ..numbers.probabilities import DOUBT, Probability
from .comparing import credible_set, leaders
from .estimates import Estimate, estimate, estimate_chances, grid_step
from .exact import exact_belief
from .fit import Fit, check_fit
from .grouping import History, thinned
from .request import Request, Target
from .stopping import target_reached, updates

_MOST_PREDICTED = 1000  # outcomes


class Asked(NamedTuple):
    condition: str
    prior: Probability
    posterior: Probability
    log2_factor: float  # the group against the rest; nan or infinite where one side is empty or ruled out


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Each finding is worked out from the last belief when it is first asked for."""

    request: Request
    belief: Belief
    history: tuple[Tally, ...] = ()  # all the draws, in ever longer tallies; kept only if a chart needs it
    in_order: bool = True  # false if some draws came as a tally, inside which the beliefs are not known
    digits: float = 0  # that its fractions may have

    def in_fractions(self, digits: float) -> Result:
        """The same result, whose probabilities all have their fractions. Raises TooLong past so many digits."""
        request = replace(self.request, prior=exact_belief(self.request.prior, digits))
        result = replace(self, request=request, belief=exact_belief(self.belief, digits), digits=digits)
        _ = result.asked  # an integral can be too long where the posterior is not
        return result

    def with_history(self, batches: Iterable[Batch], detail: int) -> Result:
        """For a chart, from the steps that led to it."""
        history = History(detail)
        for batch in batches:
            history.add(batch)
        return replace(self, history=history.tallies(), in_order=history.in_order)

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
        """A lone `unknown` has nothing to lead."""
        return np.zeros(0, int) if self.belief.hypotheses.lone_unknown else leaders(self.belief)

    @cached_property
    def runner_up(self) -> int | None:
        others = self.belief.posterior.possible
        others[self.leaders[:1]] = False
        return int(leaders(self.belief, others)[0]) if len(self.leaders) and others.any() else None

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
    def next(self) -> dict[int, Probability]:
        """The chance of each outcome on its source's next draw, given that a ball remains."""
        outcomes = self.belief.hypotheses.outcomes
        sources = outcomes.by_source if outcomes.size <= _MOST_PREDICTED else []
        return {outcome: chance for own in sources for outcome, chance in self._next_among(np.array(own))}

    def _next_among(self, outcomes: np.ndarray) -> Iterator[tuple[int, Probability]]:
        urns, posterior = self.belief.hypotheses.urns, self.belief.posterior
        for some in blocks_of(len(outcomes), len(urns)):
            holding = urns.holding(outcomes[some], self.belief.seen)
            if posterior.possible.any(where=holding.total > 0):
                chances = posterior.given(holding.total > 0).averages(holding.chances)
                yield from zip(outcomes[some].tolist(), chances, strict=True)

    @cached_property
    def parameters(self) -> dict[str, Estimate]:
        """Those that every hypothesis has. One that is an outcome's chance is that chance in them all."""
        hypotheses, mass, found = self.belief.hypotheses, self.request.mass, {}
        for name in hypotheses.parameter_names:
            if name in hypotheses.parameters:
                found[name] = estimate(self.belief, hypotheses.parameters[name], mass)
            elif (outcome := hypotheses.outcome_of(name)) is None:
                continue
            elif self.chances:
                found[name] = self.chances[outcome]
            elif not hypotheses.has_unknown:
                found[name] = estimate(self.belief, hypotheses.urns.first_chance(outcome), mass)
        return found

    @cached_property
    def coarse(self) -> dict[str, Fraction]:
        """The parameters whose posterior is narrower than their grid can show, each with its step."""
        steps = ((name, grid_step(self.belief, name)) for name in self.belief.hypotheses.parameter_names)
        return {name: step for name, step in steps if step and name in self.parameters}

    @cached_property
    def chances(self) -> list[Estimate] | None:
        """Of each outcome, if the scenario has an `unknown`."""
        hypotheses = self.belief.hypotheses
        if not hypotheses.has_unknown or hypotheses.outcomes.size > _MOST_PREDICTED:
            return None
        sources = map(np.array, hypotheses.outcomes.by_source)
        return [each for own in sources for each in estimate_chances(self.belief, own, self.request.mass)]

    def chance_of_highest(self, outcome: int) -> Probability | None:
        """That this outcome is more likely from its source than from any other. None if that cannot be worked out."""
        hypotheses = self.belief.hypotheses
        with suppress(InputError):
            if rivals := hypotheses.outcomes.elsewhere(outcome):
                return group_probability(self.belief, Group.highest(outcome, rivals, hypotheses), self.digits)[0]
        return None

    @cached_property
    def fit(self) -> Fit | None:
        return check_fit(self.belief)

    @cached_property
    def asked(self) -> list[Asked]:
        found = []
        for group in self.request.ask:
            prior, others_before = group_probability(self.request.prior, group, self.digits)
            posterior, others_after = group_probability(self.belief, group, self.digits)
            log2_factor = (posterior.log2 - others_after.log2) - (prior.log2 - others_before.log2)
            found.append(Asked(group.condition, prior, posterior, log2_factor))
        return found

    def over_time(self, cells: float) -> Iterator[tuple[np.ndarray, Beliefs]]:
        """The beliefs along the history, from the prior on, with their numbers of draws. About so many cells in all."""
        prior = self.request.prior
        yield np.zeros(1, int), prior.as_beliefs()
        for steps in updates(prior, thinned(self.history, max(int(cells / len(prior.hypotheses)), 12))):
            yield steps.draws, steps.beliefs


def group_probability(belief: Belief, group: Group, digits: float) -> tuple[Probability, Probability]:
    """The probability of a group, with its fraction if the belief has fractions; and that of its complement."""
    beliefs = belief.as_beliefs()
    inside, outside = (side.at(0) for side in group.weigh(beliefs.seen, beliefs.posterior))
    if belief.posterior.exact is not None:
        inside = inside._replace(exact=group.exact(belief.seen, belief.posterior.exact, digits))
    return inside, outside
