"""The experiments of a study, spread over the states: as exact probability, or as simulated trials."""

from __future__ import annotations

from functools import cached_property
from typing import Protocol

import numpy as np

from ..errors import CallError
from ..model import whole
from ..model.hidden import Hidden
from . import logs
from .bayes import Belief
from .likelihood import share
from .states import States

_MOST_AMOUNTS = 10**7  # outcomes times hypotheses


class World:
    """The urns that the draws really come from: the hidden one, or the hypotheses', by the file's prior."""

    def __init__(self, filed: Belief, hidden: Hidden | None) -> None:
        self.filed, self.hidden = filed, hidden
        hypotheses = filed.hypotheses
        if len(hypotheses) * hypotheses.urns.outcomes.size > _MOST_AMOUNTS:
            cause = f"hypotheses times outcomes is past a study's limit of {_MOST_AMOUNTS:,}"
            raise CallError(cause, "Use fewer hypotheses, or merge outcomes with seen_as.")
        self.replacement, self.outcomes = hypotheses.replacement, np.arange(hypotheses.urns.outcomes.size)
        self.truth = hidden.truth(hypotheses) if hidden else None
        self.total = whole.column([hidden.urn.total]) if hidden else hypotheses.urns.total

    @cached_property
    def amounts(self) -> np.ndarray:
        """Urns x outcomes: counts, or with replacement chances."""
        if self.hidden:
            amounts = self.hidden.amounts(self.outcomes, self.hidden.urn.total if self.replacement else 1)
            return amounts[None].astype(float if self.replacement else np.int64)
        amounts = self.filed.hypotheses.urns.amounts(self.outcomes)
        return (whole.ratio(amounts, self.total) if self.replacement else amounts).T


class Crowd(Protocol):
    mass: np.ndarray  # at each state

    def draw(self, states: States) -> tuple[np.ndarray, np.ndarray]:
        """The distinct pairs of state and outcome that the next draw takes."""

    def move(self, child: np.ndarray, size: int) -> None:
        """To the states that those pairs lead to."""

    def right(self, states: States, deciding: np.ndarray, shares: np.ndarray) -> float:
        """The mass that these verdicts get right, where each experiment has its own truth."""

    def stop(self, ended: np.ndarray) -> None:
        """Drop what is at these states."""


class Probability:
    """All possible experiments, each by its probability."""

    def __init__(self, world: World, negligible: float) -> None:
        self._world, self._negligible = world, negligible  # what one draw may drop in all
        self.mass: np.ndarray = np.ones(1)

    def draw(self, states: States) -> tuple[np.ndarray, np.ndarray]:
        world, live = self._world, np.flatnonzero(self.mass)
        # The chance of each true urn, given the counts, is a posterior.
        urns = np.ones((len(live), 1)) if world.hidden else states.weighed(world.filed)[0][live]
        if world.replacement:
            chances = urns @ world.amounts
        else:
            top, bottom = share(world.amounts, world.total[:, None], states.counts[live, None], states.draws)
            chances = (urns[:, None] @ (top / bottom))[:, 0]
        flow = chances * self.mass[live, None]
        taken = flow > self._negligible / max(flow.size, 1)
        self._flow = flow[taken]
        state, outcome = np.nonzero(taken)
        return live[state], outcome

    def move(self, child: np.ndarray, size: int) -> None:
        self.mass = np.bincount(child, self._flow, size)

    def right(self, states: States, deciding: np.ndarray, shares: np.ndarray) -> float:
        return float(self.mass[deciding] @ (states.weighed(self._world.filed)[0][deciding] * shares).sum(axis=1))

    def stop(self, ended: np.ndarray) -> None:
        self.mass[ended] = 0


class Trials:
    """A batch of simulated experiments. Each that is still running takes one word a draw, in their order."""

    def __init__(self, world: World, size: int, words: np.random.PCG64) -> None:
        self._world, self._words = world, words
        self._state = np.zeros(size, np.int64)
        self.mass: np.ndarray = np.array([float(size)])
        self._urn = np.zeros(1, np.int64)  # a hidden urn is one for all
        if not world.hidden:
            ends = world.filed.posterior.cumsum()
            self._urn = ends.searchsorted(self._uniform(size) * ends[-1], "right")
        self._ends = world.amounts.cumsum(axis=1)

    def _uniform(self, size: int) -> np.ndarray:
        return (self._words.random_raw(size) >> np.uint64(11)).view(np.int64) * 2.0**-53

    def draw(self, states: States) -> tuple[np.ndarray, np.ndarray]:
        world, width = self._world, len(self._world.outcomes)
        if not world.replacement:
            self._keep(np.broadcast_to(world.total[self._urn] > states.draws, self._state.shape))
        ends = self._ends if world.hidden else logs.take(self._ends, self._urn)
        if not world.replacement:
            ends = ends - logs.take(states.counts.cumsum(axis=1), self._state)
        position = self._uniform(len(self._state))
        position *= ends[:, -1]
        pair = self._state * width
        if width > 16:
            pair += np.count_nonzero(position[:, None] >= ends[:, :-1], axis=1)
        else:
            for outcome in range(width - 1):
                pair += position >= ends[:, outcome]
        flow = np.bincount(pair, minlength=len(states) * width)
        self._pair, self._taken, self._pairs = pair, np.flatnonzero(flow), len(flow)
        self._flow = flow[self._taken]
        return np.divmod(self._taken, width)

    def move(self, child: np.ndarray, size: int) -> None:
        leads_to = np.empty(self._pairs, np.int64)
        leads_to[self._taken] = child
        self._state, self.mass = leads_to.take(self._pair), np.bincount(child, self._flow, size)

    def right(self, states: States, deciding: np.ndarray, shares: np.ndarray) -> float:
        verdict = np.full(len(states), -1)
        verdict[deciding] = np.arange(len(deciding))
        verdict = verdict.take(self._state)
        return float(shares[verdict[verdict >= 0], self._urn[verdict >= 0]].sum())

    def stop(self, ended: np.ndarray) -> None:
        self.mass[ended] = 0
        self._keep((~ended).take(self._state))

    def _keep(self, kept: np.ndarray) -> None:
        self._state = self._state[kept]
        if not self._world.hidden:
            self._urn = self._urn[kept]
