"""The counts that experiments can have reached after so many draws, each with its belief.

A belief depends on the counts alone, so experiments that reach the same counts share one state and one verdict.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..model.draws import Tally
from ..model.hypotheses import Hypotheses
from . import compare, logs
from .bayes import Belief, bayes_rule
from .likelihood import share
from .stopping import Rule


class States:
    def __init__(self, first: Belief, draws: int, counts: np.ndarray, log_likelihood: np.ndarray) -> None:
        self.first, self.draws = first, draws
        self.counts = counts  # states x outcomes
        self.log_likelihood = log_likelihood  # 2 x states x hypotheses

    @classmethod
    def at_first(cls, first: Belief) -> States:
        counts = np.zeros((1, first.hypotheses.urns.outcomes.size), np.int64)
        return cls(first, 0, counts, first.log_likelihood[:, None])

    @property
    def hypotheses(self) -> Hypotheses:
        return self.first.hypotheses

    def __len__(self) -> int:
        return len(self.counts)

    def after(
        self, state: np.ndarray, outcome: np.ndarray, log_chances: np.ndarray | None
    ) -> tuple[States, np.ndarray]:
        """The states that these draws lead to, and which each leads to.

        `log_chances`, outcomes x hypotheses, are given with replacement, where they never change.
        """
        kept, child = _distinct(self.counts, state, outcome)
        state, outcome, urns = state[kept], outcome[kept], self.hypotheses.urns
        counts = self.counts.take(state, axis=0)
        if log_chances is not None:
            likelihood = logs.take(log_chances, outcome)
        else:
            removed = self.counts[state, outcome][:, None]
            likelihood = logs.of_ratio(*share(urns.amounts(outcome), urns.total, removed, self.draws))
        counts[np.arange(len(kept)), outcome] += 1
        so_far = logs.take(self.log_likelihood, state)
        so_far += likelihood
        return States(self.first, self.draws + 1, counts, so_far), child

    def weighed(self, first: Belief) -> tuple[np.ndarray, np.ndarray]:
        """The posteriors and their logs, from this prior."""
        return self._own if first is self.first else self._weighed(first)

    @cached_property
    def _own(self) -> tuple[np.ndarray, np.ndarray]:
        return self._weighed(self.first)

    def _weighed(self, first: Belief) -> tuple[np.ndarray, np.ndarray]:
        return bayes_rule(first.log_prior[:, None], self.log_likelihood)

    def seen(self, state: int) -> Tally:
        return Tally(np.arange(self.counts.shape[1]), self.counts[state])

    def hopeless(self) -> np.ndarray:
        """Where every hypothesis is ruled out."""
        return logs.across(np.maximum, self._own[1])[:, 0] == -np.inf

    def verdicts(self, rule: Rule | None) -> tuple[np.ndarray, np.ndarray]:
        """The states that decide, and each one's decision as shares of the hypotheses. Without a rule, all do."""
        posterior, log_posterior = self._own
        reached = rule.reached(posterior, log_posterior, self.draws, self.seen) if rule else log_posterior > -np.inf
        states = np.flatnonzero(logs.across(np.logical_or, reached))
        values = np.where(reached[states], log_posterior[states], -np.inf)
        top = logs.across(np.maximum, values)
        best = values >= top - 2 * compare.rounding(self.hypotheses, self.draws)
        # Ties are common here. Logs that agree to the last bit are taken for one; only the others are worked out.
        for index in np.flatnonzero((best & (values != top)).any(axis=1)):
            best[index] = False
            best[index, compare.best(self.hypotheses, self.seen(int(states[index])), values[index])] = True
        return states, best / best.sum(axis=1, keepdims=True)


def _distinct(counts: np.ndarray, state: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One draw for each set of counts that the draws lead to, and for every draw, which of those it matches."""
    low = counts.min(axis=0)
    sizes = (counts.max(axis=0) - low + 2).tolist()
    sizes[-1] = 1  # the last count follows from the others
    if len(sizes) > 60 or math.prod(sizes) >= 2**62:  # among so many, few experiments meet, and looking does not pay
        return np.arange(len(state)), np.arange(len(state))
    places = np.cumprod([1, *sizes[:-1]])
    places[-1] = 0
    keys = ((counts - low) @ places)[state] + places[outcome]
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
