"""Batches that hold the steps of several separate runs, one run after another, as for --by."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..numbers.probabilities import take_rows
from .draws import Batch, Draws, SeparateTallies, Tallies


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

    def seen(self) -> SeparateTallies:
        """The counts of its run after each step."""
        each = self.codes[:, None] == np.arange(len(self.outcomes))
        return SeparateTallies(self.outcomes, self.so_far(each.astype(np.int64, order="F")))

    def as_one_run(self) -> Batch:
        return Draws(self.outcomes, self.codes)


class TalliesInRuns(InRuns, Tallies):
    def __init__(self, tallies: Tallies, runs: np.ndarray) -> None:
        Tallies.__init__(self, tallies.outcomes, tallies.counts)
        InRuns.__init__(self, runs)

    def __getitem__(self, steps: np.ndarray | slice) -> TalliesInRuns:
        return TalliesInRuns(super().__getitem__(steps), self.runs[steps])

    def relabelled(self, labels: np.ndarray) -> TalliesInRuns:
        return TalliesInRuns(Tallies(self.outcomes, self.counts).relabelled(labels), self.runs)

    def seen(self) -> SeparateTallies:
        return SeparateTallies(self.outcomes, self.so_far(self.counts))

    def as_one_run(self) -> Batch:
        return Tallies(self.outcomes, self.counts)


Runs = DrawsInRuns | TalliesInRuns
