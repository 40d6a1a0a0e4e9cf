"""Labels in a scenario that are probably one label, spelt in two ways."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from ..errors import InputError, clip
from ..model.labels import loose, slips
from ..model.outcomes import SeenAs
from ..model.urn import Contents
from .nodes import Node
from .urns import Scope


def check_spelling(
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
