"""The steps of many separate runs, worked out as one batch. Each run starts from the same prior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs, Steps
from ..errors import ImpossibleDraw
from ..model.draws import CELLS, NOTHING, SeparateTallies, Tallies
from ..model.separate import Runs, TalliesInRuns
from ..numbers.probabilities import Probabilities
from .grouping import grouped
from .request import Target
from .skipping import up_to_target
from .stopping import possible_draws, stops, updates


class SeparateSteps(Steps):
    """The steps of one run, then those of the next. Each of some `SeparateTallies` is a whole run."""

    batch: Runs | SeparateTallies

    @classmethod
    def of(cls, prior: Belief, batch: Runs | SeparateTallies) -> SeparateSteps:
        likelihood = prior.hypotheses.urns.likelihood(NOTHING, batch)
        if isinstance(batch, SeparateTallies):
            beliefs = Beliefs.of(prior.hypotheses, batch, likelihood)
        else:
            seen = SeparateTallies(batch.outcomes, batch.so_far(batch.counts))
            beliefs = Beliefs.of(prior.hypotheses, seen, likelihood.running_products(batch.so_far))
        return cls(prior, batch, likelihood, beliefs)

    @cached_property
    def prior(self) -> Probabilities:
        first = self.before.posterior
        if isinstance(self.batch, SeparateTallies):
            return first[None][np.zeros(len(self), int)]
        prior, starts = self.posterior.shifted_down(first), self.batch.starts[:, None]
        return Probabilities(np.where(starts, first.value, prior.value), np.where(starts, first.log2, prior.log2))

    def of_one_run(self, rows: slice) -> Steps:
        return _OneRun(self.before, self.batch[rows], self.likelihood_in_order[rows], self.beliefs[rows], self, rows)


@dataclass(frozen=True, eq=False, repr=False)
class _OneRun(Steps):
    """It takes its slower columns from those of all the runs."""

    whole: SeparateSteps
    rows: slice

    @cached_property
    def likelihood(self) -> Probabilities:
        return self.whole.likelihood[self.rows]

    @cached_property
    def evidence(self) -> Probabilities:
        return self.whole.evidence[self.rows]

    @cached_property
    def draws(self) -> np.ndarray:
        return self.whole.draws[self.rows]


class Block(NamedTuple):
    """Some runs that are worked out at once. A long run gets a block of its own, and is taken a piece at a time."""

    runs: slice  # their numbers
    draws: Runs
    is_long: bool  # then it is the only one

    def steps(self, prior: Belief, every: int) -> Iterator[tuple[Steps | None, list[int]]]:
        """With the number of steps that each run has among them."""
        if self.is_long:
            blocks = updates(prior, grouped([self.draws], every) if every > 1 else [self.draws])
            yield from ((steps, [len(steps)]) for steps in blocks)
            return
        draws = _grouped(self.draws, every) if every > 1 and len(self.draws) else self.draws
        sizes = np.bincount(draws.runs - self.runs.start, minlength=self.runs.stop - self.runs.start)
        yield SeparateSteps.of(prior, draws) if len(draws) else None, sizes.tolist()

    def before_targets(self, prior: Belief, targets: Sequence[Target]) -> np.ndarray:
        """Which steps count: in each run, those up to the first that meets a target."""
        meets = np.zeros((len(self.draws), 1), np.int64)
        if self.is_long:
            with suppress(ImpossibleDraw):  # then they all count, and whoever checks them names it
                meets[sum(map(len, up_to_target(prior, possible_draws(prior, [self.draws]), targets))) - 1] = 1
        elif len(self.draws):
            meets[stops(SeparateSteps.of(prior, self.draws).beliefs, targets)] = 1
        return np.asarray(self.draws.so_far(meets) == meets)[:, 0]  # no earlier step of its run met one


def blocks_of_runs(prior: Belief, draws: Runs, runs: int) -> Iterator[Block]:
    """So many runs, numbered from 0. The short ones come in blocks of about CELLS cells."""
    starts = draws.runs.searchsorted(np.arange(runs + 1))
    cells = starts * (len(prior.hypotheses) + len(draws.outcomes))
    is_long = np.diff(cells) > CELLS / 8
    firsts = np.flatnonzero((np.diff(cells[:-1] // CELLS, prepend=-1) > 0) | is_long | np.roll(is_long, 1)).tolist()
    for first, stop in pairwise([*firsts, runs]):
        yield Block(slice(first, stop), draws[starts[first] : starts[stop]], is_long[first])


def _grouped(draws: Runs, every: int) -> TalliesInRuns:
    """`grouped` for each run."""
    counts = draws.counts
    drawn = np.r_[0, counts.sum(axis=1).cumsum()]
    ends = np.minimum(drawn.searchsorted(drawn[:-1] + every), draws.runs.searchsorted(draws.runs, "right")).tolist()
    starts = [0]  # of the tallies. One that starts at a step ends where `ends` says
    while ends[starts[-1]] < len(ends):
        starts.append(ends[starts[-1]])
    return TalliesInRuns(Tallies(draws.outcomes, np.add.reduceat(counts, starts)), draws.runs[starts])
