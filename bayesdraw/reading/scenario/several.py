"""The `urns` key, which gives each source of draws an urn of its own; and putting the urns of a file together."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, clip
from ...labels import listing, suggestion
from ...model.contents import Contents
from ...model.outcomes import Observer
from ...model.sourced import SourcedOutcomes
from ...model.sources import AnyUrns, Sources
from ...model.urns import Urns
from .nodes import Node
from .observer import seen_among

EVERY = ""  # in place of a source's name, for an urn that serves them all
_EXAMPLE = "Write it as  urns: {A: {red: 3, blue: 1}, B: {unknown: [red, blue]}}"


class Written(NamedTuple):
    """An urn as the file has it."""

    node: Node
    unknown: bool = False


def written_urns(fields: Mapping[str, Node]) -> dict[str, Written]:
    """By source, from whichever of `urn`, `unknown` and `urns` is among these keys."""
    keys = [key for key in ("urn", "unknown", "urns") if key in fields]
    if len(keys) > 1:
        raise fields[keys[1]].fault(f"`{keys[1]}` stands in place of `{keys[0]}`, and this has both", "Keep one.")
    if keys != ["urns"]:
        return {EVERY: Written(fields[keys[0]], keys == ["unknown"])} if keys else {}
    pairs = fields["urns"].pairs("`urns`", _EXAMPLE)
    if not 0 < len(pairs) <= limits.SOURCES:
        raise fields["urns"].fault(f"`urns` must name from 1 source up to the limit of {limits.SOURCES}", _EXAMPLE)
    return {str(name.value): _of_source(name, urn) for name, urn in pairs}


def _of_source(name: Node, urn: Node) -> Written:
    if "/" in str(name.value):
        raise name.fault("a source's name cannot hold a /", "Its outcomes are written source/outcome.")
    if isinstance(urn.value, str):
        raise urn.fault(f"the source '{clip(str(name.value))}' needs an urn", _EXAMPLE)
    if isinstance(urn.value, dict) and any(not isinstance(value.value, str) for _, value in urn.value.values()):
        [written] = written_urns(urn.fields("a source", ("unknown", "urn"), _EXAMPLE)).values()
        return written
    return Written(urn)


def check_sources(names: Sequence[str], given: Mapping[str, object]) -> None:
    """Every `urns` names the same sources."""
    if EVERY in given:
        return
    if not names:
        raise InputError("this names sources, and no hypothesis does", "Give one urn, or give a hypothesis `urns`.")
    if extra := [name for name in given if name not in names]:
        hint = suggestion(extra[0], names) or f"Every `urns` names the same sources. The first has {listing(names)}."
        raise InputError(f"'{clip(extra[0])}' is not a source elsewhere", hint)
    if missing := [name for name in names if name not in given]:
        raise InputError(f"there is no urn for the source {listing(missing)}", "Give every source an urn.")


def joined(entries: Sequence[Mapping[str, Urns]], names: Sequence[str], observer: Observer) -> AnyUrns:
    """The urns of all the entries, side by side."""
    if not names:
        return Urns.joined([entry[EVERY] for entry in entries], observer)
    each = {name: Urns.joined([entry.get(name) or entry[EVERY] for entry in entries], observer) for name in names}
    plain = Contents.joined([urns.contents for entry in entries for urns in entry.values()]).seen_by(observer).outcomes
    outcomes = SourcedOutcomes(plain, {name: urns.outcomes for name, urns in each.items()})
    each = {name: Urns(replace(urns.contents, outcomes=plain), urns.add) for name, urns in each.items()}
    shared = np.repeat([EVERY in entry for entry in entries], [len(next(iter(entry.values()))) for entry in entries])
    return Sources(each, shared, outcomes)


def hidden_among(given: Mapping[str, Contents], urns: AnyUrns, with_rule: Callable[[Contents], Urns]) -> AnyUrns:
    """A hidden urn, from its contents by source, with the outcomes of the hypotheses' urns."""
    check_sources(urns.outcomes.sources, given)
    each = {
        name: with_rule(seen_among(given[name if name in given else EVERY], theirs.contents))
        for name, theirs in urns.by_source.items()
    }
    if not isinstance(urns, Sources):
        return each[EVERY]
    for source, urn in enumerate(each.values()):
        if len(strays := np.flatnonzero((urn.contents.table[:, 0] > 0) & (urns.outcomes.table[source] < 0))):
            raise urns.outcomes.lacking(source, urn.outcomes.label(int(strays[0])))
    return Sources(each, np.array([EVERY in given]), urns.outcomes)
