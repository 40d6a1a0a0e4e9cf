"""How a draw changes an urn. The rest of the package asks `Urns`.

The chance of the next outcome is its share of what the urn now holds:

    (amount + add x drawn of it) / (total + add x all drawn)

`add` is 0 if each ball is put back, and -1 if it is kept out. Above 0, more balls of its kind go in with it: that is
Pólya's urn. An amount is a count of balls, or a probability that was scaled up to a whole number.

An urn of unknown contents, under a Beta or Dirichlet prior, gives every sequence the same chance as Pólya's urn that
holds the prior's weights and has an `add` of 1. Where the weights were scaled up, so is `add`.

Two files take the same rule over many draws at once: `sampler` makes seeded draws, and `ways` counts them for `prob`.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from .. import limits
from ..numbers import counting, integers
from ..numbers.logs import Logs
from ..numbers.probabilities import Probabilities, take_rows
from ..numbers.rationals import Rationals, product_of_powers
from . import sampler
from .contents import Balls, Contents, Numbered
from .draws import NOTHING, Batch, Draws, Seen, Tallies, Tally, blocks_of
from .holding import Holding
from .outcomes import Observer, Outcomes


class _Part(NamedTuple):
    """Some of the outcomes in a batch of tallies. Each stands for `repeats` outcomes that are just like it."""

    amounts: np.ndarray  # outcomes x urns
    drawn: np.ndarray  # of each outcome, before the batch
    counts: np.ndarray  # steps x outcomes
    repeats: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class Urns:
    """The urns of all the hypotheses side by side, or the hidden urn alone. Arrays have a column for each urn."""

    contents: Contents  # before any draw
    add: np.ndarray  # for each urn, or one value for all

    # The rule

    def amount_after(self, amount: np.ndarray, drawn: np.ndarray | int) -> np.ndarray:
        """What an amount has become once so many of its balls were drawn."""
        if self.fixed:
            return amount
        change = integers.times(np.asarray(drawn)[..., None], self.add)
        return np.asarray(np.maximum(integers.plus(amount, change), 0))

    def amounts(self, outcomes: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        """A row for each outcome: how much of it each urn holds, once `drawn` of it were drawn."""
        return self.amount_after(self.contents.amounts(outcomes), drawn)

    def total(self, all_drawn: np.ndarray | int) -> np.ndarray:
        return self.amount_after(self.contents.total, all_drawn)

    def holding_after(self, outcomes: np.ndarray, drawn: np.ndarray, all_drawn: np.ndarray | int) -> Holding:
        return Holding(self.contents, self.add, outcomes, self.amounts(outcomes, drawn), self.total(all_drawn))

    def chances(self, outcomes: np.ndarray, drawn: np.ndarray, all_drawn: np.ndarray | int) -> Rationals:
        """A row for each outcome: its chance on the next draw, which is its amount over the total."""
        return self.holding_after(outcomes, drawn, all_drawn).chances

    def holding(self, outcomes: np.ndarray, seen: Seen = NOTHING) -> Holding:
        """`holding_after`, with the counts taken from one tally; or for one outcome, from each of several."""
        return self.holding_after(
            outcomes, seen.count(outcomes), seen.total if isinstance(seen, Tally) else seen.totals
        )

    # Making urns, and what they are like

    @classmethod
    def of_unknown_contents(cls, outcomes: int, weights: Sequence[int]) -> Urns:
        """An urn for each of these weights, under a Dirichlet prior that gives every outcome that weight."""
        each, all_true = integers.column(weights), np.ones(len(weights), bool)
        balls = Balls(Numbered.of(range(outcomes)), each, slice(0, len(weights)))
        contents = Contents((balls,), integers.times(each, integers.column([outcomes])), ~all_true, all_true)
        return cls(contents.seen_by(Observer({})), np.array([1]))

    @classmethod
    def joined(cls, parts: Sequence[Urns], observer: Observer) -> Urns:
        add = np.concatenate([np.broadcast_to(part.add, len(part)) for part in parts])
        contents = Contents.joined([part.contents for part in parts]).seen_by(observer)
        return cls(contents, add[:1].copy() if (add == add[0]).all() else add)

    def __len__(self) -> int:
        return len(self.contents)

    def urn(self, row: int) -> Urns:
        """The urn of the hypothesis in this row of the Bayes table."""
        return Urns(self.contents.urn(row), integers.pick(self.add, slice(row, row + 1)))

    def with_add(self, add: int) -> Urns:
        return Urns(self.contents, np.array([add]))

    def refilled(self, first: np.ndarray, second: np.ndarray) -> Urns:
        """Urns of two outcomes with these counts, and with the `add` of this single urn."""
        everyone, known = slice(0, len(first)), np.ones(len(first), bool)
        balls = Balls("first", first, everyone), Balls("second", second, everyone)
        return Urns(Contents(balls, first + second, known, ~known).seen_by(Observer({})), self.add)

    @property
    def outcomes(self) -> Outcomes:
        return self.contents.outcomes

    @property
    def by_source(self) -> Mapping[str, Urns]:
        """They are the only source, which needs no name."""
        return {"": self}

    @property
    def unknown(self) -> np.ndarray:
        return self.contents.unknown

    @property
    def bits(self) -> int:
        """The length of the longest total."""
        return integers.bits(self.contents.total)

    @cached_property
    def fixed(self) -> bool:
        """Whether their chances stay as they are: each has known contents, and gets its balls back."""
        return not self.add.any()

    @cached_property
    def removes(self) -> bool:
        """Whether any of them keeps its balls out."""
        return bool((self.add < 0).any())

    @property
    def known_adds(self) -> set[int]:
        """The values of `add` among the urns of known contents."""
        known = ~self.unknown
        return set(integers.pick(self.add, known).tolist()) if known.any() else set()

    def as_written(self, amount: int, row: int = 0) -> Fraction:
        """An amount in the file's terms: a number of balls, a probability, or the weight of an `unknown`."""
        if self.unknown[row]:
            return Fraction(amount, integers.item(self.add, row))
        return Fraction(amount, 1 if self.contents.counted[row] else int(self.contents.written_total[row]))

    def first_chance(self, outcome: int) -> Rationals:
        """Before any draw."""
        return Rationals(self.contents.amounts(np.array([outcome]))[0], self.contents.total)

    def place_of(self, outcome: int, row: int) -> tuple[int, int]:
        """Which of a hypothesis's urns this outcome comes from, and the outcome as that urn knows it."""
        return 0, outcome

    @cached_property
    def most_draws(self) -> int:
        """How many draws the urn that lasts longest can give."""
        return int(self.contents.total.max()) if (self.add < 0).all() else limits.COUNT

    def simulate(
        self, seed: int, count: int, seen: Tally, given: Tally, turns: np.ndarray, key: tuple[int, ...] = ()
    ) -> Iterator[Draws]:
        """This seed's next draws from a single urn, or fewer if it runs empty. `turns` is for several sources."""
        return sampler.simulate(self.contents, int(self.add[0]), seed, seen.total + count, seen.total, given, key=key)

    # The chance of some draws

    def likelihood(self, seen: Tally, batch: Batch) -> Logs:
        """A row for each step, given what was seen and the steps before it. It has no multinomial coefficient."""
        if isinstance(batch, Draws):
            chances, rows = self._chances_of_draws(seen, batch)
            return Logs.of(chances).take(rows)
        certain = Logs.ones(len(batch), len(self))
        if not len(batch.outcomes):
            return certain
        factors = self._powers(seen, batch) if self.fixed else self._progressions(seen, batch)
        return reduce(operator.mul, factors, certain)

    def _chances_of_draws(self, seen: Tally, draws: Draws) -> tuple[Rationals, np.ndarray]:
        """A table of chances, and each draw's row in it. Fixed urns need only one row for each outcome."""
        drawn = seen.count(draws.outcomes)
        if self.fixed:
            return self.chances(draws.outcomes, drawn, seen.total), draws.codes
        drawn = drawn[draws.codes] + draws.earlier_alike()
        return self.chances(draws.outcomes[draws.codes], drawn, seen.total - 1 + draws.drawn()), np.arange(len(draws))

    def _powers(self, seen: Tally, tallies: Tallies) -> Iterator[Logs]:
        """In a fixed urn, three reds have the chance (5/9)**3."""
        for part in self._parts(seen, tallies):
            yield Logs.of(Rationals(part.amounts, self.contents.total)).product_of_powers(part.counts)

    def _progressions(self, seen: Tally, tallies: Tallies) -> Iterator[Logs]:
        """Where draws change the urn, the chance is a ratio of falling or rising factorials.

        Three reds without replacement have 5/9 x 4/8 x 3/7, or (5/9)**3 x (5/5 x 4/5 x 3/5) / (9/9 x 8/9 x 7/9).
        Each product in brackets is a "shortfall": a correction to the power, at most 1. This form keeps its precision.
        """
        draws = tallies.counts.sum(axis=1)
        total, total_shortfall = self._progression(self.contents.total, seen.total + tallies.so_far(draws), draws)
        yield Logs.from_log2(-total_shortfall)
        for part in self._parts(seen, tallies):
            drawn_after = part.drawn + tallies.so_far(part.counts)
            amount, amount_shortfall = self._progression(part.amounts, drawn_after, part.counts)
            powers = Logs.of(Rationals(amount, np.maximum(total, 1)[:, None])) ** part.counts[..., None]
            yield (powers.product(axis=1) * Logs.from_log2(amount_shortfall.sum(axis=1))) ** part.repeats

    def _progression(
        self, amount: np.ndarray, drawn_after: np.ndarray, counts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each step: the amount before or after it, whichever is more, or 0 if it runs out; and the shortfall."""
        before, after = self.amount_after(amount, drawn_after - counts), self.amount_after(amount, drawn_after)
        lasts = (before > 0) & (self.amount_after(amount, drawn_after - 1) > 0)
        return np.maximum(before, after) * lasts, counting.log2_shortfall(before, after, self.add)

    def _parts(self, seen: Tally, tallies: Tallies) -> Iterator[_Part]:
        """The outcomes that were drawn, a few at a time. Serial numbers that every urn treats alike come as one."""
        came_up = tallies.counts.any(axis=0)
        outcomes, counts = tallies.outcomes[came_up], tallies.counts[:, came_up]
        drawn = seen.count(outcomes)
        if len(tallies) == 1 and (alike := self.contents.alike(outcomes)):
            which, amount = alike
            if self.fixed:
                yield _Part(amount[None], drawn[:1], counts[:, which].sum(axis=1, keepdims=True))
            else:
                # A complex number holds a pair, so that np.unique can count the distinct pairs quickly.
                pairs, repeats = np.unique(drawn[which] + 1j * counts[0, which], return_counts=True)
                for pair, times in zip(pairs.tolist(), repeats.tolist(), strict=True):
                    yield _Part(amount[None], np.array([int(pair.real)]), np.array([[int(pair.imag)]]), times)
            outcomes, drawn, counts = outcomes[~which], drawn[~which], counts[:, ~which]
        for some in blocks_of(len(outcomes), len(self) * (1 if self.fixed else len(tallies))):
            yield _Part(self.contents.amounts(outcomes[some]), drawn[some], counts[:, some])

    def chances_of_next(self, outcomes: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """For a study, whose rows of counts all have the same total: the chance of each outcome after each row."""
        return self.chances(outcomes, counts[:, outcomes], counts[:1].sum()).floats()

    def likelihood_of_next(self, outcomes: np.ndarray, counts: np.ndarray) -> Logs:
        """The same in logs, with one outcome for each row."""
        if self.fixed:
            return self._first_chances.take(outcomes)
        return Logs.of(self.chances(outcomes, counts[np.arange(len(counts)), outcomes], counts[:1].sum()))

    @cached_property
    def _first_chances(self) -> Logs:
        return Logs.of(Rationals(self.contents.table, self.contents.total))

    def cumulative_amounts(
        self, outcomes: np.ndarray, urn: np.ndarray, counts: np.ndarray, row_of_counts: np.ndarray
    ) -> np.ndarray:
        """For many trials at once, each with its own urn and counts: what that urn now holds, summed over outcomes."""
        columns = outcomes if len(outcomes) < self.outcomes.size else slice(None)
        ends = take_rows(self._first_cumulative[:, columns], urn)
        if self.fixed:
            return ends
        add = integers.pick(self.add, urn).astype(float)
        return np.asarray(ends + add[:, None] * take_rows(counts.cumsum(axis=1)[:, columns], row_of_counts))

    @cached_property
    def _first_cumulative(self) -> np.ndarray:
        scale = np.where(self.add == 0, self.contents.total, 1)  # probabilities can be too long for a float
        return np.ascontiguousarray(integers.ratio(self.contents.table, scale).cumsum(axis=0).T)

    def likelihood_in_any_order(self, seen: Tally, batch: Batch, in_order: Logs, feasible: np.ndarray) -> Probabilities:
        """The table's column: `likelihood` times the multinomial coefficient.

        `feasible` says where an urn could have given every draw so far. A changing urn that could not gets 0.
        """
        defined = feasible | (self.add == 0)  # an urn that has run short has no contents to speak of
        if isinstance(batch, Draws):
            chances, rows = self._chances_of_draws(seen, batch)
            value, log2 = take_rows(chances.floats(), rows), in_order.log2  # so that 1/6 is the float nearest to it
        else:
            log2 = np.minimum((in_order * counting.multinomial_in_logs(batch.counts)).log2, 0)
            np.copyto(log2, 0, where=self.total(seen.total + batch.drawn()) == 0)  # taking all that is left is certain
            value = Probabilities.from_log2(log2).value
        if self.fixed:
            return Probabilities(value, log2)
        return Probabilities(value * defined, np.where(defined, log2, -np.inf))

    def exact_likelihood(
        self, seen: Tally, tally: Tally, rows: np.ndarray, digits: float, in_proportion: bool = False
    ) -> Rationals:
        """Of a tally in any order, for these urns, which must allow it. Raises TooLong past so many digits.

        With `in_proportion`, a long factor that they all share may be left out.
        """

        def now(amount: np.ndarray, drawn: int) -> np.ndarray:
            return np.asarray(self.amount_after(amount, drawn)[rows])

        total = now(self.contents.total, seen.total)
        kinds = (
            (now(amount, drawn), count, part.repeats)
            for part in self._parts(seen, tally.as_step())
            for amount, drawn, count in zip(part.amounts, part.drawn.tolist(), part.counts[0].tolist(), strict=True)
        )
        if self.fixed:
            powers = product_of_powers(((Rationals(amount, total), count) for amount, count, _ in kinds), digits)
            return powers if in_proportion else powers * Rationals.of(counting.multinomial(tally.counts))
        add, choices = integers.pick(self.add, rows), np.frompyfunc(counting.choices, 3, 1)
        length = np.frompyfunc(counting.choices_length, 3, 1)(total, add, tally.total).max()
        integers.check_column(length, len(rows), digits)
        ways = math.prod(choices(amount, add, count) ** repeats for amount, count, repeats in kinds)
        return Rationals.of(*np.frompyfunc(Fraction, 2, 1)(ways, choices(total, add, tally.total)))

    def could_give(self, seen: Tally, tally: Tally) -> np.ndarray:
        """Which urns could give this tally next, given that they gave what was seen."""
        feasible = np.ones(len(self), bool)
        if self.fixed and seen.count(tally.outcomes).all():
            return feasible
        for part in self._parts(seen, tally.as_step()):
            for_last_draw = self.amount_after(part.amounts, part.drawn + part.counts[0] - 1)
            feasible &= ((part.amounts > 0) & (for_last_draw > 0)).all(axis=0)
        return feasible

    def rounding(self, draws: int) -> float:
        """A generous bound on the relative error of a posterior, or of a sum of them.

        It grows with the terms of the sum and with the draws. It stops at 1e9 draws, or it would call everything a tie.
        """
        return 1e-15 * (1000 + len(self) / 4 + min(draws, 10**9) * (1 if self.fixed else 10))

    @property
    def cost(self) -> int:
        """The work of weighing one draw under one urn, for a study's budget."""
        return 1 if self.fixed else 2
