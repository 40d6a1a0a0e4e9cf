"""The urn that `prob` is asked about, as kinds of ball with traits, and the questions about it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .hypotheses import Hypotheses
from .outcomes import SeenAs
from .urn import Contents, Numbered, Traits, Urn
from .urns import Urns, observer_scale

_MOST_CELLS = 5_000_000  # kinds of ball times urns
_MOST_KINDS = 1_000_000


class Trait(NamedTuple):
    values: list[str]
    codes: np.ndarray  # into the values; it broadcasts to kinds x urns
    rank: int = 0  # where a word is a value of several traits, the lowest rank has it

    @classmethod
    def of(cls, each: Sequence[str], rank: int = 0) -> Trait:
        codes = {value: code for code, value in enumerate(dict.fromkeys(each))}
        return cls(list(codes), np.array(list(map(codes.__getitem__, each)))[:, None], rank)


class Balls(NamedTuple):
    """One urn, or several of which one is picked by its weight."""

    traits: dict[str, Trait]
    amounts: np.ndarray  # kinds x urns
    weights: np.ndarray
    counted: bool  # whether there is one urn, and its amounts are numbers of balls

    @classmethod
    def with_traits(cls, urn: Traits) -> Balls:
        traits = {name: Trait.of(values) for name, values in urn.values.items()}
        return cls(traits, np.array(urn.counts)[:, None], np.ones(1, object), True)

    @classmethod
    def of_urn(cls, urn: Urn, seen_as: SeenAs, also: Sequence[str]) -> Balls:
        """`also` are labels that may be asked about though the urn has none of them."""
        balls = [
            (key if isinstance(key, str) else _numbered(key), np.array([amount], object)) for key, amount in urn.balls
        ]
        balls += [(label, np.zeros(1, object)) for label in also]
        contents = Contents(tuple(balls), np.array([urn.total], object), np.array([urn.counted]))
        return cls(
            *_kinds(Urns([(contents, 1)], {}), seen_as),
            np.ones(1, object),
            urn.counted and observer_scale(seen_as) == 1,
        )

    @classmethod
    def of_hypotheses(cls, hypotheses: Hypotheses, seen_as: SeenAs, weights: np.ndarray) -> Balls:
        traits, amounts = _kinds(Urns([(family.contents, family.size) for family in hypotheses.families], {}), seen_as)
        traits["hypothesis"] = Trait(hypotheses.all_names, np.arange(len(hypotheses))[None], rank=2)
        for name, values in hypotheses.parameters.items():
            parameter = Trait.of(values.texts(len(hypotheses)), rank=3)
            traits.setdefault(name, parameter._replace(codes=parameter.codes.T))
        return cls(traits, amounts, weights, False)

    def amount(self, holds: np.ndarray) -> np.ndarray:
        """Of the balls for which this holds, in each urn."""
        return (self.amounts * holds).sum(axis=0).astype(object)


def _numbered(numbers: range) -> Numbered:
    return Numbered(np.array([numbers.start]), np.array([numbers[-1]]))


def _kinds(urns: Urns, seen_as: SeenAs) -> tuple[dict[str, Trait], np.ndarray]:
    """A kind is a ball together with what it is seen as."""
    size = urns.outcomes.size
    if size > _MOST_KINDS or size * urns.size > _MOST_CELLS:
        raise InputError(
            f"prob is limited to {_MOST_KINDS:,} kinds of ball, and {_MOST_CELLS:,} kinds times hypotheses"
        )
    labels, amounts = urns.outcomes.labels(size), urns.amounts(np.arange(size))
    if not seen_as:
        return {"outcome": Trait.of(labels)}, amounts
    scale = observer_scale(seen_as)
    kinds = [
        (i, seen, int(p * scale)) for i, ball in enumerate(labels) for seen, p in seen_as.get(ball, {ball: 1}).items()
    ]
    rows, seen, shares = zip(*kinds, strict=True)
    traits = {"outcome": Trait.of(seen), "ball": Trait.of([labels[row] for row in rows], rank=1)}
    return traits, amounts[list(rows)] * np.array(shares, object)[:, None]


class Event(NamedTuple):
    """Something about one draw."""

    text: str
    holds: np.ndarray  # it broadcasts to kinds x urns

    def __and__(self, other: Event) -> Event:
        if self is ANY or other is ANY:
            return other if self is ANY else self
        texts = (f"({text})" if " or " in text else text for text in (self.text, other.text))
        return Event(" and ".join(texts), self.holds & other.holds)


ANY = Event("any", np.ones((1, 1), bool))


class Query(NamedTuple):
    """`asked` given `given`, an event for each draw. A trait's name among `asked` wants a table over its values."""

    asked: list[Event | str]
    given: list[Event]
    by: str | None = None
