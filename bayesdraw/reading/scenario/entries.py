"""The `hypotheses` key as a whole: its entries, and their names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError, clip
from ...model.family import Family
from ...model.hypotheses import Hypotheses
from ...model.urns import Urns
from .balls import EXAMPLE, Scope, read_contents
from .families import Room, read_family
from .nodes import Node
from .rules import Drawing
from .several import EVERY, Written, check_sources, written_urns

_KEYS = ("name", "urn", "prior", "for", "where", "share", "unknown", "urns", "add")
_EXAMPLE = "Write each as  - {name: fair, urn: {heads: 1, tails: 1}}"


class Entry(NamedTuple):
    node: Node
    fields: dict[str, Node]
    family: Family
    scope: Scope
    written: dict[str, Written]  # by source, as is the next
    urns: dict[str, Urns]


def read_entries(node: Node, drawing: Drawing, notes: list[str]) -> list[Entry]:
    if isinstance(node.value, dict):
        written = [(key, _named(key, value, notes)) for key, value in node.pairs("`hypotheses`")]
    else:
        written = [
            (item, item.fields("a hypothesis", _KEYS, _EXAMPLE)) for item in node.items("`hypotheses`", _EXAMPLE)
        ]
    if not written:
        raise node.fault("there are no hypotheses", _EXAMPLE)
    room = Room()
    entries = [_entry(item, fields, drawing, room, notes) for item, fields in written]
    _check_names(entries)
    names = source_names(entries)
    for entry in entries:
        with entry.fields.get("urns", entry.node).blamed():
            check_sources(names, entry.urns)
    return entries if names else [_with_p(entry, drawing) for entry in entries]


def source_names(entries: Sequence[Entry]) -> list[str]:
    return next((list(entry.urns) for entry in entries if EVERY not in entry.urns), [])


def _entry(node: Node, fields: dict[str, Node], drawing: Drawing, room: Room, notes: list[str]) -> Entry:
    if not (written := written_urns(fields)):
        raise node.fault("this hypothesis has no urn", f"Add `urn:` or `unknown:`. {EXAMPLE}")
    family, scope = read_family(node, fields, sum(len(urn.node.value) for urn in written.values()), room)

    def read(urn: Written) -> Urns:
        if urn.unknown:
            return drawing.unknown(urn.node, scope, fields.get("add"), notes)
        return drawing.known(read_contents(urn.node, scope, notes), scope, fields.get("add"))

    return Entry(node, fields, family, scope, written, {source: read(urn) for source, urn in written.items()})


def _with_p(entry: Entry, drawing: Drawing) -> Entry:
    """An `unknown` of two outcomes has the parameter p."""
    if "unknown" not in entry.fields or "p" in entry.family.parameters:
        return entry
    outcomes = entry.urns[EVERY].contents.seen_by(drawing.observer).outcomes
    return entry._replace(family=entry.family._replace(p_is=outcomes.label(0))) if outcomes.size == 2 else entry


def new_entry(node: Node, entries: Sequence[Entry]) -> str:
    """How one more hypothesis would be written in this file, with %s in place of its name and its urn."""
    fields = entries[0].fields
    weight = "share: 1, " if "share" in fields or "for" in fields else "prior: 1, " if "prior" in fields else ""
    line = f"- {{name: %s, {weight}%s}}" if isinstance(node.value, list) else f"%s: {{{weight}%s}}"
    return f"{line}  # and give the family share: 1" if "for" in fields and "share" not in fields else line


def _named(name: Node, node: Node, notes: list[str]) -> dict[str, Node]:
    """A name maps to an urn or to an entry. `for` could be a ball, so only `urn` or nesting marks an entry."""
    if name.value in _KEYS and isinstance(node.value, str):
        raise name.fault(f"'{name.value}' stands where a hypothesis should start", "Start each entry with '- '.")
    if name.value == "unknown" and isinstance(node.value, list):
        notes.append(f'{name.place}: "unknown" is a name here. For unknown contents, write  NAME: {{unknown: [...]}}')
    if node.value == "unknown":
        raise node.fault(
            "`unknown` needs its outcomes", f"Write it as  {clip(str(name.value))}: {{unknown: [heads, tails]}}"
        )
    values = {key: value for key, (_, value) in node.value.items()} if isinstance(node.value, dict) else {}
    if "urn" not in values and all(isinstance(value.value, str) for value in values.values()):
        for key in values:
            if key.lower() in ("prior", "priors"):
                hint = "Write it as  {prior: 2, urn: {heads: 1, tails: 1}}"
                raise values[key].fault(f"`{key}` stands among the balls of an urn", hint)
        return {"name": name, "urn": node}
    return {"name": name} | node.fields("a hypothesis", _KEYS[1:])


def _check_names(entries: Sequence[Entry]) -> None:
    alike: dict[str, list[Entry]] = {}
    for entry in entries:
        alike.setdefault(entry.family.naming.skeleton, []).append(entry)
    for group in alike.values():
        if len(group) == 1 and _surely_distinct(group[0]):
            continue
        seen: dict[str, Node] = {}
        for entry in group:
            node = entry.fields.get("name", entry.node)
            for name in entry.family.naming.fill(entry.family.parameters, entry.family.size):
                if name in seen:
                    hint = "Give each value once, and put every parameter in the name, as in $k red."
                    hint = hint if seen[name] is node else "Give each its own name."
                    raise InputError(f"two hypotheses are named '{clip(name)}'", hint, node.place, seen[name].place)
                seen[name] = node


def _surely_distinct(entry: Entry) -> bool:
    """Whether the names differ, where that can be told without making a million of them."""
    family = entry.family
    if family.size == 1:
        return True
    lists = any(isinstance(values.value, list) for _, values in entry.fields["for"].pairs("`for`"))
    if not family.naming.tell_apart(family.parameters):
        return False
    if not lists:
        return True
    columns = np.array([np.broadcast_to(values.floats(), family.size) for values in family.parameters.values()])
    columns = columns[:, np.lexsort(columns)]
    return bool((columns[:, 1:] != columns[:, :-1]).any(axis=0).all())


def two_meanings_of_p(entries: Sequence[Entry], hypotheses: Hypotheses) -> Iterator[str]:
    for entry in entries:
        if entry.family.p_is and hypotheses.outcome_of("p") is None:
            chance, place = clip(entry.family.p_is), entry.fields["unknown"].place
            yield f"{place}: here p is the chance of {chance}, and elsewhere it is not. Ask for P({chance})."
            return
