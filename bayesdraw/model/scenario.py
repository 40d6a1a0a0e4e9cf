"""A scenario file, understood."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..errors import CallError, InputError, Place
from .draws import Batch
from .hypotheses import Hypotheses
from .sources import AnyUrns


@dataclass(frozen=True, eq=False)
class Scenario:
    """It has hypotheses, a hidden urn, or both."""

    source: str
    title: str
    description: str
    hypotheses: Hypotheses | None
    urn: AnyUrns | None  # the hidden urn, if the file gives one
    truth: int | None  # the hypothesis that the file names as that urn
    traits: Mapping[str, list[str]]  # if its balls have traits: each trait's value for each kind of ball
    observed: tuple[Batch, ...] | None
    draws: int | None
    seed: int | None
    notes: tuple[str, ...]
    add: int  # the rule for contents that a call gives as the hidden urn
    new_entry: str  # how this file would list one more hypothesis, with %s in place of its name and its urn
    # Why the hypotheses' urns, or the hidden one, cannot be drawn from without replacement.
    hypotheses_obstacle: InputError | None
    urn_obstacle: InputError | None
    add_obstacle: CallError | None  # if the file has `add`: why replacement cannot be chosen at all
    bundled: bool = False

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}: {len(self.hypotheses or ()):,} hypotheses>"

    def with_replacement(self, replacement: bool | None, uses_urn: bool) -> Scenario:
        """As a call overrides it. None leaves it as it is."""
        if replacement is not None and self.add_obstacle:
            raise self.add_obstacle
        if replacement is None or replacement == (self.add == 0):
            return self
        obstacle = self.hypotheses_obstacle or (self.urn_obstacle if uses_urn else None)
        if obstacle and not replacement:
            raise obstacle
        add, hypotheses = 0 if replacement else -1, self.hypotheses
        if hypotheses:
            hypotheses = replace(hypotheses, urns=hypotheses.urns.with_add(add))
        urn = self.urn.with_add(add) if self.urn else None
        return replace(self, hypotheses=hypotheses, urn=urn, add=add)

    def require_hypotheses(self) -> Hypotheses:
        if self.hypotheses is None or self.traits:
            cause = "balls with traits are for prob alone" if self.hypotheses else "the scenario has no hypotheses"
            hint = "Ask about its urn with `bayesdraw prob`, or list plain urns under `hypotheses:`."
            raise InputError(cause, hint, Place(self.source))
        return self.hypotheses
