"""Beliefs and tables in fractions. Each function raises TooLong sooner than use more digits than it is allowed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..bayes import BayesTable, Belief, Steps
from ..numbers import integers
from ..numbers.rationals import Rationals


def exact_weights(belief: Belief, rows: np.ndarray, digits: float) -> np.ndarray:
    """Whole numbers in proportion to the posteriors of these rows, which must all be possible."""
    return belief.hypotheses.exact_numerator(belief.seen, rows, digits).over_one_bottom(digits * integers.SLACK)[0]


def exact_belief(belief: Belief, digits: float) -> Belief:
    """The same belief, with the fractions of its posterior."""
    posterior = belief.hypotheses.exact_posterior(belief.seen, np.flatnonzero(belief.posterior.possible), digits)
    return replace(belief, posterior=belief.posterior.with_exact(posterior))


def exact_tables(steps: Steps, digits: float) -> Iterator[BayesTable]:
    """The table of each step, with its fractions."""
    urns, seen = steps.before.hypotheses.urns, steps.before.seen
    prior = exact_belief(steps.before, digits).posterior
    for step in range(len(steps)):
        table, tally = steps.table(step), steps.batch.at(step)
        rows = np.flatnonzero(table.likelihood.possible)
        chances = urns.exact_likelihood(seen, tally, rows, digits).scattered(rows, len(urns))
        tops, bottom = chances.over_one_bottom(digits * integers.SLACK)
        numerator = prior.fractions * Rationals(tops, np.array([bottom], object))
        evidence = numerator.sum()
        integers.check_length(evidence.denominator.bit_length(), digits)
        if seen.total:
            posterior = table.posterior.with_exact(numerator.shares(digits))
        else:  # the same, without dividing a long tally's multinomial coefficient out again
            posterior = exact_belief(steps.beliefs.at(step), digits).posterior
        yield BayesTable(
            prior=prior,
            likelihood=table.likelihood.with_exact(chances),
            numerator=table.numerator.with_exact(numerator),
            posterior=posterior,
            evidence=table.evidence._replace(exact=evidence),
        )
        prior, seen = posterior, seen + tally
