"""For a lone `unknown` of two outcomes: the Bayes table whose rows are ranges of its chance p."""

import math
from fractions import Fraction

import numpy as np

from ..bayes import BayesTable, Belief
from ..numbers.betas import Betas
from ..numbers.probabilities import DOUBT, Probabilities, Probability
from ..numbers.rationals import Rationals

_TAIL = 0.001  # of the posterior, left on either side of the ranges
_MOST_RANGES = 12


def round_cuts(belief: Belief) -> list[Fraction]:
    """Round numbers over the bulk of the posterior, with 0 and 1 at the ends."""
    low, high = (end.item() for end in _betas(belief).interval(_TAIL))
    unit = Fraction(10) ** math.floor(math.log10(max(high - low, 1e-11) / _MOST_RANGES))
    for width in (unit, 2 * unit, 5 * unit, 10 * unit, 20 * unit):
        first, last = math.floor(Fraction(low) / width), math.ceil(Fraction(high) / width)
        if last - first <= _MOST_RANGES:
            break
    first, last = min(first, int(1 / width) - 2), max(last, 2)  # a posterior pressed against 0 or 1 still gets ranges
    if 1 / width <= _MOST_RANGES:
        first, last = 0, int(1 / width)
    return sorted({Fraction(0), Fraction(1), *(width * place for place in range(first, last + 1))})


def _betas(belief: Belief) -> Betas:
    outcome = np.array([belief.hypotheses.outcome_of("p")])
    return belief.hypotheses.urns.holding(outcome, belief.seen).betas(np.array([0]))


def range_masses(belief: Belief, cuts: list[Fraction], digits: float | None) -> Probabilities:
    """With `digits`, they have their fractions if the weights are whole."""
    betas = _betas(belief)
    log2 = np.minimum(betas.log2_between([Rationals.of(cut) for cut in cuts])[:, 0, 0], -DOUBT)
    exact = betas.exact_between(0, cuts, digits) if digits else None
    return Probabilities.from_log2(log2).with_exact(Rationals.of(*exact) if exact else None)


def range_table(
    before: Belief, after: Belief, evidence: Probability, digits: float | None
) -> tuple[list[Fraction], BayesTable]:
    """The masses before and after are known, so here Bayes' rule is solved for the likelihood."""
    cuts = round_cuts(after)
    prior, posterior = range_masses(before, cuts, digits), range_masses(after, cuts, digits)
    numerator = Probabilities.from_log2(posterior.log2 + evidence.log2)
    likelihood = Probabilities.from_log2(np.minimum(numerator.log2 - prior.log2, -DOUBT))
    if evidence.exact is not None and posterior.exact is not None:
        numerator = numerator.with_exact(posterior.exact * Rationals.of(evidence.exact))
        likelihood = likelihood.with_exact(numerator.fractions / prior.fractions)
    return cuts, BayesTable(prior, likelihood, numerator, posterior, evidence)
