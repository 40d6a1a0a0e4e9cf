"""Probabilities as they are reported: a float, its base-2 log, and a fraction where one was worked out.

The log keeps what the float loses at either end. It is -inf only for the impossible, and 0 only for the certain.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np

from . import integers
from .rationals import Rationals

DOUBT = 1e-300  # taken from a log that would round to 0, though it is not certain
_SMALLEST = 1e-290  # below this, a sum of floats may have lost terms to underflow
_FEW = 32  # numpy is slow along so short an axis, so arrays this narrow are stored and reduced by column


class Probability(NamedTuple):
    value: float
    log2: float
    exact: Fraction | None = None

    @classmethod
    def of(cls, exact: Fraction) -> Probability:
        return cls(float(exact), 0.0 if exact == 1 else min(log2_of(exact), -DOUBT), exact)

    @property
    def possible(self) -> bool:
        return self.log2 > -math.inf

    @property
    def certain(self) -> bool:
        return self.log2 == 0

    def times(self, other: Probability) -> Probability:
        exact = None if self.exact is None or other.exact is None else self.exact * other.exact
        return Probability(self.value * other.value, self.log2 + other.log2, exact)

    def complement(self) -> Probability:
        if self.exact is not None:
            return Probability.of(1 - self.exact)
        if self.certain:
            return Probability(0.0, -math.inf)
        value = -math.expm1(self.log2 * math.log(2))
        return Probability(value, min(math.log2(value), -DOUBT * self.possible))


class Probabilities:
    """An array of them. Its last axis is the hypotheses."""

    def __init__(self, value: np.ndarray, log2: np.ndarray, exact: Rationals | None = None) -> None:
        self.value, self.log2, self.exact = value, log2, exact

    @classmethod
    def of(cls, fractions: Rationals) -> Probabilities:
        value = fractions.floats()
        with np.errstate(divide="ignore"):
            log2 = np.log2(value)
        if integers.bits(fractions.bottom) > 50:  # a float may have rounded to 0 or to 1
            mantissa, exponent = integers.binary_ratio(fractions.top, fractions.bottom)
            np.add(np.log2(mantissa + (mantissa == 0)), exponent, out=log2, where=mantissa > 0)
            np.minimum(log2, -DOUBT, out=log2, where=fractions.top < fractions.bottom)
        return cls(value, log2)

    @classmethod
    def from_log2(cls, log2: np.ndarray) -> Probabilities:
        if log2.min(initial=0) > -1022:
            return cls(np.exp2(log2), log2)
        return cls(np.exp2(log2, out=np.zeros_like(log2), where=log2 > -1075), log2)  # exp2 is slow to reach 0

    @property
    def possible(self) -> np.ndarray:
        return self.log2 > -np.inf

    @property
    def fractions(self) -> Rationals:
        assert self.exact is not None
        return self.exact

    def with_exact(self, exact: Rationals | None) -> Probabilities:
        return Probabilities(self.value, self.log2, exact)

    def __getitem__(self, index: Any) -> Probabilities:
        return Probabilities(self.value[index], self.log2[index], None if self.exact is None else self.exact[index])

    def __mul__(self, other: Probabilities) -> Probabilities:
        exact = None if self.exact is None or other.exact is None else self.exact * other.exact
        return Probabilities(self.value * other.value, self.log2 + other.log2, exact)

    def shifted_down(self, first: Probabilities) -> Probabilities:
        """With this row put on top, and the last row dropped."""

        def shifted(top: np.ndarray, rows: np.ndarray) -> np.ndarray:
            if len(rows) == 1:
                return top[None]
            result = np.empty_like(rows)
            result[0], result[1:] = top, rows[:-1]
            return result

        return Probabilities(shifted(first.value, self.value), shifted(first.log2, self.log2))

    def row_sums(self, certain: np.ndarray) -> Probabilities:
        """`sum` for each row."""
        value = np.minimum(across(np.add, self.value)[:, 0], 1)
        log2, tiny = np.log2(np.maximum(value, _SMALLEST)), value <= _SMALLEST
        log2[tiny] = log2_of_sum(self.log2[tiny])
        return Probabilities(np.where(certain, 1, value), np.where(certain, 0, np.minimum(log2, -DOUBT)))

    @classmethod
    def of_sides(
        cls, inside: Sequence[Probabilities], outside: Sequence[Probabilities]
    ) -> tuple[Probabilities, Probabilities]:
        """Each row's sum for an event and for its complement, each given as tables of its parts."""
        values = [
            np.minimum(sum(np.ascontiguousarray(p.value).sum(axis=1) for p in side), 1) for side in (inside, outside)
        ]
        logs = [log2_of_sum(np.hstack([part.log2 for part in side])) for side in (inside, outside)]

        def side(own: int) -> Probabilities:
            certain = (logs[1 - own] == -np.inf) & (logs[own] > -np.inf)
            return cls(np.where(certain, 1.0, values[own]), np.where(certain, 0, np.minimum(logs[own], -DOUBT)))

        return side(0), side(1)

    def at(self, row: int) -> Probability:
        return Probability(
            self.value.item(row), self.log2.item(row), None if self.exact is None else self.exact.at(row)
        )

    def each(self) -> list[Probability]:
        exact = repeat(None) if self.exact is None else map(self.exact.at, count())
        cells = zip(self.value.tolist(), self.log2.tolist(), exact, strict=False)
        return list(map(tuple.__new__, repeat(Probability), cells))  # faster than calling the class

    def sum(self, certain: bool = False) -> Probability:
        """Of events that exclude each other. Rounding hides whether the sum is certain, so the caller says."""
        exact = None if self.exact is None else self.exact.sum()
        if certain:
            return Probability(1.0, 0.0, exact)
        value = min(float(self.value.sum()), 1.0)
        log2 = math.log2(value) if value > _SMALLEST else float(log2_of_sum(self.log2))
        return Probability(value, min(log2, -DOUBT), exact)

    def share(self, members: np.ndarray) -> Probability:
        """Where these total 1: the probability of some of them together."""
        some = self[members]
        return some.sum(certain=np.count_nonzero(some.possible) == np.count_nonzero(self.possible))

    def given(self, event: np.ndarray) -> Probabilities:
        """Where these total 1: the same once only the members of this event are left."""
        if event.all():
            return self
        log2 = np.where(event, self.log2 - log2_of_sum(self.log2[event]), -np.inf)
        exact = None if self.exact is None else (self.exact * Rationals(event.astype(np.int64))).shares(math.inf)
        return Probabilities.from_log2(log2).with_exact(exact)

    def average(self, chances: Probabilities) -> Probability:
        """Where these total 1: the chance of an event with these chances under each: its total probability."""
        return (self * chances).sum(certain=not chances.log2.any(where=self.possible))

    def averages(self, chances: Rationals) -> Iterator[Probability]:
        """`average` for each row of a table of chances that share their bottoms."""
        if self.exact is not None:
            weights, bottom = (self.exact / Rationals(chances.bottom)).over_one_bottom(math.inf)
        for tops in chances.top:
            exact = None if self.exact is None else Fraction((weights * tops).sum(), bottom)
            yield self.average(Probabilities.of(Rationals(tops, chances.bottom)))._replace(exact=exact)


