"""Draws in batches. Simulated, typed and piped draws all come as single `Draws` or as `Tallies`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from ..numbers.numerals import countable

CELLS = 2**16  # in a block of work: enough to hide numpy's overhead, few enough to stay in the cache


class Tally:
    """How often each outcome came up. The outcomes are sorted, and no count is 0."""

    def __init__(self, outcomes: np.ndarray, counts: np.ndarray) -> None:
        if np.count_nonzero(counts) < len(counts):
            outcomes, counts = outcomes[counts > 0], counts[counts > 0]
        self.outcomes, self.counts = outcomes, counts
        self.total = countable(int(counts.sum()))

    @classmethod
    def of(cls, counts: Mapping[int, int]) -> Tally:
        countable(sum(counts.values()))
        outcomes = sorted(counts)
        return cls(np.array(outcomes, np.int64), np.array([counts[outcome] for outcome in outcomes], np.int64))

    def __add__(self, other: Tally) -> Tally:
        if not (self.total and other.total):
            return self if self.total else other
        if self.outcomes.tobytes() == other.outcomes.tobytes():
            return Tally(self.outcomes, self.counts + other.counts)
        places = self.outcomes.searchsorted(other.outcomes)
        known = self.outcomes.take(places, mode="clip") == other.outcomes
        counts = self.counts.copy()
        counts[places[known]] += other.counts[known]
        places, new = places[~known], ~known
        return Tally(
            np.insert(self.outcomes, places, other.outcomes[new]), np.insert(counts, places, other.counts[new])
        )

    def count(self, outcomes: np.ndarray) -> np.ndarray:
        if not self.total:
            return np.zeros(len(outcomes), np.int64)
        places = self.outcomes.searchsorted(outcomes).clip(max=len(self.outcomes) - 1)
        return np.where(self.outcomes[places] == outcomes, self.counts[places], 0)

    def items(self) -> Iterable[tuple[int, int]]:
        return zip(self.outcomes.tolist(), self.counts.tolist(), strict=True)

    def as_step(self) -> Tallies:
        return Tallies(self.outcomes, self.counts[None])

    def relabelled(self, labels: np.ndarray) -> Tally:
        """With labels[outcome] in place of each outcome. Draws whose label is -1 are dropped."""
        return self.as_step().relabelled(labels).at(0)


NOTHING = Tally.of({})


class Draws:
    """Steps of one draw each: `codes` picks from the sorted `outcomes`."""

    def __init__(self, outcomes: np.ndarray, codes: np.ndarray) -> None:
        if len(codes) < len(outcomes):  # each of the outcomes costs a row of work
            used, codes = np.unique(codes, return_inverse=True)
            outcomes = outcomes[used]
        self.outcomes, self.codes = outcomes, codes

    @classmethod
    def of(cls, drawn: np.ndarray) -> Draws:
        highest = int(drawn.max(initial=0))
        if highest < 8:
            return cls(np.arange(highest + 1), drawn.astype(np.uint8))
        if highest > len(drawn):
            return cls(*np.unique(drawn, return_inverse=True))
        used = np.bincount(drawn) > 0
        return cls(np.flatnonzero(used), (used.cumsum() - 1).take(drawn))

    @classmethod
    def repeated(cls, outcome: int, times: int) -> Draws:
        return cls(np.array([outcome]), np.broadcast_to(np.uint8(0), times))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, steps: np.ndarray | slice) -> Draws:
        return Draws(self.outcomes, self.codes[steps])

    def drawn(self) -> np.ndarray:
        """The number of draws by the end of each step."""
        return np.arange(1, len(self) + 1)

    def at(self, step: int) -> Tally:
        return Tally(self.outcomes[self.codes[step : step + 1]], np.ones(1, np.int64))

    def count(self, outcomes: np.ndarray) -> np.ndarray:
        """Of these outcomes together, at each step."""
        return np.asarray(_among(self.outcomes, outcomes).take(self.codes))

    def relabelled(self, labels: np.ndarray) -> Draws:
        drawn = labels[self.outcomes].take(self.codes)
        return Draws.of(drawn[drawn >= 0])

    def earlier_alike(self) -> np.ndarray:
        """For each draw, how many before it had the same outcome."""
        order, counts = self.codes.argsort(kind="stable"), np.bincount(self.codes)
        earlier = np.empty(len(self), np.int64)
        earlier[order] = np.arange(len(self)) - np.repeat(counts.cumsum() - counts, counts)
        return earlier

    @cached_property
    def tally(self) -> Tally:
        if not 0 < len(self.outcomes) <= 8:
            return Tally(self.outcomes, np.bincount(self.codes, minlength=len(self.outcomes)))
        # For a few outcomes, counting each is several times faster than bincount.
        later = [np.count_nonzero(self.codes == code) for code in range(1, len(self.outcomes))]
        return Tally(self.outcomes, np.array([len(self) - sum(later), *later]))


class Tallies:
    """Steps of several draws each, in no known order: a row of `counts` a step, a column for each of `outcomes`."""

    def __init__(self, outcomes: np.ndarray, counts: np.ndarray) -> None:
        self.outcomes, self.counts = outcomes, counts

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, steps: np.ndarray | slice) -> Tallies:
        return Tallies(self.outcomes, self.counts[steps])

    def so_far(self, counts: np.ndarray) -> np.ndarray:
        """Given some counts for each step, what they have come to by its end."""
        return counts.cumsum(axis=0)

    def drawn(self) -> np.ndarray:
        return self.so_far(self.counts.sum(axis=1))

    def at(self, row: int) -> Tally:
        return Tally(self.outcomes, self.counts[row])

    def count(self, outcomes: np.ndarray) -> np.ndarray:
        return np.asarray(self.counts[:, _among(self.outcomes, outcomes)].sum(axis=1))

    def relabelled(self, labels: np.ndarray) -> Tallies:
        """Every step stays, even if none of its draws do."""
        labels = labels[self.outcomes]
        outcomes = np.unique(labels[labels >= 0])
        return type(self)(outcomes, self.counts @ (labels[:, None] == outcomes))

    @property
    def totals(self) -> np.ndarray:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def most_draws(self) -> int:
        return int(self.counts[-1].sum())

    @cached_property
    def tally(self) -> Tally:
        countable(int(self.counts.sum(dtype=float)))
        return Tally(self.outcomes, self.counts.sum(axis=0))


class SeparateTallies(Tallies):
    """Each row is all the draws of a separate run, and does not follow the row above."""

    def __getitem__(self, rows: np.ndarray | slice) -> SeparateTallies:
        return SeparateTallies(self.outcomes, self.counts[rows])

    def so_far(self, counts: np.ndarray) -> np.ndarray:
        return counts

    def distinct(self) -> tuple[SeparateTallies, np.ndarray]:
        """Each different tally once, and the place among those of each row."""
        counts, places = np.unique(self.counts, axis=0, return_inverse=True)
        return SeparateTallies(self.outcomes, counts), places.ravel()

    @property
    def most_draws(self) -> int:
        return int(self.drawn().max())


Batch = Draws | Tallies


class RunningTally:
    """The counts so far after each step of a batch, or after some of its steps. They are counted only when needed."""

    def __init__(self, before: Tally, batch: Batch, steps: np.ndarray | None = None) -> None:
        self._before, self._batch = before, batch
        self._steps = np.arange(len(batch)) if steps is None else steps

    def __getitem__(self, rows: np.ndarray | slice) -> RunningTally:
        return RunningTally(self._before, self._batch, self._steps[rows])

    def at(self, row: int) -> Tally:
        steps = int(self._steps[row]) + 1
        return self._before + (self._batch if steps == len(self._batch) else self._batch[:steps]).tally

    def count(self, outcomes: np.ndarray) -> np.ndarray:
        return np.asarray(self._before.count(outcomes).sum() + self._batch.count(outcomes).cumsum()[self._steps])

    @property
    def totals(self) -> np.ndarray:
        return np.asarray(self._before.total + self._batch.drawn()[self._steps])

    @property
    def most_draws(self) -> int:
        return self._before.total + self._batch.tally.total


Seen = Tally | Tallies | RunningTally  # the counts so far, or many such


def _among(outcomes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """np.isin takes ten times as long for a few."""
    return np.asarray((outcomes == wanted[:, None]).any(axis=0)) if len(wanted) < 20 else np.isin(outcomes, wanted)


def blocks_of(rows: int, width: int) -> Iterator[slice]:
    """Slices that cut a table of this size into blocks of about CELLS cells."""
    height = max(CELLS // width, 1)
    return (slice(start, start + height) for start in range(0, rows, height))


def total_of(batches: Iterable[Batch]) -> Tally:
    return sum((batch.tally for batch in batches), NOTHING)
