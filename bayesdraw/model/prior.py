"""The prior, as exact weights. They are scaled to total 1 only when needed, since the total can be very long."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import InputError, TooLong
from ..numbers import integers, operations
from ..numbers.formulas import Formula, Parameters
from ..numbers.logs import Logs
from ..numbers.randomness import Purpose, stream
from ..numbers.rationals import Rationals

ROUNDED = "the prior is too long to hold exactly, so it was worked out in logs"


class Share(NamedTuple):
    """The weight of a whole entry. The weights of its members then count only within it."""

    rows: slice
    weight: Fraction


@dataclass(frozen=True, eq=False, repr=False)
class Prior:
    """A weight for each of `size` hypotheses, or one weight for them all."""

    size: int
    weights: Rationals = field(default_factory=lambda: Rationals.of(1))
    shares: tuple[Share, ...] = ()
    tens: np.ndarray | None = None  # a power of ten for each weight, so that 1e-9000000 from an earlier run stays short
    rounded: bool = False  # whether it was too long to hold exactly

    @classmethod
    def from_formula(cls, formula: Formula, parameters: Parameters, size: int) -> Prior:
        try:
            return cls(size, formula.value(parameters))
        except TooLong:
            digits, tens = formula.magnitude(parameters).as_decimals()
            return cls(size, digits, tens=np.broadcast_to(tens, size), rounded=True)

    @classmethod
    def joined(cls, parts: Sequence[Prior], shares: Sequence[Share] = ()) -> Prior:
        sizes, rounded = [part.size for part in parts], any(part.rounded for part in parts)
        tens = [np.zeros(part.size, np.int64) if part.tens is None else part.tens for part in parts if rounded]
        weights = Rationals.joined([part.weights for part in parts], sizes)
        return cls(sum(sizes), weights, tuple(shares), np.concatenate(tens) if rounded else None, rounded)

    @classmethod
    def random(cls, size: int, seed: int) -> Prior:
        """Every prior is equally likely: the weights are the gaps between sorted random points."""
        points = np.sort(stream(seed, Purpose.PRIOR).random_raw(size - 1) >> np.uint64(3)).astype(np.int64)
        return cls(size, Rationals(np.diff(points, prepend=0, append=2**61) + 1))

    @cached_property
    def logs(self) -> Logs:
        """The probabilities, which total 1."""
        if len(self.weights) == 1 and not self.shares and self.tens is None:
            return Logs.of(Rationals.of(Fraction(1, self.size))).repeated(self.size)
        weights = Logs.of(Rationals(*self.weights.arrays(self.size)))
        if self.tens is not None:
            weights *= Logs.of(Rationals.of(10)) ** self.tens
        if self.shares:
            entries = [weights[share.rows].normalised() * Logs.of(Rationals.of(share.weight)) for share in self.shares]
            weights = Logs.joined(entries)
        return weights.normalised()

    @property
    def signs(self) -> Rationals:
        """Numbers with the signs of the weights."""
        return self.weights

    @property
    def in_full(self) -> Prior:
        """With every weight worked out, unlike a `DeferredPrior`."""
        return self

    @cached_property
    def bits(self) -> int:
        """The length of the longest number that it was written with."""
        columns = self.weights, Rationals.of(1, *(share.weight for share in self.shares))
        return max(integers.bits(part) for column in columns for part in (column.top, column.bottom))

    def exact(self, rows: np.ndarray, digits: float) -> Rationals:
        """The weights of these rows, in the right proportions. Raises TooLong past so many digits."""
        if self.rounded:  # the nearest that there is
            logs = self.logs[rows]
            twos, rest = np.divmod(np.where(logs.positive, logs.log2, 0), 1)
            return _shifted(
                Rationals((logs.positive * 2 ** (rest + 52)).astype(np.int64)), 2, twos.astype(np.int64), digits
            )
        weights = Rationals(*self.weights[rows].arrays(len(rows)))
        if self.tens is not None:
            weights = _shifted(weights, 10, self.tens[rows], digits)
        entries = np.searchsorted([share.rows.stop for share in self.shares], rows, "right")
        if entries.min() < entries.max():
            used, entries = np.unique(entries, return_inverse=True)
            weights *= Rationals.of(*(self._scale(self.shares[entry], digits) for entry in used))[entries]
        return weights

    def unrounded(self, rows: np.ndarray, digits: float) -> Rationals:
        """The same, where the nearest will not do."""
        if self.rounded:
            raise TooLong(ROUNDED, "Leave out --exact.")
        return self.exact(rows, digits)

    def _scale(self, share: Share, digits: float) -> Fraction:
        """What to multiply an entry's weights by, so that they total its share."""
        tops, bottom = Rationals(*self.weights.arrays(self.size))[share.rows].over_one_bottom(digits)
        return share.weight * Fraction(bottom, tops.sum())


def _shifted(weights: Rationals, base: int, exponents: np.ndarray, digits: float) -> Rationals:
    """Numbers in proportion to weights x base**exponents."""
    exponents = exponents - exponents.min()
    integers.check_length(exponents.max() * math.log2(base), digits)
    integers.check_room(exponents.sum(dtype=float) * math.log10(base))
    return weights * Rationals(base ** exponents.astype(object))


def check_weights(weights: Rationals, noun: str = "prior") -> Rationals:
    operations.refuse(weights.top < 0, f"a {noun} cannot be negative", "It is a weight, 0 or more.")
    return weights


def check_some(weights: Rationals, noun: str = "prior") -> Rationals:
    if not weights.top.any():
        raise InputError(f"every {noun} is 0", "Give at least one a weight above 0.")
    return weights
