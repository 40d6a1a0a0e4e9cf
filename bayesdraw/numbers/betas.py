"""Beta distributions, and mixtures of them. scipy is loaded on first use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from . import counting, integers
from .rationals import Rationals

_UNDERFLOW = 1e-280  # a tail below this is worked out in logs


@dataclass(frozen=True, eq=False)
class Betas:
    """An array of them. Their weights are `first / scale` and `second / scale`, both above 0."""

    first: np.ndarray
    second: np.ndarray
    scale: np.ndarray

    @cached_property
    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        return integers.ratio(self.first, self.scale), integers.ratio(self.second, self.scale)

    def density(self, x: np.ndarray) -> np.ndarray:
        """For x between 0 and 1, not at either."""
        return np.asarray(np.exp(log_front(*self.weights, x, 1 - x)) / (x * (1 - x)))

    def interval(self, tail: float) -> tuple[np.ndarray, np.ndarray]:
        """With this much in each tail. It is quicker than `Mixture.quantile`, and good enough to print."""
        from scipy import special

        return special.betaincinv(*self.weights, tail), special.betainccinv(*self.weights, tail)

    def below(self, x: np.ndarray) -> np.ndarray:
        """The probability below x. It is quick, but far out in a tail it rounds to 0 or 1."""
        from scipy import special

        return np.asarray(special.betainc(*self.weights, x))

    def log2_between(self, cuts: Sequence[Rationals]) -> np.ndarray:
        """The probability between each cut and the next, along a new first axis. The cuts rise from 0 to 1."""
        x = self._stacked([cut.floats() for cut in cuts])
        rest = self._stacked([(Rationals.of(1) - cut).floats() for cut in cuts])
        a, b, x, rest = np.broadcast_arrays(*self.weights, x, rest)
        below, above = log_tail(a, b, x, rest), log_tail(b, a, rest, x)
        log_mass, log_ratio = log_between(below, above)
        with np.errstate(divide="ignore", invalid="ignore"):
            # In a thin stretch the subtraction has lost its digits, but the density is nearly level.
            width = np.broadcast_to(
                self._stacked([(high - low).floats() for low, high in pairwise(cuts)]), log_mass.shape
            )
            thin = (log_ratio < 1e-6) & (width < 1e-5 * np.minimum(x[1:], rest[:-1]))
            middle, other = (x[:-1] + width / 2)[thin], (rest[1:] + width / 2)[thin]
            log_mass[thin] = log_front(a[1:][thin], b[1:][thin], middle, other) + np.log(width[thin] / middle / other)
        return np.asarray(log_mass / math.log(2))

    def _stacked(self, columns: list[np.ndarray]) -> np.ndarray:
        """Along a new first axis, ready to broadcast against the weights."""
        return np.array(np.broadcast_arrays(*columns)).reshape(len(columns), *[1] * (self.first.ndim - 1), -1)

    def exact_between(self, place: int, cuts: Sequence[Fraction], digits: float) -> list[Fraction] | None:
        """The same for one of them, in fractions. There are none unless its weights are whole."""
        scale = integers.item(self.scale, place)
        (a, a_rest), (b, b_rest) = (divmod(int(weight.flat[place]), scale) for weight in (self.first, self.second))
        if a_rest or b_rest:
            return None
        below = [_exact_tail(a, b, cut, digits) if b <= a else 1 - _exact_tail(b, a, 1 - cut, digits) for cut in cuts]
        return [high - low for low, high in pairwise(below)]


def log_between(below: np.ndarray, above: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the logs of both tails at some rising cuts: that of the mass between each cut and the next.

    Also gives the log of the ratio of the two tails that were subtracted. If it is near 0, digits were lost.
    """
    from_below = below[1:] < above[:-1]  # subtract in the smaller tail, where floats are finer
    outer, inner = np.where(from_below, below[1:], above[:-1]), np.where(from_below, below[:-1], above[1:])
    with np.errstate(divide="ignore", invalid="ignore"):
        log_mass = outer + np.log(-np.expm1(np.minimum(inner - outer, 0)))
        return np.where(outer > -np.inf, log_mass, -np.inf), outer - inner


def _exact_tail(a: int, b: int, x: Fraction, digits: float) -> Fraction:
    """The probability below x. That is the chance of fewer than b failures in a + b - 1 tosses."""
    if x in (0, 1):
        return x
    tosses, success, failure = a + b - 1, x.numerator, x.denominator - x.numerator
    integers.check_length(tosses * math.log2(x.denominator), digits)
    term, total = success**tosses, 0
    for failures in range(b):
        total += term
        term = term * (tosses - failures) * failure // ((failures + 1) * success)
    return Fraction(total, x.denominator**tosses)


