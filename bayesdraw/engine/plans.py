"""The smallest fixed plan: a number of draws, and a cut-off for the count."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..model.draws import NOTHING
from ..model.urns import Urns
from ..numbers.counting import multinomial_in_logs
from .choice import HIGH, LOW, Choice, log2_chances

_SIZES = 4096  # that are ruled out at a time
_SLACK = 1 + 1e-6  # far more than rounding, so that the bound never rules out a plan


@dataclass(frozen=True, eq=False)
class FixedPlan:
    """After all the draws, a count up to `cut` decides for the low hypothesis, and any other for the high one."""

    choice: Choice
    draws: int
    cut: int

    @property
    def wrong(self) -> np.ndarray:
        """How often it is wrong under the low and the high hypothesis. Rounding never takes it past a risk."""
        log2 = [self.choice.log2_wrong(side, self.draws, self.cut) for side in (LOW, HIGH)]
        return np.asarray(np.minimum(np.exp2(log2), [float(risk) for risk in self.choice.risks]))

    def decides(self, side: int, urns: Urns) -> np.ndarray:
        """How often it decides for this hypothesis, when the draws come from each of these urns."""
        chances = urns.first_chance(self.choice.counted).floats()
        likely = [self.choice.likely_counts(self.draws, chance) for chance in chances]
        near = self.choice.likely_counts(self.draws, self.cut / self.draws)
        # An urn's counts all lie on one side of the cut-off, or else its smaller tail lies near to the cut-off.
        start = min([near.start, *(each.start for each in likely if self.cut in each)])
        stop = max([near.stop, *(each.stop for each in likely if self.cut in each)])
        counts = np.arange(start, self.cut + 1) if side == LOW else np.arange(self.cut + 1, stop)
        tallies = self.choice.tallies(counts, self.draws - counts)
        summed = np.exp2(log2_chances(urns, tallies, multinomial_in_logs(tallies.counts))).sum(axis=0)
        always = [each.stop <= self.cut + 1 if side == LOW else each.start > self.cut for each in likely]
        shares = np.where(always, 1.0, np.minimum(summed, 1))
        return np.where(self.is_sure(urns), shares.round(), shares)

    def is_sure(self, urns: Urns) -> np.ndarray:
        """Whether each of these urns can lead to one verdict only."""
        counts = np.array([self.cut, self.cut + 1])
        return np.asarray(~urns.likelihood(NOTHING, self.choice.tallies(counts, self.draws - counts)).positive.all(0))


def smallest_plan(choice: Choice, limit: int) -> FixedPlan | None:
    """None if there is none within the urns' draws and the limit.

    A size can work where the next does not, so bisection alone would miss it. But more draws never allow a lower
    cut-off, and a higher cut-off never allows fewer draws. So each is raised in turn, until both risks are met.
    """
    most = min(choice.most_draws, limit)
    draws, cut = first_true(partial(_could_be_enough, choice), 1, most), 0
    while draws <= most:
        cut = lowest_cut(choice, draws, cut)
        needed = first_true(partial(choice.meets, HIGH, cut=cut), _first_hopeful(choice, draws, cut, most), most)
        if needed == draws:
            return FixedPlan(choice, draws, cut)
        draws = needed
    return None


def lowest_cut(choice: Choice, draws: int, start: int = 0) -> int:
    """The lowest that meets the low hypothesis's risk."""
    return first_true(partial(choice.meets, LOW, draws), start, draws)


def first_true(holds: Callable[[int], bool], start: int, last: int) -> int:
    """The number from which on something holds, or last + 1. It is quickest if that is near the start."""
    stride = 1
    while start + stride - 1 <= last and not holds(start + stride - 1):
        start, stride = start + stride, 2 * stride
    return start + bisect_left(range(start, min(start + stride - 1, last + 1)), True, key=holds)


def _first_hopeful(choice: Choice, draws: int, cut: int, most: int) -> int:
    """A shortcut past the sizes, from this one on, that surely have no cut-off. Near even chances, there are many.

    It follows a line of cut-offs up from this one, and keeps the chance of a count up to the line as a running sum.
    A size has no cut-off if one is too low for the low hypothesis's risk, and the next too high for the other's.
    """
    if not 2 <= cut <= draws - 3:
        return draws
    sizes = np.arange(draws, min(draws + min(draws // 8, _SIZES), most) + 1)
    line = cut * sizes // draws
    around = line[:, None] + np.arange(-2, 3)
    chances = np.exp2(choice.log2_of_counts(sizes.repeat(5), around.ravel())).reshape(len(sizes), 5, 2)
    just_above = chances[:, 3]
    joins = just_above[:-1] * np.diff(line)[:, None]  # where the line rises
    leaves = just_above[1:] * ((line + 1) / sizes)[1:, None]  # the share of its orders that end on the counted outcome
    on_line = np.vstack([np.zeros(2), (joins - leaves).cumsum(axis=0)])
    within = chances.cumsum(axis=1)
    gained = on_line[:, None] + within - within[:, 2:3]
    at_first = np.exp2([choice.log2_wrong(side, draws, cut) for side in (LOW, HIGH)])
    rounding = choice.urns.rounding(int(sizes[-1])) * (at_first + chances.sum(axis=(0, 1)))
    missed = at_first + gained * [-1, 1] - rounding > np.exp2(choice.log2_risks) * _SLACK
    hopeless = (missed[:, :-1, LOW] & missed[:, 1:, HIGH]).any(axis=1)
    return draws + int(np.argmin(np.r_[hopeless, False]))


def _could_be_enough(choice: Choice, draws: int) -> bool:
    """False only if no rule at all meets the risks with so many draws, or with fewer.

    By Neyman and Pearson's lemma, the best rule gives the high hypothesis the counts that favour it most, and tosses
    a coin at the count where the low one's risk runs out.
    """
    low, high = (choice.likely_counts(draws, chance) for chance in choice.chances)
    counts = np.r_[low.start : low.stop, max(low.stop, high.start) : high.stop]
    log2 = np.maximum(choice.log2_of_counts(draws, counts), -1e18)
    log2 = log2[np.argsort(log2[:, LOW] - log2[:, HIGH])]
    in_risks = np.exp2(np.minimum(log2 - np.maximum(choice.log2_risks, -1e17), 500))  # any chance dwarfs a risk of 0
    low_loses = np.r_[0, in_risks[:, LOW].cumsum()]
    high_loses = np.r_[in_risks[::-1, HIGH].cumsum()[::-1], 0]
    return bool(np.interp(_SLACK, low_loses, high_loses) <= _SLACK)
