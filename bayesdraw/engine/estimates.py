"""The posterior of a parameter, and of an outcome's chance."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..bayes import Belief
from ..model.draws import blocks_of
from ..model.holding import Holding
from ..numbers import integers
from ..numbers.betas import Mixture
from ..numbers.probabilities import DOUBT
from ..numbers.rationals import Rationals
from .comparing import first_reaching

_NEGLIGIBLE = 2.0**-70  # beside the largest weight, or the tail that a quantile cuts off


class Estimate(NamedTuple):
    """The numbers are Fractions where they are exact."""

    mean: float | Fraction
    sd: float
    median: float | Fraction
    interval: tuple[float | Fraction, float | Fraction]


def levels_of(mass: Fraction) -> tuple[Fraction, Fraction, Fraction]:
    """Those of an interval with equal tails, and between them that of the median."""
    return (1 - mass) / 2, Fraction(1, 2), (1 + mass) / 2


def estimate(belief: Belief, values: Rationals, mass: Fraction) -> Estimate:
    """Of a number that has one value under each hypothesis."""
    posterior, size = belief.posterior, len(belief.hypotheses)
    order = values.ascending(size)
    order = order[posterior.possible[order]]
    low, median, high = (values.at(order[first_reaching(belief, order, level)]) for level in levels_of(mass))
    # Measured from the median, so that a large parameter with a small spread keeps its digits.
    offsets = np.broadcast_to((values - Rationals.of(median)).floats(), size)
    sd = math.sqrt(posterior.value @ np.square(offsets - posterior.value @ offsets))
    if posterior.exact is not None:
        return Estimate((posterior.exact * values).sum(), sd, median, (low, high))
    return Estimate(float(posterior.value @ np.broadcast_to(values.floats(), size)), sd, median, (low, high))


def grid_step(belief: Belief, parameter: str) -> Fraction | None:
    """The parameter's step, if the SD of its posterior on that grid is under half of it.

    Hypotheses beside the grid are left out: that "fair" leads says nothing about how fine the grid is.
    """
    log2 = belief.posterior.log2
    grids = [(family, rows) for family, rows in belief.hypotheses.entries() if parameter in family.steps]
    top = max((log2[rows].max() for _, rows in grids), default=-np.inf)
    if top == -np.inf:
        return None
    weights, values = [], []
    for family, rows in grids:
        members = np.flatnonzero(log2[rows] > top + math.log2(_NEGLIGIBLE))
        weights.append(np.exp2(log2[rows][members] - top))
        values.append(np.broadcast_to(family.parameters[parameter][members].floats(), len(members)))
    variance = np.cov(np.concatenate(values), aweights=np.concatenate(weights), bias=True)
    step = max(family.steps[parameter] for family, _ in grids)
    return step if math.sqrt(variance) < step / 2 else None


def chance_mixture(holding: Holding, posterior: np.ndarray) -> Mixture:
    """The distribution of a chance: a point for each known urn, and a Beta for each unknown one.

    It has a row for each of several outcomes under one posterior, or for one outcome under each of several.
    """
    posterior = np.atleast_2d(posterior)
    matters = np.flatnonzero(posterior.any(axis=0))
    first, unknown, uncertain = holding.first_chances, holding.contents.unknown[matters], holding.uncertain[:, matters]
    points = integers.ratio(first.top[:, matters], first.bottom[matters])
    weights = posterior[:, matters]
    return Mixture(points, weights * ~uncertain, holding.betas(matters[unknown]), (weights * uncertain)[:, unknown])


def estimate_chances(belief: Belief, outcomes: np.ndarray, mass: Fraction) -> Iterator[Estimate]:
    """Of the chances of these outcomes of one source, averaged over the hypotheses."""
    urns, posterior = belief.hypotheses.urns, belief.posterior
    floor = _NEGLIGIBLE * float(1 - mass)
    weights = np.where(posterior.value > floor, posterior.value, posterior.possible * (mass == 1) * DOUBT)
    for block in blocks_of(len(outcomes), len(urns)):
        holding = urns.holding(outcomes[block], belief.seen)
        means, sds = chance_mixture(holding, posterior.value).moments()
        mixture = chance_mixture(holding, weights)
        lows, medians, highs = (mixture.quantile(level).tolist() for level in levels_of(mass))
        centres = means.tolist()
        if posterior.exact is not None:
            centres = [mean.exact for mean in posterior.averages(holding.mean_chances)]
        yield from map(Estimate, centres, sds.tolist(), medians, zip(lows, highs, strict=True))
