"""Rows of counts that may hold no new draws: totals, totals so far, and a second header."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ...errors import InputError
from . import questions
from .columns import Column
from .counts import Batches, RowFault
from .layout import Layout
from .meanings import runs_backwards
from .shape import Shape
from .table import Rows

_WORDS = ("total", "sum", "mean", "average", "avg", "overall", "all", "percent", "percentage", "expected", "%")
_WORD = rf"(?i:(?<!\w)(?:sub)?(?:{'|'.join(_WORDS)})s?(?!\w))"
_NAME = re.compile(rf"{_WORD}(?! [A-Z][a-z])")  # not a proper name, such as Mean Joe
_POSSIBLE_NAME = re.compile(rf"{_WORD}|^$")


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


class Totals:
    """Watches the rows of a table as they go by."""

    def __init__(self, shape: Shape, layout: Layout, asked_for: Collection[int]) -> None:
        """`asked_for` has the columns that flags name. A total that is asked for, or is a group, does no harm."""
        self._shape = shape
        self._written = slice(None) if layout.size is None else slice(len(layout.tallies))  # not the rest of a size
        others = [column for column in range(shape.width) if column not in {*layout.used, *asked_for}]
        self._naming = [column for column in others if column < max(layout.used)]  # later ones hold remarks
        self._sums: np.ndarray | int = 0
        self._height = 0

    def ends_in_total(self, counts: np.ndarray) -> bool:
        """Whether the last of these rows is the sum of all before it, which are at least two."""
        counts = counts[:, self._written]
        self._sums, self._height = self._sums + counts.sum(axis=0), self._height + len(counts)
        return self._height > 2 and bool(counts[-1].any() and (2 * counts[-1] == self._sums).all())

    def check_names(self, rows: Rows, has_draws: np.ndarray) -> None:
        text = rows.text.lower()
        if any(word in text for word in _WORDS):
            self._refuse(rows, has_draws, _NAME, questions.row_is_named_as_total())

    def check_subtotals(self, rows: Rows, counts: np.ndarray) -> None:
        """The sum of two or more batches above it needs only a name that could be a total's, or none."""
        counts = counts[:, self._written]
        has_draws = counts.any(axis=1)
        sums_up = (2 * counts == self._sums + counts.cumsum(axis=0)).all(axis=1)
        sums_up &= has_draws & (self._height + has_draws.cumsum() > 2)
        if sums_up.any():
            self._refuse(rows, sums_up, _POSSIBLE_NAME, questions.row_could_be_total())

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
