"""Counting ways and orders: exactly, and in logs."""

import math
import operator
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import product

import numpy as np

from ..errors import InputError
from . import integers
from .logs import Logs
from .rationals import Rationals

_MOST_WORK = 3_000_000  # for `ways`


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


def ways(amounts: np.ndarray, masks: Sequence[np.ndarray], step: np.ndarray) -> np.ndarray:
    """The ways to pick one item for each mask, where a pick changes the amount of its kind by `step`.

    `amounts` has a row for each kind of item, and each column is a separate problem. Picks of the same kind affect
    each other, so the sum runs over every group of picks that could share a kind with the first. Equal masks are only
    counted, so ten of them take ten passes and not 2**10.
    """

    def amount_in(*masks: np.ndarray) -> np.ndarray:
        return np.asarray((amounts * reduce(np.logical_and, masks)).sum(axis=0), object)

    one = np.ones(amounts.shape[1], object)
    if not step.any():
        return math.prod(map(amount_in, masks), start=one)
    keys = [(mask.shape, mask.tobytes()) for mask in masks]
    distinct, repeats = list(dict(zip(keys, masks, strict=True)).values()), tuple(Counter(keys).values())
    if math.prod((n + 1) * (n + 2) // 2 for n in repeats) * (1 + len(one) / 20) > _MOST_WORK:
        raise InputError("this question has too many different draws to work out, as each draw changes the urn")

    @cache
    def in_common(sharing: tuple[bool, ...]) -> np.ndarray | None:
        amount = amount_in(*(mask for mask, shares in zip(distinct, sharing, strict=True) if shares))
        return amount if amount.any() else None

    powers = [step.astype(object) ** n * math.factorial(n) for n in range(len(masks))]
    found = {(0,) * len(repeats): one}  # by how many picks are made under each distinct mask
    for picks in list(product(*(range(n + 1) for n in repeats)))[1:]:
        first = next(place for place, n in enumerate(picks) if n)
        others = tuple(n - (place == first) for place, n in enumerate(picks))
        found[picks] = 0 * one
        for group in product(*(range(n + 1) for n in others)):
            amount = in_common(tuple(n > 0 or place == first for place, n in enumerate(group)))
            if amount is not None:
                groups = math.prod(map(math.comb, others, group))
                found[picks] += amount * powers[sum(group)] * groups * found[tuple(map(operator.sub, others, group))]
    return found[repeats]
