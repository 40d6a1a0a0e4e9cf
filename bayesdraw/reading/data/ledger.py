"""The sums of a table that has a row for each outcome: one for each owner and each kind of row."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.draws import Tallies, blocks_of
from ...numbers.numerals import countable
from .totals import LARGE_AT_AN_END


class _Entries(NamedTuple):
    """Each sums up some rows with draws, and keeps the line and the count of the first and of the last."""

    owner: np.ndarray
    kind: np.ndarray
    rows: np.ndarray
    total: np.ndarray
    first: np.ndarray
    last: np.ndarray

    @classmethod
    def merged(cls, parts: list[_Entries]) -> _Entries:
        """One entry for each owner and kind, sorted by those. The parts are in the order of the file."""
        owner, kind, rows, total, first, last = map(np.concatenate, zip(*parts, strict=True))
        keys = owner * (kind.max() + 1) + kind
        order = keys.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        firsts, lasts = order[starts], order[np.r_[starts[1:], 0] - 1]
        rows, total = (np.add.reduceat(column[order], starts) for column in (rows, total))
        return cls(owner[firsts], kind[firsts], rows, total, first[firsts], last[lasts])


class Ledger:
    def __init__(self) -> None:
        self._parts: list[_Entries] = []
        self._draws = 0

    def add(self, owners: np.ndarray, kinds: np.ndarray, counts: np.ndarray, lines: np.ndarray) -> None:
        """Some rows, whose counts are above 0."""
        self._draws = countable(self._draws + int(counts.sum(dtype=float)))
        ends = np.column_stack([lines, counts])
        self._parts.append(_Entries(owners, kinds, np.ones_like(counts), counts, ends, ends))
        if sum(len(part.owner) for part in self._parts) > 2 * len(self._parts[0].owner):  # so that memory stays small
            self._parts = [_Entries.merged(self._parts)]

    def line_of_totals(self) -> int | None:
        """The first such line, if each kind's last row is the sum of its others, or each kind's first row is."""
        entries = self._entries()
        several = entries.rows > 1
        if entries.rows.max() < 3 or entries.total[several].sum() < 2 * LARGE_AT_AN_END:
            return None
        for lines, counts in (entries.last[several].T, entries.first[several].T):
            if (2 * counts == entries.total[several]).all():
                return int(lines.min())
        return None

    def tallies(self, outcomes_of: np.ndarray) -> Iterator[tuple[Tallies, np.ndarray]]:
        """One for each owner, in the order of their first rows. `outcomes_of` has a row a kind, with -1 for none."""
        entries = self._entries()
        owners, starts, row = np.unique(entries.owner, return_index=True, return_inverse=True)
        order = np.minimum.reduceat(entries.first[:, 0], starts).argsort()
        entry, place = np.nonzero(outcomes_of[entries.kind] >= 0)
        outcomes, column = np.unique(outcomes_of[entries.kind[entry], place], return_inverse=True)
        row = order.argsort()[row[entry]]
        by_row = row.argsort(kind="stable")
        row, column, total = row[by_row], column[by_row], entries.total[entry[by_row]]
        for some in blocks_of(len(owners), len(outcomes)):
            own = slice(*row.searchsorted([some.start, some.stop]))
            counts = np.zeros((len(order[some]), len(outcomes)), np.int64)
            np.add.at(counts, (row[own] - some.start, column[own]), total[own])
            yield Tallies(outcomes, counts), owners[order[some]]

    def __bool__(self) -> bool:
        return bool(self._parts)

    def _entries(self) -> _Entries:
        self._parts = [_Entries.merged(self._parts)]
        return self._parts[0]
