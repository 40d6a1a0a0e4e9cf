"""Bayes' rule: posterior = prior x likelihood / evidence.

In logs the product is a sum and the division is `normalise`. A posterior is never made from the one before it,
which may have rounded to 0, but from the first prior and the likelihood of all the draws so far.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..model import whole
from ..model.draws import NOTHING, Batch, Draws, Tally, pieces
from ..model.hypotheses import Hypotheses
from ..model.prior import Prior
from . import logs
from .likelihood import CELLS, log_likelihood, log_orders, shares


def bayes_rule(log_prior: np.ndarray, log_likelihood: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The posterior and its log, along the last axis."""
    log_numerator = logs.relative(log_prior + log_likelihood)
    posterior, evidence = logs.normalise(log_numerator)
    log_numerator -= np.log2(evidence)
    return posterior, log_numerator


class Belief:
    """The prior and the draws so far. It never changes: `update` makes a new one."""

    def __init__(self, hypotheses: Hypotheses, log_prior: np.ndarray, seen: Tally, log_likelihood: np.ndarray) -> None:
        self.hypotheses, self.seen = hypotheses, seen
        self.log_prior, self.log_likelihood = log_prior, log_likelihood  # in two parts; see logs.py

    @classmethod
    def at_first(cls, hypotheses: Hypotheses) -> Belief:
        shape = (2, len(hypotheses))
        return cls(
            hypotheses, np.broadcast_to(_log_prior(hypotheses.prior), shape), NOTHING, np.broadcast_to(0.0, shape)
        )

    @cached_property
    def normalised(self) -> tuple[np.ndarray, np.ndarray]:
        return bayes_rule(self.log_prior, self.log_likelihood)

    @property
    def posterior(self) -> np.ndarray:
        return self.normalised[0]

    @property
    def log_posterior(self) -> np.ndarray:
        return self.normalised[1]

    @property
    def possible(self) -> np.ndarray:
        return (self.log_prior[0] > -np.inf) & (self.log_likelihood[0] > -np.inf)

    @cached_property
    def log_evidence(self) -> float:
        """Of all the draws so far, in one order."""
        log_prior = logs.relative(self.log_prior)
        return min(float(logs.total(log_prior + self.log_likelihood.sum(axis=0)) - logs.total(log_prior)), 0.0)


def update(belief: Belief, batch: Batch) -> Steps:
    """Bayes' rule for each step of a batch, of which some hypothesis must allow every one."""
    likelihood = log_likelihood(belief.hypotheses, belief.seen, batch)
    likelihood_so_far = logs.running(belief.log_likelihood, likelihood)
    posterior, log_posterior = bayes_rule(belief.log_prior[:, None], likelihood_so_far)

    after = Belief(belief.hypotheses, belief.log_prior, belief.seen + batch.tally, _last(likelihood_so_far))
    after.normalised = _last(posterior), _last(log_posterior)
    return Steps(belief, after, batch, likelihood, likelihood_so_far[0] > -np.inf, posterior, log_posterior)


def _last(rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rows[..., -1, :])


def fold(belief: Belief, batches: Iterable[Batch]) -> Iterator[Steps]:
    """`update` over all the draws, a block at a time."""
    for batch in batches:
        for block in pieces(batch, max(CELLS // len(belief.hypotheses), 1)):
            steps = update(belief, block)
            belief = steps.after
            yield steps


class Steps:
    """A block of Bayes tables: a row for each step, a column for each hypothesis.

    Each column of the table comes as floats, and as plain logs for what is too small for a float.
    """

    def __init__(
        self,
        before: Belief,
        after: Belief,
        batch: Batch,
        in_order: np.ndarray,
        able: np.ndarray,
        posterior: np.ndarray,
        log_posterior: np.ndarray,
    ) -> None:
        self.before, self.after, self.batch = before, after, batch
        self.posterior, self.log_posterior = posterior, log_posterior
        self._in_order = in_order
        self.able = able  # whether the urn could have given this step and all before it

    def __len__(self) -> int:
        return len(self.batch)

    @cached_property
    def draws(self) -> np.ndarray:
        """The number so far, after each step."""
        return self.before.seen.total + self.batch.drawn()

    @cached_property
    def prior(self) -> np.ndarray:
        return _shifted(self.before.posterior, self.posterior)

    @cached_property
    def likelihood(self) -> np.ndarray:
        if not isinstance(self.batch, Draws):
            return logs.unlog(self.log_likelihood)
        # By division, so that 1/6 is the float nearest to it.
        top, bottom, rows = shares(self.before.hypotheses, self.before.seen, self.batch)
        likelihood = logs.take(whole.ratio(top, bottom), rows)
        return likelihood if self.before.hypotheses.replacement else likelihood * self.able

    @cached_property
    def numerator(self) -> np.ndarray:
        return self.prior * self.likelihood

    @cached_property
    def evidence(self) -> np.ndarray:
        return np.minimum(logs.across(np.add, self.numerator)[:, 0], 1)

    @cached_property
    def log_prior(self) -> np.ndarray:
        return _shifted(self.before.log_posterior, self.log_posterior)

    @cached_property
    def log_likelihood(self) -> np.ndarray:
        """A tally's is that of its counts in any order."""
        parts = self._in_order if isinstance(self.batch, Draws) else self._in_order + log_orders(self.batch.counts)
        values = np.minimum(parts[0] + parts[1], 0)
        return values if self.before.hypotheses.replacement else np.where(self.able, values, -np.inf)

    @property
    def log_numerator(self) -> np.ndarray:
        return self.log_prior + self.log_likelihood


def _shifted(first: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if len(rows) == 1:
        return first[None]
    shifted = np.empty_like(rows)
    shifted[0], shifted[1:] = first, rows[:-1]
    return shifted


def _log_prior(prior: Prior) -> np.ndarray:
    weights = logs.of_ratio(prior.weights.top, prior.weights.bottom)
    if prior.tens is not None:
        weights += prior.tens * logs.of_ratio(np.array([10]), np.array([1]))
    for rows, share in prior.shares:
        entry = weights[:, rows]
        if entry[0].max() > -np.inf:
            entry[0] -= entry[0].max()
            entry -= logs.split(logs.total(entry.sum(axis=0))[None])
            entry += logs.of_ratio(whole.column([share.numerator]), whole.column([share.denominator]))
    return weights
