"""The steps of many separate runs, worked out as one batch. Each run starts from the same prior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..bayes import Belief, Beliefs, Steps
from ..model.draws import CELLS, NOTHING, SeparateTallies
from ..model.separate import Runs
from ..numbers.probabilities import Probabilities
from .request import Target
from .stopping import stops


class SeparateSteps(Steps):
    """The steps of one run, then those of the next. Each of some `SeparateTallies` is a whole run."""

    batch: Runs | SeparateTallies

    @classmethod
    def of(cls, prior: Belief, batch: Runs | SeparateTallies) -> SeparateSteps:
        likelihood = prior.hypotheses.urns.likelihood(NOTHING, batch)
        if isinstance(batch, SeparateTallies):
            beliefs = Beliefs.of(prior.hypotheses, batch, likelihood)
        else:
            beliefs = Beliefs.of(prior.hypotheses, batch.seen(), likelihood.running_products(batch.so_far))
        return cls(prior, batch, likelihood, beliefs)

    @cached_property
    def prior(self) -> Probabilities:
        first = self.before.posterior
        if isinstance(self.batch, SeparateTallies):
            return first[None][np.zeros(len(self), int)]
        prior, starts = self.posterior.shifted_down(first), self.batch.starts[:, None]
        return Probabilities(np.where(starts, first.value, prior.value), np.where(starts, first.log2, prior.log2))

    def of_one_run(self, rows: slice) -> Steps:
        batch = self.batch[rows]
        own = batch if isinstance(batch, SeparateTallies) else batch.as_one_run()
        return Steps(self.before, own, self.likelihood_in_order[rows], self.beliefs[rows])

    def of_runs(self, rows: np.ndarray) -> SeparateSteps:
        """These rows must make up whole runs."""
        return SeparateSteps(self.before, self.batch[rows], self.likelihood_in_order[rows], self.beliefs[rows])


def blocks_of_runs(prior: Belief, draws: Runs, runs: int) -> Iterator[tuple[slice, Runs]]:
    """So many runs, numbered from 0, in blocks of about CELLS cells. Gives the runs of each block and their steps."""
    starts = draws.runs.searchsorted(np.arange(runs + 1))
    block = starts[:-1] * cells_a_step(prior, draws) // CELLS
    firsts = np.flatnonzero(np.diff(block, prepend=-1)).tolist()
    for first, stop in zip(firsts, [*firsts[1:], runs], strict=False):
        yield slice(first, stop), draws[starts[first] : starts[stop]]


def cells_a_step(prior: Belief, draws: Runs) -> int:
    return len(prior.hypotheses) + len(draws.outcomes)


def up_to_targets(prior: Belief, draws: Runs, runs: int, targets: Sequence[Target]) -> Runs:
    """Each run as far as its first step that meets a target."""
    kept = []
    for _, some in blocks_of_runs(prior, draws, runs):
        meets = np.zeros((len(some), 1), np.int64)
        if len(some):
            meets[stops(SeparateSteps.of(prior, some).beliefs, targets)] = 1
        kept.append(some.so_far(meets) == meets)
    return draws[np.concatenate(kept)[:, 0]]
