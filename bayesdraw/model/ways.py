"""In how many ways draws can reach each total of points.

Three draws of a kind that the urn holds `amount` of can come in amount x (amount + add) x (amount + 2 add) ways,
whatever is drawn between them. So the draws can be dealt out to one kind of ball after another. All that has to be
remembered is how many draws are left and the totals so far, and never a sequence.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, pairwise
from operator import mul
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..numbers import integers
from .effort import Effort, TooMuch
from .urns import Urns

Totals = tuple[int, ...]
Weight = Any  # an integer, or an array of Python's integers with one for each urn
Ways = dict[Totals, Weight]
_State = tuple[tuple[int, ...], Totals, int]  # the draws left, the totals, and the draws of the kind in hand
_States = dict[_State, Weight]
_Key = TypeVar("_Key")

_MOST_BYTES = 600_000_000  # in the states that are held at once


class Alike(NamedTuple):
    """Draws that are scored alike."""

    size: int
    points: Sequence[Totals]  # for each kind of ball, what it adds to each total


class Bounds(NamedTuple):
    """Which values of each total matter."""

    heights: Totals  # each total is held here once it gets here
    fatal: Sequence[int]  # the totals that are of no interest at all once they do
    floors: Totals  # a total that ends below this is of no interest either

    def plus(self, totals: Totals, points: Totals, times: int = 1) -> Totals:
        rising = zip(totals, points, self.heights, strict=True)
        return tuple([min(total + each * times, height) for total, each, height in rising])

    def allow(self, totals: Totals) -> bool:
        return all(totals[place] < self.heights[place] for place in self.fatal)

    def room(self, totals: Totals, points: Totals, most: int) -> int:
        """How many times these points can be added, up to `most`."""
        for place in self.fatal:
            if points[place]:
                most = min(most, (self.heights[place] - 1 - totals[place]) // points[place])
        return most

    def needed(self, totals: Totals, points: Totals, later: Totals, left: int) -> int:
        """How many of the draws left must get these points, if the others get at most the `later` ones."""
        least = 0
        for floor, total, each, other in zip(self.floors, totals, points, later, strict=True):
            if each > other:
                least = max(least, -((total + other * left - floor) // (each - other)))
        return least


class _Turn(NamedTuple):
    """Of one kind of ball, to take some of the draws that are alike."""

    place: int  # of those draws
    points: Totals
    supply: int  # the most draws that the kind can give
    is_last: bool  # then it must take all that are left
    later: Totals | None  # the most points that any later kind gives, if there is a floor to reach


def _best_after(points: Sequence[Totals]) -> dict[int, Totals]:
    backwards = accumulate(reversed(points), lambda one, other: tuple(map(max, one, other)))
    return dict(zip(range(len(points) - 2, -1, -1), backwards, strict=False))


def length_in_bits(urns: Urns, drawn: int, draws: int) -> float:
    """Of the longest of `all_ways`."""
    return draws * math.log2(max(int(urns.total(drawn).max()), int(urns.total(drawn + draws).max()), 2))


def all_ways(urns: Urns, rows: np.ndarray, drawn: int, draws: int) -> np.ndarray:
    """In how many ways each of these urns can give so many more draws, after it gave `drawn`."""
    total, add = (integers.pick(each, rows) for each in (urns.contents.total, urns.add))
    return np.asarray(_in_a_row(total.astype(object), add.astype(object), drawn + draws, drawn))


def _in_a_row(amount: Weight, add: Weight, stop: int, start: int = 0) -> Weight:
    """The ways to make draws number `start` up to `stop` all from this amount."""
    if stop - start == 1:
        return amount + add * start if start else amount
    if stop == start or not np.any(add):
        return amount ** (stop - start)
    middle = (start + stop) // 2
    return _in_a_row(amount, add, middle, start) * _in_a_row(amount, add, stop, middle)


def gathered(terms: Iterable[tuple[_Key, Weight]]) -> dict[_Key, Weight]:
    """The sum of the weights of each key."""
    sums: dict[_Key, Weight] = {}
    for key, weight in terms:
        sums[key] = sums[key] + weight if key in sums else weight
    return sums


@dataclass(frozen=True)
class Dealer:
    """Counts the ways for some urns side by side."""

    urns: Urns
    rows: np.ndarray  # for each column of amounts, the urn whose rule it follows
    bounds: Bounds
    bits: float  # in the longest number of ways
    effort: Effort

    def ways(self, amounts: np.ndarray, draws: Sequence[Alike]) -> Ways:
        """`amounts` is kinds x urns."""
        held = np.flatnonzero(amounts.any(axis=1)).tolist()
        weights = [self._weight(amounts[kind]) for kind in held]
        draws = [Alike(size, [points[kind] for kind in held]) for size, points in draws]
        # A floor says how many of the draws left must score, which is simple only if they are all alike.
        dealer = self if len(draws) == 1 else replace(self, bounds=self.bounds._replace(floors=self._zero))
        if self._add.any() or not draws:
            return dealer._deal(weights, draws)
        each = (dealer._independent(weights, alike) for alike in self.effort.parts(draws, alike=False))
        return reduce(self._product, each)

    @cached_property
    def _add(self) -> np.ndarray:
        return integers.pick(self.urns.add, self.rows)

    def _weight(self, each: np.ndarray) -> Weight:
        return int(each[0]) if len(each) == 1 else each.astype(object)

    @cached_property
    def _zero(self) -> Totals:
        return (0,) * len(self.bounds.heights)

    def _spend(self, products: int) -> None:
        self.effort.spend(products * (4 + len(self.rows) * (0.1 + (self.bits / 2000) ** 1.6)))

    def _check_room(self, states: int) -> None:
        if states * (200 + len(self.rows) * (40 + self.bits / 8)) > _MOST_BYTES:
            raise TooMuch(f"{_MOST_BYTES // 10**6} MB of memory")

    def _deal(self, amounts: Sequence[Weight], draws: Sequence[Alike]) -> Ways:
        """The general method, for any `add`."""
        takers = [[kind for kind, each in enumerate(points) if self.bounds.allow(each)] for _, points in draws]
        if not all(takers):
            return {}
        add, finished = self._weight(self._add), []
        states: _States = {(tuple(size for size, _ in draws), self._zero, 0): 1}
        best_after = _best_after(draws[0].points) if any(self.bounds.floors) else {}
        for kind in self.effort.parts(sorted(set().union(*takers))):
            supply = int(np.max(amounts[kind])) if (self._add < 0).all() else sum(size for size, _ in draws)
            for place, (_, points) in enumerate(draws):
                if self.bounds.allow(points[kind]):
                    turn = _Turn(place, points[kind], supply, kind == takers[place][-1], best_after.get(kind))
                    states = gathered(self._take(states, turn))
            states = gathered(self._close(states, amounts[kind], add))
            finished += [(key[1], states.pop(key)) for key in list(states) if not any(key[0])]
        return gathered(finished) if draws else {self._zero: 1}

    def _choices(self, state: _State, turn: _Turn) -> range:
        left, totals, taken = state
        free = left[turn.place]
        most = self.bounds.room(totals, turn.points, min(free, turn.supply - taken))
        if turn.is_last:
            return range(free, most + 1)
        return range(self.bounds.needed(totals, turn.points, turn.later, free) if turn.later else 0, most + 1)

    def _take(self, states: _States, turn: _Turn) -> Iterator[tuple[_State, Weight]]:
        """Give the kind each number of these draws that it can have. It matters which of them it gets."""
        counts = [self._choices(state, turn) for state in states]
        moves, place, scores = sum(map(len, counts)), turn.place, any(turn.points)
        self.effort.spend(moves * (2 + len(self.rows) / 20))
        self._check_room(moves)
        for ((left, totals, taken), weight), choices in zip(states.items(), counts, strict=True):
            before, free, after = left[:place], left[place], left[place + 1 :]
            orders = math.comb(free, choices[0]) if choices else 0
            for count in choices:
                reached = self.bounds.plus(totals, turn.points, count) if scores and count else totals
                state = (*before, free - count, *after), reached, taken + count
                yield state, weight * orders if orders > 1 else weight
                orders = orders * (free - count) // (count + 1)

    def _close(self, states: _States, amount: Weight, add: Weight) -> Iterator[tuple[_State, Weight]]:
        """Multiply by the ways to draw as many of this kind as it was given."""
        counts = sorted({0, *(taken for _, _, taken in states)})
        self._spend(sum(taken > 0 for _, _, taken in states))
        self.effort.spend(counts[-1] * (2 + len(self.rows) / 10) if self._add.any() else 0)
        runs = {0: 1}
        for before, count in pairwise(counts):
            runs[count] = _in_a_row(amount, add, count, before) * runs[before]
        for (left, totals, taken), weight in states.items():
            yield (left, totals, 0), weight * runs[taken] if taken else weight

    def _product(self, one: Ways, other: Ways) -> Ways:
        """Of draws that do not affect each other."""
        self._spend(len(one) * len(other))
        self._check_room(min(len(one) * len(other), math.prod(height + 1 for height in self.bounds.heights)))
        plus, allow = self.bounds.plus, self.bounds.allow
        pairs = ((plus(left, right), left, right) for left in one for right in other)
        return gathered((totals, one[left] * other[right]) for totals, left, right in pairs if allow(totals))

    def _independent(self, amounts: Sequence[Weight], alike: Alike) -> Ways:
        """With replacement there is a shortcut: the ways of n draws are those of one draw, to the power n."""
        one = gathered(pair for pair in zip(alike.points, amounts, strict=True) if self.bounds.allow(pair[0]))
        if alike.size == 1 or not one:
            return gathered((self.bounds.plus(self._zero, points), amount) for points, amount in one.items())
        spans = [alike.size * max(each) + 1 for each in zip(*one, strict=True)]
        if math.comb(alike.size + len(one) - 1, alike.size) < 4 * math.prod(spans):
            return self._deal(list(one.values()), [Alike(alike.size, list(one))])
        return gathered(self._powers(one, alike.size, spans))

    def _powers(self, one: Ways, size: int, spans: list[int]) -> Iterator[tuple[Totals, Weight]]:
        """Several totals are packed into one exponent, as its digits."""
        places, length = [math.prod(spans[:place]) for place in range(len(spans))], math.prod(spans)
        self.effort.spend(length * (10 + len(self.rows) * (2 + len(one) * (0.3 + self.bits / 4000))))
        self._check_room(length)
        exponents = [sum(map(mul, points, places)) for points in one]
        amounts = np.array(list(one.values()), object).reshape(len(one), len(self.rows))
        table = np.zeros((length, len(self.rows)), object)
        for urn in range(len(self.rows)):
            for exponent, ways in power(dict(zip(exponents, amounts[:, urn], strict=True)), size):
                table[exponent, urn] = ways
        for exponent in np.flatnonzero(table.astype(bool).any(axis=1)).tolist():
            totals = tuple(exponent // place % span for place, span in zip(places, spans, strict=True))
            if self.bounds.allow(totals):
                yield self.bounds.plus(self._zero, totals), self._weight(table[exponent])


def power(polynomial: dict[int, int], times: int) -> Iterator[tuple[int, int]]:
    """The exponents and coefficients of a polynomial's power, each coefficient from those before it.

    This is J. C. P. Miller's recurrence. If Q is P**n, then P Q' = n P' Q; compare the coefficients of the two sides.
    """
    terms = sorted((exponent, amount) for exponent, amount in polynomial.items() if amount)
    if not terms:
        return
    (lowest, first), highest = terms[0], terms[-1][0]
    later = [(exponent - lowest, amount) for exponent, amount in terms[1:]]
    found = [first**times]
    for k in range(1, (highest - lowest) * times + 1):
        total = sum([((times + 1) * i - k) * amount * found[k - i] for i, amount in later if i <= k])
        found.append(total // (k * first))
    yield from enumerate(found, lowest * times)
