"""Finding where draws first meet a target, when the steps on the way are not shown.

A hypothesis cannot reach 95% while a rival has more than 1/19 of its weight. On a fine grid, its neighbours in the
list are such rivals for thousands of draws on end, so those draws need not be weighed one by one.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..bayes import Belief, update
from ..model.draws import CELLS, NOTHING, Batch, Draws, Tally, blocks_of
from ..numbers.probabilities import log2_of
from .request import Target
from .stopping import target_reached, updates, verdict_groups

_RULED_OUT = -1e200  # stands for the log of 0, so that one such log can be taken from another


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
        allowed = max(log2_of(1 - level), _RULED_OUT / 2) - log2_of(level)
        if rival <= allowed + rounding:
            return False
    return True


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
