"""The `seen_as` key: what the observer writes down for each ball."""

from __future__ import annotations

from fractions import Fraction

from ..errors import InputError, clip
from ..model.outcomes import SeenAs
from .nodes import Node
from .urns import RANGE, Scope, read_contents

_MOST_RENAMED = 10_000


def read_seen_as(node: Node, notes: list[str]) -> tuple[SeenAs, InputError | None]:
    """With the error to raise if an erring observer meets drawing without replacement."""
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
    return seen_as, erring


def _chances(ball: str, node: Node, notes: list[str]) -> dict[str, Fraction]:
    node.pairs(f"what '{clip(ball)}' is seen as", "Write an outcome, or chances such as {blue: 0.8, green: 0.2}.")
    urn = read_contents(node, Scope.of_one(f"how '{clip(ball)}' is seen"), notes).urn(0)
    if any(isinstance(key, range) and len(key) > _MOST_RENAMED for key, _ in urn.balls):
        raise node.fault(f"`seen_as` is past the limit of {_MOST_RENAMED:,} outcomes for a ball")
    seen: dict[str, Fraction] = {}
    total = urn.total
    for key, amount in urn.balls:
        for label in [key] if isinstance(key, str) else map(str, key):
            seen[label] = seen.get(label, 0) + Fraction(amount, total)
    return seen


def _balls(key: Node) -> list[str]:
    urn = read_contents(Node([key], key.place), Scope.of_one("`seen_as`"), []).urn(0)
    return list(map(str, urn.balls[0][0][: _MOST_RENAMED + 1]))
