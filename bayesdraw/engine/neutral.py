"""Outcomes that every hypothesis gives the same chance, such as ballots for a third candidate in an audit.

Such a draw changes no posterior, and only passes the time. So a study can follow the telling draws alone, which reach
far fewer counts, and afterwards spread what it found over all the draws.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model.urns import Urns
from ..numbers import integers
from .request import Request
from .stopping import decide

_MOST_DRAWS = 100_000  # to spread over, unless at least a quarter of them tell


class Telling(NamedTuple):
    """The outcomes that are not neutral."""

    outcomes: np.ndarray
    chance: float  # that a draw is one of them

    @classmethod
    def of(cls, request: Request) -> Telling | None:
        """None unless some outcomes are neutral and some are not, and draws leave the urns as they are."""
        urns, true_urns = request.hypotheses.urns, request.hidden or request.hypotheses.urns
        if not (isinstance(urns, Urns) and isinstance(true_urns, Urns) and urns.fixed and true_urns.fixed):
            return None
        if not request.until or len(decide(request.prior.as_beliefs(), request.until)[0]):
            return None  # then a neutral draw could end an experiment
        amounts, totals = urns.contents.table, urns.contents.total
        alike = (integers.times(amounts, totals[:1]) == integers.times(amounts[:, :1], totals)).all(axis=1)
        neutral = alike & (amounts[:, 0] > 0)
        outcomes = np.flatnonzero(~neutral)
        chance = float(integers.ratio(true_urns.contents.amounts(outcomes)[:, 0], true_urns.contents.total[:1]).sum())
        is_quick = request.draws <= _MOST_DRAWS or chance >= 1 / 4
        return cls(outcomes, min(chance, 1)) if neutral.any() and chance > 0 and is_quick else None

    def spread(self, values: np.ndarray, cap: int) -> tuple[np.ndarray, np.ndarray]:
        """`values` has a row for 0, 1, 2... telling draws, and the last holds for any more than that.

        Gives their averages after 0, 1, 2... draws of any kind, up to the cap or until they change no more; and the
        chance of each number of telling draws by then.
        """
        told = np.zeros(len(values))
        told[0] = 1
        averages = [values[0]]
        while len(averages) <= cap and told[:-1].sum() > 1e-16:
            moving = told[:-1] * self.chance
            told[:-1] -= moving
            told[1:] += moving
            told[told < 1e-30] = 0  # floats near their smallest are slow
            averages.append(told @ values)
        return np.array(averages), told
