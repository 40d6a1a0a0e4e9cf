"""The pictures of an unknown chance: its densities, and its interval over the draws."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..bayes import Belief
from ..engine.estimates import chance_mixture, levels_of
from ..engine.result import Result
from ..numbers import integers
from ..numbers.betas import Betas, Mixture
from .blocks import Series
from .curves import Panel, highest

_MOST_PANELS = 3
_POINTS, _MOMENTS = 500, 100  # along a density, and along the draws


def pictured_outcomes(belief: Belief) -> list[int]:
    """One of two outcomes says it all. Of more, those whose counts are furthest from what the prior expects."""
    hypotheses, seen = belief.hypotheses, belief.seen
    unknown = np.flatnonzero(hypotheses.urns.contents.unknown & belief.posterior.possible)
    if not len(unknown):
        return []
    urn = hypotheses.urns.urn(int(unknown[belief.posterior.log2[unknown].argmax()]))
    outcomes = np.union1d(seen.outcomes, urn.contents.edges()[:_MOST_PANELS])
    outcomes = np.union1d(outcomes, np.arange(min(hypotheses.outcomes.size, _MOST_PANELS)))
    chances = integers.ratio(urn.contents.amounts(outcomes)[:, 0], urn.contents.total)
    outcomes, chances = outcomes[(chances > 0) & (chances < 1)], chances[(chances > 0) & (chances < 1)]
    most = _MOST_PANELS if hypotheses.lone_unknown else 1
    if hypotheses.outcomes.size == 2:
        return [hypotheses.outcome_of("p") or 0][: len(outcomes)]
    return list(outcomes[highest(abs(seen.count(outcomes) - seen.total * chances), most)].tolist())


def densities(result: Result, outcome: int) -> list[Series]:
    """Of the prior, the likelihood and the posterior, if the contents are unknown. Each has an area of 1."""
    outcomes, seen = np.array([outcome]), result.belief.seen
    prior, posterior = (_if_unknown(belief, outcomes) for belief in (result.request.prior, result.belief))
    low, high = (posterior.quantile(level)[0] for level in (Fraction(1, 1000), Fraction(999, 1000)))
    unit = 10.0 ** math.floor(math.log10(max(high - low, 1e-11) / 2))
    ends = (math.floor(low / unit) - 1) * unit, (math.ceil(high / unit) + 1) * unit
    first, last = ends if high - low < 1 / 4 else (0, 1)
    x = np.linspace(max(first, 0), min(last, 1), _POINTS)
    inside = x.clip(unit / 100, 1 - unit / 100)  # a density can be infinite at 0 and 1
    likelihood = Betas(seen.count(outcomes) + 1, seen.total - seen.count(outcomes) + 1, np.array([1]))
    curves = {
        "prior": prior.density(inside),
        "likelihood": likelihood.density(inside),
        "posterior": posterior.density(inside),
    }
    return [Series(name, x, y) for name, y in curves.items()]


def _if_unknown(belief: Belief, outcomes: np.ndarray) -> Mixture:
    urns = belief.hypotheses.urns
    amounts = urns.contents.amounts(outcomes)[0]
    posterior = belief.posterior.given(urns.contents.unknown & (amounts > 0) & (amounts < urns.contents.total))
    return chance_mixture(urns, posterior.value, outcomes, belief.seen.count(outcomes), belief.seen.total)


def chance_panels(result: Result) -> Iterator[Panel]:
    hypotheses, hidden = result.belief.hypotheses, result.request.hidden
    for outcome in pictured_outcomes(result.belief):
        drawn, quantiles = [], []
        for draws, beliefs in result.over_time(min(_MOMENTS * len(hypotheses), 1e5)):
            counts = np.array([outcome]), beliefs.seen.count(outcome), beliefs.seen.totals
            mixture = chance_mixture(hypotheses.urns, beliefs.posterior.value, *counts)
            drawn.append(draws)
            quantiles.append([mixture.quantile(level) for level in levels_of(result.request.mass)])
        truth = hidden.first_chance(outcome).floats()[0] if hidden and not hidden.contents.unknown[0] else None
        measure = "Density" if hypotheses.urns.contents.unknown.all() else "Density, if unknown"
        name = f"P({hypotheses.outcomes.label(outcome)})"
        yield Panel(name, np.concatenate(drawn), np.hstack(quantiles), densities(result, outcome), measure, truth)
