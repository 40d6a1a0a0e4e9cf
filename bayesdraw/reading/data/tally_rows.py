"""A table with a row for each batch of draws, and a column for each outcome."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ...errors import InputError
from ...model.draws import Tallies
from . import questions
from .counts import EMPTY, FAULTY
from .kinds import Owned, RowKind
from .meanings import is_number
from .table import Line, RowFault, Rows, refuse_rows
from .totals import Sums, check_no_subtotals, check_not_running


class TallyRows(RowKind):
    _held: tuple[Line, Owned] | None = None  # the last row so far, if it is the sum of those above

    @cached_property
    def _sums(self) -> Sums:
        return Sums(self.summaries, has_owners=bool(self.choices.owning))

    @cached_property
    def _written(self) -> slice:
        """The counts that a total would sum up. The rest of a fixed size is not among them."""
        return slice(None if self.layout.size is None else len(self.layout.tallies))

    def judge(self, sample: Rows) -> None:
        if self.choices.running is not None:
            return
        try:
            counts = self._counts_in(sample)
        except RowFault:
            return  # it is named when its row is read
        written, has_draws = counts[:, self._written], counts.max(axis=1) > 0
        self.summaries.learn(written)
        self.summaries.check_names(sample, written, has_draws)
        check_not_running(self.shape, self.layout, self.choices, sample, counts, has_draws)
        check_no_subtotals(written.clip(0))

    def read(self, rows: Rows, owners: np.ndarray) -> Iterable[Owned]:
        counts, sums_up = self._counts_in(rows), np.zeros(rows.height, bool)
        filled = counts[(counts != EMPTY).any(axis=1)]
        self._check_not_header(rows)
        if self.choices.running is None:
            self.summaries.check_names(rows, counts[:, self._written], counts.max(axis=1) > 0)
            sums_up = self._sums.check(rows, counts[:, self._written].clip(0), owners)
        elif self.choices.running:
            counts = self.running.rises(owners.tolist(), counts)
        self.used += len(filled)
        self.gaps += int(np.count_nonzero(filled == EMPTY))
        kept = np.flatnonzero(counts.max(axis=1) > 0)
        if not len(kept):
            return ()
        ready, self._held = [self._held[1]] if self._held else [], None
        if sums_up[last := int(kept[-1])]:
            self._held, kept = (rows.line(last), (self._tallies(counts[[last]]), owners[[last]])), kept[:-1]
        return [*ready, (self._tallies(counts[kept]), owners[kept])] if len(kept) else ready

    def finish(self) -> Iterable[Owned]:
        if self._held:
            raise self.table.at(self._held[0], questions.row_could_be_total())
        if line := self._sums.total_on_top():
            raise self.table.at(line, questions.first_row_could_be_total())
        return ()

    def _check_not_header(self, rows: Rows) -> None:
        """The header of a die's counts is numbers, so a second one would pass for a batch."""
        header, is_kept = self.shape.header, self.choices.running is not None
        if header and self.shape.top.text in rows.text and not (is_kept and all(map(is_number, header))):
            alike = [rows.column(column).mapped(name.__eq__) for column, name in enumerate(header)]
            refuse_rows(np.all(alike, axis=0), questions.row_repeats_the_header(header))

    def _tallies(self, counts: np.ndarray) -> Tallies:
        """Several columns may hold balls that are seen as one outcome."""
        outcomes = [*self.layout.tallies.values(), *([] if self.layout.rest is None else [self.layout.rest])]
        return Tallies(np.arange(len(outcomes)), counts.clip(0)).relabelled(np.array(outcomes))

    def _counts_in(self, rows: Rows) -> np.ndarray:
        """A row of counts for each row, with EMPTY for a missing one. Raises RowFault at the first that is wrong."""
        layout = self.layout
        counts = self.counts.in_columns(rows, layout.tallies)
        faulty, filled = (counts == FAULTY).any(axis=1), (counts != EMPTY).any(axis=1)
        if layout.out_of is not None or layout.size is not None:
            sizes = layout.size if layout.out_of is None else self.counts.in_columns(rows, [layout.out_of])[:, 0]
            rest = np.asarray(sizes) - counts.clip(0).sum(axis=1)
            faulty |= filled & (rest != 0 if layout.rest is None else rest < 0)
            if layout.rest is not None:
                counts = np.column_stack([counts, np.where(filled, rest, EMPTY)])
        if faulty.any():
            row = int(faulty.argmax())
            raise RowFault(row, self._error_in(rows, row), is_unreadable=True)
        return counts

    def _error_in(self, rows: Rows, row: int) -> InputError:
        layout = self.layout
        try:
            cells = [self.counts.in_cell(rows.column(column).at(row)) for column in layout.used]
        except InputError as error:
            return error
        size = cells[-1] if layout.size is None else layout.size
        if size == EMPTY:
            return InputError("this row has counts, but its cell for --out-of is empty")
        total = sum(max(count, 0) for count in cells[: len(layout.tallies)])
        hint = "" if layout.size is None else "For a column, give its name: here a number counts draws."
        return InputError(f"this row counts {total:,} draws, and --out-of says that it has {size:,}", hint)
