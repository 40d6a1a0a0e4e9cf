"""A family: one hypothesis for each combination of its parameters' values. A named hypothesis is a family of one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from . import functions, whole
from .formula import NAME, Parameters
from .rationals import Rationals
from .urn import Contents

REFERENCE = re.compile(rf"\$({NAME})|\$\{{({NAME})\}}")
_NUMERALS = re.compile(r"[-0-9./]")


class Span(NamedTuple):
    """first..last step `step`."""

    first: Rationals
    last: Rationals
    step: Rationals


def combine(size: int, spans: Sequence[Span], most: int) -> tuple[np.ndarray, Rationals] | None:
    """Each member again for each value of a new parameter: which member, and the value. None if more than `most`."""
    counts = []
    for first, last, step in spans:
        functions.refuse(step.top <= 0, "a step must be more than 0")
        count = np.clip(((last - first) / step).floor() + 1, 0, most + 1).astype(np.int64)
        counts.append(np.broadcast_to(count, size))
        most -= int(counts[-1].sum())
        if most < 0:
            return None
    members, values = [], []
    for (first, _, step), count in zip(spans, counts, strict=True):
        member = np.repeat(np.arange(size), count)
        steps = np.arange(len(member)) - whole.pick(count.cumsum() - count, member)
        members.append(member)
        values.append(first[member] + Rationals(steps) * step[member])
    if len(spans) == 1:
        return members[0], values[0]
    member = np.concatenate(members)
    order = member.argsort(kind="stable")
    return member[order], Rationals.joined(values, list(map(len, members)))[order]


class Names(NamedTuple):
    """A name such as `$k red`: texts and parameters by turns, with a text at each end."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, name: str | None, parameters: Parameters) -> Names:
        if name is None:
            if not parameters:
                raise InputError("this hypothesis has no name", "Add one, as in  name: fair")
            name = " ".join(f"{parameter}=${{{parameter}}}" for parameter in parameters)
        parts, start = [], 0
        for match in REFERENCE.finditer(name):
            if (parameter := match[1] or match[2]) in parameters:
                parts += [name[start : match.start()], parameter]
                start = match.end()
        return cls((*parts, name[start:]))

    def fill(self, parameters: Parameters, size: int) -> list[str]:
        if len(self.parts) == 1:
            return [self.parts[0]] * size
        template = "%s".join(text.replace("%", "%%") for text in self.parts[::2])
        values = [parameters[name].texts(size) for name in self.parts[1::2]]
        return list(map(template.__mod__, zip(*values, strict=True)))

    @property
    def skeleton(self) -> str:
        """What every name shares once its numbers are struck out. Names with different skeletons differ."""
        return _NUMERALS.sub("", "".join(self.parts[::2]))

    def tell_apart(self, parameters: Parameters) -> bool:
        """Whether different values are sure to give different names."""
        between = self.parts[2:-1:2]
        return set(self.parts[1::2]) == set(parameters) and all(_NUMERALS.sub("", text) for text in between)


class Family(NamedTuple):
    naming: Names
    parameters: Parameters
    size: int
    contents: Contents

    def names(self, members: np.ndarray) -> list[str]:
        return self.naming.fill({name: values[members] for name, values in self.parameters.items()}, len(members))
