"""Gathering draws into tallies, for --every, --final and the charts. A given tally is never split."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..model import limits
from ..model.draws import NOTHING, Batch, Draws, Tallies, Tally, pieces
from .likelihood import CELLS

ALL = limits.WHOLE + 1


class Gatherer:
    """Closes a tally once it holds `size` draws, and one more for every `growth` draws before it."""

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
    gatherer = Gatherer(every)
    for batch in batches:
        if isinstance(batch, Draws) and len(batch) > 16 * every:
            start = gatherer.wanted
            stop = start + (len(batch) - start) // every * every
            yield from stacked(gatherer.add(batch[:start]))
            yield from _evenly(batch[start:stop], every)
            batch = batch[stop:]
        yield from stacked(gatherer.add(batch))
    if gatherer.open.total:
        yield gatherer.open.as_step()


def _evenly(draws: Draws, every: int) -> Iterator[Tallies]:
    steps = max(CELLS // max(len(draws.outcomes), every), int((CELLS / every) ** 0.5), 1)
    for piece in pieces(draws, steps * every):
        width, rows = len(piece.outcomes), len(piece) // every
        cells = piece.codes.reshape(rows, every) + width * np.arange(rows)[:, None]
        yield Tallies(piece.outcomes, np.bincount(cells.ravel(), minlength=rows * width).reshape(rows, width))


class History:
    """A thinned record of a run, for charts: every early draw, then ever longer tallies."""

    def __init__(self, early: int) -> None:
        self._gatherer = Gatherer(1, early)
        self._tallies: list[Tally] = []

    def add(self, batch: Batch) -> None:
        self._tallies += self._gatherer.add(batch)

    def batches(self, most: int) -> Iterator[Tallies]:
        """All the draws, in at most so many steps."""
        tallies = [tally for tally in (*self._tallies, self._gatherer.open) if tally.total]
        size = max(-(-len(tallies) // most), 1)
        return stacked([sum(tallies[start : start + size], NOTHING) for start in range(0, len(tallies), size)])
