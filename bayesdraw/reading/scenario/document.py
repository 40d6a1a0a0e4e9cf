"""A scenario file, read and checked."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ... import limits
from ...errors import InputError, Place, clip
from ...model.contents import Contents
from ...model.draws import Batch
from ...model.hypotheses import Hypotheses
from ...model.outcomes import Observer
from ...model.scenario import Scenario
from ...model.urns import WITH_REPLACEMENT, Urns
from ...numbers.numerals import read_count
from ..observations import Observations
from ..text import text_blocks
from . import bundled, nodes
from .balls import Scope, read_contents, read_traits
from .entries import read_entries, read_prior
from .nodes import Node, node_of
from .observer import read_seen_as, seen_among
from .spelling import check_spelling

_HIDDEN = Scope.of_one("the hidden urn")
_KEYS = ("title", "description", "urn", "hypotheses", "replacement", "seen_as", "observed", "draws", "seed")
_NEEDS_COUNTS = "Write whole numbers of balls, as in {heads: 50, tails: 50}, or draw with replacement."


def read_file(name: str) -> Scenario:
    """From a path, or the bare name of a bundled scenario."""
    path, notes = bundled.find(name)
    content = ""
    for _, block in text_blocks(path):
        content += block
        if len(content.encode()) > limits.SCENARIO_BYTES:
            raise InputError("the scenario is past the limit of 1 MB", place=Place(name))
    return read_scenario(content, os.path.basename(path) if notes else name, notes)


def read_scenario(content: str, source: str, notes: Sequence[str] = ()) -> Scenario:
    notes = list(notes)
    return _scenario(nodes.parse(content, source, notes), source, notes)


def read_mapping(mapping: Mapping[str, Any]) -> Scenario:
    return _scenario(node_of(mapping, "scenario"), "scenario", [])


def _scenario(root: Node, source: str, notes: list[str]) -> Scenario:
    fields = root.fields("a scenario", _KEYS, "`bayesdraw show urn` prints one to start from.")
    if "urn" not in fields and "hypotheses" not in fields:
        raise root.fault("the scenario has neither `hypotheses` nor `urn`", "`bayesdraw show urn` prints an example.")
    replacement = _yes_or_no(fields["replacement"]) if "replacement" in fields else True
    observer, erring = read_seen_as(fields["seen_as"], notes) if "seen_as" in fields else (Observer({}), None)
    entries = read_entries(fields["hypotheses"], notes) if "hypotheses" in fields else []
    hypotheses = None
    if entries:
        with fields.get("seen_as", root).blamed():
            contents = Contents.joined([entry.contents for entry in entries]).seen_by(observer)
        families = tuple(entry.family for entry in entries)
        hypotheses = Hypotheses(families, Urns(contents, WITH_REPLACEMENT), read_prior(entries, notes))
    hidden = _hidden(fields, hypotheses, notes) if "urn" in fields else _Hidden()
    written = [(entry.fields["urn"], entry.contents) for entry in entries]
    own = [(fields["urn"], hidden.contents)] if hidden.contents and hidden.row is None and not hidden.traits else []
    notes += check_spelling(written + own, fields.get("seen_as"), observer)
    urn = hidden.contents
    if urn and hidden.row is None:
        with fields["urn"].blamed():
            urn = (
                seen_among(urn, hypotheses.urns.contents)
                if hypotheses and own
                else (urn if hidden.traits else urn.urn(0)).seen_by(observer)
            )
    uncounted = (_uncounted(entry.fields["urn"], entry.contents, entry.scope) for entry in entries)
    scenario = Scenario(
        source=source,
        title=" ".join(fields["title"].text("the title").split()) if "title" in fields else os.path.basename(source),
        description=fields["description"].text("the description").strip() if "description" in fields else "",
        hypotheses=hypotheses,
        urn=Urns(urn, WITH_REPLACEMENT) if urn else None,
        truth=hidden.row,
        traits=hidden.traits or {},
        observed=_observed(fields["observed"], hypotheses) if "observed" in fields else None,
        draws=_count(fields["draws"], "`draws`") if "draws" in fields else None,
        seed=_seed(fields["seed"]) if "seed" in fields else None,
        notes=tuple(dict.fromkeys(notes)),
        hypotheses_obstacle=erring or next(filter(None, uncounted), None),
        urn_obstacle=_uncounted(*own[0], _HIDDEN) if own else None,
    )
    return scenario.with_replacement(replacement, uses_urn=True)


class _Hidden(NamedTuple):
    contents: Contents | None = None
    row: int | None = None  # if it names a hypothesis
    traits: dict[str, list[str]] | None = None


def _hidden(fields: dict[str, Node], hypotheses: Hypotheses | None, notes: list[str]) -> _Hidden:
    node = fields["urn"]
    if isinstance(node.value, str) and hypotheses:
        with node.blamed():
            row = hypotheses.find(node.value)
        return _Hidden(hypotheses.urns.contents.urn(row), row)
    if not (isinstance(node.value, list) and node.value and isinstance(node.value[0].value, dict)):
        return _Hidden(read_contents(node, _HIDDEN, notes))
    if "seen_as" in fields and fields["seen_as"].value:
        raise fields["seen_as"].fault("`seen_as` does not apply to balls with traits", "Give them another trait.")
    contents, traits = read_traits(node)
    return _Hidden(contents, traits=traits)


def _yes_or_no(node: Node) -> bool:
    word = node.text("`replacement`").lower()
    if word not in ("true", "yes", "false", "no"):
        raise node.fault(f"`replacement` cannot be '{clip(word)}'", "Write true or false.")
    return word in ("true", "yes")


def _count(node: Node, what: str) -> int:
    with node.blamed():
        return read_count(node.text(what))


def _seed(node: Node) -> int:
    if not re.fullmatch(r"[0-9](_?[0-9]){0,299}", node.text("`seed`")):
        raise node.fault(f"'{clip(str(node.value))}' is not a seed", "A seed is a whole number, 0 or more.")
    return int(node.text("`seed`"))


def _uncounted(node: Node, contents: Contents, scope: Scope) -> InputError | None:
    if contents.counted.all():
        return None
    who = scope.describe(int(contents.counted.argmin()))
    return node.fault(f"drawing without replacement needs counts, and {who} has probabilities", _NEEDS_COUNTS)


def _observed(node: Node, hypotheses: Hypotheses | None) -> tuple[Batch, ...]:
    if hypotheses is None:
        raise node.fault("`observed` needs `hypotheses` to weigh")
    observations = Observations(hypotheses.outcomes)
    for item in node.value if isinstance(node.value, list) else [node]:
        if not isinstance(item.value, dict):
            with item.blamed():
                text = item.text("a draw", "Write an outcome, or a tally such as {heads: 3, tails: 1}.")
                observations.add(text, pairs_run_on=item is node)
            continue
        counts: Counter[int] = Counter()
        for key, value in item.pairs("a tally"):
            with key.blamed():
                observations.count_in(counts, str(key.value), _count(value, "a count"))
        with item.blamed():
            observations.add_tally(counts)
    return tuple(observations.take())
