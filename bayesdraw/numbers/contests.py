"""The probability that one unknown chance X lies within set distances of others, as in X > Y + 0.01 and X > Z.

Once X is fixed, the others are independent. So the answer is one integral over X: of its density, times the
probability that each other chance lies where it must. Every array has a value for each of many separate problems.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .betas import log_between, log_front, log_tail
from .quadrature import log_integrals

LEAST_WEIGHT = 0.05  # with less, part of a Beta lies closer to 0 than any float
_FURTHEST = 700.0  # log-odds
_SMALL = 1e-4  # only for a probability below this can the far tails of X matter
_SURE = 0.999  # beyond this, the complement is worked out on its own, to keep its digits
_AT_A_TIME = 500  # problems
_SIGNS = np.array([[-1], [1], [-1], [1], [1]])  # with which the cumulants of Y count in those of X - Y
_SAFETY = 0.3


class Chance(NamedTuple):
    """It has the distribution Beta(a, b). For X, `low` and `high` bound X itself; for another chance, X less that."""

    a: np.ndarray
    b: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __call__(self, index: np.ndarray | slice | tuple[np.ndarray, None]) -> Chance:
        """Some of the problems."""
        return Chance(*(array[index] for array in self))

    def outside(self) -> Iterator[Chance]:
        """The ways to miss its bounds."""
        if (self.low > -1).any():
            yield self._replace(low=np.full(len(self.a), -1.0), high=self.low)
        if (self.high < 1).any():
            yield self._replace(low=np.maximum(self.low, self.high), high=np.ones(len(self.a)))

    def cumulants(self) -> np.ndarray:
        """The first four, and a measure of the size of the fifth."""
        total, mean = self.a + self.b, self.a / (self.a + self.b)
        product = mean * self.b / total
        variance = product / (total + 1)
        third = 2 * variance * (1 - 2 * mean) / (total + 2)
        fourth = 6 * variance * (1 - 5 * product - variance) / (total + 2) / (total + 3)
        return np.array([mean, variance, third, fourth, variance**2.5 / np.minimum(self.a, self.b) ** 1.5])


def log2_sides(x: Chance, others: list[Chance]) -> tuple[np.ndarray, np.ndarray]:
    """The probability that every bound is met, and that it is not. Each keeps its digits, however small."""
    inside = np.minimum(_log_all_met(x, others), 0)
    outside = np.log(-np.expm1(np.minimum(inside, math.log(_SURE))))
    if len(sure := np.flatnonzero(inside > math.log(_SURE))):
        x, others = x(sure), [other(sure) for other in others]
        # Some bound is the first to be missed.
        misses = [_log_all_met(miss, []) for miss in x.outside()]
        for place, other in enumerate(others):
            misses += [_log_all_met(x, [*others[:place], miss]) for miss in other.outside()]
        outside[sure] = np.logaddexp.reduce([np.full(len(sure), -np.inf), *misses])
        inside[sure] = np.log1p(-np.exp(outside[sure]))
    return inside / math.log(2), outside / math.log(2)


def _log_all_met(x: Chance, others: list[Chance]) -> np.ndarray:
    low = np.max([x.low, *(other.low for other in others)], axis=0).clip(0, 1)
    high = np.min([x.high, *(other.high + 1 for other in others)], axis=0).clip(0, 1)
    possible = np.flatnonzero(np.all([low < high, *(other.low < other.high for other in others)], axis=0))
    found, x = np.full(len(low), -np.inf), x._replace(low=low, high=high)
    for some in np.split(possible, range(_AT_A_TIME, len(possible), _AT_A_TIME)) if len(possible) else ():
        found[some] = _integrated(x(some), [other(some) for other in others])
    return found


def _integrated(x: Chance, others: list[Chance]) -> np.ndarray:
    """Over the log-odds of X. There, a Beta's density has one peak and no pole, whatever its weights."""

    def log_height(problems: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
        value, rest = 1 / (1 + np.exp(-log_odds)), 1 / (1 + np.exp(log_odds))
        density = log_front(x.a[problems, None], x.b[problems, None], value, rest)
        return sum((_log_within(other((problems, None)), value, rest) for other in others), density)

    first, last = _log_odds(x.low)[:, None], _log_odds(x.high)[:, None]
    centre, spread = np.log(x.a / x.b), np.sqrt(1 / x.a + 1 / x.b)
    ends = centre - 8 * spread - 24 / x.a, centre + 8 * spread + 24 / x.b  # beyond these, X has under 1e-14
    # Where a bound on another chance passes 0 or 1, the height has a corner, which could fool the rule's check.
    corners = [_log_odds(at).clip(*ends) for other in others for at in (other.high, other.low + 1)]
    bulk = np.sort(np.column_stack([*ends, centre, *corners]).clip(first, last))
    found = log_integrals(log_height, bulk)
    if len(small := np.flatnonzero(found < math.log(_SMALL))):
        whole = np.hstack([first, bulk, last])[small]
        found[small] = log_integrals(lambda problems, points: log_height(small[problems], points), whole)
    return found


def _log_odds(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(0, 1)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chance / (1 - chance)).clip(-_FURTHEST, _FURTHEST))


def _log_within(other: Chance, x: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """The probability that it lies from x - high to x - low. `rest` is 1 - x."""
    a, b, _ = np.broadcast_arrays(other.a, other.b, x)

    def below(distance: np.ndarray) -> np.ndarray:
        return log_tail(a, b, (x - distance).clip(0, 1), (rest + distance).clip(0, 1))

    def above(distance: np.ndarray) -> np.ndarray:
        return log_tail(b, a, (rest + distance).clip(0, 1), (x - distance).clip(0, 1))

    if (other.high >= 1).all():
        return below(other.low)
    if (other.low <= -1).all():
        return above(other.high)
    ends = other.high, other.low
    return np.asarray(log_between(np.array(list(map(below, ends))), np.array(list(map(above, ends))))[0][0])


def rough_bounds(x: Chance, others: list[Chance]) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that the probability can be, in a hundredth of the time that the integral takes.

    It is at most that of meeting the hardest bounds, and at least 1 less the chances of missing each.
    """
    least, most, of_x = np.ones(len(x.a)), np.ones(len(x.a)), x.cumulants()
    for other in (x, *others):
        cumulants = of_x if other is x else of_x + _SIGNS * other.cumulants()
        miss, error = np.zeros((2, len(x.a)))
        for bound, side in ((other.low, 1), (other.high, -1)):
            if (applies := side * bound > -1).any():
                below, doubt = _nearly_normal(cumulants, bound)
                miss += applies * (below if side > 0 else 1 - below)
                error += applies * doubt
        least, most = least - miss - error, np.minimum(most, 1 - miss + error)
    return least.clip(0, 1), most.clip(0, 1)


def _nearly_normal(cumulants: np.ndarray, value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probability below a value, by Edgeworth's series; and a bound on its error, which a test holds."""
    from scipy import special

    mean, variance, third, fourth, fifth = cumulants
    z, skew, kurtosis = (value - mean) / np.sqrt(variance), third / variance**1.5, fourth / variance**2
    square = z * z
    series = skew / 6 * (square - 1) + kurtosis / 24 * z * (square - 3)
    series += skew**2 / 72 * z * (square * (square - 10) + 15)
    density = np.exp(-square / 2) / math.sqrt(2 * math.pi)
    return special.ndtr(z) - density * series, _SAFETY * fifth / variance**2.5
