"""All the hypotheses of a scenario, as columns. Their names are made only when they are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import cast

import numpy as np

from ..errors import InputError, clip
from ..labels import listing, loose, normal, suggestion, unguard
from ..numbers.rationals import Rationals
from .deferred import AnyPrior
from .draws import NOTHING, Tally, blocks_of
from .family import Family
from .outcomes import Outcomes
from .sources import AnyUrns, Sources
from .urns import Urns


@dataclass(frozen=True, eq=False, repr=False)
class Hypotheses:
    """A hypothesis is a row of the Bayes table. Its number finds its name, its urn and its prior."""

    families: tuple[Family, ...]
    urns: AnyUrns
    prior: AnyPrior

    def __len__(self) -> int:
        return len(self.urns)

    @property
    def outcomes(self) -> Outcomes:
        return self.urns.outcomes

    def exact_numerator(self, seen: Tally, rows: np.ndarray, digits: float, nearest: bool = False) -> Rationals:
        """In proportion to prior x likelihood, for rows that allow the draws. Raises TooLong past so many digits.

        A prior that had to be rounded raises it too, unless the `nearest` fractions will do.
        """
        prior = self.prior.exact(rows, digits) if nearest else self.prior.unrounded(rows, digits)
        if len(rows) == 1 or not seen.total:
            return prior
        return prior * self.urns.exact_likelihood(NOTHING, seen, rows, digits, in_proportion=True)

    def exact_posterior(self, seen: Tally, rows: np.ndarray, digits: float, nearest: bool = False) -> Rationals:
        """Of every hypothesis, where only these rows are possible."""
        return self.exact_numerator(seen, rows, digits, nearest).shares(digits).scattered(rows, len(self))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(family.size for family in self.families)]

    @cached_property
    def all_names(self) -> list[str]:
        return [name for family in self.families for name in family.naming.fill(family.parameters, family.size)]

    def name(self, row: int) -> str:
        return self.names([row])[0]

    def names(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        if len(self) <= 2000 + 20 * len(self.families):
            return list(map(self.all_names.__getitem__, rows))
        rows, names = np.asarray(rows, int), np.empty(len(rows), object)
        positions = np.searchsorted(self._starts, rows, "right") - 1
        for position in np.flatnonzero(np.bincount(positions)).tolist():
            own = positions == position
            names[own] = self.families[position].names(rows[own] - self._starts[position])
        return cast(list[str], names.tolist())

    def names_in_blocks(self) -> Iterator[list[str]]:
        """`all_names`, without keeping millions of strings."""
        return (self.names(np.arange(*some.indices(len(self)))) for some in blocks_of(len(self), 1))

    def match(self, name: str) -> int | None:
        """The hypothesis of this name, or else the only one that it fits loosely."""
        if name in self._rows:
            return self._rows[name]
        name = normal(unguard(name.strip()))
        return self._rows[name] if name in self._rows else self._loose_rows.get(loose(name))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.all_names, range(len(self)), strict=True))

    @cached_property
    def _loose_rows(self) -> dict[str, int | None]:
        rows: dict[str, int | None] = {}
        for row, key in enumerate(map(loose, self.all_names)):
            rows[key] = None if key in rows else row
        return rows

    def find(self, name: str) -> int:
        row = self.match(name)
        if row is None:
            hint = suggestion(name, self.all_names) or f"The hypotheses are {listing(self.all_names)}."
            raise InputError(f"no hypothesis is named '{clip(name)}'", hint)
        return row

    @cached_property
    def parameters(self) -> dict[str, Rationals]:
        """Those that every hypothesis has."""
        sizes = [family.size for family in self.families]
        return {
            name: Rationals.joined([family.parameters[name] for family in self.families], sizes)
            for name in self.families[0].parameters
            if all(name in family.parameters for family in self.families)
        }

    def entries(self) -> Iterator[tuple[Family, slice]]:
        return zip(self.families, map(slice, self._starts, self._starts[1:]), strict=True)

    @cached_property
    def parameter_names(self) -> list[str]:
        """Those that any hypothesis has."""
        names = (name for family in self.families for name in [*family.parameters, *(["p"] if family.p_is else [])])
        return list(dict.fromkeys(names))

    @cached_property
    def _outcomes_of(self) -> dict[str, int | None]:
        return {}

    def outcome_of(self, parameter: str) -> int | None:
        """The outcome whose chance this parameter is, if that is so in every hypothesis that has it."""
        if parameter not in self._outcomes_of:
            fitting = (outcome for outcome in self._candidates(parameter) if self._is_chance(parameter, outcome))
            self._outcomes_of[parameter] = next(fitting, None)
        return self._outcomes_of[parameter]

    def _candidates(self, parameter: str) -> list[int]:
        for family, rows in self.entries():
            if family.p_is and parameter == "p":
                return [self.outcomes.index(family.p_is) or 0]
            if parameter in family.parameters and isinstance(self.urns, Sources):
                return list(range(min(self.outcomes.size, 16)))
            if parameter in family.parameters and isinstance(self.urns, Urns):
                return sorted({0, *self.urns.contents.urn((rows.start + rows.stop) // 2).edges()[:16]})
        return []

    def _is_chance(self, parameter: str, outcome: int) -> bool:
        chance, unknown = self.urns.first_chance(outcome), self.urns.holding(np.array([outcome])).contents.unknown
        for family, rows in self.entries():
            if family.p_is and parameter == "p" and self.outcomes.index(family.p_is) != outcome:
                return False
            if (values := family.parameters.get(parameter)) is None:
                continue
            gaps = (values[some] - chance[rows][some] for some in blocks_of(family.size, 1))
            if unknown[rows.start] or any(gap.top.any() for gap in gaps):
                return False
        return True

    @cached_property
    def has_unknown(self) -> bool:
        return bool(self.urns.unknown.any())

    @property
    def lone_unknown(self) -> bool:
        """Then there is nothing to choose between, and the questions are about its chances."""
        return len(self) == 1 and self.has_unknown
