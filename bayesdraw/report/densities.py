"""The pictures of an unknown chance: its densities, and its interval over the draws."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from ..bayes import Belief
from ..engine.estimates import chance_mixture, levels_of
from ..engine.result import Result
from ..model.sources import Sources
from ..numbers.betas import Betas, Mixture
from .blocks import Series
from .curves import Panel, highest

_MOST_PANELS, MOST_SOURCES = 3, 5
_POINTS, _MOMENTS = 500, 100  # along a density, and along the draws


def pictured_outcomes(belief: Belief) -> list[int]:
    """One of two outcomes says it all. Of more, those whose counts are furthest from what the prior expects."""
    hypotheses, seen = belief.hypotheses, belief.seen
    unknown = np.flatnonzero(hypotheses.urns.unknown & belief.posterior.possible)
    if not len(unknown):
        return []
    urn = hypotheses.urns.urn(int(unknown[belief.posterior.log2[unknown].argmax()]))
    if isinstance(urn, Sources):
        firsts = (own[0] for own in urn.outcomes.by_source)
        return [first for first in firsts if urn.holding(np.array([first])).uncertain.item()][:MOST_SOURCES]
    outcomes = np.union1d(seen.outcomes, urn.contents.edges()[:_MOST_PANELS])
    outcomes = np.union1d(outcomes, np.arange(min(hypotheses.outcomes.size, _MOST_PANELS)))
    outcomes = outcomes[urn.holding(outcomes).uncertain[:, 0]]
    if hypotheses.outcomes.size == 2:
        return [hypotheses.outcome_of("p") or 0][: len(outcomes)]
    surprise = abs(seen.count(outcomes) - seen.total * urn.holding(outcomes).chances.floats()[:, 0])
    return list(outcomes[highest(surprise, _MOST_PANELS if hypotheses.lone_unknown else 1)].tolist())


def densities(result: Result, outcome: int) -> list[Series]:
    """Of the prior, the likelihood and the posterior, if the contents are unknown. Each has an area of 1."""
    outcomes, seen = np.array([outcome]), result.belief.seen
    prior, posterior = (_if_unknown(belief, outcomes) for belief in (result.request.prior, result.belief))
    x, inside = _axis([posterior])
    likelihood = Betas(seen.count(outcomes) + 1, seen.total - seen.count(outcomes) + 1, np.array([1]))
    curves: dict[str, Mixture | Betas] = {"prior": prior, "likelihood": likelihood, "posterior": posterior}
    return [Series(name, x, curve.density(inside)) for name, curve in curves.items()]


def rival_densities(belief: Belief) -> list[Series]:
    """With sources: the posterior density of each one's rate, on one axis."""
    outcomes = pictured_outcomes(belief)
    posteriors = [_if_unknown(belief, np.array([outcome])) for outcome in outcomes]
    x, inside = _axis(posteriors)
    labels = map(belief.hypotheses.outcomes.label, outcomes)
    return [Series(label, x, posterior.density(inside)) for label, posterior in zip(labels, posteriors, strict=True)]


def _axis(posteriors: Sequence[Mixture]) -> tuple[np.ndarray, np.ndarray]:
    """Points over the bulk of these, between round ends; and the same kept off 0 and 1, where a density has poles."""
    low = min(posterior.quantile(Fraction(1, 1000))[0] for posterior in posteriors)
    high = max(posterior.quantile(Fraction(999, 1000))[0] for posterior in posteriors)
    unit = 10.0 ** math.floor(math.log10(max(high - low, 1e-11) / 2))
    ends = (math.floor(low / unit) - 1) * unit, (math.ceil(high / unit) + 1) * unit
    first, last = ends if high - low < 1 / 4 else (0, 1)
    x = np.linspace(max(first, 0), min(last, 1), _POINTS)
    return x, x.clip(unit / 100, 1 - unit / 100)


def _if_unknown(belief: Belief, outcomes: np.ndarray) -> Mixture:
    holding = belief.hypotheses.urns.holding(outcomes, belief.seen)
    return chance_mixture(holding, belief.posterior.given(holding.uncertain[0]).value)


def chance_panels(result: Result) -> Iterator[Panel]:
    hypotheses, hidden = result.belief.hypotheses, result.request.hidden
    for outcome in pictured_outcomes(result.belief):
        drawn, quantiles = [], []
        for draws, beliefs in result.over_time(min(_MOMENTS * len(hypotheses), 1e5)):
            mixture = chance_mixture(
                hypotheses.urns.holding(np.array([outcome]), beliefs.seen), beliefs.posterior.value
            )
            drawn.append(draws)
            quantiles.append([mixture.quantile(level) for level in levels_of(result.request.mass)])
        truth = hidden.first_chance(outcome).floats()[0] if hidden and not hidden.unknown[0] else None
        measure = "Density" if hypotheses.urns.unknown.all() else "Density, if unknown"
        name = f"P({hypotheses.outcomes.label(outcome)})"
        curves = [] if hypotheses.outcomes.sources else densities(result, outcome)
        yield Panel(name, np.concatenate(drawn), np.hstack(quantiles), curves, measure, truth)
