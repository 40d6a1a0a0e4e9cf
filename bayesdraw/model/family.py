"""A family: one hypothesis for each combination of its parameters' values. A named hypothesis is a family of one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..numbers.formulas import NAME, Parameters

REFERENCE = re.compile(rf"\$({NAME})|\$\{{({NAME})\}}")
_NUMERALS = re.compile(r"[-0-9./]")


class Names(NamedTuple):
    """A pattern for names. `$k red` has the parts ("", "k", " red"): text and parameters by turns."""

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
        """The text of the pattern without its digits. Two families can share a name only if their skeletons match."""
        return _NUMERALS.sub("", "".join(self.parts[::2]))

    def tell_apart(self, parameters: Parameters) -> bool:
        """Whether different values are sure to give different names."""
        between = self.parts[2:-1:2]
        return set(self.parts[1::2]) == set(parameters) and all(_NUMERALS.sub("", text) for text in between)


class Family(NamedTuple):
    naming: Names
    parameters: Parameters
    size: int
    steps: Mapping[str, Fraction]  # of the parameters whose range has a step that is not whole
    p_is: str | None = None  # in an `unknown` of two outcomes, the one whose chance is the parameter p

    def names(self, members: np.ndarray) -> list[str]:
        return self.naming.fill({name: values[members] for name, values in self.parameters.items()}, len(members))
