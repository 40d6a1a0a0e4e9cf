"""The figures of the textbook's formulas for one urn: equally likely ways, and the chance of some counts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..model.events import InTurn, Total
from ..model.space import SampleSpace
from ..model.urns import Urns
from ..model.ways import Totals, all_ways
from .weighing import Scoring

_ONLY = np.array([0])
_MOST_DRAWS, _MOST_WAYS = 50, 10**13  # that are worth writing out


class EqualWays(NamedTuple):
    """The ways to draw, where all of them are equally likely."""

    ways: int
    balls: int
    draws: int
    in_order: bool  # whether they are sequences of balls, or sets

    @classmethod
    def of(cls, space: SampleSpace, scoring: Scoring) -> EqualWays | None:
        """Of one urn of counted balls that does not grow, if the ways are few."""
        urns, draws = space.urns, scoring.statement.draws
        if not (space.is_one_counted_urn and (urns.fixed or urns.removes)) or draws > _MOST_DRAWS:
            return None
        in_order = urns.fixed or any(isinstance(measure, InTurn) for measure in scoring.measures)
        ways = int(all_ways(urns, _ONLY, space.drawn, draws)[0]) // (1 if in_order else math.factorial(draws))
        return cls(ways, int(space.total()[0]), draws, in_order) if ways < _MOST_WAYS else None


class Counted(NamedTuple):
    """The counts of some kinds of ball from one urn: binomial or multinomial, hypergeometric, or Pólya's."""

    urn: Urns
    amounts: list[int]  # of each kind that is counted, and then of all the others
    draws: int

    @classmethod
    def of(cls, space: SampleSpace, scoring: Scoring, cases: Sequence[Totals]) -> Counted | None:
        """If each case is a set of counts, and no ball is in two of them."""
        totals = [measure for measure in scoring.measures if isinstance(measure, Total) and measure.counted]
        if len(space.urns) > 1 or scoring.sames or len(totals) < len(scoring.measures):
            return None
        draws, heights = totals[0].draws, scoring.bounds.heights
        is_open_ended = any(
            count == height < draws for case in cases for count, height in zip(case, heights, strict=True)
        )
        holds = np.array([np.broadcast_to(total.points[:, 0], len(space.amounts)) for total in totals])
        if is_open_ended or holds.sum(axis=0).max() > 1:
            return None
        kinds = np.where(holds.any(axis=0), holds.argmax(axis=0), len(totals))
        return cls(space.urns, space.merged(kinds, len(totals) + 1, _ONLY)[:, 0].tolist(), draws)

    @property
    def total(self) -> int:
        return sum(self.amounts)

    def kinds(self, case: Totals) -> list[tuple[int, int]]:
        """The amount of each kind, and how often it is drawn."""
        return list(zip(self.amounts, [*case, self.draws - sum(case)], strict=True))

    def grown(self, amount: int, drawn: int) -> Fraction:
        """A factor of Pólya's formula."""
        return self.urn.as_written(int(self.urn.amount_after(np.array([amount], object), drawn)[0]))
