"""The sample space of `prob`: the kinds of ball, what each urn holds of them now, and how probable each urn is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .. import limits
from ..errors import InputError, TooLong, clip
from ..labels import counted
from ..numbers.rationals import Rationals
from .contents import Balls
from .draws import NOTHING, Tally
from .hypotheses import Hypotheses
from .outcomes import Observer, Outcomes
from .scenario import Scenario
from .sources import Sources
from .traits import Trait, UrnTrait
from .urns import Urns

_MOST_KINDS = 1_000_000
_MOST_CELLS = 5_000_000  # kinds of ball times urns


@dataclass(frozen=True, eq=False, repr=False)
class SampleSpace:
    """One urn, or several of which one is picked by its weight."""

    urns: Urns
    drawn: int  # how many of the draws seen are still to be taken from those urns' totals
    weights: Rationals  # the prior, or after draws the posterior; over one bottom
    traits: dict[str, Trait]
    whole: Urns | Sources  # of every source, before any draw
    source: int | None
    seen: Tally
    amounts: np.ndarray  # kinds x urns, after the draws seen
    blurred: dict[str, list[int]]  # an outcome that changed the urns, and the kinds of ball that it may have been

    @classmethod
    def of(cls, scenario: Scenario, hypotheses: Hypotheses | None, seen: Tally, source: int | None) -> SampleSpace:
        """Of these hypotheses, or with None of the scenario's urn, after draws that must be possible."""
        whole = hypotheses.urns if hypotheses else scenario.urn
        assert whole
        urns, own = (whole.of_source(source or 0, seen), NOTHING) if isinstance(whole, Sources) else (whole, seen)
        outcomes = urns.outcomes
        if scenario.traits:
            traits = {name: Trait(values) for name, values in scenario.traits.items()}
            amounts, labels = urns.contents.table, outcomes.labels(outcomes.size)
        else:
            absent = [*outcomes.observer.seen_as, *(outcomes.labels(1000) if scenario.hypotheses else ())]
            amounts, balls, labels = _kinds(urns, [] if hypotheses else absent)
            traits = {"outcome": Trait(labels)} | ({"ball": Trait(balls, rank=1)} if outcomes.observer.seen_as else {})
        if source is not None:
            traits["in full"] = Trait([f"{whole.outcomes.sources[source]}/{label}" for label in labels], rank=2)
        amounts, blurred = _after(urns, own, amounts, labels)
        if hypotheses:
            traits |= {name: trait for name, trait in _urn_traits(hypotheses).items() if name not in traits}
        weights = _posterior(hypotheses, seen) if hypotheses else Rationals.of(1)
        return cls(urns, own.total, weights, traits, whole, source, seen, amounts, blurred)

    @property
    def outcomes(self) -> Outcomes:
        return self.whole.outcomes

    @property
    def is_one_counted_urn(self) -> bool:
        """Then a chance can be told as so many of so many balls."""
        contents = self.urns.contents
        return len(contents) == 1 and bool(contents.counted[0]) and contents.outcomes.observer.scale == 1

    def feasible(self) -> np.ndarray:
        """Which urns could have given the draws seen."""
        return self.whole.could_give(NOTHING, self.seen)

    def total(self, drawn: int = 0) -> np.ndarray:
        """What each urn holds after so many more draws."""
        return self.urns.total(self.drawn + drawn)

    def lasts(self, draws: int) -> bool:
        """Whether every urn that is possible can give so many more draws."""
        return bool(self.total(draws - 1).all(where=self.weights.top > 0))

    def label(self, kind: int, traits: Sequence[str]) -> str:
        """Its values of these traits: ace spade."""
        return " ".join(self.traits[name].values[self.traits[name].codes[kind, 0]] for name in traits)

    def merged(self, classes: np.ndarray, size: int, urns: np.ndarray) -> np.ndarray:
        """How much these urns hold of each of `size` classes. `classes` has the class of each kind."""
        for outcome, kinds in self.blurred.items():
            if len(set(classes[kinds].tolist())) > 1:
                raise InputError(
                    f"it is not known which balls were drawn and seen as '{clip(outcome)}', and they changed the urn",
                    "Ask about what the observer writes down, or put the earlier draws after `given`.",
                )
        merged = np.zeros((size, len(urns)), self.amounts.dtype)
        np.add.at(merged, classes, self.amounts[:, urns])
        return merged


