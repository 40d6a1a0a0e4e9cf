"""The draws of a query as a tree, with a branch for each kind of ball that the query can tell apart."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..model.effort import Effort
from ..model.events import ANY, Between, Event, InTurn, Query, Same, Simple, Statement, simple_parts, truth
from ..model.space import SampleSpace
from ..numbers.numerals import value_text
from .weighing import chance_of, classes_of, values_of

MOST_PATHS = 64
_OF_HYPOTHESES = "For a tree of the hypotheses, use `bayesdraw run` with --observe and --view tree."


class Branch(NamedTuple):
    """One draw of a sequence."""

    event: Event
    chance: Fraction  # after the draws before it
    so_far: Fraction
    balls: tuple[int, int] | None  # the chance as so many of so many balls, where it is that simple


class Path(NamedTuple):
    branches: list[Branch]
    asked: bool  # whether it meets what is asked
    given: bool  # and what is given; True if nothing is


class NoTree(InputError):
    """The query has too many paths, or is not about the draws alone."""


def paths_of(space: SampleSpace, query: Query, most: int = MOST_PATHS) -> list[Path]:
    """Every path that has a chance, in the order of a tree. With several urns, the chances are averaged over them."""
    assert isinstance(query.asked, Statement)
    paths, effort = [], Effort()
    for events in sequences(space, [query.asked, *filter(None, [query.given])], query.draws, most):
        branches = list(in_turn(space, events, effort))
        if branches[-1].so_far:
            given = query.given is None or meets(space, query.given, events)
            paths.append(Path(branches, meets(space, query.asked, events), given))
    return paths


def in_turn(space: SampleSpace, events: Sequence[Event], effort: Effort) -> Iterator[Branch]:
    """Up to the first that has no chance."""
    before = Fraction(1)
    for drawn, event in enumerate(events):
        so_far, total = chance_of(space, InTurn("", events[: drawn + 1]), effort), int(space.total(drawn)[0])
        amount = so_far / before * total
        balls = (int(amount), total) if space.is_one_counted_urn and amount.denominator == 1 else None
        yield Branch(event, so_far / before, so_far, balls)
        if not (before := so_far):
            return


def sequences(space: SampleSpace, statements: Sequence[Statement], draws: int, most: int) -> Iterator[Sequence[Event]]:
    """All those of merged kinds. Raises NoTree past `most` of them."""
    parts = [part for statement in statements for part in simple_parts(statement)]
    too_many = NoTree(f"the tree would be past the limit of {most:,} paths or draws", "Ask about fewer draws.")
    if draws > most:
        raise too_many
    choices: list[list[Event]] = []
    for draw in range(draws):
        classes = _classes(space, parts, draw)
        held = list(dict.fromkeys(classes[space.amounts.any(axis=1)].tolist()))
        if len(held) * math.prod(map(len, choices)) > most:
            raise too_many
        choices.append([_named(space, parts, draw, (classes == each)[:, None]) for each in held])
    return product(*choices)


def meets(space: SampleSpace, statement: Statement, events: Sequence[Event]) -> bool:
    """For one of the `sequences`. Any kind of a branch can stand for all of them."""
    kinds = [int(event.holds.argmax()) for event in events]

    def of_part(part: Simple) -> bool:
        each = [_at(_scores(space, part, draw), kind) for draw, kind in enumerate(kinds)]
        if isinstance(part, Between):
            return part.low <= sum(each) <= part.high
        return len(set(each)) == 1 if isinstance(part, Same) else all(each)

    return bool(truth(statement, of_part))


def _at(scores: np.ndarray, kind: int) -> int:
    return int(scores[min(kind, len(scores) - 1), 0])


def _event(part: Simple, draw: int) -> Event | None:
    """What this part asks of one draw, if that is a yes or a no."""
    if isinstance(part, InTurn):
        return part.events[draw] if draw < part.draws else ANY
    return part.total.counted if isinstance(part, Between) else None


def _scores(space: SampleSpace, part: Simple, draw: int) -> np.ndarray:
    if isinstance(part, Same):
        return values_of(space, part.traits)[:, None]
    return part.total.points if isinstance(part, Between) else (_event(part, draw) or ANY).holds


def _classes(space: SampleSpace, parts: Sequence[Simple], draw: int) -> np.ndarray:
    scores = [_scores(space, part, draw) for part in parts]
    if any(each.shape[1] > 1 for each in scores):
        raise NoTree("a tree shows draws, and this query names a hypothesis or a parameter", _OF_HYPOTHESES)
    return classes_of((each[:, 0] for each in scores), len(space.amounts))


def _named(space: SampleSpace, parts: Sequence[Simple], draw: int, holds: np.ndarray) -> Event:
    """By a value of a trait if it is just that, or else by what the query says of it."""
    kind, held = int(holds.argmax()), space.amounts.any(axis=1)
    if holds[held].all():
        return Event("any", holds)
    for name, trait in space.traits.items():
        if not trait.of_urn and ((trait.codes == trait.codes[kind]) == holds)[held].all():
            value = trait.values[_at(trait.codes, kind)]
            return Event(f"{name}={value}" if trait.rank else value, holds)
    words = []
    for part in parts:
        score, event = _at(_scores(space, part, draw), kind), _event(part, draw)
        if isinstance(part, Same):
            words.append(space.label(kind, part.traits))
        elif event is None and isinstance(part, Between):
            words.append(value_text(part.total.least / part.draws + part.total.unit * score))
        elif event is not None and event is not ANY:
            words.append(event.bracketed if score else (~event).text)
    return Event(" and ".join(dict.fromkeys(words)), holds)
