"""A plan that stops as soon as the draws are clear: Wald's test of the likelihood ratio, with a last draw.

Wald's formulas for the two thresholds are approximate. Here each pair of thresholds is followed to its exact risks, and
they are moved in for as long as those are met.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import InputError
from ..model.draws import SeparateTallies, blocks_of
from ..model.urns import Urns
from ..numbers.logs import Logs
from ..numbers.probabilities import log2_of_sum
from ..numbers.rationals import Rationals
from .choice import HIGH, LOW, Choice, log2_chances
from .plans import FixedPlan, first_true, lowest_cut

_LENGTHS = (1.5, 1.25, 1.1, 1.0)  # of the table, in fixed plans. The first that serves is taken
_MARGIN = 1e-8  # in bits, and far more than rounding: a risk that is so near to the one asked counts as missed
_IMPOSSIBLE = 1e6  # bits of evidence that stand for a draw that an urn cannot give
_ROUGH = 1 / 2  # bits: once the thresholds are so near, a table that is too long to save draws is given up
_FINEST = 1 / 32  # bits: the smallest move of a threshold


class Endings(NamedTuple):
    """Each tally at which a plan stops."""

    tallies: SeparateTallies
    orders: Logs  # in how many orders it can come without an earlier stop
    sides: np.ndarray  # what it decides for


class Operation(NamedTuple):
    """What a plan does with each of some urns."""

    decides: np.ndarray  # a row for the low and for the high hypothesis: how often it wins
    mean: np.ndarray  # of the draws


@dataclass(frozen=True, eq=False)
class SequentialPlan:
    """At a count of k, it goes on while the draws of the other outcome number from starts[k] to under stops[k].

    With fewer of them it decides for the high hypothesis, as it does at any count past the end of the arrays.
    With more it decides for the low one. Neither array ever falls.
    """

    fixed: FixedPlan  # the smallest for the same risks
    starts: np.ndarray
    stops: np.ndarray

    @property
    def choice(self) -> Choice:
        return self.fixed.choice

    @property
    def draws(self) -> int:
        """The most that it takes."""
        return len(self.stops) - 1 + int(self.stops[-1])

    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """For each draw: the highest count that decides for low, or -1; the lowest for high, or one past the draws."""
        draws, counts = np.arange(1, self.draws + 1), np.arange(len(self.stops))
        at_most = (counts + self.stops).searchsorted(draws, "right") - 1
        return at_most, (counts + self.starts).searchsorted(draws, "right")

    @cached_property
    def _endings(self) -> Endings:
        """Orders are counted in logs, a count at a time. They are the same whichever urn is true."""
        if (self.stops - self.starts).sum() > limits.SEQUENTIAL_TALLIES:
            cause = f"the table would leave more tallies undecided than the limit of {limits.SEQUENTIAL_TALLIES:,}"
            raise InputError(cause, "Use the fixed plan, or allow larger risks.")
        starts, stops = self.starts.tolist(), self.stops.tolist()
        for_low, for_high, scales = [], [], []
        arriving, scale = np.zeros(1), 0  # a whole number is kept apart from the logs, which keeps them precise
        for start, stop, next_start in zip(starts, stops, [*starts[1:], stops[-1]], strict=True):
            orders = np.empty(stop - start)
            np.logaddexp2.accumulate(arriving, out=orders[: len(arriving)])
            orders[len(arriving) :] = last = orders[len(arriving) - 1]
            for_low.append(last)
            for_high.append(orders[: next_start - start].copy())
            scales.append(scale)
            arriving, scale = orders[next_start - start :] - int(last), scale + int(last)
        each = np.arange(len(stops))
        before = np.repeat(each, list(map(len, for_high)))  # the count before the draw that decides for high
        tallies = self.choice.tallies(np.r_[each, before + 1], np.r_[self.stops, np.arange(stops[-1])])
        kept_apart = Logs.from_log2(np.array(scales, float)[np.r_[each, before]])
        all_orders = Logs.from_log2(np.concatenate([for_low, *for_high])) * kept_apart
        return Endings(tallies, all_orders[:, None], np.repeat([LOW, HIGH], [len(each), len(before)]))

    @cached_property
    def log2_wrong(self) -> np.ndarray:
        """Under the low and the high hypothesis."""
        tallies, orders, sides = self._endings
        log2 = log2_chances(self.choice.urns, tallies, orders)[:, self.choice.rows]
        return np.array([log2_of_sum(log2[sides != side, side]) for side in (LOW, HIGH)])

    @property
    def wrong(self) -> np.ndarray:
        return np.asarray(np.minimum(np.exp2(self.log2_wrong), [float(risk) for risk in self.choice.risks]))

    @cached_property
    def mean(self) -> np.ndarray:
        """Of the draws, under the low and the high hypothesis."""
        return np.asarray(self.operation(self.choice.urns).mean[list(self.choice.rows)])

    def operation(self, urns: Urns) -> Operation:
        tallies, orders, sides = self._endings
        weights, sums = np.array([sides == LOW, sides == HIGH, tallies.totals], float), np.zeros((3, len(urns)))
        for some in blocks_of(len(tallies), len(urns)):
            sums += weights[:, some] @ np.exp2(log2_chances(urns, tallies[some], orders[some]))
        low, high, draws = sums / sums[:2].sum(axis=0)  # so that what is certain comes to exactly 1
        return Operation(np.array([low, high]), np.minimum(draws, self.draws))

    def decides(self, side: int, urns: Urns) -> np.ndarray:
        return np.asarray(self.operation(urns).decides[side])

    def is_sure(self, urns: Urns) -> np.ndarray:
        """Whether each of these urns can lead to one verdict only."""
        tallies, orders, sides = self._endings
        possible = log2_chances(urns, tallies, orders) > -np.inf
        return np.asarray(~(possible[sides == LOW].any(axis=0) & possible[sides == HIGH].any(axis=0)))


def sequential_plan(fixed: FixedPlan, show: Callable[[float], None]) -> SequentialPlan:
    """`show` is told the share of the work that is done."""
    choice = fixed.choice
    for draws in dict.fromkeys(min(int(length * fixed.draws), choice.most_draws) for length in _LENGTHS):
        cuts = _cuts(choice, draws)
        plan = _Search(fixed, draws, cuts[(len(cuts) - 1) // 2]).narrowest(show) if cuts else None
        if plan:
            return plan
    # The fixed plan itself, stopped once the remaining draws cannot change its verdict, has the very same risks.
    return SequentialPlan(fixed, np.zeros(fixed.cut + 1, int), np.full(fixed.cut + 1, fixed.draws - fixed.cut))


def _cuts(choice: Choice, draws: int) -> range:
    """Those with which a fixed plan of this size meets both risks."""
    lowest = lowest_cut(choice, draws)
    return range(lowest, first_true(lambda cut: not choice.meets(HIGH, draws, cut), lowest, draws))


def _saves(plan: SequentialPlan) -> bool:
    """Whether it averages no more draws than the fixed plan, even between the hypotheses, where it takes longest."""
    choice = plan.choice
    one, other = choice.urns.first_chance(0).floats()
    between = choice.urns_like(choice.rows[LOW], 0, np.linspace(one, other, 17))
    return bool(max(*plan.mean, *plan.operation(between).mean) <= plan.fixed.draws)


class _Search:
    """Among the plans that end, at the latest, as a fixed plan of these draws and this cut-off does.

    A pair of thresholds says how many bits of evidence reject the low hypothesis, and how many the high one.
    """

    def __init__(self, fixed: FixedPlan, draws: int, cut: int) -> None:
        self._fixed, self._choice = fixed, fixed.choice
        self._counts, self._most_others = np.arange(cut + 1), draws - cut
        urns, counted, drawn = self._choice.urns, self._choice.counted, np.arange(draws)
        self._of_counted = self._running_ratio(urns.amounts(np.full(draws, counted), drawn))
        self._of_others = self._running_ratio(urns.amounts(np.full(draws, 1 - counted), drawn))
        self._of_totals = self._running_ratio(np.broadcast_to(urns.total(drawn), (draws, 2)))

    def _running_ratio(self, amounts: np.ndarray) -> np.ndarray:
        """The high urn's amounts over the low urn's, multiplied up over none of the rows, over one, and so on."""
        low, high = np.maximum(Logs.of(Rationals(amounts)).log2, -_IMPOSSIBLE).T[list(self._choice.rows)]
        return np.asarray(np.r_[0, (high - low).cumsum()])

    def _others_to_reach(self, level: float) -> np.ndarray:
        """For each count: how many draws of the other outcome bring the evidence for high down to this level."""
        counts = self._counts
        low, high = np.zeros_like(counts), np.full_like(counts, self._most_others)
        for _ in range(self._most_others.bit_length()):
            middle = (low + high) // 2
            reached = self._of_counted[counts] + self._of_others[middle] - self._of_totals[counts + middle] <= level
            low, high = np.where(reached, low, np.minimum(middle + 1, high)), np.where(reached, middle, high)
        return np.maximum.accumulate(high)

    def _plan(self, thresholds: np.ndarray) -> SequentialPlan:
        starts = self._others_to_reach(thresholds[LOW])
        stops = np.maximum(self._others_to_reach(-thresholds[HIGH]), 1)
        starts[0] = 0
        reachable = 1 + int(np.argmax(np.r_[starts[1:] >= stops[:-1], True]))
        return SequentialPlan(self._fixed, starts[:reachable], stops[:reachable])

    def _missed(self, plan: SequentialPlan) -> np.ndarray:
        return np.asarray(plan.log2_wrong > self._choice.log2_risks - _MARGIN)

    def narrowest(self, show: Callable[[float], None]) -> SequentialPlan | None:
        """Moving a threshold in raises its own hypothesis's risk, and lowers the other's risk and every mean.

        None if no thresholds meet the risks and save draws.
        """
        thresholds, step = np.minimum(-self._choice.log2_risks, _IMPOSSIBLE / 2), 0.5
        while (missed := self._missed(best := self._plan(thresholds))).any():
            if step > 64:
                return None
            thresholds, step = thresholds + step * missed, 2 * step
        steps = 2.0 ** np.arange(np.log2(step), np.log2(_FINEST) - 1, -1)
        sides = [side for side in (LOW, HIGH) if self._choice.risks[side]]
        for done, step in enumerate(steps):
            show((done + 1) / (len(steps) + 1))
            for side in sides:
                while (nearer := thresholds - step * np.eye(2)[side])[side] > 0:
                    if self._missed(plan := self._plan(nearer)).any():
                        break
                    thresholds, best = nearer, plan
            if step == _ROUGH and not _saves(best):
                return None
        return best
