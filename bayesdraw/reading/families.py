"""One entry of `hypotheses`: its parameters, its names and its urns."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from ..errors import InputError, clip
from ..model import limits, whole
from ..model.family import Family, Names, Span, combine
from ..model.formula import FUNCTIONS, NAME, WORDS, Formula
from ..model.functions import bounded, refuse
from ..model.numbers import NUMBER, read_number
from ..model.rationals import Rationals
from .nodes import Node
from .urns import EXAMPLE, RANGE, Scope, read_contents

_VALUES = "Write a list such as [4, 6, 8], or a range such as 0..6 or 0..1 step 0.01."
_LARGEST = 10**150  # so that the square of a parameter is still a float


class Room:
    """What the entries so far have left of the limits."""

    def __init__(self) -> None:
        self.hypotheses, self.combinations, self.amounts = limits.HYPOTHESES, limits.COMBINATIONS, limits.AMOUNTS


def read_family(entry: Node, fields: Mapping[str, Node], room: Room, notes: list[str]) -> tuple[Family, Scope]:
    if "urn" not in fields:
        raise entry.fault("this hypothesis has no urn", f"Add `urn:`. {EXAMPLE}")
    if "where" in fields and "for" not in fields:
        raise fields["where"].fault("`where` picks among the values of `for`, and there is no `for`")
    scope = _members(fields, room) if "for" in fields else _scope({}, 1)
    room.hypotheses -= scope.size
    room.amounts -= scope.size * len(fields["urn"].value)
    if room.hypotheses < 0:
        raise entry.fault(f"this is past the limit of {limits.HYPOTHESES:,} hypotheses", "Take fewer values.")
    if room.amounts < 0:
        raise entry.fault(f"hypotheses times keys is past the limit of {limits.AMOUNTS:,} amounts")
    with entry.blamed():
        naming = Names.of(fields["name"].text("a name") if "name" in fields else None, scope.parameters)
    scope = _scope(dict(scope.parameters), scope.size, naming)
    return Family(naming, scope.parameters, scope.size, read_contents(fields["urn"], scope, notes)), scope


def _scope(parameters: dict[str, Rationals], size: int, naming: Names | None = None) -> Scope:
    def describe(member: int) -> str:
        if not (naming or parameters):
            return "this family"
        values = {name: column[np.array([member])] for name, column in parameters.items()}
        name = clip((naming or Names.of(None, parameters)).fill(values, 1)[0])
        return f"hypothesis '{name}'" if naming else f"at {name}"

    return Scope(parameters, size, describe)


def _members(fields: Mapping[str, Node], room: Room) -> Scope:
    scope = _scope({}, 1)
    pairs = fields["for"].pairs("`for`", "Write it as  for: {k: 0..6}")
    if not pairs:
        raise fields["for"].fault("`for` has no parameters", "Write it as  for: {k: 0..6}")
    most = room.combinations if "where" in fields else room.hypotheses
    for key, values in pairs:
        name = str(key.value)
        if name == "step" and len(pairs) > 1:
            raise key.fault("`step` here would be a parameter", "Write it inside the range, as in 0..1 step 0.1.")
        if not re.fullmatch(NAME, name) or name in WORDS or name in FUNCTIONS:
            raise key.fault(f"'{clip(name)}' cannot name a parameter", "Use one word, such as k or bias.")
        spans = [_span(item, scope) for item in (values.value if isinstance(values.value, list) else [values])]
        with scope.blamed(values):
            found = combine(scope.size, spans, most) if spans else (np.array([]), Rationals.of())
            if found is None:
                limit = (
                    f"{limits.COMBINATIONS:,} combinations"
                    if "where" in fields
                    else f"{limits.HYPOTHESES:,} hypotheses"
                )
                raise InputError(f"this is past the limit of {limit}", "Take fewer values, or a larger step.")
            members, column = found
            if not len(members):
                raise InputError(f"{name} has no values", "A range runs upwards, as in 0..6.")
        room.amounts -= len(members)
        if room.amounts < 0:
            raise values.fault(f"hypotheses times parameters is past the limit of {limits.AMOUNTS:,} values")
        scope = _scope({n: v[members] for n, v in scope.parameters.items()} | {name: column}, len(members))
        with scope.blamed(values):
            if whole.bits(bounded(column).top) > whole.FITS:
                refuse(abs(column.floor()) > _LARGEST, f"{name} is past the limit of 1e150")
    if "where" not in fields:
        return scope
    room.combinations -= scope.size
    with scope.blamed(fields["where"]):
        kept = np.flatnonzero(Formula(fields["where"].text("`where`")).holds(scope.parameters, scope.size))
        if not len(kept):
            raise InputError("no combination of the parameters meets this condition")
    return _scope({name: values[kept] for name, values in scope.parameters.items()}, len(kept))


def _span(node: Node, scope: Scope) -> Span:
    text = node.text("a parameter's value", _VALUES)
    with scope.blamed(node):
        if match := RANGE.fullmatch(text):
            last, *step = re.split(r"\sstep\s", match[2], maxsplit=1)
            if (
                not step
                and all(map(NUMBER.fullmatch, match.groups()))
                and 0 < read_number(last) - read_number(match[1]) < 1
            ):
                raise InputError(
                    f"in steps of 1, {clip(text)} has only one value", "Add a step, as in 0.1..0.9 step 0.1."
                )
            return Span(*(Formula(part.strip()).value(scope.parameters) for part in (match[1], last, *(step or "1"))))
        if re.fullmatch(r"[0-9.]+(-| to |:|\.\.\.|, ?)[0-9].*", text):
            raise InputError(f"'{clip(text)}' is neither a list nor a range", _VALUES)
        value = Formula(text).value(scope.parameters)
        return Span(value, value, Rationals.of(1))
