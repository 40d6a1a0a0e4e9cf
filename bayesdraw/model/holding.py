"""What urns hold after some draws, and what that says about the chance of an outcome."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..numbers import integers
from ..numbers.betas import Betas
from ..numbers.rationals import Rationals
from .contents import Contents


class Holding(NamedTuple):
    """There is a column for each urn. A row is one of several outcomes, or one outcome after one of several tallies."""

    contents: Contents  # before any draw
    add: np.ndarray
    outcomes: np.ndarray
    amounts: np.ndarray
    total: np.ndarray

    @property
    def chances(self) -> Rationals:
        """On the next draw. An empty urn gives every outcome 0."""
        if self.total.all():
            return Rationals(self.amounts, self.total)
        return Rationals(self.amounts * (self.total > 0), np.maximum(self.total, 1))

    @property
    def first_chances(self) -> Rationals:
        return Rationals(self.contents.amounts(self.outcomes), self.contents.total)

    @property
    def mean_chances(self) -> Rationals:
        """What each urn takes each outcome's chance to be. Only an unknown one learns that from the draws."""
        now, first, unknown = self.chances, self.first_chances, self.contents.unknown
        return Rationals(np.where(unknown, now.top, first.top), np.where(unknown, now.bottom, first.bottom))

    @property
    def uncertain(self) -> np.ndarray:
        """Where a chance has a Beta distribution. An unknown's chance is surely 0 for an outcome that it leaves out."""
        first = self.first_chances
        return np.asarray(self.contents.unknown & (first.top > 0) & (first.top < first.bottom))

    def betas(self, urns: np.ndarray) -> Betas:
        """Those distributions, for these unknown urns."""
        amounts, total = self.amounts[:, urns], self.total[..., urns]
        return Betas(np.maximum(amounts, 1), np.maximum(total - amounts, 1), integers.pick(self.add, urns))
