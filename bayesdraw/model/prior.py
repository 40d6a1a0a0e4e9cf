"""The prior, as exact weights. They are scaled to total 1 only when that is needed: the total can be very long."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from . import functions, whole
from .rationals import Rationals


class Prior(NamedTuple):
    weights: Rationals
    # The rows of each entry with its share. The weights then count only within their entry.
    shares: tuple[tuple[slice, Fraction], ...] = ()
    # A power of ten for each weight, so that 1e-9000000 from an earlier run stays small.
    tens: np.ndarray | None = None

    def exact(self, rows: np.ndarray, digits: float) -> Rationals:
        """The weights of these rows, in the right proportions."""
        weights = self.weights[rows]
        if self.tens is not None:
            tens = self.tens[rows] - self.tens[rows].min()
            whole.check_length(tens.max() * whole.BITS_PER_DIGIT, digits)
            whole.check_room(tens.sum(dtype=float))
            weights *= Rationals(10 ** tens.astype(object))
        if self.shares:
            entries = np.searchsorted([part.stop for part, _ in self.shares], rows, "right")
            used, entries = np.unique(entries, return_inverse=True)
            if len(used) > 1:
                weights *= Rationals.of(*(self._scale(entry, digits) for entry in used))[entries]
        return weights

    def _scale(self, entry: int, digits: float) -> Fraction:
        rows, share = self.shares[entry]
        tops, bottom = self.weights[rows].over_one_bottom(digits)
        return share * bottom / (tops.sum() * (rows.stop - rows.start) // len(tops))


def check_weights(weights: Rationals, noun: str = "prior") -> Rationals:
    functions.refuse(weights.top < 0, f"a {noun} cannot be negative", "It is a weight, 0 or more.")
    return weights


def check_some(weights: Rationals, noun: str = "prior") -> Rationals:
    if not weights.top.any():
        raise InputError(f"every {noun} is 0", "Give at least one a weight above 0.")
    return weights
