"""A scenario file, read and checked."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ..errors import InputError, Place, clip
from ..model import limits
from ..model.draws import Batch
from ..model.hidden import Hidden
from ..model.hypotheses import Hypotheses
from ..model.labels import loose, slips
from ..model.numbers import read_count
from ..model.outcomes import Outcomes, SeenAs
from ..model.scenario import Scenario
from ..model.urn import Contents, Traits, Urn
from ..model.urns import Urns
from . import bundled, nodes, text
from .hypotheses import read_entries, read_prior
from .nodes import Node
from .observations import Observations
from .urns import RANGE, Scope, read_contents, read_traits

KEYS = ("title", "description", "urn", "hypotheses", "replacement", "seen_as", "observed", "draws", "seed")
_MOST_RENAMED = 10_000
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
    seen_as, erring = _seen_as(fields["seen_as"], notes) if "seen_as" in fields else ({}, None)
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
        scope = Scope({}, 1, lambda _: "the hidden urn")
        written.append((node, read_contents(node, scope, notes), scope))
        hidden = written[-1][1].urn(0)
    _check_spelling(written, fields.get("seen_as"), seen_as, notes)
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


def _seen_as(node: Node, notes: list[str]) -> tuple[SeenAs, InputError | None]:
    """With the error to raise if an erring observer meets drawing without replacement."""
    seen_as: dict[str, dict[str, Fraction]] = {}
    erring = None
    for key, value in node.pairs("`seen_as`", "Write it as  seen_as: {green: not red}"):
        name = str(key.value)
        seen = {value.text("an outcome"): Fraction(1)} if isinstance(value.value, str) else _chances(name, value, notes)
        if len(seen) > 1 and not erring:
            erring = key.fault(
                "an observer who errs needs replacement: without it, nobody knows which balls have left the urn",
                "Draw with replacement, or have each ball seen as one outcome.",
            )
        for ball in _balls(key) if RANGE.fullmatch(name) else [name]:
            if ball in seen_as:
                raise key.fault(f"the ball {clip(ball)} is given twice", "Let no two ranges overlap.")
            seen_as[ball] = seen
        if len(seen_as) > _MOST_RENAMED:
            raise key.fault(f"`seen_as` is past the limit of {_MOST_RENAMED:,} balls")
    return seen_as, erring


def _chances(ball: str, node: Node, notes: list[str]) -> dict[str, Fraction]:
    node.pairs(f"what '{clip(ball)}' is seen as", "Write an outcome, or chances such as {blue: 0.8, green: 0.2}.")
    urn = read_contents(node, Scope({}, 1, lambda _: f"how '{clip(ball)}' is seen"), notes).urn(0)
    if urn.total > _MOST_RENAMED and any(isinstance(key, range) and len(key) > _MOST_RENAMED for key, _ in urn.balls):
        raise node.fault(f"`seen_as` is past the limit of {_MOST_RENAMED:,} outcomes for a ball")
    seen: dict[str, Fraction] = {}
    for key, amount in urn.balls:
        for label in [key] if isinstance(key, str) else map(str, key):
            seen[label] = seen.get(label, 0) + Fraction(amount, urn.total)
    return seen


def _balls(key: Node) -> list[str]:
    urn = read_contents(Node([key], key.place), Scope({}, 1, lambda _: "`seen_as`"), []).urn(0)
    return list(map(str, urn.balls[0][0][: _MOST_RENAMED + 1]))


def _check_spelling(
    written: Sequence[tuple[Node, Contents, Scope]], observer: Node | None, seen_as: SeenAs, notes: list[str]
) -> None:
    """Labels that differ by a capital, or by one slip, and that no urn holds together."""
    groups = [(node, [key for key, _ in contents.balls if isinstance(key, str)]) for node, contents, _ in written]
    if observer:
        groups += [(observer, [ball, *seen]) for ball, seen in seen_as.items()]
    homes: dict[str, set[int]] = {}
    for position, (_, labels) in enumerate(groups):
        for label in labels:
            homes.setdefault(label, set()).add(position)
    places = {label: groups[min(found)][0].place for label, found in homes.items()}

    def apart(one: str, other: str) -> bool:
        """Balls that one urn holds together differ, and so do the outcomes that they are seen as."""
        return not (sources.get(one, homes[one]) & sources.get(other, homes[other]))

    sources: dict[str, set[int]] = {}
    for ball, seen in seen_as.items():
        for label in seen:
            sources.setdefault(label, set(homes[label])).update(homes[ball])
    spellings: dict[str, list[str]] = {}
    for label in homes:
        for other in spellings.setdefault(label.casefold(), [])[:50]:
            if apart(other, label):
                cause = f"'{clip(label)}' and '{clip(other)}' differ only in letter case"
                hint = "Spell them alike. If they are two outcomes, list both in one urn, if need be with amount 0."
                raise InputError(cause, hint, places[label], places[other])
        spellings[label.casefold()].append(label)
    alike: dict[str, str] = {}
    for label in homes:
        if apart(other := alike.setdefault(loose(label.strip("“”‘’")), label), label):
            notes.append(f"{places[label]}: '{clip(other)}' and '{clip(label)}' are two different labels.")
    words = [label for label in homes if len(label) > 2 and not re.search(r"[0-9]", label)][:200]
    for one, other in combinations(words, 2):
        if apart(one, other) and slips(one, other, 1):
            notes.append(
                f"{places[other]}: '{one}' and '{other}' are two different labels. Is one a slip for the other?"
            )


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
