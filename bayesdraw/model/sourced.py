"""The outcomes of a scenario with several sources. Each is written source/outcome."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from .. import limits
from ..errors import ImpossibleDraw, InputError, clip
from ..labels import listing, loose, normal, suggestion, unguard
from .outcomes import Outcomes


class SourcedOutcomes(Outcomes):
    """Those of the first source, then those of the second, and so on."""

    def __init__(self, plain: Outcomes, by_source: Mapping[str, Outcomes]) -> None:
        """`plain` has the outcomes of all the sources together, without the sources' names."""
        if sum(own.size for own in by_source.values()) > limits.SOURCED_OUTCOMES:
            raise InputError(f"the outcomes of all the sources are past the limit of {limits.SOURCED_OUTCOMES:,}")
        self.plain, self.sources = plain, tuple(by_source)
        owned = [sorted(map(plain.find, own.labels(own.size))) for own in by_source.values()]
        self.source_of = np.repeat(np.arange(len(owned)), list(map(len, owned)))
        self.plain_of = np.concatenate(owned)
        self.table = np.full((len(owned), plain.size), -1)  # by source and plain outcome; -1 if the source lacks it
        self.table[self.source_of, self.plain_of] = np.arange(len(self.source_of))
        pairs = zip(self.source_of.tolist(), self.plain_of.tolist(), strict=True)
        super().__init__((f"{self.sources[source]}/{plain.label(each)}" for source, each in pairs), plain.observer)

    @cached_property
    def by_source(self) -> list[range]:
        starts = self.source_of.searchsorted(np.arange(len(self.sources) + 1)).tolist()
        return list(map(range, starts, starts[1:]))

    @cached_property
    def spellings(self) -> dict[str, int]:
        return self._words

    def match_source(self, text: str) -> int | None:
        """The source of this name, or else the only one that it fits loosely."""
        name = normal(unguard(text.strip()))
        if name in self.sources:
            return self.sources.index(name)
        fits = [source for source, key in enumerate(self._loose_sources) if key == loose(name)]
        return fits[0] if len(fits) == 1 else None

    @cached_property
    def _loose_sources(self) -> list[str]:
        return list(map(loose, self.sources))

    def find_source(self, text: str) -> int:
        source = self.match_source(text)
        if source is None:
            hint = suggestion(text, self.sources) or f"The sources are {listing(self.sources)}."
            raise InputError(f"'{clip(text.strip())}' is not a source", hint)
        return source

    def split(self, text: str) -> tuple[int | None, str]:
        """The source that a label starts with, if any, and the rest of it."""
        name, slash, rest = text.partition("/")
        source = self.match_source(name) if slash else None
        return source, text if source is None else rest

    def _fits(self, text: str) -> set[int]:
        """The source may be left off where only one has that outcome."""
        source, label = self.split(text)
        sources = self.table if source is None else self.table[source : source + 1]
        return set(sources[:, list(self.plain._fits(label))].ravel().tolist()) - {-1}

    def bare(self, text: str) -> str:
        return self.split(text)[1]

    def elsewhere(self, outcome: int) -> list[int]:
        return [other for other in self.table[:, self.plain_of[outcome]].tolist() if other not in (-1, outcome)]

    def mismatch(self, text: str) -> InputError:
        text = text.strip()
        source, label = self.split(text)
        if self.plain.match(label) is None:
            return super().mismatch(text)
        if source is not None:
            return self.lacking(source, label)
        options = listing([self.label(outcome) for outcome in sorted(self._fits(text))]).replace(" and ", " or ")
        return InputError(f"'{clip(text)}' does not say which source it is from", f"Write {options}.")

    def lacking(self, source: int, label: str) -> ImpossibleDraw:
        own = [self.plain.label(outcome) for outcome in self.plain_of[self.by_source[source]].tolist()]
        cause = f"{clip(label)} is impossible from {clip(self.sources[source])}: no hypothesis allows it"
        return ImpossibleDraw(cause, f"The outcomes of that source are {listing(own)}.")