def _kinds(urns: Urns, absent: list[str]) -> tuple[np.ndarray, list[str], list[str]]:
    """A kind is a ball together with what it is seen as. Gives the amounts, and those two labels of each kind.

    `absent` balls may be asked about, and have no chance.
    """
    seen_as = urns.contents.outcomes.observer.seen_as
    pairs = {repr((ball, seen)): (ball, seen) for ball in seen_as for seen in seen_as[ball]}
    by_kind = {ball: {repr((ball, seen)): p for seen, p in seen_as[ball].items()} for ball in seen_as}
    none_of = tuple(Balls(label, np.zeros(1, np.int64), slice(0, 1)) for label in absent)
    contents = replace(urns.contents, balls=urns.contents.balls + none_of).seen_by(Observer(by_kind))
    size = contents.outcomes.size
    if size > _MOST_KINDS or size * len(urns) > _MOST_CELLS:
        raise InputError(
            f"prob is limited to {_MOST_KINDS:,} kinds of ball, and {_MOST_CELLS:,} kinds times hypotheses"
        )
    kinds = [pairs.get(kind, (kind, kind)) for kind in contents.outcomes.labels(size)]
    return contents.table, [ball for ball, _ in kinds], [seen for _, seen in kinds]


def _after(urns: Urns, seen: Tally, amounts: np.ndarray, labels: list[str]) -> tuple[np.ndarray, dict[str, list[int]]]:
    """The amounts after these draws. Where a draw may have been of several kinds, the first stands for them all."""
    if urns.fixed or not seen.total:
        return amounts, {}
    kinds_of = defaultdict(list)
    for kind in np.flatnonzero(amounts.any(axis=1)).tolist():
        kinds_of[labels[kind]].append(kind)
    drawn = {label: kinds_of[label] for label in map(urns.contents.outcomes.label, seen.outcomes.tolist())}
    now = urns.amounts(seen.outcomes, seen.counts)
    amounts = amounts.astype(np.result_type(amounts, urns.total(seen.total)))
    for kinds, amount in zip(drawn.values(), now, strict=True):
        amounts[kinds] = 0
        amounts[kinds[0]] = amount
    return amounts, {label: kinds for label, kinds in drawn.items() if len(kinds) > 1}


def _posterior(hypotheses: Hypotheses, seen: Tally) -> Rationals:
    rows = np.flatnonzero(hypotheses.urns.could_give(NOTHING, seen))
    try:
        return hypotheses.exact_posterior(seen, rows, limits.EXACT_DIGITS, nearest=True)
    except TooLong as error:
        if not seen.total:
            raise
        hint = "prob is always exact. Use fewer hypotheses, or one `unknown`; `run` gives the next draw's chances."
        raise TooLong(f"after {counted(seen.total, 'draw')}, {error.cause}", hint) from None


def _urn_traits(hypotheses: Hypotheses) -> dict[str, Trait]:
    size = len(hypotheses)

    def names(most: int | None) -> list[str]:
        return hypotheses.all_names if most is None else hypotheses.names(range(min(most, size)))

    def texts(values: Rationals, most: int | None) -> list[str]:
        return values[:most].texts(min(most or size, size))

    patterns = ["".join(family.naming.parts[::2]) for family in hypotheses.families]
    traits: dict[str, Trait] = {"hypothesis": UrnTrait(names, patterns, 2, None)}
    for name, values in hypotheses.parameters.items():
        traits.setdefault(name, UrnTrait(partial(texts, values), [""], 3, values))
    return traits
