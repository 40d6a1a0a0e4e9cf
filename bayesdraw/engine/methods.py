"""A study's two ways of following experiments: every possible one by its probability, or simulated trials."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from ..bayes import Belief, Beliefs, bayes_rule
from ..model.draws import Tally
from .neutral import Telling
from .request import Request
from .states import States


class Method(ABC):
    """How the experiments are spread over the states."""

    mass: np.ndarray  # at each state

    def __init__(self, request: Request) -> None:
        self._request = request
        # The draws come from the hidden urn, or else from an urn that each experiment picks by the file's prior.
        self._true_urns = request.hidden or request.hypotheses.urns
        self._true_prior = request.scenario.require_hypotheses().prior

    @abstractmethod
    def draw(self, outcomes: np.ndarray, states: States) -> tuple[np.ndarray, np.ndarray]:
        """Draw from the source with these outcomes. Gives each pair of a state and an outcome that occurs."""

    @abstractmethod
    def move(self, child: np.ndarray, size: int) -> None:
        """Go on to the new states. `child` says which of them each of those pairs leads to."""

    @abstractmethod
    def right(self, states: Beliefs, deciding: np.ndarray, credit: np.ndarray) -> float:
        """The mass that decides rightly. `credit` is how right each deciding state is, if each urn is the true one."""

    def stop(self, ended: np.ndarray) -> None:
        self.mass[ended] = 0


class Exact(Method):
    def __init__(self, request: Request, negligible: float, telling: Telling | None = None) -> None:
        """With `telling`, it makes only the draws of those outcomes."""
        super().__init__(request)
        self._telling = telling
        self._negligible = negligible  # the probability that one draw may drop in all
        self.mass = np.ones(1)

    def _truths(self, states: Beliefs) -> np.ndarray:
        """At each state, the chance that each urn is the true one. That is a posterior."""
        if self._request.hidden:
            return np.ones((len(states), 1))
        if self._true_prior is states.hypotheses.prior:
            return states.posterior.value
        return bayes_rule(self._true_prior.logs, states.likelihood_so_far)[1].value

    def draw(self, outcomes: np.ndarray, states: States) -> tuple[np.ndarray, np.ndarray]:
        live = np.flatnonzero(self.mass)
        truths, counts = self._truths(states.beliefs)[live], states.counts[live]
        if self._telling:
            outcomes = self._telling.outcomes
        chances = self._true_urns.chances_of_next(outcomes, counts) / (self._telling.chance if self._telling else 1)
        mixed = truths @ chances.T if chances.ndim == 2 else (chances @ truths[..., None])[..., 0]
        flow = mixed * self.mass[live, None]
        taken = flow > self._negligible / max(flow.size, 1)
        self._flow = flow[taken]
        state, outcome = np.nonzero(taken)
        return live[state], outcomes[outcome]

    def move(self, child: np.ndarray, size: int) -> None:
        self.mass = np.bincount(child, self._flow, size)

    def right(self, states: Beliefs, deciding: np.ndarray, credit: np.ndarray) -> float:
        return float(self.mass[deciding] @ (self._truths(states)[deciding] * credit).sum(axis=1))


class Simulated(Method):
    """A batch of trials. Each one that is still running takes one random word a draw, in their order."""

    def __init__(self, request: Request, size: int, words: np.random.PCG64) -> None:
        super().__init__(request)
        self._words = words
        self._state = np.zeros(size, np.int64)
        self._urn = np.zeros(1, np.int64)  # a hidden urn serves them all
        self.mass = np.array([float(size)])
        if not request.hidden:
            ends = Belief.of(request.scenario.require_hypotheses(), request.so_far).posterior.value.cumsum()
            self._urn = ends.searchsorted(self._uniform(size) * ends[-1], "right")

    def _uniform(self, size: int) -> np.ndarray:
        return (self._words.random_raw(size) >> np.uint64(11)).view(np.int64) * 2.0**-53

    def draw(self, outcomes: np.ndarray, states: States) -> tuple[np.ndarray, np.ndarray]:
        counts = states.counts
        if self._true_urns.removes:
            seen = Tally(np.flatnonzero(counts[0]), counts[0][counts[0] > 0])  # every state has had as many draws
            not_empty = self._true_urns.holding(outcomes[:1], seen).total > 0
            if not not_empty.all():
                self._keep(np.broadcast_to(not_empty[self._urn], self._state.shape))
        ends, width = self._true_urns.cumulative_amounts(outcomes, self._urn, counts, self._state), len(outcomes)
        position = self._uniform(len(self._state))
        position *= ends[:, -1]
        self._pair = self._state * width
        if width > 16:
            self._pair += np.count_nonzero(position[:, None] >= ends[:, :-1], axis=1)
        else:  # the same, but faster for a few outcomes
            for column in range(width - 1):
                self._pair += position >= ends[:, column]
        self._flow = np.bincount(self._pair, minlength=len(counts) * width)
        self._taken = np.flatnonzero(self._flow > 0)
        state, outcome = np.divmod(self._taken, width)
        return state, outcomes[outcome]

    def move(self, child: np.ndarray, size: int) -> None:
        leads_to = np.empty_like(self._flow)
        leads_to[self._taken] = child
        self._state, self.mass = leads_to.take(self._pair), np.bincount(child, self._flow[self._taken], size)

    def right(self, states: Beliefs, deciding: np.ndarray, credit: np.ndarray) -> float:
        if self._request.hidden:
            return float(self.mass[deciding] @ credit[:, 0])
        verdict = np.full(len(self.mass), -1)
        verdict[deciding] = np.arange(len(deciding))
        verdict = verdict.take(self._state)
        return float(credit[verdict[verdict >= 0], self._urn[verdict >= 0]].sum())

    def stop(self, ended: np.ndarray) -> None:
        super().stop(ended)
        self._keep((~ended).take(self._state))

    def _keep(self, kept: np.ndarray) -> None:
        self._state = self._state[kept]
        if not self._request.hidden:
            self._urn = self._urn[kept]
