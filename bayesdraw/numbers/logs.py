"""Numbers too small for a float, held as their logarithms. They multiply and divide like any other numbers.

Each base-2 log is the sum of two floats: a coarse part that is a multiple of 2**-20, and a fine part that is a
multiple of 2**-54. Floats add such multiples without rounding. So multiplying by a chance a million times gives the
very same number as raising it to the millionth power, and the order of the draws cannot change a posterior.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import integers
from .probabilities import DOUBT, Probabilities, across, largest, take_rows
from .rationals import Rationals

_COARSE = 1.5 * 2.0**32  # adding this and taking it away rounds to a multiple of 2**-20
_FINE = 1.5 * 2.0**-2  # and this, to a multiple of 2**-54


class Total(NamedTuple):
    """The sum of each row of some Logs."""

    log2: np.ndarray
    multiple: np.ndarray  # how many times it holds the row's largest number


class Logs:
    """An array of numbers, each 0 or more. Its last axis is the hypotheses."""

    def __init__(self, coarse: np.ndarray, fine: np.ndarray) -> None:
        self._coarse = coarse  # -inf for the number 0
        self._fine = fine

    @classmethod
    def from_log2(cls, log2: np.ndarray) -> Logs:
        """From ordinary logs, which must be finite."""
        coarse = log2 + _COARSE - _COARSE
        return cls(coarse, log2 - coarse + _FINE - _FINE)

    @classmethod
    def of(cls, numbers: Rationals) -> Logs:
        """From fractions of any length. Each log is right to about 2e-16, however large it is."""
        mantissa, exponent = integers.binary_ratio(numbers.top, numbers.bottom)
        zero = mantissa == 0
        mantissa += zero
        logs = cls.from_log2(np.log2(mantissa, out=mantissa))
        logs._coarse += exponent
        np.copyto(logs._coarse, -np.inf, where=zero)
        if integers.bits(numbers.bottom) > 50:  # a number just under 1 must not round up to certainty
            np.copyto(logs._fine, -(2.0**-54), where=(logs.log2 == 0) & (numbers.top < numbers.bottom))
        return logs

    @classmethod
    def ones(cls, *shape: int) -> Logs:
        return cls(np.broadcast_to(0.0, shape), np.broadcast_to(0.0, shape))

    @classmethod
    def joined(cls, parts: Sequence[Logs]) -> Logs:
        return cls(np.concatenate([part._coarse for part in parts]), np.concatenate([part._fine for part in parts]))

    @property
    def log2(self) -> np.ndarray:
        return np.asarray(self._coarse + self._fine)

    @property
    def positive(self) -> np.ndarray:
        return self._coarse > -np.inf

    def repeated(self, size: int) -> Logs:
        """One number so many times, in the memory of one."""
        return Logs(np.broadcast_to(self._coarse, size), np.broadcast_to(self._fine, size))

    def __getitem__(self, index: Any) -> Logs:
        return Logs(self._coarse[index], self._fine[index])

    def take(self, rows: np.ndarray) -> Logs:
        return Logs(take_rows(self._coarse, rows), take_rows(self._fine, rows))

    def __mul__(self, other: Logs) -> Logs:
        return Logs(self._coarse + other._coarse, self._fine + other._fine)

    def __pow__(self, exponent: np.ndarray | int) -> Logs:
        """0 to the power of 0 is 1."""
        return Logs(np.where(exponent == 0, 0, self._coarse) * exponent, self._fine * exponent)

    def product(self, axis: int) -> Logs:
        return Logs(self._coarse.sum(axis), self._fine.sum(axis))

    def running_product(self) -> Logs:
        """The first row, the product of the first two rows, and so on."""
        if len(self._coarse) == 1:
            return self
        return Logs(*(part.cumsum(axis=0, out=np.empty_like(part)) for part in (self._coarse, self._fine)))

    def running_products(self, running_sums: Callable[[np.ndarray], np.ndarray]) -> Logs:
        """The same, starting again wherever these sums do."""
        zero = ~self.positive
        coarse = running_sums(np.where(zero, 0, self._coarse))
        np.copyto(coarse, -np.inf, where=running_sums(zero.astype(np.int32)) > 0)
        return Logs(coarse, running_sums(self._fine))

    def product_of_powers(self, counts: np.ndarray) -> Logs:
        """For each row of counts such as [3, 2]: the first row cubed, times the second row squared."""
        counts = counts.astype(float)
        combine = np.multiply if counts.shape[1] == 1 else np.matmul
        zero = ~self.positive
        coarse = combine(counts, np.where(zero, 0, self._coarse))
        if zero.any():
            np.copyto(coarse, -np.inf, where=combine(counts, zero.astype(float)) > 0)
        return Logs(coarse, combine(counts, self._fine))

    @cached_property
    def _scaled(self) -> tuple[np.ndarray, Probabilities]:
        """The log of each row's largest number, and the row divided by that number."""
        coarse_top = largest(self._coarse)
        log2 = self._coarse - coarse_top  # the large parts cancel first, and exactly
        log2 += self._fine
        fine_top = largest(log2)
        log2 -= fine_top
        return coarse_top + fine_top, Probabilities.from_log2(log2)

    def sum(self) -> Total:
        log2_of_largest, scaled = self._scaled
        multiple = np.maximum(across(np.add, scaled.value), 1)
        return Total(log2_of_largest + np.log2(multiple), multiple)

    def __truediv__(self, total: Total) -> Probabilities:
        """Each number's share of its row's sum. A row of zeros stays zeros."""
        _, scaled = self._scaled
        several = across(np.add, scaled.possible.astype(np.int32)) > 1
        log2_of_multiple = np.maximum(np.log2(total.multiple), several * DOUBT)
        return Probabilities(scaled.value / total.multiple, scaled.log2 - log2_of_multiple)

    def normalised(self) -> Logs:
        """Scaled to total 1."""
        shifted = Logs(self._coarse - largest(self._coarse), self._fine)
        return shifted * Logs.from_log2(-shifted.sum().log2)
