"""What `prob` is asked: events of one draw, and statements about several.

Nearly every statement is about a total of points over the draws. `at least 2 ace` gives a point for each ace, and
`sum = 7` gives each ball its number. `red then blue` gives a point for each draw that misses, and needs a total of 0.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .. import limits
from ..numbers import integers
from ..numbers.rationals import Rationals

LONG_SEQUENCE = 60  # past so many draws, a sequence is not written out one draw at a time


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

    def __invert__(self) -> Event:
        return Event(f"not {self.bracketed}", ~self.holds)

    @property
    def bracketed(self) -> str:
        return f"({self.text})" if " and " in self.text or " or " in self.text else self.text

    @property
    def as_counted(self) -> str:
        """As it stands after a number: 2 red, but 2 of 6."""
        return self.bracketed if self.bracketed[:1].isalpha() or self.bracketed[:1] == "(" else f"of {self.text}"


ANY = Event("any", np.ones((1, 1), bool))


@dataclass(frozen=True, eq=False)
class Total:
    """A count or a sum over all the draws. With so many points in all, its value is `least + unit x points`."""

    text: str
    draws: int
    points: np.ndarray  # of one draw: whole numbers from 0, which broadcast to kinds x urns
    counted: Event | None = None
    least: Fraction = Fraction(0)
    unit: Fraction = Fraction(1)

    @classmethod
    def count(cls, event: Event, draws: int) -> Total:
        return cls(f"count {event.as_counted}", draws, event.holds, event)

    @classmethod
    def sum(cls, text: str, numbers: Rationals, draws: int) -> Total:
        """Of the number on each kind of ball. The points are as small as they can be: 10, 15, 25 get 0, 1, 3."""
        tops, bottom = numbers.over_one_bottom(limits.FORMULA_DIGITS)
        lowest = tops.min()
        step = math.gcd(*(tops - lowest).tolist()) or 1
        points = integers.narrow((tops - lowest) // step)[:, None]
        return cls(text, draws, points, None, Fraction(lowest * draws, bottom), Fraction(step, bottom))

    @cached_property
    def most_points(self) -> int:
        return self.draws * (1 if self.counted else int(self.points.max()))

    def value(self, points: int | Fraction) -> Fraction:
        return self.least + self.unit * points

    def compared(self, sign: str, number: Fraction, text: str) -> Statement:
        if sign == "!=":
            return Joined(text, "not", [self.compared("=", number, f"{self.text} = {text.rpartition(' ')[2]}")])
        points = (number - self.least) / self.unit
        low = {">": math.floor(points) + 1, ">=": math.ceil(points), "=": math.ceil(points)}.get(sign, 0)
        high = {"<": math.ceil(points) - 1, "<=": math.floor(points), "=": math.floor(points)}.get(sign, math.inf)
        low, high = max(low, 0), int(min(high, self.most_points))
        return Between(text, self, low, high) if low <= high else Between(text, self, 0, -1)


@dataclass(frozen=True, eq=False)
class InTurn:
    """The first draw meets the first event, and so on."""

    text: str
    events: Sequence[Event]

    @classmethod
    def of(cls, events: Sequence[Event]) -> InTurn:
        return cls(sequence_text(events), events)

    @property
    def draws(self) -> int:
        return len(self.events)


@dataclass(frozen=True, eq=False)
class Between:
    """A total has from `low` to `high` points."""

    text: str
    total: Total
    low: int
    high: int

    @property
    def draws(self) -> int:
        return self.total.draws


@dataclass(frozen=True, eq=False)
class Same:
    """All the draws have one value of each of these traits."""

    text: str
    draws: int
    traits: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Joined:
    text: str
    word: str  # and, or, not
    parts: Sequence[Statement]

    @classmethod
    def of(cls, word: str, *parts: Statement) -> Joined:
        if word == "not":
            is_word = isinstance(parts[0], Same) or " " not in parts[0].text
            return cls(f"not {parts[0].text}" if is_word else f"not ({parts[0].text})", word, parts)
        flat: list[Statement] = []
        for part in parts:
            flat += part.parts if isinstance(part, Joined) and part.word == word else [part]
        return cls(f" {word} ".join(map(_beside, flat, [*flat[1:], None])), word, flat)

    @property
    def draws(self) -> int:
        return max(part.draws for part in self.parts)


Simple = InTurn | Between | Same
Statement = Simple | Joined


def _beside(part: Statement, following: Statement | None) -> str:
    """Its text, in brackets if it has parts of its own, or if it could be taken to count the event that follows."""
    has_parts = any(f" {word} " in re.sub(r"\([^()]*\)", "", part.text) for word in ("then", "and", "or"))
    runs_on = isinstance(following, InTurn) and following.draws == 1 and part.draws > 1
    return f"({part.text})" if has_parts or runs_on else part.text


def together(one: Statement, other: Statement | None) -> Statement:
    """Both at once. Two sequences each start at the first draw, and make one sequence."""
    if other is None:
        return one
    if isinstance(one, InTurn) and isinstance(other, InTurn) and max(one.draws, other.draws) <= LONG_SEQUENCE:
        return InTurn.of([left & right for left, right in zip_longest(one.events, other.events, fillvalue=ANY)])
    return Joined.of("and", one, other)


def simple_parts(statement: Statement) -> Iterator[Simple]:
    if isinstance(statement, Joined):
        for part in statement.parts:
            yield from simple_parts(part)
    else:
        yield statement


def truth(statement: Statement, of_part: Callable[[Simple], bool | None]) -> bool | None:
    """From the truth of its simple parts. None stands for not known."""
    if not isinstance(statement, Joined):
        return of_part(statement)
    truths = [truth(part, of_part) for part in statement.parts]
    if statement.word == "not":
        return None if truths[0] is None else not truths[0]
    deciding = statement.word == "or"
    return deciding if deciding in truths else None if None in truths else not deciding


class OverTrait(NamedTuple):
    """Asks for a table over the values of a trait. Its name stands in place of one event of a sequence."""

    trait: str
    events: Sequence[Event | str]

    @property
    def text(self) -> str:
        return sequence_text(self.events)

    def at(self, value: Event) -> InTurn:
        return InTurn.of([value if isinstance(event, str) else event for event in self.events])


class ByTraits(NamedTuple):
    """Asks for the joint table of two traits."""

    down: str
    across: str

    @property
    def text(self) -> str:
        return f"{self.down} by {self.across}"


class Query(NamedTuple):
    asked: Statement | Total | OverTrait | ByTraits
    given: Statement | None
    draws: int
    least_draws: int  # an urn must last so many for any part to have a chance: all, if their number was stated


def sequence_text(events: Sequence[Event | str]) -> str:
    texts = [event if isinstance(event, str) else event.text for event in events]
    return " then ".join(f"({text})" if " or " in text and len(texts) > 1 else text for text in texts)
