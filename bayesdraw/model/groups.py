"""What meets a condition such as p > 0.5: some hypotheses, and under an `unknown`, some stretches of a chance."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, clip
from ..labels import listing, loose
from ..numbers import operations
from ..numbers.betas import Betas
from ..numbers.formulas import Formula, chance_label
from ..numbers.probabilities import Probabilities, log2_of_sum
from ..numbers.rationals import Rationals
from .draws import RunningTally, Tallies, Tally
from .family import Family
from .hypotheses import Hypotheses
from .outcomes import Outcomes
from .urns import Urns


class _Split(NamedTuple):
    """Unknown urns of which the condition may be true or false, by their chance of one outcome."""

    rows: np.ndarray
    outcome: int
    cuts: list[Rationals]  # rising from 0 to 1
    inside: np.ndarray  # between each cut and the next, for each row: whether the condition holds


@dataclass(frozen=True, eq=False, repr=False)
class Group:
    condition: str
    hypotheses: Hypotheses
    members: np.ndarray  # a mask of the hypotheses that surely meet it
    others: np.ndarray  # and of those that surely do not
    splits: tuple[_Split, ...] = ()

    @classmethod
    def of_one(cls, name: str, hypotheses: Hypotheses, row: int) -> Group:
        members = np.arange(len(hypotheses)) == row
        return cls(name, hypotheses, members, ~members)

    @classmethod
    def meeting(cls, condition: str, hypotheses: Hypotheses) -> Group:
        formula, urns = Formula(condition, lenient=True), hypotheses.urns
        chances, members, splits = _chances_named(formula, hypotheses), np.zeros(len(hypotheses), bool), []
        shares = {outcome: urns.first_chance(outcome) for outcome in set(chances.values())}
        for family, rows in hypotheses.entries():
            own = {name: outcome for name, outcome in chances.items() if name not in family.parameters}
            if family.p_is is not None and "p" in formula.parameters:
                own["p"] = hypotheses.outcomes.index(family.p_is) or 0
                shares.setdefault(own["p"], urns.first_chance(own["p"]))
            values = {**family.parameters, **{name: shares[outcome][rows] for name, outcome in own.items()}}
            members[rows] = formula.holds(values, family.size)
            if own and urns.contents.unknown[rows.start]:
                splits.append(_split(formula, family, rows, own, urns))
        splits, others = [split for split in splits if len(split.rows)], ~members
        for split in splits:
            members[split.rows] = others[split.rows] = False
        return cls(condition, hypotheses, members, others, tuple(splits))

    def _betas(self, split: _Split, seen: Tallies | RunningTally) -> Betas:
        outcome = np.array([split.outcome])
        return self.hypotheses.urns.betas(outcome, seen.count(split.outcome), seen.totals, split.rows)

    def under_each(self, seen: Tallies | RunningTally) -> np.ndarray:
        """Roughly, the probability that the condition holds, given each hypothesis and each set of counts."""
        chances = np.repeat(self.members[None].astype(float), len(seen.totals), axis=0)
        for split in self.splits:
            betas = self._betas(split, seen)
            below: list[Any] = [0, *(betas.below(cut.floats()) for cut in split.cuts[1:-1]), 1]
            masses = (np.subtract(high, low) for low, high in pairwise(below))
            chances[:, split.rows] = sum(inside * mass for inside, mass in zip(split.inside, masses, strict=True))
        return chances

    def weigh(self, seen: Tallies | RunningTally, posterior: Probabilities) -> tuple[Probabilities, Probabilities]:
        """The probability that it holds and that it does not, for each row of posteriors."""
        inside, outside = [posterior[:, self.members]], [posterior[:, self.others]]
        for split in self.splits:
            log2 = np.moveaxis(self._betas(split, seen).log2_between(split.cuts), 0, -1)
            for parts, cells in ((inside, split.inside.T), (outside, ~split.inside.T)):
                chance = Probabilities.from_log2(log2_of_sum(np.where(cells, log2, -np.inf)))
                parts.append(posterior[:, split.rows] * chance)
        return Probabilities.of_sides(inside, outside)

    def exact(self, seen: Tally, posterior: Rationals, digits: float) -> Fraction | None:
        """The probability that it holds. It is no fraction if an `unknown` has weights that are not whole."""
        total = (posterior * Rationals(self.members.astype(np.int64))).sum()
        for split in self.splits:
            betas = self._betas(split, seen.as_step())
            for place, row in enumerate(split.rows.tolist()):
                masses = betas.exact_between(place, [cut.at(place) for cut in split.cuts], digits)
                if masses is None:
                    return None
                total += posterior.at(row) * sum(compress(masses, split.inside[:, place]))
        return total

    def met_by(self, urn: Urns) -> bool | None:
        """Whether a known urn that is no hypothesis meets it. None if the condition is about more than chances."""
        formula = Formula(self.condition)
        chances = _chances_named(formula, self.hypotheses)
        if set(chances) != formula.parameters:
            return None
        return bool(formula.holds({name: urn.first_chance(outcome) for name, outcome in chances.items()}, 1)[0])

    @property
    def cost(self) -> int:
        """The work of weighing it once, for a study's budget."""
        return len(self.members) + sum(25 * len(split.rows) * (len(split.cuts) - 2) for split in self.splits)


