"""Exact chances of events over successive draws."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import product, zip_longest

import numpy as np

from ..errors import InputError
from ..model import limits, whole
from ..model.balls import ANY, Balls, Event
from ..model.rationals import Rationals

_MOST_WORK = 3_000_000


def together(one: Sequence[Event], other: Sequence[Event]) -> list[Event]:
    """Both lists of events, each counted from the first draw."""
    return [left & right for left, right in zip_longest(one, other, fillvalue=ANY)]


def in_each_urn(balls: Balls, events: Sequence[Event], replacement: bool) -> Rationals:
    """The chance that the first draw meets the first event, the second the second, and so on."""
    total = balls.amount(ANY.holds)
    whole.check_length(len(events) * whole.bits(total), limits.EXACT_DIGITS)
    whole.check_room(len(total) * len(events) * whole.bits(total) / whole.BITS_PER_DIGIT)
    # The order of the draws changes no chance, so one that is not asked about may as well come last, or never.
    masks = [event.holds for event in events if not event.holds.all()]
    ways = np.ones(len(total), object)
    if replacement:
        return Rationals(math.prod(map(balls.amount, masks), start=ways), total ** len(masks))
    orders = math.prod((np.maximum(total - gone, 1) for gone in range(len(masks))), start=ways)
    return Rationals(_distinct_ways(balls, masks) * (total >= len(events)).astype(object), orders)


def chance(balls: Balls, events: Sequence[Event], replacement: bool) -> Fraction:
    tops, bottom = in_each_urn(balls, events, replacement).over_one_bottom(limits.EXACT_DIGITS)
    return Fraction((tops * balls.weights).sum(), bottom * balls.weights.sum())


def _distinct_ways(balls: Balls, masks: Sequence[np.ndarray]) -> np.ndarray:
    """The ways to give each draw a ball of its own that its mask allows.

    By inclusion and exclusion: count as if balls could be shared, and correct for each group of draws that shares
    one with the first. Draws with the same mask are only counted, so `ace` ten times is ten steps, not 2**10.
    """
    keys = [(mask.shape, mask.tobytes()) for mask in masks]
    kinds, repeats = list(dict(zip(keys, masks, strict=True)).values()), tuple(Counter(keys).values())
    if math.prod((n + 1) * (n + 2) // 2 for n in repeats) * (1 + len(balls.weights) / 20) > _MOST_WORK:
        raise InputError("this question has too many different draws to work out without replacement")

    @cache
    def common(sharing: tuple[bool, ...]) -> np.ndarray | None:
        amount = balls.amount(reduce(np.logical_and, (kind for kind, n in zip(kinds, sharing, strict=True) if n)))
        return amount if amount.any() else None

    ways = {(0,) * len(repeats): np.ones(len(balls.weights), object)}
    for left in list(product(*(range(n + 1) for n in repeats)))[1:]:
        first = next(kind for kind, n in enumerate(left) if n)
        others = tuple(n - (kind == first) for kind, n in enumerate(left))
        total = np.zeros(len(balls.weights), object)
        for group in product(*(range(n + 1) for n in others)):
            amount = common(tuple(n > 0 or kind == first for kind, n in enumerate(group)))
            if amount is not None:
                times = (-1) ** sum(group) * math.factorial(sum(group)) * math.prod(map(math.comb, others, group))
                total += amount * ways[tuple(map(int.__sub__, others, group))] * times
        ways[left] = total
    return ways[repeats]
