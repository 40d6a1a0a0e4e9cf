"""What a belief comes to: the leaders, the next draw, the credible set, the parameters and the groups asked about."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..model import whole
from ..model.rationals import Rationals
from . import compare, logs
from .bayes import Belief
from .likelihood import CELLS, share

MOST_PREDICTED = 1000  # outcomes


class Chance(NamedTuple):
    """A probability, with what a float loses at either end."""

    value: float
    log2: float
    certain: bool
    exact: Fraction | None


class Group(NamedTuple):
    condition: str
    members: np.ndarray  # a mask over the hypotheses


class Asked(NamedTuple):
    condition: str
    prior: Chance
    posterior: Chance
    log_factor: float  # the group against the rest; nan or infinite where one side is empty or ruled out


class Estimate(NamedTuple):
    mean: float | Fraction
    sd: float
    median: Fraction
    interval: tuple[Fraction, Fraction]


class Summary(NamedTuple):
    belief: Belief
    weights: np.ndarray | None  # exact, if they were asked for
    leaders: np.ndarray
    runner_up: int | None
    log_factor: float  # the leader over the runner-up
    next: dict[int, Chance] | None
    mass: Fraction
    credible: np.ndarray  # from the most probable down
    parameters: dict[str, Estimate]
    asked: list[Asked]

    def chance(self, rows: np.ndarray) -> Chance:
        return chance(self.belief, self.weights, rows)


def chance(belief: Belief, weights: np.ndarray | None, rows: np.ndarray) -> Chance:
    """The posterior of these rows together."""
    values = belief.log_posterior[rows]
    certain = np.count_nonzero(values > -np.inf) == np.count_nonzero(belief.possible)
    value = 1.0 if certain else min(float(belief.posterior[rows].sum()), 1.0)
    exact = None if weights is None else Fraction(weights[rows].sum(), weights.sum())
    return Chance(value, math.log2(value) if value > 1e-300 else float(logs.total(values)), certain, exact)


def summarise(
    first: Belief,
    belief: Belief,
    mass: Fraction,
    groups: Sequence[Group] = (),
    weights: tuple[np.ndarray, np.ndarray] | tuple[None, None] = (None, None),
) -> Summary:
    """`weights` are the exact ones of the first belief and of this one, for a summary in fractions."""
    leaders = compare.best(belief.hypotheses, belief.seen, belief.log_posterior)
    runner_up = _runner_up(belief, leaders)
    asked = [
        Asked(
            condition,
            chance(first, weights[0], members),
            chance(belief, weights[1], members),
            _log_odds(belief, members) - _log_odds(first, members),
        )
        for condition, members in groups
    ]
    return Summary(
        belief=belief,
        weights=weights[1],
        leaders=leaders,
        runner_up=runner_up,
        log_factor=math.nan if runner_up is None else _log_factor(belief, leaders[0], runner_up),
        next=_predict(belief, weights[1]),
        mass=mass,
        credible=compare.most_probable(belief, mass),
        parameters={name: _estimate(belief, weights[1], v, mass) for name, v in belief.hypotheses.parameters.items()},
        asked=asked,
    )


def _runner_up(belief: Belief, leaders: np.ndarray) -> int | None:
    if len(leaders) > 1:
        return int(leaders[1])
    others = belief.log_posterior.copy()
    others[leaders[0]] = -np.inf
    return int((others >= others.max() - 1e-12).argmax()) if others.max() > -np.inf else None


def _log_factor(belief: Belief, row: int, other: int) -> float:
    return float((belief.log_likelihood[:, row] - belief.log_likelihood[:, other]).sum())


def _log_odds(belief: Belief, members: np.ndarray) -> float:
    return float(logs.total(belief.log_posterior[members])) - float(logs.total(belief.log_posterior[~members]))


def _predict(belief: Belief, weights: np.ndarray | None) -> dict[int, Chance] | None:
    """The chance of each outcome on the next draw, given that a ball remains."""
    hypotheses, urns = belief.hypotheses, belief.hypotheses.urns
    gone = 0 if hypotheses.replacement else belief.seen.total
    left = belief.possible & (urns.total > gone)
    if urns.outcomes.size > MOST_PREDICTED or not left.any():
        return None
    outcomes = np.arange(urns.outcomes.size)
    removed = belief.seen.count(outcomes)[:, None]
    log_weight = np.where(left, belief.log_posterior, -np.inf)
    log_weight -= log_weight.max()
    weight, _ = logs.normalise(log_weight)
    if weights is not None:
        weights = weights * left
        per_ball, scale = Rationals(weights, np.where(left, urns.total - gone, 1)).over_one_bottom(math.inf)
    chances = []
    for some, amounts in urns.in_parts(outcomes, CELLS):
        tops, bottom = share(amounts, urns.total, removed[some], gone)
        for top, value in zip(tops, (whole.ratio(tops, bottom) @ weight).tolist(), strict=True):
            log2 = math.log2(value) if value > 1e-290 else _log_mean(log_weight, top, bottom)
            certain = value > 0.5 and bool((top == bottom)[left].all())
            exact = None if weights is None else Fraction((per_ball * top).sum(), scale * weights.sum())
            chances.append(Chance(1.0 if certain else min(value, 1.0), log2, certain, exact))
    return dict(enumerate(chances))


def _log_mean(log_weight: np.ndarray, top: np.ndarray, bottom: np.ndarray) -> float:
    return float(logs.total(log_weight + logs.of_ratio(top, bottom).sum(axis=0)) - logs.total(log_weight))


def ascending(values: Rationals, size: int) -> np.ndarray:
    """The rows in the order of their values."""
    tops, bottoms = values.arrays(size)
    if len(values.bottom) == 1:
        return tops.argsort(kind="stable")
    if whole.bits(tops) + whole.bits(bottoms) < 50:  # then unequal fractions are unequal floats
        return (tops / bottoms).argsort(kind="stable")
    return np.array(sorted(range(size), key=values.at))


def _estimate(belief: Belief, weights: np.ndarray | None, values: Rationals, mass: Fraction) -> Estimate:
    size = len(belief.hypotheses)
    order = ascending(values, size)
    order = order[belief.possible[order]]
    levels = Fraction(1, 2), (1 - mass) / 2, (1 + mass) / 2
    median, low, high = (values.at(order[compare.first_reaching(belief, order, level)]) for level in levels)
    # About the median, so that a large parameter with a small spread keeps its digits.
    offsets = np.broadcast_to((values - Rationals.of(median)).floats(), size)
    shift = float(belief.posterior @ offsets)
    sd = math.sqrt(belief.posterior @ np.square(offsets - shift))
    if weights is None:
        return Estimate(float(belief.posterior @ np.broadcast_to(values.floats(), size)), sd, median, (low, high))
    tops, bottom = values.over_one_bottom(math.inf)
    return Estimate(Fraction((weights * tops).sum(), bottom * weights.sum()), sd, median, (low, high))
