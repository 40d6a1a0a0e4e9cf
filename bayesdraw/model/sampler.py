"""Seeded draws from the hidden urn.

The rule, which never changes: the balls stand in a line in the file's order, and each draw takes one 64-bit word
and picks the ball at position floor(word * balls in the line / 2**64). Without replacement that ball leaves the
line. Everything else here only gets the same answer for a block of draws at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ..numbers import integers
from ..numbers.randomness import Purpose, positions, stream, thresholds
from .contents import Contents, Stretch
from .draws import CELLS, NOTHING, Draws, Tally


def simulate(urn: Contents, add: int, seed: int, stop: int, start: int = 0, block: int = CELLS) -> Iterator[Draws]:
    """The draws from number `start` up to `stop`, counted from 0. They end sooner if the urn runs empty."""
    line = _Line(list(urn.line()))
    balls, observer = stream(seed, Purpose.BALLS), stream(seed, Purpose.OBSERVER)
    if add == 0:
        pick, begin = line.look, start
    else:
        pick, begin, stop = line.remove, 0, min(stop, line.size)  # the earlier draws decide what is left
    balls.advance(begin)
    observer.advance(begin)
    for first in range(begin, stop, block):
        draws = line.written_down(*pick(balls.random_raw(min(block, stop - first))), observer)
        if first + len(draws) > start:
            yield draws[start - first :] if first < start else draws


class _Line:
    """The balls in a line. For each word, `look` and `remove` give a stretch, and if needed the place within it."""

    def __init__(self, stretches: list[Stretch]) -> None:
        self._stretches = line = _simplified(stretches)
        self._long = any(stretch.length > 1 for stretch in line)
        self._erring = [position for position, stretch in enumerate(line) if len(stretch.seen) > 1]
        sizes = [stretch.length * stretch.amount for stretch in line]
        *starts, self.size = 0, *accumulate(sizes)
        self._starts, self._amounts = integers.column(starts), integers.column(stretch.amount for stretch in line)
        self._thresholds = thresholds(sizes)
        self._firsts = np.array([next(iter(stretch.seen)) for stretch in line])
        self._in_order = bool((np.diff(self._firsts) > 0).all())
        self._outcomes, self._codes = np.unique(self._firsts, return_inverse=True)
        self._gone = NOTHING  # by the position at which their kind starts
        self._borders = starts[1:]

    def look(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        if not self._long:
            return integers.passed(words, self._thresholds), None
        return self._at(positions(words, integers.column([self.size])))

    def _at(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stretch = integers.passed(position, self._starts[1:])
        return stretch, ((position - self._starts[stretch]) // self._amounts[stretch]).astype(np.int64)

    def remove(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        size, self.size = self.size, self.size - len(words)
        if not self._long and len(self._borders) < 40:
            stretch = np.zeros(len(words), np.uint8)
            for index, border in enumerate(self._borders):
                before = _before(words, size, border)
                self._borders[index] -= int(np.count_nonzero(before))
                stretch += (~before).view(np.uint8)
            return stretch, None
        position = positions(words, np.arange(size, self.size, -1))
        # Balls of one kind are alike, so those that are gone may as well have been its first ones.
        position, gone = _in_one_line(position), np.r_[0, self._gone.counts.cumsum()]
        stretch, place = self._at(position + gone[(self._gone.outcomes - gone[:-1]).searchsorted(position, "right")])
        self._gone += Tally(*np.unique(self._starts[stretch] + place * self._amounts[stretch], return_counts=True))
        return stretch, place

    def written_down(self, stretch: np.ndarray, place: np.ndarray | None, observer: np.random.PCG64) -> Draws:
        if place is None and not self._erring:
            return Draws(self._outcomes, stretch if self._in_order else self._codes.take(stretch))
        drawn = self._firsts.take(stretch) + (0 if place is None else place)
        if self._erring:
            words = observer.random_raw(len(drawn))
            for position in self._erring:
                seen, these = self._stretches[position].seen, np.flatnonzero(stretch == position)
                limits = thresholds(list(seen.values()))
                drawn[these] = np.array(list(seen)).take(integers.passed(words[these], limits))
        return Draws.of(drawn)


def _simplified(stretches: list[Stretch]) -> list[Stretch]:
    """The same line with short ranges spelt out, and neighbours that are seen alike joined."""
    short = sum(stretch.length for stretch in stretches) <= 4096
    line: list[Stretch] = []
    for stretch in stretches:
        if line and line[-1].length == stretch.length == 1 and [*line[-1].seen.items()] == [*stretch.seen.items()]:
            line[-1] = stretch._replace(amount=line[-1].amount + stretch.amount)
        elif short and stretch.length > 1:
            line += [Stretch({min(stretch.seen) + place: 1}, 1, stretch.amount) for place in range(stretch.length)]
        else:
            line.append(stretch)
    return line


def _before(words: np.ndarray, size: int, border: int) -> np.ndarray:
    """Which draws take a ball from before the border. Each one that does moves the border back by one."""
    # Most words are so low or so high that the draws before them cannot matter.
    low, high = (max(border - len(words), 0) << 64) // size, (border << 64) // (size - len(words) + 1)
    before = words < np.uint64(low)
    doubtful = np.flatnonzero((words <= np.uint64(min(high, 2**64 - 1))) ^ before)
    sure = before.cumsum()[doubtful] if len(doubtful) > 30 else [np.count_nonzero(before[:i]) for i in doubtful]
    gaps = border - np.array(sure, np.int64) - positions(words[doubtful], size - doubtful)
    also: list[int] = []
    for draw, gap in zip(doubtful.tolist(), gaps.tolist(), strict=True):
        if gap > len(also):
            also.append(draw)
    before[also] = True
    return before


def _in_one_line(position: np.ndarray) -> np.ndarray:
    """Turn positions in a shrinking line into positions in the line as it stood before the first of these draws.

    As in a merge sort, neighbouring runs of draws are joined: the later run steps over the gaps of the earlier.
    """
    size = 1 << (len(position) - 1).bit_length()
    result, width = np.concatenate([position, np.zeros(size - len(position), np.int64)]), 1
    while width < size:
        pairs = result.reshape(-1, 2, width)
        pair = np.arange(len(pairs))[:, None]
        gaps = np.sort(pairs[:, 0], axis=1) - np.arange(width) + (pair << 41)  # one sorted array for all pairs
        pairs[:, 1] += gaps.ravel().searchsorted(pairs[:, 1] + (pair << 41), "right") - pair * width
        width *= 2
    return result[: len(position)]
