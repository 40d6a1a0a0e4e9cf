"""The urns of all hypotheses as the observer sees them: how much of each outcome each one holds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..errors import InputError
from . import limits, whole
from .labels import number_of
from .outcomes import NO_NUMBER, Outcomes, SeenAs, without
from .urn import Contents, Numbered

_KEPT_CELLS = 2**18  # a table of outcomes by hypotheses that is this small is made once and kept


def renamed_numbers(seen_as: SeenAs) -> list[int]:
    return sorted(number for ball in seen_as if (number := number_of(ball)) is not None)


def observer_scale(seen_as: SeenAs) -> int:
    """What turns all of an erring observer's chances into whole numbers."""
    return math.lcm(*(chance.denominator for seen in seen_as.values() for chance in seen.values()))


class Urns:
    """Ranges stay ranges: {1..n: 1} for a million values of n is two columns, not half a trillion cells."""

    def __init__(self, families: Sequence[tuple[Contents, int]], seen_as: SeenAs) -> None:
        scale, self._renamed = observer_scale(seen_as), renamed_numbers(seen_as)
        self.size = 0
        self._ranges: list[tuple[slice, Numbered, np.ndarray]] = []
        named: dict[str, list[tuple[slice, np.ndarray]]] = {}
        order: list[str | range] = []
        totals = []

        def add(ball: str, rows: slice, amount: np.ndarray) -> None:
            for label, chance in seen_as.get(ball, {ball: 1}).items():
                order.append(label)
                named.setdefault(label, []).append((rows, whole.times(amount, whole.column([int(chance * scale)]))))

        for contents, size in families:
            rows = slice(self.size, self.size + size)
            self.size += size
            totals.append(np.broadcast_to(whole.times(contents.total, whole.column([scale])), size))
            for key, amount in contents.balls:
                if isinstance(key, str):
                    add(key, rows, amount)
                    continue
                self._ranges.append((rows, key, whole.times(amount, whole.column([scale]))))
                if size * len(self._renamed) > limits.AMOUNTS:
                    raise InputError(f"hypotheses times numbers in `seen_as` is past the limit of {limits.AMOUNTS:,}")
                for numbers in key.union(amount > 0):
                    for part in without(numbers, self._renamed):
                        if isinstance(part, range):
                            order.append(part)
                        else:
                            add(str(part), rows, amount * key.holds(part))
        self.total = np.concatenate(totals)
        self.outcomes = Outcomes(order, seen_as)
        self._named = {self.outcomes.index(label): parts for label, parts in named.items()}
        self._named_outcomes = np.array(list(self._named), np.int64)

    def amounts(self, outcomes: np.ndarray) -> np.ndarray:
        """A row for each of these outcomes, a column for each hypothesis."""
        return self._table[outcomes] if self.outcomes.size * self.size <= _KEPT_CELLS else self._gather(outcomes)

    @cached_property
    def _table(self) -> np.ndarray:
        return self._gather(np.arange(self.outcomes.size))

    def _gather(self, outcomes: np.ndarray) -> np.ndarray:
        table = np.zeros((len(outcomes), self.size), self.total.dtype)
        for row in np.flatnonzero(np.isin(outcomes, self._named_outcomes)):
            for rows, amount in self._named[outcomes[row]]:
                table[row, rows] += amount.astype(table.dtype, copy=False)
        if self._ranges:
            numbers = self.outcomes.numbers(outcomes)
            numbers[np.isin(numbers, self._renamed)] = NO_NUMBER
            for rows, key, amount in self._ranges:
                table[:, rows] += amount.astype(table.dtype, copy=False) * key.holds(numbers[:, None])
        return table

    def allows(self, outcome: int) -> bool:
        """Whether any urn holds some of it. A range makes an outcome only if one does."""
        named = self._named.get(outcome)
        return not named or any(amount.any() for _, amount in named) or bool(self.amounts(np.array([outcome])).any())

    def in_parts(self, outcomes: np.ndarray, cells: int) -> Iterator[tuple[slice, np.ndarray]]:
        """`amounts`, a few outcomes at a time."""
        step = max(cells // self.size, 1)
        for start in range(0, len(outcomes), step):
            part = slice(start, start + step)
            yield part, self.amounts(outcomes[part])

    def level(self, outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """Where no urn has two ranges, an urn either lacks one of these numbers or holds as much of each.

        Gives which outcomes are such numbers, and that amount or 0. Any count of them then costs one column.
        """
        if not self._ranges or len({rows.start for rows, _, _ in self._ranges}) < len(self._ranges):
            return None
        alike = ~np.isin(outcomes, self._named_outcomes)
        if np.count_nonzero(alike) < 3:
            return None
        numbers = self.outcomes.numbers(outcomes[alike])
        return alike, self.amounts(outcomes[alike][[numbers.argmin(), numbers.argmax()]]).min(axis=0)
