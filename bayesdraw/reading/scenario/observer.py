"""The `seen_as` key: what the observer writes down for each ball."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...errors import InputError, clip
from ...labels import listing, suggestion
from ...model.contents import Contents
from ...model.outcomes import Observer, Outcomes, range_text
from .balls import RANGE, Scope, read_contents
from .nodes import Node

_MOST_RENAMED = 10_000


def read_seen_as(node: Node, notes: list[str]) -> tuple[Observer, InputError | None]:
    """Also gives the error to raise if this observer errs and the draws are without replacement."""
    seen_as: dict[str, dict[str, Fraction]] = {}
    erring = None
    for key, value in node.pairs("`seen_as`", "Write it as  seen_as: {green: not red}"):
        name = str(key.value)
        seen = {value.text("an outcome"): Fraction(1)} if isinstance(value.value, str) else _chances(name, value, notes)
        if len(seen) > 1 and not erring:
            erring = key.fault(
                "an observer who errs needs replacement: without it, nobody knows which balls have left the urn",
                "Draw with replacement, or have each ball seen as one outcome.",
            )
        for ball in _balls(key) if RANGE.fullmatch(name) else [name]:
            if ball in seen_as:
                raise key.fault(f"the ball {clip(ball)} is given twice", "Let no two ranges overlap.")
            seen_as[ball] = seen
        if len(seen_as) > _MOST_RENAMED:
            raise key.fault(f"`seen_as` is past the limit of {_MOST_RENAMED:,} balls")
    return Observer(seen_as), erring


def _chances(ball: str, node: Node, notes: list[str]) -> dict[str, Fraction]:
    node.pairs(f"what '{clip(ball)}' is seen as", "Write an outcome, or chances such as {blue: 0.8, green: 0.2}.")
    urn = read_contents(node, Scope.of_one(f"how '{clip(ball)}' is seen"), notes)
    if any(isinstance(key, range) and len(key) > _MOST_RENAMED for key, _ in urn.items()):
        raise node.fault(f"`seen_as` is past the limit of {_MOST_RENAMED:,} outcomes for a ball")
    seen: dict[str, Fraction] = {}
    total = int(urn.written_total[0])
    for key, amount in urn.items():
        for label in [key] if isinstance(key, str) else map(str, key):
            seen[label] = seen.get(label, 0) + Fraction(amount, total)
    return seen


def _balls(key: Node) -> list[str]:
    urn = read_contents(Node([key], key.place), Scope.of_one("`seen_as`"), [])
    return list(map(str, next(urn.items())[0][: _MOST_RENAMED + 1]))


def seen_among(urn: Contents, hypotheses: Contents) -> Contents:
    """A hidden urn with the outcomes of the hypotheses. Some hypothesis must allow each of its balls."""
    outcomes, urn = hypotheses.outcomes, urn.urn(0)

    def allowed(label: str) -> bool:
        outcome = outcomes.index(label)
        return outcome is not None and bool(hypotheses.amounts(np.array([outcome])).any())

    strays = []
    for _, kind in urn.kinds(outcomes.observer):
        if isinstance(kind, range):
            strays += [range_text(numbers) for numbers, first in outcomes.locate(kind) if first is None]
        elif not all(map(allowed, outcomes.observer.weights(kind))):
            strays.append(kind)
    if strays:
        raise _stray(strays, urn, outcomes)
    return replace(urn, outcomes=outcomes)


def _stray(balls: list[str], urn: Contents, outcomes: Outcomes) -> InputError:
    seen_as = outcomes.observer.seen_as
    if seen := seen_as.get(balls[0]):
        cause = f"the urn holds {balls[0]}, seen as {' or '.join(seen)}, which no hypothesis allows"
        return InputError(cause, f"The outcomes are {outcomes}.")
    held = dict(urn.items())
    others = [label for label in outcomes.labels(20) if label not in held] or outcomes.labels(20)
    pairs = ", ".join(f"{ball}: {others[-1]}" for ball in balls[:20])
    add = f"add to seen_as:  {pairs}" if seen_as else f"add:  seen_as: {{{pairs}}}"
    hint = f'If {"they count" if len(balls) > 1 else "it counts"} as "{others[-1]}", {add}'
    cause = f"the urn holds {listing(balls)}, which no hypothesis allows"
    return InputError(cause, f"{suggestion(balls[0], others)} {hint}".lstrip())
