"""The same belief in whole numbers: for what is shown as fractions, and for near ties.

Each function takes the number of digits that it may use, and raises TooLong rather than pass it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..model import whole
from ..model.draws import NOTHING, Tally
from ..model.hypotheses import Hypotheses
from ..model.rationals import Rationals
from .bayes import Belief, Steps
from .likelihood import parts, share

_comb = np.frompyfunc(math.comb, 2, 1)
_SLACK = 3  # how many times longer a value may be before it is put in lowest terms


def likelihood(hypotheses: Hypotheses, seen: Tally, tally: Tally, rows: np.ndarray, digits: float) -> Rationals:
    """Of the tally, for hypotheses that allow it. With replacement in one order, without it in any."""
    total = hypotheses.urns.total[rows]
    top, bottom, length = np.ones(len(rows), object), np.ones(len(rows), object), 0.0

    def afford(more: float) -> None:
        nonlocal length
        length += more
        whole.check_length(length / _SLACK, digits)
        whole.check_room(len(rows) * length / whole.BITS_PER_DIGIT)

    if not hypotheses.replacement:
        left = total - seen.total
        afford(int(np.minimum(tally.total, left - tally.total).max()) * whole.bits(left) / 2)
        bottom = _comb(left.astype(object), tally.total)
    for part in parts(hypotheses, seen, tally.as_step()):
        for amount, count, removed in zip(part.amounts, part.counts[0].tolist(), part.removed.tolist(), strict=True):
            if hypotheses.replacement:
                chance = Rationals(amount[rows], total).reduced()
                afford(count * math.log2(chance.bottom.max()))
                top, bottom = top * chance.top.astype(object) ** count, bottom * chance.bottom.astype(object) ** count
            else:
                amount, _ = share(amount[rows], total, removed, seen.total)
                top = top * _comb(amount.astype(object), count) ** part.repeats
    return Rationals(top, bottom)


def weights(hypotheses: Hypotheses, seen: Tally, rows: np.ndarray, digits: float) -> np.ndarray:
    """Whole numbers in proportion to the posteriors of these rows, which must all be possible."""
    numerator = hypotheses.prior.exact(rows, digits) * likelihood(hypotheses, NOTHING, seen, rows, digits)
    return numerator.over_one_bottom(digits * _SLACK)[0]


def all_weights(belief: Belief, digits: float) -> np.ndarray:
    rows, result = np.flatnonzero(belief.possible), np.zeros(len(belief.hypotheses), object)
    result[rows] = weights(belief.hypotheses, belief.seen, rows, digits)
    return _lowest(result, digits)


def _lowest(weights: np.ndarray, digits: float) -> np.ndarray:
    weights = weights // math.gcd(*weights.tolist())
    whole.check_length(weights.sum().bit_length(), digits)
    return weights


class ExactStep(NamedTuple):
    """One Bayes table. Only the cells that are shown get reduced."""

    prior: Rationals
    likelihood: Rationals
    numerator: Rationals
    posterior: Rationals
    evidence: Fraction


def steps(block: Steps, digits: float, before: np.ndarray | None = None) -> Iterator[ExactStep]:
    """The block's tables. `before` is the top of the posterior of the table before them, if that is at hand."""
    hypotheses, seen = block.before.hypotheses, block.before.seen
    prior = all_weights(block.before, digits) if before is None else before
    for step in range(len(block)):
        tally, rows = block.batch[step : step + 1].tally, np.flatnonzero(block.log_likelihood[step] > -np.inf)
        chance = likelihood(hypotheses, seen, tally, rows, digits)
        top, bottom = np.zeros(len(prior), object), np.ones(len(prior), object)
        top[rows], bottom[rows] = chance.top, chance.bottom
        if hypotheses.replacement:
            top *= _orders(tally)
        scaled, scale = Rationals(top, bottom).over_one_bottom(digits * _SLACK)
        numerator, total = prior * scaled, prior.sum()
        posterior, evidence = _lowest(numerator, digits), Fraction(numerator.sum(), total * scale)
        whole.check_length(evidence.denominator.bit_length(), digits)
        yield ExactStep(
            prior=normalised(prior),
            likelihood=Rationals(top, bottom),
            numerator=_over(numerator, total * scale),
            posterior=normalised(posterior),
            evidence=evidence,
        )
        prior, seen = posterior, seen + tally


def normalised(weights: np.ndarray) -> Rationals:
    return _over(weights, weights.sum())


def _over(tops: np.ndarray, bottom: int) -> Rationals:
    return Rationals(tops, np.array([bottom], object))


def _orders(tally: Tally) -> int:
    return math.prod(map(math.comb, tally.counts.cumsum().tolist(), tally.counts.tolist()))
