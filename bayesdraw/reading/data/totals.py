"""Rows of counts that may hold no new draws: totals, totals so far, and a second header."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ...errors import InputError
from ...model.separate import InRuns
from ...numbers.probabilities import across, take_rows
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
_NO_SUMS: np.ndarray = np.zeros((1, 1), np.int64)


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


def _summed(sums: np.ndarray, counts: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of these rows equal their owner's sums above them, of two rows or more; and the sums after them all.

    `sums` has a row for each owner so far. Its last column, and that of `counts`, counts the rows that have draws.
    """
    lacking = np.subtract([owners.max() + 1, counts.shape[1]], sums.shape).clip(0)
    sums, order = np.pad(sums, [(0, more) for more in lacking]), owners.argsort(kind="stable")
    counts, runs = take_rows(counts, order), InRuns(owners[order])
    so_far = take_rows(sums, runs.runs) + runs.so_far(counts)
    met = np.empty(len(counts), bool)
    met[order] = (so_far[:, -1] > 2) & across(np.logical_and, (so_far == 2 * counts)[:, :-1])[:, 0]
    is_last = np.roll(runs.starts, -1)
    sums[runs.runs[is_last]] = so_far[is_last]
    return met, sums


class Totals:
    """Watches the rows of a table as they go by."""

    def __init__(self, shape: Shape, layout: Layout, asked_for: Collection[int], has_owners: bool) -> None:
        """`asked_for` has the columns that flags name. A total that is asked for, or is a group, does no harm."""
        self._shape = shape
        self._written = slice(None) if layout.size is None else slice(len(layout.tallies))  # not the rest of a size
        others = [column for column in range(shape.width) if column not in {*layout.used, *asked_for}]
        self._naming = [column for column in others if column < max(layout.used)]  # later ones hold remarks
        self._of_all, self._of_owners = _NO_SUMS, _NO_SUMS if has_owners else None
        self._first: tuple[Line, np.ndarray] | None = None  # the first row with draws

    def check_names(self, rows: Rows, has_draws: np.ndarray) -> None:
        text = rows.text.lower()
        if any(word in text for word in _WORDS):
            self._refuse(rows, has_draws, _NAME, questions.row_is_named_as_total())

    def check_sums(self, rows: Rows, counts: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """A row that is the sum of two or more above it is refused if it is large, or has a total's name or none.

        Gives the other such rows, which are doubted only if they end the table.
        """
        counts = counts[:, self._written].clip(0)
        draws = counts.sum(axis=1)
        columns = np.column_stack([counts, draws > 0])
        sums_up, of_all = _summed(self._of_all, columns, np.zeros(len(counts), np.int64))
        of_owners = self._of_owners
        if of_owners is not None:
            own, of_owners = _summed(of_owners, columns, owners.clip(0))  # a row with no owner has no counts
            sums_up |= own & (draws >= _LARGE_AT_AN_END)
        if sums_up.any():
            self._refuse(rows, sums_up, _POSSIBLE_NAME, questions.row_could_be_total())
        if (large := sums_up & (draws >= _LARGE_ANYWHERE)).any():
            raise RowFault(int(large.argmax()), questions.row_could_be_total())
        if self._first is None and len(filled := np.flatnonzero(draws)):
            self._first = rows.line(int(filled[0])), counts[filled[0]]
        self._of_all, self._of_owners = of_all, of_owners  # only now, as the rows above a fault are read again
        return sums_up

    def total_on_top(self) -> Line | None:
        """Once the table has ended: its first row, if that is the sum of two or more below it."""
        if self._first is None:
            return None
        (line, counts), (*sums, height) = self._first, self._of_all[0]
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
