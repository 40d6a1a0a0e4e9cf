"""A scenario file, read and checked."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import starmap
from typing import Any

from ... import limits
from ...errors import CallError, InputError, Place, clip
from ...model.draws import Batch
from ...model.hypotheses import Hypotheses
from ...model.outcomes import Observer
from ...model.scenario import Scenario
from ...numbers.numerals import read_count
from ..observations import Observations
from ..text import read_chunks, source_name
from . import bundled, nodes
from .entries import new_entry, read_entries, source_names, two_meanings_of_p
from .hidden import read_hidden
from .nodes import Node, node_of
from .observer import read_seen_as
from .rules import Drawing, needs_replacement
from .several import joined
from .spelling import check_spelling
from .weights import read_prior

_KEYS = (
    "title",
    "description",
    "urn",
    "urns",
    "hypotheses",
    "replacement",
    "seen_as",
    "observed",
    "draws",
    "seed",
    "add",
)


def read_file(name: str) -> Scenario:
    """From a path, or the bare name of a bundled scenario."""
    path, is_bundled = bundled.find(name)
    data = b""
    for chunk in read_chunks(path):
        data += chunk
        if len(data) > limits.SCENARIO_BYTES:
            raise InputError("the scenario is past the limit of 1 MB", place=Place(name))
    content = nodes.decode(data, source_name(path))
    return replace(read_scenario(content, os.path.basename(path) if is_bundled else name), bundled=is_bundled)


def read_scenario(content: str, source: str) -> Scenario:
    notes: list[str] = []
    return _scenario(nodes.parse(content, source, notes), source, notes)


def read_mapping(mapping: Mapping[str, Any]) -> Scenario:
    return _scenario(node_of(mapping, "scenario"), "scenario", [])


def _scenario(root: Node, source: str, notes: list[str]) -> Scenario:
    fields = root.fields("a scenario", _KEYS, "`bayesdraw show urn` prints one to start from.")
    if not {"urn", "urns", "hypotheses"} & set(fields):
        raise root.fault("the scenario has neither `hypotheses` nor `urn`", "`bayesdraw show urn` prints an example.")
    observer, erring = read_seen_as(fields["seen_as"], notes) if "seen_as" in fields else (Observer({}), None)
    drawing = Drawing.read(fields, observer)
    entries = read_entries(fields["hypotheses"], drawing, notes) if "hypotheses" in fields else []
    hypotheses = None
    if entries:
        with fields.get("seen_as", root).blamed():
            urns = joined([entry.urns for entry in entries], source_names(entries), observer)
        hypotheses = Hypotheses(tuple(entry.family for entry in entries), urns, read_prior(entries, notes))
        notes += two_meanings_of_p(entries, hypotheses)
    hidden = read_hidden(fields, hypotheses, notes)
    if hidden.traits and observer.seen_as:
        raise fields["seen_as"].fault("`seen_as` does not apply to balls with traits", "Give them another trait.")
    written = [(e.written[name].node, urns.contents, e.scope) for e in entries for name, urns in e.urns.items()]
    notes += check_spelling([urn[:2] for urn in (*written, *hidden.written)], fields.get("seen_as"), observer)
    add_node = drawing.add or next((entry.fields["add"] for entry in entries if "add" in entry.fields), None)
    clash = "`add` says what a draw does, so it cannot be used with --replacement or --no-replacement"
    scenario = Scenario(
        source=source,
        title=" ".join(fields["title"].text("the title").split()) if "title" in fields else os.path.basename(source),
        description=fields["description"].text("the description").strip() if "description" in fields else "",
        hypotheses=hypotheses,
        urn=hidden.urns(hypotheses, drawing),
        truth=hidden.truth,
        traits=hidden.traits,
        observed=_observed(fields["observed"], hypotheses) if "observed" in fields else None,
        draws=_count(fields["draws"], "`draws`") if "draws" in fields else None,
        seed=_seed(fields["seed"]) if "seed" in fields else None,
        notes=tuple(dict.fromkeys(notes)),
        add=drawing.for_given_urns(hypotheses),
        new_entry=new_entry(fields["hypotheses"], entries) if entries else "",
        hypotheses_obstacle=erring or next(filter(None, starmap(needs_replacement, written)), None),
        urn_obstacle=next(filter(None, starmap(needs_replacement, hidden.written)), None),
        add_obstacle=CallError(clash, "Leave the flag out, or change `add`.", add_node.place) if add_node else None,
    )
    return scenario if drawing.replacement else scenario.with_replacement(False, uses_urn=True)


def _count(node: Node, what: str) -> int:
    with node.blamed():
        return read_count(node.text(what))


def _seed(node: Node) -> int:
    if not re.fullmatch(r"[0-9](_?[0-9]){0,299}", node.text("`seed`")):
        raise node.fault(f"'{clip(str(node.value))}' is not a seed", "A seed is a whole number, 0 or more.")
    return int(node.text("`seed`"))


def _observed(node: Node, hypotheses: Hypotheses | None) -> tuple[Batch, ...]:
    if hypotheses is None:
        raise node.fault("`observed` needs `hypotheses` to weigh")
    observations = Observations(hypotheses.outcomes)
    for item in node.value if isinstance(node.value, list) else [node]:
        if not isinstance(item.value, dict):
            with item.blamed():
                text = item.text("a draw", "Write an outcome, or a tally such as {heads: 3, tails: 1}.")
                add = observations.add if item is node else observations.add_item
                add(text)
            continue
        counts: Counter[int] = Counter()
        for key, value in item.pairs("a tally"):
            with key.blamed():
                observations.count_in(counts, str(key.value), _count(value, "a count"))
        with item.blamed():
            observations.add_tally(counts)
    return tuple(observations.take())
