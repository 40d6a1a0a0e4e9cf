"""Several sources of draws, such as two tests or the arms of an A/B test. Each has an urn under every hypothesis.

Nothing is new about a draw. `Sources` answers what `Urns` does, by giving each source's urns their own draws. Under a
hypothesis with one urn for every source, that urn is given all the draws.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple, TypeVar

import numpy as np

from ..numbers import counting
from ..numbers.logs import Logs
from ..numbers.probabilities import Probabilities
from ..numbers.rationals import Rationals
from . import sampler
from .contents import Balls
from .draws import NOTHING, Batch, Draws, Seen, Tallies, Tally
from .holding import Holding
from .outcomes import Observer
from .sourced import SourcedOutcomes
from .urns import Urns

_T = TypeVar("_T")


class _View(NamedTuple):
    """Some urns, and the draws that are theirs."""

    urns: Urns
    labels: np.ndarray  # for each source/outcome: the outcome as these urns know it, or -1 if it is not theirs
    rows: np.ndarray  # the hypotheses that this view speaks for

    def holding(self, outcomes: np.ndarray, seen: Seen) -> Holding:
        outcomes = self.labels[outcomes]
        if isinstance(seen, Tally):
            return self.urns.holding(outcomes, seen.relabelled(self.labels))
        alike, theirs = np.flatnonzero(self.labels == outcomes[0]), np.flatnonzero(self.labels >= 0)
        return self.urns.holding_after(outcomes, seen.count(alike), seen.count(theirs))

    def counts(self, counts: np.ndarray) -> np.ndarray:
        """From a column for each source/outcome to one for each of their outcomes."""
        return np.asarray(counts @ (self.labels[:, None] == np.arange(self.urns.outcomes.size)))


@dataclass(frozen=True, eq=False, repr=False)
class Sources:
    """The urns of all the hypotheses, for each source."""

    by_source: Mapping[str, Urns]  # all with the same outcomes, which lack the source's name
    shared: np.ndarray  # for each hypothesis, whether one urn serves every source
    outcomes: SourcedOutcomes

    def __len__(self) -> int:
        return len(self.shared)

    def urn(self, row: int) -> Sources:
        urns = {name: urns.urn(row) for name, urns in self.by_source.items()}
        return replace(self, by_source=urns, shared=self.shared[row : row + 1])

    def with_add(self, add: int) -> Sources:
        return replace(self, by_source={name: urns.with_add(add) for name, urns in self.by_source.items()})

    @cached_property
    def _urns(self) -> list[Urns]:
        return list(self.by_source.values())

    @cached_property
    def fixed(self) -> bool:
        return all(urns.fixed for urns in self._urns)

    @cached_property
    def removes(self) -> bool:
        return any(urns.removes for urns in self._urns)

    @property
    def known_adds(self) -> set[int]:
        return {add for urns in self._urns for add in urns.known_adds}

    @cached_property
    def unknown(self) -> np.ndarray:
        return np.asarray(np.any([urns.unknown for urns in self._urns], axis=0))

    @cached_property
    def pooled(self) -> np.ndarray:
        """For each hypothesis, whether a draw from one source changes what the others hold."""
        return np.asarray(self.shared & (self._urns[0].add != 0))

    @property
    def most_draws(self) -> int:
        return sum(urns.most_draws for urns in self._urns)

    @property
    def bits(self) -> int:
        return max(urns.bits for urns in self._urns)

    @property
    def cost(self) -> int:
        return max(urns.cost for urns in self._urns) * (1 + len(self._pools))

    def rounding(self, draws: int) -> float:
        return max(urns.rounding(draws) for urns in self._urns)

    # What an urn holds

    @cached_property
    def _own(self) -> list[_View]:
        source, plain = self.outcomes.source_of, self.outcomes.plain_of
        return [_View(urns, np.where(source == i, plain, -1), ~self.pooled) for i, urns in enumerate(self._urns)]

    @cached_property
    def _pools(self) -> list[_View]:
        """One view of all the draws, if any hypothesis needs it."""
        return [_View(self._urns[0], self.outcomes.plain_of, self.pooled)] if self.pooled.any() else []

    def _ask(self, outcomes: np.ndarray, question: Callable[[_View], _T]) -> tuple[_T, _T]:
        """About outcomes of one source: the answer for the pooled hypotheses, and that for the others."""
        own = question(self._own[self.outcomes.source_of[outcomes[0]]])
        return question(self._pools[0]) if self._pools else own, own

    def holding(self, outcomes: np.ndarray, seen: Seen = NOTHING) -> Holding:
        pool, own = self._ask(outcomes, lambda view: view.holding(outcomes, seen))
        if pool is own:
            return own
        amounts, total = np.where(self.pooled, pool.amounts, own.amounts), np.where(self.pooled, pool.total, own.total)
        return own._replace(amounts=amounts, total=total)

    def first_chance(self, outcome: int) -> Rationals:
        source, plain = int(self.outcomes.source_of[outcome]), int(self.outcomes.plain_of[outcome])
        return self._urns[source].first_chance(plain)

    def place_of(self, outcome: int, row: int) -> tuple[int, int]:
        source = 0 if self.shared[row] else int(self.outcomes.source_of[outcome])
        return source, int(self.outcomes.plain_of[outcome])

    def of_source(self, source: int, seen: Tally) -> Urns:
        """The urns of one source, with what they hold after these draws as their contents."""
        urns, own = self._urns[source], np.array(self.outcomes.by_source[source])
        if urns.fixed or not seen.total:
            return urns
        holding, labels = self.holding(own, seen), map(self.outcomes.bare, map(self.outcomes.label, own.tolist()))
        balls = tuple(Balls(*pair, slice(0, len(self))) for pair in zip(labels, holding.amounts, strict=True))
        return Urns(replace(urns.contents, balls=balls, written_total=holding.total).seen_by(Observer({})), urns.add)

    # The chance of some draws

    def _parts(self, seen: Tally, tally: Tally) -> Iterator[tuple[_View, Tally, Tally]]:
        for view in (*self._own, *self._pools):
            if (part := tally.relabelled(view.labels)).total:
                yield view, seen.relabelled(view.labels), part

    def _in_order(self, draws: Draws) -> np.ndarray:
        """Each draw's place once the draws are sorted by their source."""
        sources = self.outcomes.source_of[draws.outcomes].take(draws.codes)
        return np.argsort(sources.argsort(kind="stable"))

    def likelihood(self, seen: Tally, batch: Batch) -> Logs:
        def under(view: _View) -> Logs:
            return view.urns.likelihood(seen.relabelled(view.labels), batch.relabelled(view.labels)) ** view.rows

        parts = list(map(under, self._own))
        own = (
            Logs.joined(parts).take(self._in_order(batch)) if isinstance(batch, Draws) else reduce(operator.mul, parts)
        )
        return reduce(operator.mul, map(under, self._pools), own)

    def likelihood_in_any_order(self, seen: Tally, batch: Batch, in_order: Logs, feasible: np.ndarray) -> Probabilities:
        """Which source was used is no evidence, so the orders of a tally are counted within each source."""
        value, log2 = np.ones(feasible.shape), np.zeros(feasible.shape)
        for view in (*self._own, *self._pools):
            before, part = seen.relabelled(view.labels), batch.relabelled(view.labels)
            steps = np.flatnonzero(batch.count(np.flatnonzero(view.labels >= 0)))
            if not len(steps):
                continue
            part = part if isinstance(part, Draws) else part[steps]
            found = view.urns.likelihood_in_any_order(before, part, view.urns.likelihood(before, part), feasible[steps])
            value[steps] *= np.where(view.rows, found.value, 1)
            log2[steps] += np.where(view.rows, found.log2, 0)
        if self._pools and isinstance(batch, Tallies):
            own, pool = (self._log2_orders(batch, views) for views in (self._own, self._pools))
            share = np.minimum(own - pool, 0) * self.pooled
            value, log2 = value * np.exp2(share), log2 + share
        return Probabilities(value, log2)

    def _log2_orders(self, tallies: Tallies, views: Sequence[_View]) -> np.ndarray:
        parts = (tallies.relabelled(view.labels).counts for view in views)
        return np.asarray(sum(counting.multinomial_in_logs(counts).log2 for counts in parts))

    def exact_likelihood(
        self, seen: Tally, tally: Tally, rows: np.ndarray, digits: float, in_proportion: bool = False
    ) -> Rationals:
        product, one = Rationals.of(1), np.ones(len(rows), object)
        for view, before, part in self._parts(seen, tally):
            if len(some := np.flatnonzero(view.rows[rows])):
                found = view.urns.exact_likelihood(before, part, rows[some], digits, in_proportion and self.fixed)
                if view.rows is self.pooled:
                    orders = math.prod(counting.multinomial(tally.relabelled(own.labels).counts) for own in self._own)
                    found *= Rationals.of(Fraction(orders, counting.multinomial(part.counts)))
                top, bottom = one.copy(), one.copy()
                top[some], bottom[some] = found.top.astype(object), found.bottom.astype(object)
                product *= Rationals(top, bottom)
        return product

    def could_give(self, seen: Tally, tally: Tally) -> np.ndarray:
        each = (view.urns.could_give(before, part) | ~view.rows for view, before, part in self._parts(seen, tally))
        return np.asarray(reduce(operator.and_, each, np.ones(len(self), bool)))

    # For a study, whose counts have a row for each state and a column for each outcome

    def chances_of_next(self, outcomes: np.ndarray, counts: np.ndarray) -> np.ndarray:
        pool, own = self._ask(
            outcomes, lambda view: view.urns.chances_of_next(view.labels[outcomes], view.counts(counts))
        )
        return np.where(self.pooled, pool, own)

    def likelihood_of_next(self, outcomes: np.ndarray, counts: np.ndarray) -> Logs:
        pool, own = self._ask(
            outcomes, lambda view: view.urns.likelihood_of_next(view.labels[outcomes], view.counts(counts))
        )
        return pool**self.pooled * own**~self.pooled if self._pools else own

    def cumulative_amounts(
        self, outcomes: np.ndarray, urn: np.ndarray, counts: np.ndarray, row_of_counts: np.ndarray
    ) -> np.ndarray:
        pool, own = self._ask(
            outcomes,
            lambda view: view.urns.cumulative_amounts(view.labels[outcomes], urn, view.counts(counts), row_of_counts),
        )
        return np.where(self.pooled[urn, None], pool, own)

    # Simulated draws

    def simulate(self, seed: int, count: int, seen: Tally, given: Tally, turns: np.ndarray) -> Iterator[Draws]:
        """Each urn has a stream of its own, so its draws do not depend on when the other sources are used."""

        def draws_of(view: _View, *key: int) -> Iterator[Draws]:
            before, stand_ins = seen.relabelled(view.labels), given.relabelled(view.labels)
            return view.urns.simulate(seed, count, before, stand_ins, turns, key)

        if self.shared[0]:
            streams = [draws_of(_View(self._urns[0], self.outcomes.plain_of, self.shared))]
        else:
            streams = [draws_of(view, source) for source, view in enumerate(self._own)]
        for sources, drawn in sampler.in_turn(streams, turns, count):
            yield Draws.of(self.outcomes.table[sources, drawn])


AnyUrns = Urns | Sources
