"""A hidden urn or a threshold, given in a call."""

from __future__ import annotations

from fractions import Fraction

from ..errors import InputError, Place, clip
from ..model.hypotheses import Hypotheses
from ..model.labels import loose
from ..model.numbers import NUMBER, read_number
from ..model.urn import Urn
from .nodes import Node
from .splitting import split
from .urns import Scope, read_contents


def read_truth(written: str, hypotheses: Hypotheses, notes: list[str]) -> Urn | int:
    """A hypothesis's name, or contents such as bad=2,good=98."""
    if (row := hypotheses.match(written)) is not None:
        return row
    items = [item.rpartition("=") for item in split(written)]
    known = {name for family in hypotheses.families for name in family.parameters}
    if not items or not all(label for label, _, _ in items) or (len(items) == 1 and items[0][0].strip() in known):
        return hypotheses.find(written)
    place = Place("--truth")
    pairs: dict[str, tuple[Node, Node]] = {}
    for label, _, amount in items:
        ball = _ball(label.strip(), hypotheses)
        if ball in pairs:
            raise InputError(f"'{clip(ball)}' is given twice")
        pairs[ball] = Node(ball, place, quoted=True), Node(amount, place, quoted=True)
    return read_contents(Node(pairs, place), Scope.of_one("the hidden urn"), notes).urn(0)


def _ball(label: str, hypotheses: Hypotheses) -> str:
    """As the scenario spells it."""
    outcomes = hypotheses.urns.outcomes
    fits = [ball for ball in outcomes.seen_as if loose(ball) == loose(label)]
    if label in fits or outcomes.index(label) is not None:
        return label
    if len(fits) == 1:
        return fits[0]
    outcome = outcomes.match(label)
    if outcome is None and ".." not in label:
        raise outcomes.unknown(label)
    return label if outcome is None else outcomes.label(outcome)


def read_probability(written: str) -> Fraction:
    value = read_number(written)
    if not 0 < value <= 1:
        hint = (
            f"For a percentage, write {written.strip()}%." if 1 < value <= 100 else "Write one like 0.95, 95% or 19/20."
        )
        raise InputError(f"{clip(written)} is not a probability above 0 and at most 1", hint)
    return value


def read_target(written: str, hypotheses: Hypotheses) -> tuple[int | None, Fraction]:
    """P, or NAME=P."""
    name, _, level = written.rpartition("=")
    row = hypotheses.match(name) if name else None
    if not NUMBER.fullmatch(written) and row is None and hypotheses.match(written) is not None:
        raise InputError(f"'{clip(written)}' is a hypothesis, with no threshold", f"Write '{written}=0.95'.")
    return hypotheses.find(name) if name else None, read_probability(level)
