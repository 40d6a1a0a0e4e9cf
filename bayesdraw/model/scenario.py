"""A scenario file, understood."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..errors import InputError, Place
from .draws import Batch
from .hypotheses import Hypotheses
from .urns import WITH_REPLACEMENT, WITHOUT_REPLACEMENT, Urns


@dataclass(frozen=True, eq=False)
class Scenario:
    source: str
    title: str
    description: str
    hypotheses: Hypotheses | None
    urn: Urns | None  # the hidden urn, if the file gives one
    truth: int | None  # the hypothesis that the file names as that urn
    traits: Mapping[str, list[str]]  # if its balls have traits: each trait's value for each kind of ball
    observed: tuple[Batch, ...] | None
    draws: int | None
    seed: int | None
    notes: tuple[str, ...]
    # Why the hypotheses' urns, or the hidden one, cannot be drawn from without replacement.
    hypotheses_obstacle: InputError | None
    urn_obstacle: InputError | None

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}: {len(self.hypotheses or ()):,} hypotheses>"

    def with_replacement(self, replacement: bool | None, uses_urn: bool) -> Scenario:
        """As a call overrides it. None leaves it as it is."""
        if replacement is None:
            return self
        obstacle = self.hypotheses_obstacle or (self.urn_obstacle if uses_urn else None)
        if obstacle and not replacement:
            raise obstacle
        add, hypotheses = WITH_REPLACEMENT if replacement else WITHOUT_REPLACEMENT, self.hypotheses
        if hypotheses:
            hypotheses = replace(hypotheses, urns=Urns(hypotheses.urns.contents, add))
        return replace(self, hypotheses=hypotheses, urn=Urns(self.urn.contents, add) if self.urn else None)

    def require_hypotheses(self) -> Hypotheses:
        if self.hypotheses is None or self.traits:
            cause = "balls with traits are for prob alone" if self.hypotheses else "the scenario has no hypotheses"
            hint = "Ask about its urn with `bayesdraw prob`, or list plain urns under `hypotheses:`."
            raise InputError(cause, hint, Place(self.source))
        return self.hypotheses
