"""Seeded draws from the hidden urn.

The rule, which never changes: the balls stand in a line in the file's order, and each draw takes one 64-bit word
and picks the ball at position floor(word * balls in the line / 2**64). Without replacement that ball leaves the
line, and in a growing urn the new balls join the line beside it.

Everything else here only gets the same answer for a block of draws at once.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from ..numbers import integers
from ..numbers.randomness import Purpose, positions, stream, thresholds
from .contents import Contents, Stretch
from .draws import CELLS, NOTHING, Draws, Tally


def simulate(
    urn: Contents,
    add: int,
    seed: int,
    stop: int,
    start: int = 0,
    given: Tally = NOTHING,
    block: int = CELLS,
    key: tuple[int, ...] = (),
) -> Iterator[Draws]:
    """The draws from number `start` up to `stop`, counted from 0. They end sooner if the urn runs empty.

    `given` stands in for the first draws. The balls that those added to the urn join the end of the line.
    `key` tells the urns of several sources apart.
    """
    added = [Stretch({outcome: 1}, 1, add * count) for outcome, count in given.items() if add > 0]
    line = _Line([*urn.line(), *added], add)
    balls, observer = stream(seed, Purpose.BALLS, *key), stream(seed, Purpose.OBSERVER, *key)
    first = given.total if add else start  # where draws change the urn, the earlier ones must be made again
    stop = min(stop, line.size) if add < 0 else stop
    balls.advance(first)
    observer.advance(first)
    while first < stop:
        size = min(block, stop - first)
        if add > 0:  # while a growing urn is small, short blocks leave fewer draws in doubt
            size = min(size, 256 + 32 * math.isqrt(line.size // add))
        draws = line.written_down(*line.draw(balls.random_raw(size)), observer)
        if first + size > start:
            yield draws[start - first :] if first < start else draws
        first += size


def in_turn(
    streams: Sequence[Iterator[Draws]], turns: np.ndarray, count: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The source and outcome of each draw, as the sources take these turns over and over. One stream may serve all.

    The draws end at the first whose urn is empty.
    """
    waiting = [np.zeros(0, np.int64) for _ in streams]
    for first in range(0, count, CELLS):
        sources = turns[np.arange(first, min(first + CELLS, count)) % len(turns)]
        drawn = np.full(len(sources), -1)
        for index, draws in enumerate(streams):
            places = np.flatnonzero(sources % len(streams) == index)
            while len(waiting[index]) < len(places) and (more := next(draws, None)):
                waiting[index] = np.r_[waiting[index], more.outcomes.take(more.codes)]
            taken, waiting[index] = np.split(waiting[index], [len(places)])
            drawn[places[: len(taken)]] = taken
        made = int(np.r_[drawn, -1].argmin())
        if made:
            yield sources[:made], drawn[:made]
        if made < len(drawn):
            return


class _Line:
    """The balls in a line, as the draws leave it."""

    def __init__(self, stretches: list[Stretch], add: int) -> None:
        self._add = add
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
        self._added: dict[int, int] = {}
        self._borders = starts[1:]

    def draw(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """For each word, the stretch that it picks, and if stretches are longer than 1, the place within it."""
        if self._add == 0 and not self._long:
            return integers.passed(words, self._thresholds), None
        if self._add == 0:
            return self._at(positions(words, integers.column([self.size])))
        size, self.size = self.size, self.size + self._add * len(words)
        if not self._long and len(self._borders) < 40:
            return self._by_borders(words, size), None
        position = positions(words, _sizes(size, self._add, np.arange(len(words))))
        return self._removed(position) if self._add < 0 else self._grown(position)

    def _at(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stretch = integers.passed(position, self._starts[1:])
        return stretch, ((position - self._starts[stretch]) // self._amounts[stretch]).astype(np.int64)

    def _by_borders(self, words: np.ndarray, size: int) -> np.ndarray:
        stretch = np.zeros(len(words), np.uint8)
        for index, border in enumerate(self._borders):
            before = _before(words, size, border, self._add)
            self._borders[index] += self._add * int(np.count_nonzero(before))
            stretch += (~before).view(np.uint8)
        return stretch

    def _removed(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # Balls of one kind are alike, so those that are gone may as well have been its first ones.
        position, gone = _in_one_line(position), np.r_[0, self._gone.counts.cumsum()]
        stretch, place = self._at(position + gone[(self._gone.outcomes - gone[:-1]).searchsorted(position, "right")])
        self._gone += Tally(*np.unique(self._starts[stretch] + place * self._amounts[stretch], return_counts=True))
        return stretch, place

    def _grown(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A draw at a time, by bisecting the kinds of ball. `_added` is a Fenwick tree of what each kind has gained."""
        *firsts, kinds = 0, *accumulate(stretch.length for stretch in self._stretches)
        starts, amounts, found = self._starts.tolist(), self._amounts.tolist(), []

        @cache
        def start_of(kind: int) -> int:
            index = bisect_right(firsts, kind) - 1
            return int(starts[index] + (kind - firsts[index]) * amounts[index])

        halves = [1 << power for power in reversed(range(kinds.bit_length()))]
        for left in position.tolist():
            kind = gained = 0
            for half in halves:
                more = self._added.get(kind + half, 0)
                if kind + half < kinds and start_of(kind + half) + gained + more <= left:
                    kind, gained = kind + half, gained + more
                else:
                    self._added[kind + half] = more + self._add
            found.append(kind)
        stretch = np.searchsorted(firsts, found, "right") - 1
        return stretch, found - np.take(firsts, stretch)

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


def _sizes(size: int, add: int, draws: np.ndarray) -> np.ndarray:
    return integers.plus(integers.column([size]), integers.times(draws, integers.column([add])))


def _before(words: np.ndarray, size: int, border: int, add: int) -> np.ndarray:
    """Which draws take a ball from before the border. Each one that does moves the border by `add`."""
    # Most words are so low or so high that the draws before them cannot matter.
    change = add * (len(words) - 1)
    low, high = sorted(min((max(end, 0) << 64) // (size + change), 2**64 - 1) for end in (border, border + change))
    before = words < np.uint64(low)
    doubtful = np.flatnonzero((words <= np.uint64(high)) ^ before)
    sure = before.cumsum()[doubtful] if len(doubtful) > 30 else [np.count_nonzero(before[:i]) for i in doubtful]
    gaps = _sizes(border, add, np.array(sure, np.int64)) - positions(words[doubtful], _sizes(size, add, doubtful))
    also: list[int] = []
    for draw, gap in zip(doubtful.tolist(), gaps.tolist(), strict=True):
        if gap + add * len(also) > 0:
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
