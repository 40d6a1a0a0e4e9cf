"""A scenario file, read and checked."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import InputError, Place, clip
from ..model import limits
from ..model.draws import Batch
from ..model.hidden import Hidden
from ..model.hypotheses import Hypotheses
from ..model.numbers import read_count
from ..model.outcomes import Outcomes
from ..model.scenario import Scenario
from ..model.urn import Contents, Traits, Urn
from ..model.urns import Urns
from . import bundled, nodes, text
from .hypotheses import read_entries, read_prior
from .nodes import Node
from .observations import Observations
from .observer import read_seen_as
from .spelling import check_spelling
from .urns import Scope, read_contents, read_traits

KEYS = ("title", "description", "urn", "hypotheses", "replacement", "seen_as", "observed", "draws", "seed")
_NEEDS_COUNTS = "Write whole numbers of balls, as in {heads: 50, tails: 50}, or draw with replacement."


def read_file(name: str) -> Scenario:
    """From a path, or the bare name of a bundled scenario."""
    path, notes = bundled.find(name)
    content = ""
    for _, block in text.blocks(path):
        content += block
        if len(content.encode()) > limits.SCENARIO_BYTES:
            raise InputError("the scenario is past the limit of 1 MB", place=Place(name))
    return read_scenario(content, os.path.basename(path) if notes else name, notes)


def read_scenario(content: str, source: str, notes: Sequence[str] = ()) -> Scenario:
    notes = list(notes)
    root = nodes.parse(content, source, notes)
    fields = root.fields("a scenario", KEYS, "`bayesdraw show urn` prints one to start from.")
    if "urn" not in fields and "hypotheses" not in fields:
        raise root.fault("the scenario has neither `hypotheses` nor `urn`", "`bayesdraw show urn` prints an example.")
    replacement = _yes_or_no(fields["replacement"]) if "replacement" in fields else True
    seen_as, erring = read_seen_as(fields["seen_as"], notes) if "seen_as" in fields else ({}, None)
    entries = read_entries(fields["hypotheses"], notes) if "hypotheses" in fields else []
    written = [(entry.fields["urn"], entry.family.contents, entry.scope) for entry in entries]
    hypotheses = None
    if entries:
        with fields.get("seen_as", root).blamed():
            urns = Urns([(entry.family.contents, entry.family.size) for entry in entries], seen_as)
        hypotheses = Hypotheses(tuple(entry.family for entry in entries), urns, read_prior(entries, notes), replacement)
    uncounted = erring or next(_uncounted(written), None)

    hidden: Urn | Traits | int | None = None
    node = fields.get("urn")
    if node and isinstance(node.value, str) and hypotheses:
        with node.blamed():
            hidden = hypotheses.find(node.value)
    elif node and isinstance(node.value, list) and node.value and isinstance(node.value[0].value, dict):
        hidden = read_traits(node)
        if seen_as:
            raise fields["seen_as"].fault("`seen_as` does not apply to balls with traits", "Give them another trait.")
    elif node:
        scope = Scope.of_one("the hidden urn")
        written.append((node, read_contents(node, scope, notes), scope))
        hidden = written[-1][1].urn(0)
    check_spelling(written, fields.get("seen_as"), seen_as, notes)
    if node and hypotheses and isinstance(hidden, Urn):
        with node.blamed():
            Hidden.of(hidden, hypotheses.urns)
    uncounted_hidden = next(_uncounted(written[len(entries) :]), None)
    if not replacement and (obstacle := uncounted or uncounted_hidden):
        raise obstacle

    return Scenario(
        source=source,
        title=" ".join(fields["title"].text("the title").split()) if "title" in fields else os.path.basename(source),
        description=fields["description"].text("the description").strip() if "description" in fields else "",
        hypotheses=hypotheses,
        hidden=hidden,
        seen_as=seen_as,
        replacement=replacement,
        observed=_observed(fields["observed"], hypotheses) if "observed" in fields else None,
        draws=_count(fields["draws"], "`draws`") if "draws" in fields else None,
        seed=_seed(fields["seed"]) if "seed" in fields else None,
        notes=tuple(dict.fromkeys(notes)),
        uncounted=uncounted,
        uncounted_hidden=uncounted_hidden,
    )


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


def _uncounted(written: Sequence[tuple[Node, Contents, Scope]]) -> Iterator[InputError]:
    for node, contents, scope in written:
        if not contents.counted.all():
            who = scope.describe(int(contents.counted.argmin()))
            yield node.fault(f"drawing without replacement needs counts, and {who} has probabilities", _NEEDS_COUNTS)


def _observed(node: Node, hypotheses: Hypotheses | None) -> tuple[Batch, ...]:
    if hypotheses is None:
        raise node.fault("`observed` needs `hypotheses` to weigh")
    outcomes: Outcomes = hypotheses.urns.outcomes
    observations = Observations(outcomes)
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
