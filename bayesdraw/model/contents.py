"""What urns hold before any draw. Amounts are whole numbers: probabilities are scaled up until they are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import InputError
from ..numbers import integers
from ..numbers.probabilities import take_rows
from .draws import blocks_of
from .outcomes import NO_NUMBER, NO_OUTCOMES, Observer, Outcomes

_KEPT_CELLS = 2**18  # a table of outcomes by urns that is this small is made once and kept


class Numbered(NamedTuple):
    """A key such as 1..n or $f: its ends, in each member of a family."""

    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, numbers: range) -> Numbered:
        return cls(np.array([numbers.start]), np.array([numbers[-1]]))

    def at(self, member: int) -> range:
        return range(integers.item(self.first, member), integers.item(self.last, member) + 1)

    def holds(self, numbers: np.ndarray | int) -> np.ndarray:
        return (self.first <= numbers) & (numbers <= self.last)

    def union(self, kept: np.ndarray) -> Iterator[range]:
        """The numbers that any kept member holds."""
        first, last, kept = np.broadcast_arrays(self.first, self.last, kept & (self.first <= self.last))
        order = first[kept].argsort(kind="stable")
        first, stop = first[kept][order], np.maximum.accumulate(last[kept][order]) + 1
        if len(first):
            breaks = first[1:] > stop[:-1]
            yield from map(range, first[np.r_[True, breaks]].tolist(), stop[np.r_[breaks, True]].tolist())


class Balls(NamedTuple):
    """One key of an urn, such as `red: k`, with an amount for each member of its family or one for all."""

    label: str | Numbered
    amount: np.ndarray
    rows: slice  # the urns of that family


class Stretch(NamedTuple):
    """Part of a single urn: `amount` each of `length` balls, which are seen as consecutive outcomes."""

    seen: dict[int, int]  # the first ball's outcome; if the observer errs, several, each with a weight
    length: int
    amount: int


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """Ranges stay ranges: {1..n: 1} for a million values of n is two columns, not half a trillion cells."""

    balls: tuple[Balls, ...]
    written_total: np.ndarray  # for each urn
    counted: np.ndarray  # for each urn, whether its amounts are counts; if not, they stand for probabilities
    unknown: np.ndarray  # for each urn, whether they are the weights of a Dirichlet prior instead
    outcomes: Outcomes = NO_OUTCOMES  # what the balls are seen as; see `seen_by`

    @classmethod
    def joined(cls, parts: Sequence[Contents]) -> Contents:
        starts = accumulate(map(len, parts), initial=0)
        balls = (
            balls._replace(rows=slice(start, start + len(part)))
            for part, start in zip(parts, starts, strict=False)
            for balls in part.balls
        )
        columns = zip(*((part.written_total, part.counted, part.unknown) for part in parts), strict=True)
        totals, counted, unknown = map(np.concatenate, columns)
        return cls(tuple(balls), totals, counted, unknown)

    def __len__(self) -> int:
        return len(self.written_total)

    def items(self, row: int = 0) -> Iterator[tuple[str | range, int]]:
        """The labels and ranges that one urn holds, each with its amount."""
        for balls in self.balls:
            member = row - balls.rows.start
            if balls.rows.start <= row < balls.rows.stop and (amount := integers.item(balls.amount, member)):
                if isinstance(balls.label, str):
                    yield balls.label, amount
                elif numbers := balls.label.at(member):
                    yield numbers, amount

    def urn(self, row: int) -> Contents:
        one = slice(row, row + 1)
        balls = (
            Balls(label if isinstance(label, str) else Numbered.of(label), integers.column([amount]), slice(0, 1))
            for label, amount in self.items(row)
        )
        return Contents(tuple(balls), self.written_total[one], self.counted[one], self.unknown[one], self.outcomes)

    def kinds(self, observer: Observer) -> Iterator[tuple[Balls, str | range]]:
        """Each label and range in the file's order. A number that the observer renames is cut out of its range."""
        for balls in self.balls:
            if isinstance(balls.label, str):
                yield balls, balls.label
                continue
            if len(balls.label.first) * len(observer.renamed) > limits.AMOUNTS:
                raise InputError(f"hypotheses times numbers in `seen_as` is past the limit of {limits.AMOUNTS:,}")
            for numbers in balls.label.union(balls.amount > 0):
                yield from ((balls, part) for part in observer.cut(numbers))

    def seen_by(self, observer: Observer) -> Contents:
        """With the outcomes that this observer can write down."""
        labels: list[str | range] = []
        for _, kind in self.kinds(observer):
            labels += observer.weights(kind) if isinstance(kind, str) else [kind]
        return replace(self, outcomes=Outcomes(labels, observer))

    @cached_property
    def total(self) -> np.ndarray:
        return integers.times(self.written_total, integers.column([self.outcomes.observer.scale]))

    def amounts(self, outcomes: np.ndarray) -> np.ndarray:
        """A row for each of these outcomes, a column for each urn."""
        if self.outcomes.size * len(self) <= _KEPT_CELLS:
            return take_rows(self.table, outcomes)
        return self._gather(outcomes)

    @cached_property
    def table(self) -> np.ndarray:
        """The amounts of all outcomes."""
        return self._gather(np.arange(self.outcomes.size))

    @cached_property
    def _named(self) -> dict[int | None, list[tuple[slice, np.ndarray]]]:
        """For each outcome that is not just a number in a range: the urns that hold some, and how much."""
        observer, named = self.outcomes.observer, defaultdict(list)
        for balls, kind in self.kinds(observer):
            if isinstance(kind, str):
                amount = balls.amount if isinstance(balls.label, str) else balls.amount * balls.label.holds(int(kind))
                for label, weight in observer.weights(kind).items():
                    seen = integers.times(amount, integers.column([weight]))
                    named[self.outcomes.index(label)].append((balls.rows, seen))
        return named

    @cached_property
    def _ranges(self) -> list[tuple[Numbered, np.ndarray, slice]]:
        scale = integers.column([self.outcomes.observer.scale])
        return [(b.label, integers.times(b.amount, scale), b.rows) for b in self.balls if isinstance(b.label, Numbered)]

    def _is_named(self, outcomes: np.ndarray) -> np.ndarray:
        return np.isin(outcomes, np.array(list(self._named), np.int64))

    def _gather(self, outcomes: np.ndarray) -> np.ndarray:
        observer, table = self.outcomes.observer, np.zeros((len(outcomes), len(self)), self.total.dtype)
        for row in np.flatnonzero(self._is_named(outcomes)):
            for rows, amount in self._named[outcomes[row]]:
                table[row, rows] += amount.astype(table.dtype, copy=False)
        numbers = self.outcomes.numbers(outcomes)
        numbers[np.isin(numbers, observer.renamed)] = NO_NUMBER
        for label, amount, rows in self._ranges:
            table[:, rows] += amount.astype(table.dtype, copy=False) * label.holds(numbers[:, None])
        return table

    def alike(self, outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """A shortcut for serial numbers. An urn with one range holds the same amount of each number in it.

        Gives which outcomes are such numbers, and for each urn that amount, or 0 if it lacks any of them.
        """
        families = [rows.start for _, _, rows in self._ranges]
        if not families or len(set(families)) < len(families) or len(outcomes) < 3:
            return None
        which = ~self._is_named(outcomes)
        if not which.any():
            return None
        numbers = self.outcomes.numbers(outcomes[which])
        return which, self.amounts(outcomes[which][[numbers.argmin(), numbers.argmax()]]).min(axis=0)

    def line(self) -> Iterator[Stretch]:
        """The balls of a single urn, in the file's order."""
        outcomes = self.outcomes
        for balls, kind in self.kinds(outcomes.observer):
            amount = int(balls.amount[0])
            if isinstance(kind, range):
                yield from (Stretch({first or 0: 1}, len(part), amount) for part, first in outcomes.locate(kind))
            else:
                weights = outcomes.observer.weights(kind).items()
                yield Stretch({outcomes.index(label) or 0: weight for label, weight in weights}, 1, amount)

    def edges(self) -> list[int]:
        """The outcomes of a single urn whose amount may differ from that of the outcome before."""
        edges = {first + end for part in self.line() for first in part.seen for end in (0, part.length)}
        return sorted(edges - {self.outcomes.size})

    def in_proportion(self, other: Contents, outcomes: list[int]) -> np.ndarray:
        """Which urns hold the same share of each of these outcomes as that single urn does."""
        same = np.ones(len(self), bool)
        for some in blocks_of(len(outcomes), len(self)):
            mine, theirs = (contents.amounts(np.array(outcomes[some])) for contents in (self, other))
            same &= (integers.times(mine, other.total) == integers.times(theirs, self.total)).all(axis=0)
        return same