def log2_of(value: Fraction) -> float:
    if value > _SMALLEST:
        return math.log2(value)
    return math.log2(value.numerator) - math.log2(value.denominator) if value else -math.inf


def log2_of_sum(log2: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    if not log2.shape[-1]:
        return np.full(log2.shape[:-1], -np.inf)
    top = largest(log2)
    with np.errstate(divide="ignore"):
        return np.asarray(top + np.log2(across(np.add, Probabilities.from_log2(log2 - top).value)))[..., 0]


def largest(log2: np.ndarray) -> np.ndarray:
    """Of each row. It is finite, so that it can be subtracted from a row of -inf."""
    return np.asarray(np.maximum(across(np.maximum, log2), -1e300))


def across(operation: np.ufunc, table: np.ndarray) -> np.ndarray:
    """Reduce along the last axis, and keep that axis. A few columns are taken in order, whatever the rows."""
    if table.shape[-1] > _FEW:
        return np.asarray(operation.reduce(np.ascontiguousarray(table), axis=-1, keepdims=True))
    if table.shape[-1] <= 3:
        return reduce(operation, (table[..., column : column + 1] for column in range(table.shape[-1])))
    if table.size == table.shape[-1]:
        return np.asarray(operation.accumulate(table, axis=-1)[..., -1:])
    return np.asarray(operation.reduce(np.asfortranarray(table), axis=-1, keepdims=True))


def take_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """table[rows], laid out in memory so that `across` is fast."""
    return table.take(rows, axis=0) if table.shape[-1] > _FEW else table.T.take(rows, axis=-1).T
