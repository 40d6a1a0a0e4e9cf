"""A table with a row for each outcome and its count. Its rows come to one tally for each owner."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest

import numpy as np

from ...errors import InputError
from ...labels import loose
from . import questions
from .columns import Column, distinct_rows
from .counts import EMPTY, FAULTY
from .kinds import Owned, RowKind
from .ledger import Ledger
from .sheets import MERGED
from .table import Line, RowFault, Rows, check_present, refuse_rows
from .totals import check_not_running

_Kind = tuple[tuple[int, str], ...]  # for each outcome in a row, also its ball: two that are seen alike stay apart


class CountRows(RowKind):
    @cached_property
    def _kinds(self) -> dict[_Kind, int]:
        """Numbered as they appear."""
        return {}

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger()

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
        signs = counts[:, 0].clip(max=1) - FAULTY  # rows that agree in these and in their outcomes are checked once
        firsts, places = distinct_rows([signs, *(cells.codes for cells in columns[:-1])])
        kinds, used = [self._kind_in(columns, row) for row in firsts], int(np.count_nonzero(counts >= 0))
        if self.choices.running:
            counts = self.running.rises(zip(owners.tolist(), map(kinds.__getitem__, places), strict=True), counts)
        numbers = np.array([self._kinds.setdefault(kind, len(self._kinds)) for kind in kinds])[places]
        if len(kept := np.flatnonzero(counts > 0)):
            self._ledger.add(owners[kept], numbers[kept], counts[kept, 0], np.array(rows.numbers)[kept])
        self.used += used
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

    def _kind_in(self, columns: list[Column], row: int) -> _Kind:
        meanings, (*cells, count) = self.meanings, (column.at(row) for column in columns)
        try:
            labels = [
                cell.removeprefix(MERGED) for cell in map(check_present, cells) if not meanings.has_no_outcome(cell)
            ]
            size = self.counts.in_cell(count) if labels else EMPTY
            for label in labels if size != EMPTY else ():
                meanings.count_in(Counter(), label, size)  # for its error alone
        except InputError as error:
            raise RowFault(row, error, is_unreadable=True) from None
        found = ((meanings.match(label), loose(meanings.outcomes.bare(label))) for label in labels)
        return tuple((outcome, ball) for outcome, ball in found if outcome is not None)

    def finish(self) -> Iterable[Owned]:
        if not self._ledger:
            return ()
        if self.choices.running is None and (number := self._ledger.line_of_totals()):
            raise self.table.at(Line(number, ""), questions.counts_could_be_totals())
        outcomes = zip_longest(*([outcome for outcome, _ in kind] for kind in self._kinds), fillvalue=-1)
        return self._ledger.tallies(np.array(list(outcomes)).T)
