"""Counting ways and orders: exactly, and in logs."""

import math
from fractions import Fraction

import numpy as np

from . import integers
from .logs import Logs
from .rationals import Rationals


def multinomial(counts: np.ndarray) -> int:
    """In how many orders these counts can come: 3 for [2, 1]."""
    return math.prod(map(math.comb, counts.cumsum().tolist(), counts.tolist()))


def multinomial_in_logs(counts: np.ndarray) -> Logs:
    """`multinomial` for each row of counts, as a column."""
    draws = counts.sum(axis=1, keepdims=True)
    remainder = stirling(draws) - stirling(counts).sum(axis=1, keepdims=True)
    frequencies = Logs.of(Rationals(np.maximum(counts, 1), np.maximum(draws, 1)))
    return (frequencies**-counts).product(axis=1)[:, None] * Logs.from_log2(remainder / math.log(2))


def choices(first: int, step: int, count: int) -> int | Fraction:
    """The product of `count` numbers from `first` on, each `step` above the last, divided by count!."""
    if step == -1:
        return math.comb(first, count)
    if step and first % step == 0:
        return int(math.comb(first // step + count - 1, count) * step**count)
    terms = math.prod(range(first, first + step * count, step)) if step else first**count
    return Fraction(terms, math.factorial(count))


def choices_length(first: int, step: int, count: int) -> float:
    """About how many bits `choices` needs."""
    terms = min(count, first - count) / 2 if step == -1 else min(count, first) if step == 1 else count
    return terms * (first + max(step, 1) * count).bit_length()


def log2_shortfall(first: np.ndarray, end: np.ndarray, step: np.ndarray) -> np.ndarray:
    """For the numbers of range(first, end, step): the log of their product, each divided by the larger of the two ends.

    For range(5, 2, -1) that product is 5/5 x 4/5 x 3/5. A difference of log-gammas would be 0.5% off for numbers near
    1e12, so the large terms are cancelled on paper first.
    """
    smaller, larger = np.minimum(first, end), np.maximum(first, end)
    unit = np.where(larger > smaller, abs(step), np.maximum(larger, 1))
    low, count = integers.ratio(smaller, unit), integers.ratio(larger - smaller, unit)
    growth = np.log1p(count / np.where(low > 0, low, 1))
    natural_log = (low - (step > 0)) * growth - count + (stirling(low + count) - stirling(low))
    return np.asarray(natural_log / math.log(2))


def stirling(x: np.ndarray) -> np.ndarray:
    """ln(x!) - x ln(x) + x: by Stirling's series from 32 up, and directly below that."""
    large = np.maximum(x, 32, dtype=float)
    square = 1 / (large * large)
    series: np.ndarray = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / large
    series += 0.5 * np.log(2 * math.pi * large)
    small = x < 32
    values, places = np.unique(x[small], return_inverse=True)
    direct = np.array([math.lgamma(value + 1) - value * math.log(value or 1) + value for value in values.tolist()])
    series[small] = direct[places]
    return series
