"""Labels in a scenario that are probably one label, spelt in two ways."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from ...errors import InputError, Place, clip
from ...labels import loose, slips
from ...model.contents import Contents
from ...model.outcomes import Observer
from .nodes import Node

_CURLY_QUOTES = "\u201c\u201d\u2018\u2019"


def check_spelling(urns: Sequence[tuple[Node, Contents]], seen_as: Node | None, observer: Observer) -> Iterator[str]:
    """Refuse labels that differ only by a capital, and note those that differ by a slip, unless an urn holds both."""
    groups = [(node, [balls.label for balls in urn.balls if isinstance(balls.label, str)]) for node, urn in urns]
    groups += [(seen_as, [ball, *seen]) for ball, seen in observer.seen_as.items() if seen_as]
    homes: dict[str, set[int]] = {}
    for position, (_, labels) in enumerate(groups):
        for label in labels:
            homes.setdefault(label, set()).add(position)
    places = {label: groups[min(found)][0].place for label, found in homes.items()}
    sources = {label: set(found) for label, found in homes.items()}
    for ball, seen in observer.seen_as.items():  # an outcome is at home wherever its ball is
        for label in seen:
            sources[label] |= homes[ball]
    named = {label for ball, seen in observer.seen_as.items() for label in (ball, *seen)}
    return _near_misses(places, lambda one, other: not sources[one] & sources[other], named)


def _near_misses(places: dict[str, Place], apart: Callable[[str, str], bool], in_seen_as: set[str]) -> Iterator[str]:
    spellings: dict[str, list[str]] = {}
    alike: dict[str, str] = {}
    for label, place in places.items():
        for other in spellings.setdefault(label.casefold(), [])[:50]:
            if apart(other, label):
                cause = f"'{clip(label)}' and '{clip(other)}' differ only in letter case"
                hint = "Spell them alike. If they are two outcomes, list both in one urn, if need be with amount 0."
                raise InputError(cause, hint, place, places[other])
        spellings[label.casefold()].append(label)
        if apart(other := alike.setdefault(loose(label.strip(_CURLY_QUOTES)), label), label):
            yield f"{place}: '{clip(other)}' and '{clip(label)}' are two different labels."
    words = [label for label in places if len(label) > 2 and not re.search(r"[0-9]", label)][:200]
    for one, other in combinations(words, 2):
        if apart(one, other) and slips(one, other, 1) and not {one, other} <= in_seen_as:
            yield f"{places[other]}: '{one}' and '{other}' are two different labels. Is one a slip for the other?"
