"""Rows of counts that may hold no new draws: totals, totals so far, and a second header."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ...errors import InputError
from ...model.separate import InRuns
from . import questions
from .columns import Column
from .counts import Batches, RowFault
from .layout import Layout
from .meanings import runs_backwards
from .shape import Shape
from .table import Line, Rows

_SUMS = ("total", "sum", "overall", "all", "cumulative")
_DERIVED = ("mean", "average", "avg", "median", "percent", "percentage", "%", "expected", "predicted", "theoretical")
_WORDS = _SUMS + _DERIVED
_WORD = rf"(?i:(?<!\w)(?:sub)?(?:{'|'.join(_WORDS)})s?(?!\w))"
_NAME = re.compile(rf"{_WORD}(?! [A-Z][a-z])")  # not a proper name, such as Mean Joe
_POSSIBLE_NAME = re.compile(rf"{_WORD}|^$")
# A small row often equals a sum by chance. These are the draws from which it is doubted:
_LARGE_AT_AN_END, _LARGE_ANYWHERE = 10, 50


def check_not_running(
    shape: Shape, layout: Layout, batches: Batches, sample: questions.Sample, owning: Sequence[int], may_group: bool
) -> None:
    """`owning` has the columns of groups and of sources. With `may_group`, any other may name groups too."""
    rows = Rows(range(len(sample[0])), lambda index: Column.of(sample[index]), lambda row: shape.top)
    try:
        counts = batches.written(rows)
    except RowFault:
        return  # it is named when its row is read
    filled = (counts > 0).any(axis=1)

    def owners(*columns: int) -> np.ndarray:
        return Column.of(["\t".join(sample[column][row] for column in columns) for row in np.flatnonzero(filled)]).codes

    others = [column for column in range(shape.width) if column not in (*layout.used, *owning)]
    for column in others if may_group else ():
        questions.groups_could_be_running(shape, column, counts[filled], owners(column, *owning))
    questions.counts_could_be_running(counts[filled], owners(*owning))
    if any(runs_backwards(sample[column]) for column in others):
        questions.newest_could_be_first(counts[filled], owners(*owning))


class _Sums:
    """For each owner: its counts so far, and in a last column, how many of its rows had any."""

    def __init__(self) -> None:
        self.so_far = np.zeros((1, 1), np.int64)

    def _prepared(self, counts: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owners = owners.clip(0)  # a row that has none has no counts either
        counts = np.column_stack([counts, counts.any(axis=1)])
        lacking = np.subtract([owners.max() + 1, counts.shape[1]], self.so_far.shape).clip(0)
        if lacking.any():
            self.so_far = np.pad(self.so_far, [(0, more) for more in lacking])
        return counts, owners

    def met_by(self, counts: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Whether each of these next rows equals the sums above it, which are of two rows or more."""
        counts, owners = self._prepared(counts, owners)
        above, order = self.so_far[owners] - counts, owners.argsort(kind="stable")
        above[order] += InRuns(owners[order]).so_far(counts[order])
        return np.asarray((above[:, -1] >= 2) & (above == counts)[:, :-1].all(axis=1))

    def add(self, counts: np.ndarray, owners: np.ndarray) -> None:
        counts, owners = self._prepared(counts, owners)
        for sums, column in zip(self.so_far.T, counts.T, strict=True):
            np.add.at(sums, owners, column)


class Totals:
    """Watches the rows of a table as they go by."""

    def __init__(self, shape: Shape, layout: Layout, asked_for: Collection[int], has_owners: bool) -> None:
        """`asked_for` has the columns that flags name. A total that is asked for, or is a group, does no harm."""
        self._shape = shape
        self._written = slice(None) if layout.size is None else slice(len(layout.tallies))  # not the rest of a size
        others = [column for column in range(shape.width) if column not in {*layout.used, *asked_for}]
        self._naming = [column for column in others if column < max(layout.used)]  # later ones hold remarks
        self._of_all, self._of_owners = _Sums(), _Sums() if has_owners else None
        self._first: tuple[Line, np.ndarray] | None = None  # the first row with draws

    def check_names(self, rows: Rows, has_draws: np.ndarray) -> None:
        text = rows.text.lower()
        if any(word in text for word in _WORDS):
            self._refuse(rows, has_draws, _NAME, questions.row_is_named_as_total())

    def check_sums(self, rows: Rows, counts: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """A row that is the sum of two or more above it is refused if it is large, or has a total's name or none.

        Gives the other such rows, which are doubted only if they end the table.
        """
        counts, nobody = counts[:, self._written].clip(0), np.zeros(len(counts), np.int64)
        sums_up = self._of_all.met_by(counts, nobody)
        if self._of_owners:
            sums_up |= self._of_owners.met_by(counts, owners) & (counts.sum(axis=1) >= _LARGE_AT_AN_END)
        if sums_up.any():
            self._refuse(rows, sums_up, _POSSIBLE_NAME, questions.row_could_be_total())
        if (large := sums_up & (counts.sum(axis=1) >= _LARGE_ANYWHERE)).any():
            raise RowFault(int(large.argmax()), questions.row_could_be_total())
        if self._first is None and len(filled := np.flatnonzero(counts.any(axis=1))):
            self._first = rows.line(int(filled[0])), counts[filled[0]]
        self._of_all.add(counts, nobody)
        if self._of_owners:
            self._of_owners.add(counts, owners)
        return sums_up

    def total_on_top(self) -> Line | None:
        """Once the table has ended: its first row, if that is the sum of two or more below it."""
        if self._first is None:
            return None
        (line, counts), (*sums, height) = self._first, self._of_all.so_far[0]
        return line if height > 2 and counts.sum() >= _LARGE_AT_AN_END and (2 * counts == sums).all() else None

    def _refuse(self, rows: Rows, among: np.ndarray, name: re.Pattern[str], error: InputError) -> None:
        named = [rows.column(column).mapped(lambda cell: bool(name.search(cell))) for column in self._naming]
        if (found := among & np.any(named, axis=0)).any():
            raise RowFault(int(found.argmax()), error)

    def check_not_header(self, rows: Rows) -> None:
        """The header of a die's counts is all numbers, so a second one would pass for a batch."""
        if self._naming and self._shape.header and self._shape.top.text in rows.text:
            alike = [rows.column(i).mapped(name.__eq__) for i, name in enumerate(self._shape.header)]
            if (repeats := np.all(alike, axis=0)).any():
                error = InputError("this row repeats the header", "Delete it, or start it with #.")
                raise RowFault(int(repeats.argmax()), error)