def log_front(a: np.ndarray, b: np.ndarray, x: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """ln(x**a rest**b / B(a, b)), where rest is 1 - x. It is measured from the mean, so that large terms cancel."""
    mean, other = a / (a + b), b / (a + b)
    gap = np.where(x < 0.5, x - mean, other - rest)

    def log_ratio(value: np.ndarray, centre: np.ndarray, gap: np.ndarray) -> np.ndarray:
        near = np.log1p(np.maximum(gap / centre, -0.5))
        return np.asarray(np.where(abs(gap) < centre / 2, near, np.log(value / centre)))

    peak = counting.stirling(a + b) - counting.stirling(a) - counting.stirling(b) + np.log(a * other)
    return np.asarray(a * log_ratio(x, mean, gap) + b * log_ratio(rest, other, -gap) + peak)


def log_tail(a: np.ndarray, b: np.ndarray, x: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """ln of the probability below x, however small."""
    from scipy import special

    tail, low = (rest == 0).astype(float), (x > 0) & (x <= 0.999)
    high = (x > 0.999) & (rest > 0)  # here only `rest` has enough digits, and only the slower function can use it
    tail[low], tail[high] = special.betainc(a[low], b[low], x[low]), special.betaincc(b[high], a[high], rest[high])
    with np.errstate(divide="ignore"):
        log: np.ndarray = np.log(tail)
    if (far := (tail < _UNDERFLOW) & (x > 0)).any():
        a, b, x, rest = a[far], b[far], x[far], rest[far]
        fraction = np.ones(len(a))  # the continued fraction of DLMF 8.17.22, which is short this far out
        for m in range(30, -1, -1):
            even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
            odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
            fraction = 1 + odd / (1 + even / fraction)
        log[far] = log_front(a, b, x, rest) - np.log(a * fraction)
    return log


class Mixture(NamedTuple):
    """Distributions between 0 and 1, a row each. Each is a mix of single points and of Betas."""

    points: np.ndarray
    point_weights: np.ndarray
    betas: Betas
    beta_weights: np.ndarray

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the standard deviation."""
        a, b = self.betas.weights
        means = a / (a + b)
        mean = (self.point_weights * self.points).sum(axis=1) + (self.beta_weights * means).sum(axis=1)
        spread = means * b / (a + b) / (a + b + 1) + np.square(means - mean[:, None])
        variance = (self.point_weights * np.square(self.points - mean[:, None])).sum(axis=1)
        return mean, np.sqrt(variance + (self.beta_weights * spread).sum(axis=1))

    def quantile(self, level: Fraction) -> np.ndarray:
        """The lowest value whose cumulative probability reaches the level."""
        from scipy import special

        a, b = self.betas.weights
        if level in (0, 1):
            ends = np.where(self.point_weights > 0, self.points, float(1 - level))
            ends = np.column_stack([ends, np.where(self.beta_weights.any(axis=1), float(level), float(1 - level))])
            return np.asarray(ends.max(axis=1) if level else ends.min(axis=1))

        def reached(x: np.ndarray) -> np.ndarray:
            """A point that reaches the level exactly must not miss it by rounding."""
            if level <= 0.5:
                below = (self.point_weights * (self.points <= x)).sum(axis=1) * (1 + 1e-13)
                return np.asarray(below + (self.beta_weights * self.betas.below(x)).sum(axis=1) >= float(level))
            above = (self.point_weights * (self.points > x)).sum(axis=1) * (1 - 1e-13)
            return np.asarray(above + (self.beta_weights * special.betaincc(a, b, x)).sum(axis=1) <= float(1 - level))

        # Floats are in the order of their bit patterns, so bisecting those ends on the very float that is wanted.
        low, high = np.full(len(a), -1), np.ones(len(a)).view(np.int64)
        while (high - low).max() > 1:
            middle = high - (high - low) // 2
            enough = reached(middle.view(float)[:, None])
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        return high.view(float)

    def density(self, x: np.ndarray) -> np.ndarray:
        """Of the Betas alone, for a mixture of one row."""
        return np.asarray(self.betas.density(x[:, None]) @ self.beta_weights[0] / self.beta_weights.sum())
