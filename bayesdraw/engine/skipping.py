"""Finding where draws first meet a target, when the steps on the way are not shown.

A hypothesis cannot reach 95% while a rival has more than 1/19 of its weight. On a fine grid, its neighbours in the
list are such rivals for thousands of draws on end, so those draws need not be weighed one by one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs, update
from ..model.draws import CELLS, NOTHING, Batch, Draws, Tally, blocks_of
from ..model.hypotheses import Hypotheses
from ..numbers.probabilities import log2_of
from .request import Target
from .stopping import target_reached, updates, verdict_groups

_RULED_OUT = -1e200  # stands for the log of 0, so that one such log can be taken from another
_FINE_GRID = 20  # hypotheses; a study of fewer gains nothing by skipping


def up_to_target(belief: Belief, batches: Iterable[Batch], targets: Sequence[Target]) -> Iterator[Batch]:
    """The same draws as `updates` takes. A batch in which a target might be met is halved, until it is short."""
    if verdict_groups(targets) or not belief.hypotheses.urns.fixed:
        yield from (steps.batch for steps in updates(belief, batches, targets))
        return
    short = max(CELLS // len(belief.hypotheses), 32)
    for batch in filter(len, batches):
        waiting = [batch]
        while waiting:
            part = waiting.pop()
            worth_trying = len(part) > 4 * len(part.tally.outcomes)
            if worth_trying and out_of_reach(belief, part.tally, targets):
                belief = update(belief, part.tally.as_step()).after
                yield part
            elif len(part) > short:
                waiting += [part[len(part) // 2 :], part[: len(part) // 2]]
            else:
                for steps in updates(belief, [part], targets):
                    belief = steps.after
                    yield steps.batch
                if target_reached(belief, targets):
                    return


def out_of_reach(belief: Belief, tally: Tally, targets: Sequence[Target]) -> bool:
    """Whether it is sure that no target is met during these draws from fixed urns, in whatever order they come."""
    rivals = _log2_rivals(belief, tally)
    rounding = 0.01 + 1e-12 * (belief.seen.total + tally.total)
    for subject, level, _ in targets:
        rival = rivals[subject] if isinstance(subject, int) else rivals.min()
        if rival <= _log2_allowed(level) + rounding:
            return False
    return True


def _log2_allowed(level: Fraction) -> float:
    """The most weight that a rival may have, as a multiple of that of a hypothesis at this level."""
    return max(log2_of(1 - level), _RULED_OUT / 2) - log2_of(level)


def _log2_rivals(belief: Belief, tally: Tally) -> np.ndarray:
    """For each hypothesis: the weight that one of its neighbours keeps throughout, as a multiple of its own."""
    rows = np.flatnonzero(belief.posterior.possible)
    lowest = np.diff(belief.posterior.log2[rows])  # of each weight over the one before it
    highest = lowest.copy()
    for some in blocks_of(len(tally.outcomes), len(belief.hypotheses)):
        outcomes = tally.outcomes[some]
        chances = belief.hypotheses.urns.likelihood(NOTHING, Draws(outcomes, np.arange(len(outcomes))))
        changes = np.diff(np.maximum(chances.log2.take(rows, axis=1), _RULED_OUT))
        lowest += tally.counts[some] @ np.minimum(changes, 0)
        highest += tally.counts[some] @ np.maximum(changes, 0)
    rivals = np.full(len(belief.hypotheses), np.inf)  # what is ruled out can reach nothing
    rivals[rows] = np.maximum(np.r_[lowest, -np.inf], np.r_[-np.inf, -highest])
    return rivals


class Calm(NamedTuple):
    """For a study, whose draws to come are not known: how long a belief is sure to stay short of every target."""

    allowed: float  # by the lowest level
    most_lost: np.ndarray  # bits that one draw can cost a neighbour: a row for the next in the list, and the one before

    @classmethod
    def of(cls, hypotheses: Hypotheses, targets: Sequence[Target]) -> Calm | None:
        """None where nothing could be skipped."""
        urns, every = hypotheses.urns, np.arange(hypotheses.outcomes.size)
        if not targets or verdict_groups(targets) or not urns.fixed or len(hypotheses) < _FINE_GRID:
            return None
        log2 = urns.likelihood(NOTHING, Draws(every, every)).log2
        if (log2 == -np.inf).any(axis=0).mean() > 1 / 2:  # then most draws could rule a rival out
            return None
        changes = np.diff(np.maximum(log2, _RULED_OUT))
        most_lost = np.where([log2[:, 1:] > -np.inf, log2[:, :-1] > -np.inf], [-changes, changes], np.inf).max(axis=1)
        return cls(_log2_allowed(min(target.level for target in targets)), most_lost.clip(1e-9))

    def draws(self, beliefs: Beliefs) -> np.ndarray:
        """For each belief: after so many more draws, each possible hypothesis still has a strong enough rival."""
        log2, rounding = beliefs.posterior.log2, 0.01 + 1e-12 * beliefs.seen.most_draws
        lasts = np.zeros(log2.shape)
        with np.errstate(invalid="ignore"):  # fmax passes over what is undefined
            leads = np.diff(log2)
            lasts[:, :-1] = np.fmax((leads - self.allowed - rounding) / self.most_lost[0], 0)
            lasts[:, 1:] = np.fmax((-leads - self.allowed - rounding) / self.most_lost[1], lasts[:, 1:])
        return np.asarray(lasts.min(axis=1, where=log2 > -np.inf, initial=1e15))
