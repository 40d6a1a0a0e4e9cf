"""Which urns no draws can tell apart, and which hypotheses are true of a hidden urn."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..numbers import integers
from .sources import AnyUrns, Sources
from .urns import Urns

_MOST_CELLS = 10**7  # outcomes times hypotheses, for `twins`


def true_of(hidden: AnyUrns, urns: AnyUrns) -> Iterator[int]:
    """The urns that give every sequence the same chance as the hidden one, or else the unknowns that could hold it."""
    if isinstance(hidden, Sources) and isinstance(urns, Sources):
        return _true_of_sources(hidden, urns)
    assert isinstance(hidden, Urns) and isinstance(urns, Urns)
    alike = _like(hidden, urns)
    first = next(alike, None)
    return _could_hold(hidden, urns) if first is None else chain([first], alike)


def _true_of_sources(hidden: Sources, urns: Sources) -> Iterator[int]:
    """Of the hypotheses that fit every source, those that need the fewest unknown urns to do so.

    So if two arms are alike, "one unknown rate for both" is true, and "an unknown rate for each" is not.
    """
    needed = np.zeros(len(urns))
    for mine, theirs in zip(hidden.by_source.values(), urns.by_source.values(), strict=True):
        here = np.full(len(urns), np.inf)
        here[list(_could_hold(mine, theirs))] = 1
        here[list(_like(mine, theirs))] = 0
        needed += here
    first, *others = hidden.by_source.values()
    one_urn_would_do = hidden.shared[0] or (hidden.fixed and all(list(_like(first, other)) for other in others))
    needed[urns.pooled] /= len(urns.by_source)
    if not one_urn_would_do:
        needed[urns.pooled] = np.inf
    if hidden.pooled[0]:
        needed[~urns.pooled] = np.inf
    return iter(np.flatnonzero((needed == needed.min()) & (needed < np.inf)).tolist())


def _like(hidden: Urns, urns: Urns) -> Iterator[int]:
    """Those of its size come first."""
    mine, theirs = urns.contents, hidden.contents
    same_rule = integers.times(urns.add, theirs.total) == integers.times(hidden.add, mine.total)
    rows = np.flatnonzero(same_rule & mine.in_proportion(theirs, theirs.edges()[:16]))  # a quick first sieve
    for row in rows[np.argsort(mine.total[rows] != theirs.total, kind="stable")].tolist():
        urn = mine.urn(row)
        if urn.in_proportion(theirs, urn.edges() + theirs.edges())[0]:
            yield row


def _could_hold(hidden: Urns, urns: Urns) -> Iterator[int]:
    for row in np.flatnonzero(urns.unknown & (hidden.add >= 0)).tolist():
        urn = urns.contents.urn(row)
        edges = np.array(urn.edges() + hidden.contents.edges())
        if (urn.amounts(edges) > 0).all(where=hidden.contents.amounts(edges) > 0):
            yield row


def twins(urns: AnyUrns) -> list[list[int]]:
    """The sets of two or more hypotheses that give every sequence the same chance. None are sought past the limit."""
    if len(urns) * urns.outcomes.size > _MOST_CELLS:
        return []
    kinds = np.array([_kinds(each) for each in urns.by_source.values()])
    if isinstance(urns, Sources):
        kinds = np.vstack([kinds, urns.pooled])
    found: dict[tuple[int, ...], list[int]] = {}
    for row in np.flatnonzero((kinds >= 0).all(axis=0)).tolist():
        found.setdefault(tuple(kinds[:, row].tolist()), []).append(row)
    return [rows for rows in found.values() if len(rows) > 1]


def _kinds(urns: Urns) -> np.ndarray:
    """A number for each urn, which its twins share. It is -1 for most of those that have none."""
    table = np.vstack([urns.contents.table, np.broadcast_to(urns.add, len(urns))])
    # Twins have the same shares, so the same mix of them. Only those that do are compared exactly.
    mix = (integers.ratio(table, urns.contents.total) * np.sin(np.arange(1, len(table) + 1))[:, None]).sum(axis=0)
    _, alike, counts = np.unique(mix, return_inverse=True, return_counts=True)
    kinds, firsts = np.full(len(urns), -1), dict[tuple[int, ...], int]()
    for row in np.flatnonzero(counts[alike] > 1).tolist():
        column = table[:, row].tolist()
        divisor = math.gcd(*column)
        kinds[row] = firsts.setdefault(tuple(amount // divisor for amount in column), row)
    return kinds
