"""The chance of draws under each hypothesis: an outcome's share of what the urn now holds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model.draws import Batch, Draws, Tallies, Tally
from ..model.hypotheses import Hypotheses
from . import logs

CELLS = 2**16  # steps times hypotheses in a block: enough to hide numpy's overhead, few enough to stay in cache


def share(amount: np.ndarray, total: np.ndarray, removed: np.ndarray | int, all_removed: np.ndarray | int) -> tuple:
    """(amount - removed) / (total - all removed), as top and bottom. With replacement nothing is removed."""
    if isinstance(all_removed, int) and not all_removed:
        return amount, total
    top, bottom = amount - removed, total - all_removed
    return np.maximum(top, 0) * (bottom > 0), np.maximum(bottom, 1)


def shares(hypotheses: Hypotheses, seen: Tally, draws: Draws) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share that each draw had, as a table of tops, one of bottoms, and each draw's row in them."""
    amounts, total = hypotheses.urns.amounts(draws.outcomes), hypotheses.urns.total
    if hypotheses.replacement:
        return amounts, total, draws.codes
    steps = np.arange(len(draws))
    removed = seen.count(draws.outcomes)[draws.codes] + _earlier(draws.codes)
    top, bottom = share(logs.take(amounts, draws.codes), total, removed[:, None], seen.total + steps[:, None])
    return top, bottom, steps


def _earlier(codes: np.ndarray) -> np.ndarray:
    """For each code, how many before it are the same."""
    order, counts = codes.argsort(kind="stable"), np.bincount(codes)
    earlier = np.empty(len(codes), np.int64)
    earlier[order] = np.arange(len(codes)) - np.repeat(counts.cumsum() - counts, counts)
    return earlier


def log_likelihood(hypotheses: Hypotheses, seen: Tally, batch: Batch) -> np.ndarray:
    """Of each step in one given order, after what was seen and the steps before it: 2 x steps x hypotheses."""
    if isinstance(batch, Draws):
        top, bottom, rows = shares(hypotheses, seen, batch)
        return logs.take(logs.of_ratio(top, bottom), rows)
    total = hypotheses.urns.total
    result = np.zeros((2, len(batch), len(total)))
    for part in parts(hypotheses, seen, batch):
        result += logs.times(part.counts * part.repeats, logs.of_ratio(part.amounts, total))
        if not hypotheses.replacement:
            result += part.repeats * _depletion(part.amounts, part.removed, part.counts)
    if not hypotheses.replacement:
        depletion = _depletion(total[None], np.array([seen.total]), batch.counts.sum(axis=1, keepdims=True))
        result -= np.where(depletion > -np.inf, depletion, np.array([np.inf, 0])[:, None, None])
    return result


class Part(NamedTuple):
    """Some outcomes of a batch of tallies. `repeats` outcomes are just like each."""

    amounts: np.ndarray  # outcomes x hypotheses
    counts: np.ndarray  # steps x outcomes
    removed: np.ndarray  # of each outcome, before the first step
    repeats: int = 1


def parts(hypotheses: Hypotheses, seen: Tally, batch: Tallies) -> Iterator[Part]:
    urns, drawn = hypotheses.urns, batch.counts.any(axis=0)
    outcomes, counts = batch.outcomes[drawn], batch.counts[:, drawn]
    removed = seen.count(outcomes)
    if len(batch) == 1 and (level := urns.level(outcomes)):
        alike, amount = level
        if hypotheses.replacement:
            yield Part(amount[None], counts[:, alike].sum(axis=1, keepdims=True), removed[:1])
        else:
            kinds, repeats = np.unique(counts[0, alike] + 1j * removed[alike], return_counts=True)
            for kind, times in zip(kinds.tolist(), repeats.tolist(), strict=True):
                yield Part(amount[None], np.array([[int(kind.real)]]), np.array([int(kind.imag)]), times)
        outcomes, counts, removed = outcomes[~alike], counts[:, ~alike], removed[~alike]
    for some, amounts in urns.in_parts(outcomes, CELLS // (1 if hypotheses.replacement else len(batch))):
        yield Part(amounts, counts[:, some], removed[some])


def allows(hypotheses: Hypotheses, seen: Tally, tally: Tally) -> np.ndarray:
    """Which urns could give this tally, had they given what was seen."""
    able = np.ones(len(hypotheses), bool)
    for part in parts(hypotheses, seen, tally.as_step()):
        needed = 1 if hypotheses.replacement else (part.removed + part.counts[0])[:, None]
        able &= (part.amounts >= needed).all(axis=0)
    return able


def _depletion(amounts: np.ndarray, removed: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """What each step's logs lose because the balls are not put back."""
    taken = removed + np.concatenate([np.zeros_like(counts[:1]), counts.cumsum(axis=0)])
    taken = taken[int(not removed.any()) :, :, None]  # taking none loses nothing
    shortfall = logs.split(_log_falling_over_power(amounts, np.minimum(taken, amounts)).sum(axis=1))
    steps = np.diff(shortfall, axis=1) if removed.any() else np.diff(shortfall, axis=1, prepend=0)
    np.copyto(steps[0], -np.inf, where=(taken[-len(counts) :] > amounts).any(axis=1))
    return steps


def _log_falling_over_power(amount: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """log2 of a (a-1) ... (a-c+1) / a**c. A difference of lgammas would be 0.5% off in an urn of 1e12 balls."""
    left = (amount - taken).astype(float)
    natural = left * np.log1p(taken / np.maximum(left, 1)) - taken + (_stirling(amount) - _stirling(left))
    return natural / math.log(2)


_SMALL = np.array([math.lgamma(x + 1) - x * math.log(x or 1) + x for x in range(32)])


def _stirling(x: np.ndarray) -> np.ndarray:
    """ln(x!) - x ln(x) + x."""
    large = np.maximum(x, len(_SMALL), dtype=float)
    square = 1 / (large * large)
    series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / large
    series += 0.5 * np.log(2 * math.pi * large)
    small = x < len(_SMALL)
    series[small] = _SMALL[x[small].astype(int)]
    return series


def log_orders(counts: np.ndarray) -> np.ndarray:
    """The number of orders that each row's draws could come in: 2 x steps x 1."""
    draws = counts.sum(axis=1, keepdims=True)
    rest = (_stirling(draws) - _stirling(counts).sum(axis=1, keepdims=True)) / math.log(2)
    frequencies = logs.of_ratio(np.maximum(counts, 1), np.maximum(draws, 1))
    return logs.split(rest) - (counts * frequencies).sum(axis=2, keepdims=True)