def _chances_named(formula: Formula, hypotheses: Hypotheses) -> dict[str, int]:
    """The names that stand for an outcome's chance in every hypothesis, with those outcomes."""
    found = {}
    for name in sorted(formula.parameters):
        if (label := chance_label(name)) is not None:
            found[name] = _outcome(label, hypotheses.outcomes)
        elif name not in hypotheses.parameter_names:
            raise InputError(f"no hypothesis has a parameter {clip(name)}", _what_to_write(name, hypotheses))
        elif (outcome := hypotheses.outcome_of(name)) is not None:
            found[name] = outcome
    return found


def _outcome(label: str, outcomes: Outcomes) -> int:
    """In data, a ball stands for what it is seen as. Its chance, though, may be only a part of that outcome's."""
    outcome = outcomes.find(label)
    if loose(seen := outcomes.label(outcome)) != loose(label):
        raise InputError(f"'{clip(label)}' is a ball, not what the observer writes down", f"Ask about P({clip(seen)}).")
    return outcome


def _what_to_write(name: str, hypotheses: Hypotheses) -> str:
    if hypotheses.match(name) is not None:
        return f"To ask about the hypothesis {clip(name)}, give its name alone."
    chance = (
        f"An outcome's chance is written P({clip(hypotheses.outcomes.label(hypotheses.outcomes.match(name) or 0))})."
    )
    return (
        f"The parameters are {listing(hypotheses.parameter_names)}. {chance}" if hypotheses.parameter_names else chance
    )


def _split(formula: Formula, family: Family, rows: slice, chances: dict[str, int], urns: Urns) -> _Split:
    """The condition can change only at the numbers that the chance is compared with, so test it between them."""
    outcome, *more = set(chances.values())
    if more:
        cause = f"under an `unknown`, a condition may use one chance, and this uses {listing(sorted(chances))}"
        raise InputError(cause, "Compare one chance with numbers, as in p > 0.4 and p < 0.6.")
    share = urns.first_chance(outcome)[rows]
    members = np.flatnonzero((share.top > 0) & (share.top < share.bottom))  # in the others it is surely 0 or 1
    parameters = {name: values[members] for name, values in family.parameters.items()}
    zero, one = Rationals.of(0), Rationals.of(1)
    cuts = [zero, one]
    for bound in formula.bounds(set(chances), parameters) if len(members) else ():
        cuts = [zero, *(operations.minimum(operations.maximum(bound, low), high) for low, high in pairwise(cuts)), one]
    middles = ((low + high) / Rationals.of(2) for low, high in pairwise(cuts))
    inside = [formula.holds(parameters | dict.fromkeys(chances, middle), len(members)) for middle in middles]
    return _Split(rows.start + members, outcome, cuts, np.array(inside))
