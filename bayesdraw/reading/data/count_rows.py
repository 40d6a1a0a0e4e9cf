"""A table with a row for each outcome and its count. Its rows come to one tally for each owner."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...labels import loose
from . import questions
from .columns import Column, distinct_rows
from .counts import EMPTY
from .kinds import Owned, RowKind
from .sheets import MERGED
from .table import Line, RowFault, Rows, check_present, refuse_rows
from .totals import Ends, check_not_running


class _Row(NamedTuple):
    """It stands for all the rows of a block that are just like it."""

    owner: int
    labels: tuple[str, ...]
    size: int  # its count
    key: Hashable  # whose totals it is among. Two balls that are seen as one outcome each have their own


class CountRows(RowKind):
    @cached_property
    def _tallies(self) -> dict[int, Counter[int]]:
        return defaultdict(Counter)

    @cached_property
    def _ends(self) -> Ends:
        return Ends()

    def _counts_in(self, rows: Rows) -> np.ndarray:
        """As one column. A row with no outcome has none."""
        *outcomes, counts = self.layout.used
        missing = [rows.column(column).mapped(self.meanings.has_no_outcome) for column in outcomes]
        return np.where(np.all(missing, axis=0)[:, None], EMPTY, self.counts.in_columns(rows, [counts]))

    def judge(self, sample: Rows) -> None:
        if self.choices.running is None:
            counts = self._counts_in(sample)
            self.summaries.learn(counts)
            self.summaries.check_names(sample, counts, counts[:, 0] > 0)
            check_not_running(self.shape, self.layout, self.choices, sample, counts, counts[:, 0] >= 0)

    def read(self, rows: Rows, owners: np.ndarray) -> Iterable[Owned]:
        counts, columns = self._counts_in(rows), list(map(rows.column, self.layout.used))
        if self.choices.running is None:
            self.summaries.check_names(rows, counts, counts[:, 0] > 0)
        self._check_outcomes_are_filled_in(rows, counts[:, 0] == EMPTY)
        keys = [np.arange(rows.height)] if self.choices.running else [owners, *(cells.codes for cells in columns)]
        firsts, lasts, repeats = distinct_rows(keys)
        found = [self._row(columns, row, int(owners[row])) for row in firsts]
        if self.choices.running:
            rises = self.running.rises([row.key for row in found], counts)[:, 0].tolist()
            found = [row._replace(size=rise) for row, rise in zip(found, rises, strict=True)]
        for row, first, last, times in zip(found, firsts, lasts, repeats, strict=True):
            if row.size > 0:
                self._ends.add(row.key, row.size, times, rows.numbers[first], rows.numbers[last])
                for label in row.labels:
                    self.meanings.count_in(self._tallies[row.owner], label, row.size * times)
        self.used += int(np.count_nonzero(counts >= 0))
        return ()

    def _check_outcomes_are_filled_in(self, rows: Rows, passed_over: np.ndarray) -> None:
        """A pivot table writes an outcome once, and then lists names and counts to the right of it."""
        *_, outcomes, counts = self.layout.used
        if passed_over.any() and outcomes + 1 < counts:
            has_name = np.any([rows.column(column).mapped(bool) for column in range(outcomes + 1, counts)], axis=0)
            is_counted = self.counts.in_columns(rows, [counts])[:, 0] > 0
            hint = "Write the outcome in every row, or NA if it has none."
            error = InputError("this count could belong to the outcome above it", hint)
            refuse_rows(has_name & is_counted & (rows.column(outcomes).mapped(bool) == 0), error)

    def _row(self, columns: list[Column], row: int, owner: int) -> _Row:
        *cells, count = (column.at(row) for column in columns)
        try:
            written = (cell for cell in map(check_present, cells) if not self.meanings.has_no_outcome(cell))
            labels = tuple(cell.removeprefix(MERGED) for cell in written)
            size = self.counts.in_cell(count) if labels else EMPTY
            for label in labels if size != EMPTY else ():
                self.meanings.count_in(Counter(), label, size)
        except InputError as error:
            raise RowFault(row, error, is_unreadable=True) from None
        balls = ((self.meanings.match(label), loose(self.meanings.outcomes.bare(label))) for label in labels)
        return _Row(owner, labels, size, (owner, *balls))

    def finish(self) -> Iterable[Owned]:
        if self.choices.running is None and (number := self._ends.line_of_totals()):
            raise self.table.at(Line(number, ""), questions.counts_could_be_totals())
        for tally in self._tallies.values():
            self.meanings.add_tally(tally)
        return self.taken(np.array(list(self._tallies)))
