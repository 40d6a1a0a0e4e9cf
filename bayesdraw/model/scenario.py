"""A scenario file, understood."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError, Place
from .draws import Batch
from .hypotheses import Hypotheses
from .outcomes import SeenAs
from .urn import Traits, Urn


@dataclass(frozen=True, eq=False)
class Scenario:
    source: str
    title: str
    description: str
    hypotheses: Hypotheses | None
    hidden: Urn | Traits | int | None  # its contents, a hypothesis, or one to be picked by the prior
    seen_as: SeenAs
    replacement: bool
    observed: tuple[Batch, ...] | None
    draws: int | None
    seed: int | None
    notes: tuple[str, ...]
    # What stands in the way of drawing without replacement, should a call ask for that.
    uncounted_hidden: InputError | None
    uncounted: InputError | None

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}: {len(self.hypotheses or ()):,} hypotheses>"

    def with_hypotheses(self) -> Hypotheses:
        if self.hypotheses is None or isinstance(self.hidden, Traits):
            cause = "balls with traits are for prob alone" if self.hypotheses else "the scenario has no hypotheses"
            hint = "Ask about its urn with `bayesdraw prob`, or list plain urns under `hypotheses:`."
            raise InputError(cause, hint, Place(self.source))
        return self.hypotheses
