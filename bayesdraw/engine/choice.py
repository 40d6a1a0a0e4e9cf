"""The choice between two known urns of two outcomes, and the chance of each count under them.

A plan counts the rarer outcome. The "low" hypothesis gives it the lower chance, and the "high" one the higher.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from .. import limits
from ..errors import TooLong
from ..model.draws import NOTHING, SeparateTallies, blocks_of
from ..model.urns import Urns
from ..numbers.counting import multinomial_in_logs
from ..numbers.logs import Logs
from ..numbers.probabilities import log2_of, log2_of_sum

LOW, HIGH = 0, 1
_EXACT_TERMS = 2000  # the most that are summed in fractions to settle a near tie


@dataclass(frozen=True, eq=False)
class Choice:
    urns: Urns
    counted: int  # the rarer outcome
    rows: tuple[int, int]  # of the low and the high hypothesis. The other pairs are in this order too
    chances: tuple[Fraction, Fraction]  # of the counted outcome, before any draw
    risks: tuple[Fraction, Fraction]  # the most often that a plan may decide wrongly when each is true

    @classmethod
    def of(cls, urns: Urns, risks: list[Fraction]) -> Choice:
        """The risks are in the order of the urns."""
        counted = int(urns.first_chance(0).sum() > 1)
        chance = urns.first_chance(counted).at
        low, high = sorted((0, 1), key=chance)
        return cls(urns, counted, (low, high), (chance(low), chance(high)), (risks[low], risks[high]))

    @cached_property
    def most_draws(self) -> int:
        """A plan must be able to take its draws from either urn."""
        return min(self.urns.urn(row).most_draws for row in self.rows)

    @cached_property
    def log2_risks(self) -> np.ndarray:
        return np.array([log2_of(risk) for risk in self.risks])

    def tallies(self, counts: np.ndarray, others: np.ndarray) -> SeparateTallies:
        """So many of the counted outcome, each with so many of the other."""
        columns = (others, counts) if self.counted else (counts, others)
        return SeparateTallies(np.arange(2), np.column_stack(columns))

    def likely_counts(self, draws: int, chance: float | Fraction) -> range:
        """Those outside have a chance of under 1e-25 together, by Bernstein's inequality."""
        mean = draws * float(chance)
        reach = 11 * math.sqrt(mean * (1 - float(chance))) + 40
        return range(max(int(mean - reach), 0), min(int(mean + reach), draws) + 1)

    def log2_of_counts(self, draws: int | np.ndarray, counts: np.ndarray) -> np.ndarray:
        """A row for each count: its chance in so many draws, under the low and the high hypothesis."""
        tallies = self.tallies(counts, draws - counts)
        return log2_chances(self.urns, tallies, multinomial_in_logs(tallies.counts))[:, self.rows]

    def log2_wrong(self, side: int, draws: int, cut: int) -> float:
        """How often this hypothesis loses, if counts up to `cut` decide for the low one."""
        wrong, likely = _wrong_counts(side, draws, cut), self.likely_counts(draws, self.chances[side])
        if not wrong:
            return -math.inf
        # Far out in a tail, the counts next to the cut-off hold nearly all of it.
        start = max(wrong.start, min(likely.start, wrong.stop - len(likely)))
        counts = np.arange(start, min(start + len(likely), wrong.stop))
        return float(log2_of_sum(self.log2_of_counts(draws, counts)[:, side]))

    def meets(self, side: int, draws: int, cut: int) -> bool:
        """Whether that is within its risk. A near tie is settled in fractions, or fails if they are too long."""
        wrong, risk = self.log2_wrong(side, draws, cut), float(self.log2_risks[side])
        if not abs(wrong - risk) < 2 * self.urns.rounding(draws):
            return wrong <= risk
        try:
            return self._exactly_wrong(side, draws, cut) <= self.risks[side]
        except TooLong:
            return False

    def _exactly_wrong(self, side: int, draws: int, cut: int) -> Fraction:
        if cut >= _EXACT_TERMS:
            raise TooLong("too many terms")
        counts, row = np.arange(min(cut, draws) + 1), np.array([self.rows[side]])
        counts = counts[self.log2_of_counts(draws, counts)[:, side] > -np.inf]
        tallies, digits = self.tallies(counts, draws - counts), 10 * limits.EXACT_DIGITS / max(len(counts), 10)
        terms = (self.urns.exact_likelihood(NOTHING, tallies.at(i), row, digits).at(0) for i in range(len(tallies)))
        for_low = sum(terms, Fraction(0))
        return 1 - for_low if side == LOW else for_low

    def urns_like(self, row: int, outcome: int, chances: np.ndarray) -> Urns:
        """Urns of this one's size and rule, which give an outcome these chances as nearly as they can."""
        model = self.urns.urn(row)
        size = model.most_draws  # an urn that never runs out stands for any chance, to 15 places
        amounts = np.unique(np.rint(chances * size).astype(np.int64))
        first = size - amounts if outcome else amounts
        return model.refilled(first, size - first)


def _wrong_counts(side: int, draws: int, cut: int) -> range:
    return range(cut + 1, draws + 1) if side == LOW else range(min(cut, draws) + 1)


def log2_chances(urns: Urns, tallies: SeparateTallies, orders: Logs) -> np.ndarray:
    """A row for each tally and a column for each urn: the chance of one order, times the orders that count."""
    blocks = blocks_of(len(tallies), len(urns))
    parts = [(urns.likelihood(NOTHING, tallies[some]) * orders[some]).log2 for some in blocks]
    return np.concatenate(parts) if parts else np.zeros((0, len(urns)))
