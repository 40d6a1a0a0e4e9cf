"""What urns hold, as the file wrote it. Amounts are whole: probabilities are scaled up until they are."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from . import whole
from .labels import listing
from .numbers import value_text
from .outcomes import range_text


class Urn(NamedTuple):
    """One urn: each ball's label, or a range of numbers, with the amount of each."""

    balls: tuple[tuple[str | range, int], ...]
    counted: bool  # or else the amounts stand for probabilities

    @property
    def total(self) -> int:
        return sum(amount * (len(key) if isinstance(key, range) else 1) for key, amount in self.balls)

    def __str__(self) -> str:
        parts, scale = [], 1 if self.counted else self.total
        for key, amount in self.balls[:8]:
            share = value_text(Fraction(amount, scale))
            if len(share) > 12:
                share = f"{amount / scale:.4g}"
            name = key if isinstance(key, str) else f"{'each of' if len(key) > 1 else 'numbered'} {range_text(key)}"
            parts.append(f"{share} {name}")
        return listing(parts, total=len(self.balls))


class Numbered(NamedTuple):
    """A key such as 1..n or $f: its ends, in each member of a family."""

    first: np.ndarray
    last: np.ndarray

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


class Contents(NamedTuple):
    """The urns of a whole family, as columns with one value for each member, or one for all."""

    balls: tuple[tuple[str | Numbered, np.ndarray], ...]
    total: np.ndarray
    counted: np.ndarray

    def urn(self, member: int) -> Urn:
        balls: list[tuple[str | range, int]] = []
        for key, amounts in self.balls:
            amount = whole.item(amounts, member)
            if isinstance(key, str):
                balls += [(key, amount)] * bool(amount)
            elif amount and (numbers := range(whole.item(key.first, member), whole.item(key.last, member) + 1)):
                balls.append((numbers, amount))
        return Urn(tuple(balls), bool(whole.item(self.counted, member)))


class Traits(NamedTuple):
    """An urn of balls with traits: each trait's value for each kind of ball, and the count of each kind."""

    values: dict[str, list[str]]
    counts: list[int]
