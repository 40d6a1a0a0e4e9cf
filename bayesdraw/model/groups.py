"""What meets a condition such as p > 0.5: some hypotheses, and under an `unknown`, some stretches of a chance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError, clip
from ..labels import listing, loose
from ..numbers.conditions import Condition
from ..numbers.formulas import Formula, chance_label
from ..numbers.probabilities import Probabilities, across
from ..numbers.rationals import Rationals
from .draws import RunningTally, Tallies, Tally
from .hypotheses import Hypotheses
from .outcomes import Outcomes
from .sources import AnyUrns

if TYPE_CHECKING:
    from .doubtful import Contest, Stretches


@dataclass(frozen=True, eq=False, repr=False)
class Group:
    """Each hypothesis is a member, one of the others, or in doubt."""

    condition: str
    hypotheses: Hypotheses
    members: np.ndarray  # a mask of the hypotheses that surely meet it
    others: np.ndarray  # and of those that surely do not
    doubts: tuple[Stretches | Contest, ...] = ()
    compared: tuple[range, ...] = ()  # if it compares the chances of several sources, the outcomes of each

    @classmethod
    def of_one(cls, name: str, hypotheses: Hypotheses, row: int) -> Group:
        members = np.arange(len(hypotheses)) == row
        return cls(name, hypotheses, members, ~members)

    @classmethod
    def meeting(cls, text: str, hypotheses: Hypotheses) -> Group:
        condition = Condition(text)
        return cls._of(condition, _chances_named(condition, hypotheses), hypotheses)

    @classmethod
    def highest(cls, outcome: int, rivals: Sequence[int], hypotheses: Hypotheses) -> Group:
        """That this outcome's chance is above that of each rival."""
        condition = Condition(" and ".join(f"P({outcome}) > P({rival})" for rival in rivals))
        return cls._of(condition, {f"P({each})": each for each in (outcome, *rivals)}, hypotheses)

    @classmethod
    def _of(cls, condition: Condition, chances: dict[str, int], hypotheses: Hypotheses) -> Group:
        from .doubtful import in_doubt  # with its integrals, which most runs do without

        urns, members, doubts = hypotheses.urns, np.zeros(len(hypotheses), bool), []
        first = cache(lambda outcome: (urns.first_chance(outcome), urns.holding(np.array([outcome])).uncertain[0]))
        for family, rows in hypotheses.entries():
            own = {name: outcome for name, outcome in chances.items() if name not in family.parameters}
            if family.p_is is not None and "p" in condition.parameters:
                own["p"] = hypotheses.outcomes.index(family.p_is) or 0
            values = {**family.parameters, **{name: first(outcome)[0][rows] for name, outcome in own.items()}}
            members[rows] = condition.holds(values, family.size)
            for names, some in _by_unknowns({name: first(outcome)[1][rows] for name, outcome in own.items()}):
                known = {name: column[some] for name, column in values.items() if name not in names}
                doubts.append(in_doubt(condition, {name: own[name] for name in names}, known, urns, rows.start + some))
        others = ~members
        for doubt in doubts:
            members[doubt.rows] = others[doubt.rows] = False
        named = [own for own in hypotheses.outcomes.by_source if any(outcome in own for outcome in chances.values())]
        return cls(condition.text, hypotheses, members, others, tuple(doubts), tuple(named) if len(named) > 1 else ())

    def under_each(self, seen: Tallies | RunningTally) -> np.ndarray:
        """The probability that the condition holds, given each hypothesis and each set of counts."""
        chances = np.repeat(self.members[None].astype(float), len(seen.totals), axis=0)
        for doubt in self.doubts:
            chances[:, doubt.rows] = doubt.chance(seen)
        return chances

    def bounds(self, seen: Tallies | RunningTally, posterior: np.ndarray) -> np.ndarray:
        """A quick look, for each row of posteriors: the least and the most that its probability can be."""
        ends = across(np.add, posterior * self.members).T + np.array([[-1e-5], [1e-5]])
        for doubt in self.doubts:
            ends += [(posterior[:, doubt.rows] * end).sum(axis=1) for end in doubt.bounds(seen)]
        return np.asarray(ends)

    def weigh(self, seen: Tallies | RunningTally, posterior: Probabilities) -> tuple[Probabilities, Probabilities]:
        """The probability that it holds and that it does not, for each row of posteriors."""
        inside, outside = [posterior[:, self.members]], [posterior[:, self.others]]
        for doubt in self.doubts:
            for parts, log2 in zip((inside, outside), doubt.log2_sides(seen), strict=True):
                parts.append(posterior[:, doubt.rows] * Probabilities.from_log2(log2))
        return Probabilities.of_sides(inside, outside)

    def exact(self, seen: Tally, posterior: Rationals, digits: float) -> Fraction | None:
        """The probability that it holds, unless it takes an integral that has no fraction."""
        total = (posterior * Rationals(self.members.astype(np.int64))).sum()
        for doubt in self.doubts:
            for place, row in enumerate(doubt.rows.tolist()):
                if (chance := doubt.exact(seen, place, digits)) is None:
                    return None
                total += posterior.at(row) * chance
        return total

    def met_by(self, urn: AnyUrns) -> bool | None:
        """Whether a known urn that is no hypothesis meets it. None if the condition is about more than chances."""
        formula = Formula(self.condition)
        chances = _chances_named(formula, self.hypotheses)
        if set(chances) != formula.parameters:
            return None
        return bool(formula.holds({name: urn.first_chance(outcome) for name, outcome in chances.items()}, 1)[0])

    @property
    def cost(self) -> int:
        """The work of weighing it once, for a study's budget."""
        return len(self.members) + sum(doubt.cost for doubt in self.doubts)


def _by_unknowns(uncertain: dict[str, np.ndarray]) -> Iterator[tuple[list[str], np.ndarray]]:
    """Given where each name is an unknown chance: the members of a family, sorted by which of the names are."""
    if any(mask.any() for mask in uncertain.values()):
        patterns, pattern_of = np.unique(list(uncertain.values()), axis=1, return_inverse=True)
        for place, pattern in enumerate(patterns.T):
            if pattern.any():
                yield list(compress(uncertain, pattern)), np.flatnonzero(pattern_of == place)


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
    seen = outcomes.label(outcome)
    if loose(outcomes.bare(seen)) != loose(outcomes.bare(label)):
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
