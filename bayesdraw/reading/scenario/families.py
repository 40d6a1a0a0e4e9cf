"""One entry of `hypotheses`: its parameters and its names."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, clip
from ...model.family import Family, Names
from ...numbers import integers
from ...numbers.formulas import FUNCTIONS, NAME, WORDS, Formula
from ...numbers.numerals import NUMBER, read_number
from ...numbers.operations import bounded, refuse
from ...numbers.rationals import Rationals
from .balls import RANGE, Scope
from .nodes import Node

_VALUES = "Write a list such as [4, 6, 8], or a range such as 0..6 or 0..1 step 0.01."
_LARGEST = 10**150  # so that the square of a parameter is still a float


class _Span(NamedTuple):
    """first..last step `step`, for each member so far."""

    first: Rationals
    last: Rationals
    step: Rationals

    def size(self, most: int) -> np.ndarray:
        refuse(self.step.top <= 0, "a step must be more than 0")
        return np.asarray(np.clip(((self.last - self.first) / self.step).floor() + 1, 0, most + 1), np.int64)

    def values(self, count: np.ndarray, member: np.ndarray) -> Rationals:
        steps = np.arange(len(member)) - integers.pick(count.cumsum() - count, member)
        return self.first[member] + Rationals(steps) * self.step[member]


class Room:
    """What the entries so far have left of the limits."""

    def __init__(self) -> None:
        self.hypotheses, self.combinations, self.amounts = limits.HYPOTHESES, limits.COMBINATIONS, limits.AMOUNTS


def read_family(entry: Node, fields: Mapping[str, Node], keys: int, room: Room) -> tuple[Family, Scope]:
    """`keys` is how many its urns have."""
    if "where" in fields and "for" not in fields:
        raise fields["where"].fault("`where` picks among the values of `for`, and there is no `for`")
    steps: dict[str, Fraction] = {}
    scope = _members(fields, room, steps) if "for" in fields else _scope({}, 1)
    room.hypotheses -= scope.size
    room.amounts -= scope.size * keys
    if room.hypotheses < 0:
        raise entry.fault(f"this is past the limit of {limits.HYPOTHESES:,} hypotheses", "Take fewer values.")
    if room.amounts < 0:
        raise entry.fault(f"hypotheses times keys is past the limit of {limits.AMOUNTS:,} amounts")
    with entry.blamed():
        naming = Names.of(fields["name"].text("a name") if "name" in fields else None, scope.parameters)
    return Family(naming, scope.parameters, scope.size, steps), _scope(dict(scope.parameters), scope.size, naming)


def _scope(parameters: dict[str, Rationals], size: int, naming: Names | None = None) -> Scope:
    def describe(member: int) -> str:
        if not (naming or parameters):
            return "this family"
        values = {name: column[np.array([member])] for name, column in parameters.items()}
        name = clip((naming or Names.of(None, parameters)).fill(values, 1)[0])
        return f"hypothesis '{name}'" if naming else f"at {name}"

    return Scope(parameters, size, describe)


def _members(fields: Mapping[str, Node], room: Room, steps: dict[str, Fraction]) -> Scope:
    """Also fills in the steps that are not whole."""
    scope = _scope({}, 1)
    pairs = fields["for"].pairs("`for`", "Write it as  for: {k: 0..6}")
    if not pairs:
        raise fields["for"].fault("`for` has no parameters", "Write it as  for: {k: 0..6}")
    most, limit = room.hypotheses, f"{limits.HYPOTHESES:,} hypotheses"
    if "where" in fields:
        most, limit = room.combinations, f"{limits.COMBINATIONS:,} combinations"
    for key, values in pairs:
        name = str(key.value)
        if name == "step" and len(pairs) > 1:
            raise key.fault("`step` here would be a parameter", "Write it inside the range, as in 0..1 step 0.1.")
        if not re.fullmatch(NAME, name) or name in WORDS or name in FUNCTIONS:
            raise key.fault(f"'{clip(name)}' cannot name a parameter", "Use one word, such as k or bias.")
        spans = [_span(item, scope) for item in (values.value if isinstance(values.value, list) else [values])]
        scope = _with_parameter(scope, name, spans, values, most, limit)
        if fine := [span.step.at(0) for span in spans if not span.step.is_whole()[0]]:
            steps[name] = min(fine)
        room.amounts -= scope.size
        if room.amounts < 0:
            raise values.fault(f"hypotheses times parameters is past the limit of {limits.AMOUNTS:,} values")
    if "where" not in fields:
        return scope
    room.combinations -= scope.size
    with scope.blamed(fields["where"]):
        kept = np.flatnonzero(Formula(fields["where"].text("`where`")).holds(scope.parameters, scope.size))
        if not len(kept):
            raise InputError("no combination of the parameters meets this condition")
    return _scope({name: values[kept] for name, values in scope.parameters.items()}, len(kept))


def _with_parameter(scope: Scope, name: str, spans: list[_Span], node: Node, most: int, limit: str) -> Scope:
    """Each member so far, once for each value of a new parameter."""
    with scope.blamed(node):
        counts = []
        for span in spans:
            counts.append(np.broadcast_to(span.size(most), scope.size))
            if (most := most - int(counts[-1].sum())) < 0:
                raise InputError(f"this is past the limit of {limit}", "Take fewer values, or a larger step.")
        if not any(count.any() for count in counts):
            raise InputError(f"{name} has no values", "A range runs upwards, as in 0..6.")
        members = [np.repeat(np.arange(scope.size), count) for count in counts]
        member = np.concatenate(members)
        values = Rationals.joined(list(map(_Span.values, spans, counts, members)), list(map(len, members)))
    if len(spans) > 1:
        order = member.argsort(kind="stable")
        member, values = member[order], values[order]
    scope = _scope({n: earlier[member] for n, earlier in scope.parameters.items()} | {name: values}, len(member))
    with scope.blamed(node):
        if integers.bits(bounded(values).top) > integers.FITS:
            refuse(abs(values.floor()) > _LARGEST, f"{name} is past the limit of 1e150")
    return scope


def _span(node: Node, scope: Scope) -> _Span:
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
            return _Span(*(Formula(part.strip()).value(scope.parameters) for part in (match[1], last, *(step or "1"))))
        if re.fullmatch(r"[0-9.]+(-| to |:|\.\.\.|, ?)[0-9].*", text):
            raise InputError(f"'{clip(text)}' is neither a list nor a range", _VALUES)
        value = Formula(text).value(scope.parameters)
        return _Span(value, value, Rationals.of(1))
