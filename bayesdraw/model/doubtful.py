"""The hypotheses under which a condition may be true or false, since it is about the chances of an `unknown`."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, pairwise
from typing import Any

import numpy as np

from ..errors import InputError
from ..labels import listing
from ..numbers import contests, operations
from ..numbers.conditions import Condition, Conjunction, Unknowns
from ..numbers.formulas import Parameters
from ..numbers.probabilities import log2_of_sum
from ..numbers.rationals import Rationals
from .draws import NOTHING, Seen, Tally
from .sources import AnyUrns


@dataclass(frozen=True, eq=False, repr=False)
class Stretches:
    """The condition is about one unknown chance, and holds on some stretches of it."""

    urns: AnyUrns
    rows: np.ndarray
    outcome: np.ndarray  # of length 1
    cuts: list[Rationals]  # rising from 0 to 1
    inside: np.ndarray  # between each cut and the next, for each row: whether the condition holds

    @classmethod
    def of(
        cls, condition: Condition, unknowns: Unknowns, values: Parameters, outcome: int, urns: AnyUrns, rows: np.ndarray
    ) -> Stretches:
        """The condition can change only at the numbers that the chance is compared with, so test it between them."""
        zero, one = Rationals.of(0), Rationals.of(1)
        cuts = [zero, one]
        for comparison in condition.comparisons(unknowns, values):
            bound = comparison.number * Rationals.of(-sum(comparison.signs.values()))
            cuts = [zero, *(operations.minimum(operations.maximum(bound, a), b) for a, b in pairwise(cuts)), one]
        middles = ((low + high) / Rationals.of(2) for low, high in pairwise(cuts))
        inside = [condition.holds({**values, **dict.fromkeys(unknowns, middle)}, len(rows)) for middle in middles]
        return cls(urns, rows, np.array([outcome]), cuts, np.array(inside))

    @property
    def cost(self) -> int:
        """Of `bounds`, for a study's budget."""
        return 25 * len(self.rows) * (len(self.cuts) - 2)

    @property
    def integrals(self) -> int:
        """How many `chance` takes that are far slower than that."""
        return 0

    def log2_sides(self, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        """For each tally and each row: the probability that the condition holds, and that it does not."""
        log2 = np.moveaxis(self.urns.holding(self.outcome, seen).betas(self.rows).log2_between(self.cuts), 0, -1)
        return log2_of_sum(np.where(self.inside.T, log2, -np.inf)), log2_of_sum(np.where(self.inside.T, -np.inf, log2))

    def chance(self, seen: Seen) -> np.ndarray:
        """The first of those, quickly. Far out in a tail it rounds to 0 or 1."""
        betas = self.urns.holding(self.outcome, seen).betas(self.rows)
        below: list[Any] = [0, *(betas.below(cut.floats()) for cut in self.cuts[1:-1]), 1]
        masses = (np.subtract(high, low) for low, high in pairwise(below))
        return np.asarray(sum(inside * mass for inside, mass in zip(self.inside, masses, strict=True)))

    def bounds(self, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that it can be, found as quickly as possible."""
        chance = self.chance(seen)
        return chance, chance

    def exact(self, seen: Tally, place: int, digits: float) -> Fraction | None:
        """For one of the rows. It is no fraction if the weights are not whole."""
        betas = self.urns.holding(self.outcome, seen).betas(self.rows)
        masses = betas.exact_between(place, [cut.at(place) for cut in self.cuts], digits)
        return None if masses is None else sum(compress(masses, self.inside[:, place]), Fraction(0))


@dataclass(frozen=True, eq=False, repr=False)
class Contest:
    """The condition sets one unknown chance against those of other urns. The methods are those of `Stretches`."""

    urns: AnyUrns
    rows: np.ndarray
    bounds_of: dict[int, tuple[np.ndarray, np.ndarray]]  # by outcome, as in `contests.Chance`; the first is X
    negated: bool

    @classmethod
    def of(cls, parts: Conjunction, outcomes: dict[str, int], urns: AnyUrns, rows: np.ndarray) -> Contest:
        names = {name for comparison in parts.comparisons for name in comparison.signs} or {min(outcomes)}
        in_all = [name for name in sorted(names) if all(name in each.signs for each in parts.comparisons)]
        if not in_all:
            cause = f"every comparison must have one unknown chance in common, and none of {listing(sorted(names))} is"
            raise InputError(cause, "Compare one chance with each of the others, or ask for each part on its own.")
        x = in_all[0]
        bounds = {name: [np.full(len(rows), -1.0), np.ones(len(rows))] for name in (x, *sorted(names - {x}))}
        for comparison in parts.comparisons:
            sign, ends = comparison.signs[x], bounds[max(comparison.signs, key=x.__ne__)]
            number = operations.minimum(operations.maximum(comparison.number, Rationals.of(-1)), Rationals.of(1))
            if sign * comparison.direction > 0:
                ends[0] = np.maximum(ends[0], -sign * number.floats())
            else:
                ends[1] = np.minimum(ends[1], -sign * number.floats())
        bounds[x][0] = np.where(parts.rest, bounds[x][0], 1)  # no chance is above 1
        contest = cls(urns, rows, {outcomes[name]: (low, high) for name, (low, high) in bounds.items()}, parts.negated)
        if min(min(chance.a.min(), chance.b.min()) for chance in contest._chances(NOTHING)) < contests.LEAST_WEIGHT:
            cause = f"unknown chances can be compared only if their weights are {contests.LEAST_WEIGHT} or more"
            raise InputError(cause, "For a prior that says little, give each outcome 1/2 or 1.")
        return contest

    @property
    def cost(self) -> int:
        return 40 * len(self.rows) * len(self.bounds_of)

    @property
    def integrals(self) -> int:
        return len(self.rows) * (len(self.bounds_of) - 1)

    def _chances(self, seen: Seen) -> list[contests.Chance]:
        """With a problem for each tally and each row."""
        found = []
        for outcome, ends in self.bounds_of.items():
            weights = self.urns.holding(np.array([outcome]), seen).betas(self.rows).weights
            found.append(contests.Chance(*(array.ravel() for array in np.broadcast_arrays(*weights, *ends))))
        return found

    def log2_sides(self, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        x, *others = self._chances(seen)
        met, missed = (side.reshape(-1, len(self.rows)) for side in contests.log2_sides(x, others))
        return (missed, met) if self.negated else (met, missed)

    def chance(self, seen: Seen) -> np.ndarray:
        return np.asarray(np.exp2(self.log2_sides(seen)[0]))

    def bounds(self, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        x, *others = self._chances(seen)
        least, most = (end.reshape(-1, len(self.rows)) for end in contests.rough_bounds(x, others))
        return (1 - most, 1 - least) if self.negated else (least, most)

    def exact(self, seen: Tally, place: int, digits: float) -> None:
        return None


def in_doubt(
    condition: Condition, chances: dict[str, int], values: Parameters, urns: AnyUrns, rows: np.ndarray
) -> Stretches | Contest:
    """`chances` has the outcome of each name that is an unknown chance in these rows, and `values` the other names."""
    places = {name: urns.place_of(outcome, int(rows[0])) for name, outcome in sorted(chances.items())}
    first_names = {place: name for name, place in reversed(places.items())}
    unknowns = {name: first_names[place] for name, place in places.items()}
    if len(first_names) == 1:
        return Stretches.of(condition, unknowns, values, chances[min(chances)], urns, rows)
    for urn, _ in first_names:
        if len(names := sorted(name for place, name in first_names.items() if place[0] == urn)) > 1:
            cause = f"a condition may use one chance of an `unknown`, and this uses {listing(names)}"
            raise InputError(cause, "Compare one chance with numbers, as in p > 0.4 and p < 0.6.")
    return Contest.of(condition.conjunction(unknowns, values, len(rows)), chances, urns, rows)
