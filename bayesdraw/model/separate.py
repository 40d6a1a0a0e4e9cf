"""Batches that hold the steps of several separate runs, one run after another, as for --by."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from .. import limits
from ..errors import InputError, Place
from ..numbers.probabilities import take_rows
from .draws import Batch, Draws, Tallies


class InRuns:
    """Steps that are sorted by their runs."""

    def __init__(self, runs: np.ndarray) -> None:
        self.runs = runs  # the number of each step's run

    @cached_property
    def starts(self) -> np.ndarray:
        """Whether each step is the first of its run."""
        return np.asarray(np.diff(self.runs, prepend=-1) > 0)

    @cached_property
    def _firsts(self) -> np.ndarray:
        """For each step, the place of the first in its run."""
        return np.maximum.accumulate(np.arange(len(self.runs)) * self.starts)

    def so_far(self, counts: np.ndarray) -> np.ndarray:
        """Given some counts for each step, what they have come to in its run."""
        sums = counts.cumsum(axis=0, out=np.empty_like(counts))
        return np.asarray(sums - take_rows(sums - counts, self._firsts))


class DrawsInRuns(InRuns, Draws):
    def __init__(self, draws: Draws, runs: np.ndarray) -> None:
        Draws.__init__(self, draws.outcomes, draws.codes)
        InRuns.__init__(self, runs)

    def __getitem__(self, steps: np.ndarray | slice) -> DrawsInRuns:
        return DrawsInRuns(super().__getitem__(steps), self.runs[steps])

    def relabelled(self, labels: np.ndarray) -> DrawsInRuns:
        return DrawsInRuns(super().relabelled(labels), self.runs[labels[self.outcomes].take(self.codes) >= 0])

    def drawn(self) -> np.ndarray:
        return np.asarray(super().drawn() - self._firsts)

    def earlier_alike(self) -> np.ndarray:
        return Draws.of(self._firsts * len(self.outcomes) + self.codes).earlier_alike()

    @property
    def counts(self) -> np.ndarray:
        """As if each draw were a tally."""
        return np.asarray((self.codes[:, None] == np.arange(len(self.outcomes))).astype(np.int64, order="F"))


class TalliesInRuns(InRuns, Tallies):
    def __init__(self, tallies: Tallies, runs: np.ndarray, single: np.ndarray | None = None) -> None:
        """`single` marks the steps that came as one draw, and not as a tally."""
        Tallies.__init__(self, tallies.outcomes, tallies.counts)
        InRuns.__init__(self, runs)
        self.single = np.zeros(len(runs), bool) if single is None else single

    def __getitem__(self, steps: np.ndarray | slice) -> TalliesInRuns:
        return TalliesInRuns(super().__getitem__(steps), self.runs[steps], self.single[steps])

    def relabelled(self, labels: np.ndarray) -> TalliesInRuns:
        return TalliesInRuns(Tallies(self.outcomes, self.counts).relabelled(labels), self.runs)


Runs = DrawsInRuns | TalliesInRuns


def in_runs(parts: Sequence[tuple[Batch, np.ndarray]]) -> Runs:
    """As one batch. Each part is some steps, and the run of each."""
    batches, runs = [batch for batch, _ in parts], np.concatenate([np.zeros(0, np.int32), *(runs for _, runs in parts)])
    order = runs.astype(np.min_scalar_type(runs.max(initial=0))).argsort(kind="stable")  # 16 bits sort fastest
    singles = [batch.outcomes[batch.codes] for batch in batches if isinstance(batch, Draws)]
    drawn = np.concatenate([np.zeros(0, np.int64), *singles])
    if len(singles) == len(batches):
        return DrawsInRuns(Draws.of(drawn)[order], runs[order])
    outcomes, sizes = np.unique(np.concatenate([batch.outcomes for batch in batches])), list(map(len, batches))
    if len(runs) * len(outcomes) > limits.STEP_COUNTS:
        cause = f"the steps times their different outcomes are past the limit of {limits.STEP_COUNTS:,}"
        raise InputError(cause, "Add --final, or take some of the groups at a time, with --where.", Place("--by"))
    single = np.repeat([isinstance(batch, Draws) for batch in batches], sizes)
    counts = np.zeros((len(runs), len(outcomes)), np.int64)
    counts[single, outcomes.searchsorted(drawn)] = 1
    for batch, stop in zip(batches, accumulate(sizes), strict=True):
        if isinstance(batch, Tallies):
            counts[stop - len(batch) : stop, outcomes.searchsorted(batch.outcomes)] = batch.counts
    return TalliesInRuns(Tallies(outcomes, counts), runs, single)[order]
