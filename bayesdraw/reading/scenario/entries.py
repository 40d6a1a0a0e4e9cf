"""The `hypotheses` key as a whole: its entries, their priors and their shares."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, clip
from ...model.contents import Contents
from ...model.family import Family
from ...model.prior import Prior, Share, check_some, check_weights
from ...numbers.numerals import NUMBER, read_number, value_text
from ...numbers.rationals import Rationals
from .balls import Scope, read_contents
from .families import Room, read_family
from .nodes import Node

_KEYS = ("name", "urn", "prior", "for", "where", "share")
_EXAMPLE = "Write each as  - {name: fair, urn: {heads: 1, tails: 1}}"


class Entry(NamedTuple):
    node: Node
    fields: dict[str, Node]
    family: Family
    scope: Scope
    contents: Contents


def read_entries(node: Node, notes: list[str]) -> list[Entry]:
    if isinstance(node.value, dict):
        written = [(key, _named(key, value)) for key, value in node.pairs("`hypotheses`")]
    else:
        written = [
            (item, item.fields("a hypothesis", _KEYS, _EXAMPLE)) for item in node.items("`hypotheses`", _EXAMPLE)
        ]
    if not written:
        raise node.fault("there are no hypotheses", _EXAMPLE)
    room, entries = Room(), []
    for item, fields in written:
        family, scope = read_family(item, fields, room)
        entries.append(Entry(item, fields, family, scope, read_contents(fields["urn"], scope, notes)))
    _check_names(entries)
    return entries


def _named(name: Node, node: Node) -> dict[str, Node]:
    """A name maps to an urn or to an entry. `for` could be a ball, so only `urn` or nesting marks an entry."""
    if name.value in _KEYS and isinstance(node.value, str):
        raise name.fault(f"'{name.value}' stands where a hypothesis should start", "Start each entry with '- '.")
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


def read_prior(entries: Sequence[Entry], notes: list[str]) -> Prior:
    sizes = [entry.family.size for entry in entries]
    mixed = len(entries) > 1 and any("for" in entry.fields for entry in entries)
    has_shares = mixed or any("share" in entry.fields for entry in entries)
    key = "share" if has_shares else "prior"
    lacking = [entry for entry in entries if key not in entry.fields]
    if lacking and mixed:
        cause = "beside a family, every entry needs a `share`, and this one has none"
        hint = "Add  share: 1  to each to weigh the entries alike, however many members each has."
        raise lacking[0].node.fault(cause, hint)
    if lacking and len(lacking) < len(entries):
        raise lacking[0].node.fault(f"this hypothesis has no {key}, and others have", "Give one to all or to none.")
    if lacking:
        return Prior(sum(sizes))
    parts = [_weights(entry) for entry in entries]
    given = [entry.fields[key] for entry in entries]
    if not has_shares:
        if len(entries) > 1 or isinstance(given[0].value, list):
            _note_total(given, "prior", notes)
        with given[0].blamed():
            return Prior(sum(sizes), check_some(Rationals.joined(parts, sizes)))
    shares, start = [], 0
    for entry, node, weights in zip(entries, given, parts, strict=True):
        with entry.scope.blamed(node):
            share = check_weights(entry.scope._replace(parameters={}).value(node, "a share"), "share").at(0)
        if "for" not in entry.fields and weights.at(0) != 1:
            notes.append(
                f"{entry.fields['prior'].place}: beside a `share`, the `prior` of one hypothesis has no effect."
            )
        if share:
            with entry.fields.get("prior", node).blamed():
                check_some(weights)
        shares.append(Share(slice(start, start + entry.family.size), share))
        start += entry.family.size
    with given[0].blamed():
        check_some(Rationals.of(*(share.weight for share in shares)), "share")
    _note_total(given, "share", notes)
    return Prior(start, Rationals.joined(parts, sizes), tuple(shares))


def _weights(entry: Entry) -> Rationals:
    node, size = entry.fields.get("prior"), entry.family.size
    if node is None:
        return Rationals.of(1)
    if isinstance(node.value, list) and "for" in entry.fields:
        if len(node.value) != size:
            raise node.fault(f"there are {len(node.value):,} weights for {size:,} hypotheses", "Give one for each.")
        weights = Rationals.of(*(entry.scope._replace(parameters={}).value(n, "a prior").at(0) for n in node.value))
    else:
        weights = entry.scope.value(node, "a prior")
    with entry.scope.blamed(node):
        return check_weights(weights)


def _note_total(nodes: Sequence[Node], noun: str, notes: list[str]) -> None:
    texts = [str(item.value) for node in nodes for item in (node.value if isinstance(node.value, list) else [node])]
    if note := missed_total(texts, noun):
        notes.append(f"{nodes[0].place}: {note}")


def missed_total(texts: Sequence[str], noun: str) -> str:
    """A note if weights were written as decimals, and so look like probabilities, but do not total 1."""
    if not all(map(NUMBER.fullmatch, texts)) or all("/" in text or text.strip().isdigit() for text in texts):
        return ""
    total = Fraction(0)
    for text in texts:
        total += read_number(text)
        if total.denominator.bit_length() > 4 * limits.FORMULA_DIGITS:
            return ""
    return "" if total == 1 else f"the {noun}s total {clip(value_text(total), 24)}, so they were scaled to total 1."
