"""Which urns no draws can tell apart, and which hypotheses are true of a hidden urn."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..numbers import integers
from .urns import Urns

_MOST_CELLS = 10**7  # outcomes times hypotheses, for `twins`


def true_of(hidden: Urns, urns: Urns) -> Iterator[int]:
    """The urns that give every sequence the same chance as the hidden one, or else the unknowns that could hold it."""
    alike = _like(hidden, urns)
    first = next(alike, None)
    return _could_hold(hidden, urns) if first is None else chain([first], alike)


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
    for row in np.flatnonzero(urns.contents.unknown & (hidden.add >= 0)).tolist():
        urn = urns.contents.urn(row)
        edges = np.array(urn.edges() + hidden.contents.edges())
        if (urn.amounts(edges) > 0).all(where=hidden.contents.amounts(edges) > 0):
            yield row


def twins(urns: Urns) -> list[list[int]]:
    """The sets of two or more urns that give every sequence the same chance. None are sought past the limit."""
    contents = urns.contents
    if len(urns) * contents.outcomes.size > _MOST_CELLS:
        return []
    table = np.vstack([contents.table, np.broadcast_to(urns.add, len(urns))])
    # Twins have the same shares, so the same mix of them. Only those that do are compared exactly.
    mix = (integers.ratio(table, contents.total) * np.sin(np.arange(1, len(table) + 1))[:, None]).sum(axis=0)
    _, kind, counts = np.unique(mix, return_inverse=True, return_counts=True)
    found: dict[tuple[int, ...], list[int]] = {}
    for row in np.flatnonzero(counts[kind] > 1).tolist():
        column = table[:, row].tolist()
        divisor = math.gcd(*column)
        found.setdefault(tuple(amount // divisor for amount in column), []).append(row)
    return [rows for rows in found.values() if len(rows) > 1]
