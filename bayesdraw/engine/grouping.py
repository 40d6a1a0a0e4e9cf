"""Gathering draws into tallies, for --every, --final and the charts. A given tally is never split."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..model.draws import CELLS, NOTHING, Batch, Draws, Tallies, Tally
from .request import ALL


class _Gatherer:
    """Collects draws into tallies of `size`. With `growth`, the size goes up by one for every so many draws."""

    def __init__(self, size: int, growth: int = ALL) -> None:
        self._size, self._growth, self._closed = size, growth, 0
        self.open = NOTHING

    @property
    def wanted(self) -> int:
        return self._size + self._closed // self._growth - self.open.total

    def add(self, batch: Batch) -> list[Tally]:
        """The tallies that this batch closes."""
        if batch.tally.total < self.wanted:
            self.open += batch.tally
            return []
        closed, start = [], 0
        drawn = None if isinstance(batch, Draws) else np.r_[0, batch.drawn()]
        while start < len(batch):
            stop = start + self.wanted if drawn is None else int(drawn.searchsorted(drawn[start] + self.wanted))
            self.open += batch[start:stop].tally
            if stop <= len(batch):
                closed.append(self.open)
                self._closed, self.open = self._closed + self.open.total, NOTHING
            start = stop
        return closed


def stacked(tallies: Sequence[Tally]) -> Iterator[Tallies]:
    """The tallies as a few batches."""
    if not tallies:
        return
    drawn = np.concatenate([tally.outcomes for tally in tallies])
    outcomes, columns = np.unique(drawn, return_inverse=True)
    if len(tallies) > 1 and len(tallies) * len(outcomes) > CELLS:
        yield from stacked(tallies[: len(tallies) // 2])
        yield from stacked(tallies[len(tallies) // 2 :])
        return
    counts = np.zeros((len(tallies), len(outcomes)), np.int64)
    rows = np.repeat(np.arange(len(tallies)), [len(tally.outcomes) for tally in tallies])
    counts[rows, columns] = np.concatenate([tally.counts for tally in tallies])
    yield Tallies(outcomes, counts)


def grouped(batches: Iterable[Batch], every: int) -> Iterator[Batch]:
    """One step for every so many draws, and one for any left at the end."""
    gatherer = _Gatherer(every)
    for batch in batches:
        stop = 0
        if isinstance(batch, Draws) and len(batch) > 16 * every:
            start = gatherer.wanted
            stop = start + (len(batch) - start) // every * every
            yield from stacked(gatherer.add(batch[:start]))
            yield from _evenly(batch[start:stop], every)
        yield from stacked(gatherer.add(batch[stop:] if stop else batch))
    if gatherer.open.total:
        yield gatherer.open.as_step()


def _evenly(draws: Draws, every: int) -> Iterator[Tallies]:
    """The quick way, for single draws that fill a whole number of tallies."""
    steps = max(CELLS // max(len(draws.outcomes), every), int((CELLS / every) ** 0.5), 1)
    for start in range(0, len(draws), steps * every):
        piece = draws[start : start + steps * every]
        width, rows = len(piece.outcomes), len(piece) // every
        cells = piece.codes.reshape(rows, every) + width * np.arange(rows)[:, None]
        yield Tallies(piece.outcomes, np.bincount(cells.ravel(), minlength=rows * width).reshape(rows, width))


class History:
    """A record of a run for its charts: the first `detail` draws one by one, then ever longer tallies."""

    def __init__(self, detail: int) -> None:
        self._gatherer = _Gatherer(1, detail) if detail else None
        self._closed: list[Tally] = []
        self.in_order = True  # whether every draw's place is known

    def add(self, batch: Batch) -> Batch:
        self.in_order &= len(batch) == batch.tally.total
        if self._gatherer:
            self._closed += self._gatherer.add(batch)
        return batch

    def tallies(self) -> tuple[Tally, ...]:
        return (*self._closed, self._gatherer.open) if self._gatherer else ()


def thinned(history: Sequence[Tally], most: int) -> Iterator[Tallies]:
    """The same draws in at most so many steps."""
    tallies = [tally for tally in history if tally.total]
    size = max(math.ceil(len(tallies) / most), 1)
    return stacked([sum(tallies[start : start + size], NOTHING) for start in range(0, len(tallies), size)])
