"""The states of a study at one draw. A belief depends on the counts alone, so equal counts make one state."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs
from ..model.draws import NOTHING, SeparateTallies, Tallies
from .skipping import Calm

_SOON = 4  # when one state must be weighed, so are those that are due within so many draws


class States(NamedTuple):
    counts: np.ndarray  # a row for each state, and a column for each outcome
    weighed: np.ndarray  # the states that could end an experiment
    beliefs: Beliefs  # of those, if there are any
    calm: np.ndarray | None = None  # for each state, further draws that cannot end it; None if all are always weighed

    @classmethod
    def at_start(cls, belief: Belief) -> States:
        counts = belief.seen.count(np.arange(belief.hypotheses.outcomes.size))[None]
        return cls(counts, np.arange(1), belief.as_beliefs())

    def after(self, state: np.ndarray, outcome: np.ndarray, calm: Calm | None) -> tuple[States, np.ndarray]:
        """The states that these draws lead to, and which of them each draw leads to."""
        kept, child = _distinct(self.counts, state, outcome)
        state, outcome, hypotheses = state[kept], outcome[kept], self.beliefs.hypotheses
        before = self.counts.take(state, axis=0)
        counts = before.copy()
        counts[np.arange(len(kept)), outcome] += 1
        if calm:
            return self._weighing_some(counts, state, calm), child
        likelihood = self.beliefs.likelihood_so_far.take(state) * hypotheses.urns.likelihood_of_next(outcome, before)
        beliefs = Beliefs.of(hypotheses, Tallies(np.arange(counts.shape[1]), counts), likelihood)
        return States(counts, np.arange(len(counts)), beliefs), child

    def _weighing_some(self, counts: np.ndarray, parent: np.ndarray, calm: Calm) -> States:
        left = np.full(len(counts), -1.0) if self.calm is None else self.calm[parent] - 1
        if left.min() >= 0:
            return States(counts, parent[:0], self.beliefs, left)
        weighed, hypotheses = np.flatnonzero(left < _SOON), self.beliefs.hypotheses
        seen = SeparateTallies(np.arange(counts.shape[1]), counts[weighed])
        beliefs = Beliefs.of(hypotheses, seen, hypotheses.urns.likelihood(NOTHING, seen))
        left[weighed] = calm.draws(beliefs)
        return States(counts, weighed, beliefs, left)


def _distinct(counts: np.ndarray, state: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the draws that lead to the same counts. Gives one draw of each such set, and the set of every draw."""
    low = counts.min(axis=0)
    sizes = (counts.max(axis=0) - low + 2).tolist()
    sizes[-1] = 1  # the last count follows from the others
    if len(sizes) > 60 or math.prod(sizes) >= 2**62:  # among so many, few experiments meet, and looking does not pay
        return np.arange(len(state)), np.arange(len(state))
    places = np.cumprod([1, *sizes[:-1]])
    places[-1] = 0
    keys = ((counts - low) @ places)[state] + places[outcome]
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
