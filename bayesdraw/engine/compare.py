"""Ties and thresholds. Floats decide what they can; within their rounding error, exact weights do.

Where those would be too long to work out, two values within the rounding error count as equal.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from ..errors import TooLong
from ..model import limits
from ..model.draws import Tally
from ..model.hypotheses import Hypotheses
from . import exact
from .bayes import Belief

_TIE_DIGITS = 5_000_000  # for all the hypotheses in a tie together
_TIE_ROWS = 100_000


def rounding(hypotheses: Hypotheses, draws: int) -> float:
    """A bound on the relative error of a posterior or a sum of them. Past 1e9 draws, floats are believed."""
    return 1e-15 * (1000 + len(hypotheses) / 4 + min(draws, 10**9) * (1 if hypotheses.replacement else 10))


def log2(value: Fraction) -> float:
    if value > 1e-300:
        return math.log2(value)
    return math.log2(value.numerator) - math.log2(value.denominator) if value else -math.inf


def settle(hypotheses: Hypotheses, seen: Tally, rows: np.ndarray) -> np.ndarray | None:
    """Exact weights of these possible rows, or None if they are out of reach."""
    if len(rows) > _TIE_ROWS:
        return None
    try:
        return exact.weights(hypotheses, seen, rows, min(limits.EXACT_DIGITS, _TIE_DIGITS / len(rows)))
    except TooLong:
        return None


def best(hypotheses: Hypotheses, seen: Tally, log_posterior: np.ndarray) -> np.ndarray:
    """Every row that is tied for first."""
    rows = np.flatnonzero(log_posterior >= log_posterior.max() - 2 * rounding(hypotheses, seen.total))
    weights = settle(hypotheses, seen, rows) if len(rows) > 1 else None
    return rows if weights is None else rows[weights == weights.max()]


def first_reaching(belief: Belief, order: np.ndarray, level: Fraction) -> int:
    """The first place in an order of all possible rows by which their posteriors add up to the level."""
    if level in (0, 1):
        return int(level) * (len(order) - 1)
    error = rounding(belief.hypotheses, belief.seen.total)
    posterior = belief.posterior[order]
    if level <= 0.5:
        earliest, latest = posterior.cumsum().searchsorted(float(level) * np.array([1 - error, 1 + error]))
    else:  # from the far end, where a float can tell a level from 1
        beyond = posterior[:0:-1].cumsum().searchsorted(float(1 - level) * np.array([1 + error, 1 - error]), "right")
        earliest, latest = len(order) - 1 - beyond
    weights = settle(belief.hypotheses, belief.seen, order) if earliest < latest else None
    if weights is None:
        return int(earliest)
    return int((weights.cumsum() >= level * weights.sum()).argmax())


def most_probable(belief: Belief, mass: Fraction) -> np.ndarray:
    """The rows, from the most probable down, that reach this mass, with all that tie with the last of them."""
    values, error = belief.log_posterior, 2 * rounding(belief.hypotheses, belief.seen.total)
    if mass == 1:
        return np.flatnonzero(belief.possible)[np.argsort(-values[belief.possible], kind="stable")]
    matters = values > log2(1 - mass) - 100  # the others cannot add up to anything, so need no sorting
    order = np.flatnonzero(matters)
    order = order[np.argsort(-values[order], kind="stable")]
    order = np.concatenate([order, np.flatnonzero(belief.possible & ~matters)])
    edge = first_reaching(belief, order, mass)
    near = np.flatnonzero(abs(values[order] - values[order[edge]]) <= error)
    weights = settle(belief.hypotheses, belief.seen, order[near]) if len(near) > 1 else None
    if weights is None:
        return order[: near[-1] + 1]
    ranks = np.argsort(-weights, kind="stable")
    order[near], weights = order[near][ranks], weights[ranks]
    if weights[0] != weights[-1]:
        edge = int(np.clip(first_reaching(belief, order, mass), near[0], near[-1]))
    return order[: near[0] + np.count_nonzero(weights >= weights[edge - near[0]])]
