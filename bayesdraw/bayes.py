"""Bayes' rule, and the Bayes table that it fills in for each step.

A step is one draw, or a tally: counts of draws whose order is not known. A batch is several steps. A likelihood
"in order" is that of one sequence of the draws. It leaves out the multinomial coefficient, which cancels.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .model.draws import NOTHING, Batch, RunningTally, Tallies, Tally
from .model.hypotheses import Hypotheses
from .numbers.logs import Logs, Total
from .numbers.probabilities import Probabilities, Probability


def bayes_rule(prior: Logs, likelihood: Logs) -> tuple[Total, Probabilities]:
    """Each has a column for every hypothesis, and may have a row for every step. `Logs` never underflow."""
    numerator = prior * likelihood
    evidence = numerator.sum()
    posterior = numerator / evidence
    return evidence, posterior


def update(belief: Belief, batch: Batch) -> Steps:
    """Apply the rule after each step of a batch of draws.

    On paper, each posterior becomes the next prior. Here the rule always starts from the first prior, with the
    likelihood of all the draws so far. The answer is the same, but a posterior that has rounded to 0 can come back.
    """
    hypotheses = belief.hypotheses
    likelihood_in_order = hypotheses.urns.likelihood(belief.seen, batch)
    likelihood_so_far = likelihood_in_order.running_product()
    if belief.seen.total:  # before any draw, that likelihood is 1
        likelihood_so_far = belief.likelihood_so_far * likelihood_so_far
    beliefs = Beliefs.of(hypotheses, RunningTally(belief.seen, batch), likelihood_so_far)
    return Steps(belief, batch, likelihood_in_order, beliefs)


@dataclass(frozen=True, eq=False, repr=False)
class Belief:
    """What is believed after some draws. It depends only on the prior and on how often each outcome was seen."""

    hypotheses: Hypotheses
    seen: Tally
    likelihood_so_far: Logs  # of all the draws seen, in order
    log2_evidence: float  # of those same draws
    posterior: Probabilities

    @classmethod
    def of(cls, hypotheses: Hypotheses, seen: Tally = NOTHING) -> Belief:
        """The belief after these draws. With none, its posterior is the prior."""
        counts = seen.as_step()
        return Beliefs.of(hypotheses, counts, hypotheses.urns.likelihood(NOTHING, counts)).at(0)

    def as_beliefs(self) -> Beliefs:
        """This belief as a `Beliefs` of one row."""
        evidence, posterior = np.array([self.log2_evidence]), self.posterior.with_exact(None)[None]
        return Beliefs(self.hypotheses, self.seen.as_step(), self.likelihood_so_far[None], evidence, posterior)


@dataclass(frozen=True, eq=False, repr=False)
class Beliefs:
    """Many beliefs at once, a row each: those after each step of a batch, or after each count that could come up."""

    hypotheses: Hypotheses
    seen: Tallies | RunningTally
    likelihood_so_far: Logs
    log2_evidence: np.ndarray
    posterior: Probabilities

    @classmethod
    def of(cls, hypotheses: Hypotheses, seen: Tallies | RunningTally, likelihood: Logs) -> Beliefs:
        evidence, posterior = bayes_rule(hypotheses.prior.logs, likelihood)
        return cls(hypotheses, seen, likelihood, evidence.log2[:, 0], posterior)

    def __len__(self) -> int:
        return len(self.log2_evidence)

    def __getitem__(self, rows: np.ndarray | slice) -> Beliefs:
        likelihood, posterior = self.likelihood_so_far[rows], self.posterior[rows]
        return Beliefs(self.hypotheses, self.seen[rows], likelihood, self.log2_evidence[rows], posterior)

    def at(self, row: int) -> Belief:
        evidence = float(self.log2_evidence[row])
        return Belief(self.hypotheses, self.seen.at(row), self.likelihood_so_far[row], evidence, self.posterior[row])


class BayesTable(NamedTuple):
    """The table of one step, as on the screen."""

    prior: Probabilities
    likelihood: Probabilities
    numerator: Probabilities
    posterior: Probabilities
    evidence: Probability


@dataclass(frozen=True, eq=False, repr=False)
class Steps:
    """The Bayes tables of a batch. Each column of the table is an array, with a row for each step."""

    before: Belief
    batch: Batch
    likelihood_in_order: Logs  # of each step alone
    beliefs: Beliefs  # after each step

    @cached_property
    def prior(self) -> Probabilities:
        """The posterior of the step before."""
        return self.posterior.shifted_down(self.before.posterior)

    @cached_property
    def likelihood(self) -> Probabilities:
        """The chance of this step, given the hypothesis and the earlier draws. A tally may come in any order.

        It is 0 for an urn that changes with the draws and could not have given the earlier ones.
        """
        urns, feasible = self.before.hypotheses.urns, self.beliefs.likelihood_so_far.positive
        return urns.likelihood_in_any_order(self.before.seen, self.batch, self.likelihood_in_order, feasible)

    @cached_property
    def numerator(self) -> Probabilities:
        return self.prior * self.likelihood

    @cached_property
    def evidence(self) -> Probabilities:
        """The sum of the numerators. It is exactly 1 if every hypothesis that is left makes the step certain."""
        could_fail = self.prior.possible & (self.likelihood.log2 < 0)
        return self.numerator.row_sums(certain=~could_fail.any(axis=1))

    @property
    def posterior(self) -> Probabilities:
        return self.beliefs.posterior

    def table(self, step: int) -> BayesTable:
        columns = self.prior[step], self.likelihood[step], self.numerator[step], self.posterior[step]
        return BayesTable(*columns, self.evidence.at(step))

    @cached_property
    def after(self) -> Belief:
        return self.beliefs.at(len(self) - 1)

    @cached_property
    def draws(self) -> np.ndarray:
        """The number of draws so far, after each step."""
        return np.asarray(self.before.seen.total + self.batch.drawn())

    def __len__(self) -> int:
        return len(self.batch)

    def __getitem__(self, steps: slice) -> Steps:
        """Some consecutive steps."""
        before = self.beliefs.at(steps.start - 1) if steps.start else self.before
        return Steps(before, self.batch[steps], self.likelihood_in_order[steps], self.beliefs[steps])
