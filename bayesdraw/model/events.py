"""What `prob` is asked about: kinds of ball with traits, and events over them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import InputError
from ..numbers.rationals import Rationals
from .contents import Balls
from .outcomes import Observer
from .scenario import Scenario
from .urns import Urns

_MOST_KINDS = 1_000_000
_MOST_CELLS = 5_000_000  # kinds of ball times urns


class Trait(NamedTuple):
    values: list[str]
    codes: np.ndarray  # into the values; it broadcasts to kinds x urns
    rank: int = 0  # where a word is a value of several traits, it means the one of lowest rank

    @classmethod
    def of(cls, each: Sequence[str], rank: int = 0) -> Trait:
        codes = {value: code for code, value in enumerate(dict.fromkeys(each))}
        return cls(list(codes), np.array(list(map(codes.__getitem__, each)))[:, None], rank)


class SampleSpace(NamedTuple):
    """One urn, or several of which one is picked by the prior. Their outcomes are the kinds of ball."""

    urns: Urns
    prior: Rationals
    traits: dict[str, Trait]

    @classmethod
    def of(cls, scenario: Scenario) -> SampleSpace:
        if scenario.urn and scenario.traits:
            traits = {name: Trait.of(values) for name, values in scenario.traits.items()}
            return cls(scenario.urn, Rationals.of(1), traits)
        if scenario.urn:
            outcomes = scenario.urn.contents.outcomes
            absent = [*outcomes.observer.seen_as, *(outcomes.labels(1000) if scenario.hypotheses else ())]
            return cls._by_kind(scenario.urn, Rationals.of(1), absent)
        hypotheses = scenario.require_hypotheses()
        rows = np.arange(len(hypotheses))
        space = cls._by_kind(hypotheses.urns, hypotheses.prior.exact(rows, limits.EXACT_DIGITS), [])
        space.traits["hypothesis"] = Trait(hypotheses.all_names, rows[None], rank=2)
        for name, values in hypotheses.parameters.items():
            parameter = Trait.of(values.texts(len(hypotheses)), rank=3)
            space.traits.setdefault(name, parameter._replace(codes=parameter.codes.T))
        return space

    @classmethod
    def _by_kind(cls, urns: Urns, prior: Rationals, absent: list[str]) -> SampleSpace:
        """A kind is a ball together with what it is seen as. `absent` balls may be asked about, and have no chance."""
        seen_as = urns.contents.outcomes.observer.seen_as
        pairs = {repr((ball, seen)): (ball, seen) for ball in seen_as for seen in seen_as[ball]}
        by_kind = {ball: {repr((ball, seen)): p for seen, p in seen_as[ball].items()} for ball in seen_as}
        none_of = tuple(Balls(label, np.zeros(1, np.int64), slice(0, 1)) for label in absent)
        contents = replace(urns.contents, balls=urns.contents.balls + none_of).seen_by(Observer(by_kind))
        size = contents.outcomes.size
        if size > _MOST_KINDS or size * len(urns) > _MOST_CELLS:
            limit = f"{_MOST_KINDS:,} kinds of ball, and {_MOST_CELLS:,} kinds times hypotheses"
            raise InputError(f"prob is limited to {limit}")
        balls, seen = zip(*(pairs.get(kind, (kind, kind)) for kind in contents.outcomes.labels(size)), strict=True)
        traits = {"outcome": Trait.of(seen)} | ({"ball": Trait.of(balls, rank=1)} if seen_as else {})
        return cls(Urns(contents, urns.add), prior.shares(limits.EXACT_DIGITS), traits)


class Event(NamedTuple):
    """Something about one draw."""

    text: str
    holds: np.ndarray  # it broadcasts to kinds x urns

    def __and__(self, other: Event) -> Event:
        if self is ANY or other is ANY:
            return other if self is ANY else self
        texts = (f"({text})" if " or " in text else text for text in (self.text, other.text))
        return Event(" and ".join(texts), self.holds & other.holds)

    def __or__(self, other: Event) -> Event:
        return Event(f"{self.text} or {other.text}", self.holds | other.holds)


ANY = Event("any", np.ones((1, 1), bool))


class Query(NamedTuple):
    """An event for each draw. A trait's name in place of an event asks for a table over its values."""

    asked: list[Event | str]
    given: list[Event]
    by: str | None = None  # a second trait, for a joint table

    @property
    def draws(self) -> int:
        return max(len(self.asked), len(self.given))


def sequence_text(events: Sequence[Event | str]) -> str:
    texts = [event if isinstance(event, str) else event.text for event in events]
    return " then ".join(f"({text})" if " or " in text and len(texts) > 1 else text for text in texts)
