"""One data file: first the table, then its layout, and then its rows as draws."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from ...errors import InputError, Place, located, option
from ...model.outcomes import Outcomes
from ...numbers.numerals import countable
from . import origins
from .account import account_of
from .choices import Choices
from .columns import Column
from .count_rows import CountRows
from .counts import RunningTotals
from .draw_rows import DrawRows
from .kinds import Owned, RowKind
from .layout import Layout, find_layout
from .meanings import Meanings
from .selection import Selection
from .shape import find_shape, own_csv
from .sheets import MERGED
from .table import ABSENT, AS_COMMENT, HEAD, Line, RowFault, Rows, Table
from .tally_rows import TallyRows

_BYTES_FOR_GROUPS = 2**20  # each block looks its groups' names up again, and --by shows nothing until the end
_NOT_TEXT = "Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it as UTF-8."


class FileReader:
    def __init__(
        self,
        file: Any,
        outcomes: Outcomes,
        before: int,
        choices: Choices,
        groups: dict[str, int],
        running: RunningTotals,
    ) -> None:
        """It reads as far as it must to know the layout. `before` draws came from earlier files."""
        self.before = self.count = before
        is_outcome, least = Meanings(outcomes).is_outcome, 1 if choices.by is None else _BYTES_FOR_GROUPS
        self._table = table = Table(file, is_outcome, _NOT_TEXT, choices.encoding, choices.sheet, least)
        if not table.head(1):
            raise InputError("there are no draws in it", f"The outcomes are {outcomes}.", Place(table.name))
        own = own_csv(table, choices)
        self._choices, self._may_be_empty = own or choices, bool(own or choices.where)
        self._sourced = None if own else origins.sourced_by_column(table, outcomes, choices)
        self._meanings = Meanings(self._sourced.plain if self._sourced else outcomes, before)
        with option("--count"):
            for label, _ in choices.tallies:
                self._meanings.find(label)
        self._shape = find_shape(table, self._meanings, self._choices)
        self.selection = Selection(table, self._shape, choices.where)
        self._blocks, self._running = self.selection.rows(), running
        self._kind = self._kind_by_flags() or self._kind_by_rows()
        self._owners = origins.Owners(self._kind, self._sourced, groups)

    def _kind_of(self, layout: Layout) -> RowKind:
        kind = TallyRows if layout.tallies else DrawRows if layout.counts is None else CountRows
        return kind(self._table, self._shape, layout, self._meanings, self._choices, self._running)

    def _kind_by_flags(self) -> RowKind | None:
        """None unless the flags alone settle it. `CountRows` gives no step before the end, so it always waits."""
        shape, choices = self._shape, self._choices
        if not (shape.delimiter or self._sourced):
            return self._kind_of(Layout(outcomes=[0]))
        with suppress(InputError):  # if the flags are not enough after all, the rows are asked
            if choices.settled and not choices.counts and (choices.source or not self._sourced):
                return self._kind_of(find_layout(shape, [[]] * shape.width, self._meanings, choices))
        return None

    def _kind_by_rows(self) -> RowKind:
        shape, taken = self._shape, list[Rows]()
        first = list(islice(self._filled_rows(taken), HEAD))
        self._blocks = chain(taken, self._blocks) if first else iter(())
        if not first:
            return self._kind_of(Layout(outcomes=[0]))
        sample = [[cells[column] for cells, _ in first] for column in range(shape.width)]
        columns, text = list(map(Column.of, sample)), " ".join(chain(*sample))
        rows = Rows(range(len(first)), columns.__getitem__, lambda row: first[row][1](), text)
        with located(Place(self._table.name, *shape.top)):
            if self._sourced and self._choices.source is None:
                source = origins.source_column(shape, sample, self._sourced)
                self._choices = replace(self._choices, source=str(source + 1))
            kind = self._kind_of(find_layout(shape, sample, self._meanings, self._choices))
            try:
                kind.judge(rows)
            except RowFault as fault:
                raise self._error_of(fault, rows) from None
        return kind

    def _filled_rows(self, taken: list[Rows]) -> Iterator[tuple[list[str], Callable[[], Line]]]:
        """A missing cell is made empty, and a merged one is in each of its rows. The blocks are put in `taken`."""
        for rows in self._blocks:
            taken.append(rows)
            columns = [rows.column(index) for index in range(self._shape.width)]
            for row in range(rows.height):
                if any(cells := [column.at(row).removeprefix(MERGED) for column in columns]):
                    cells = ["" if cell == ABSENT or self._meanings.is_missing(cell) else cell for cell in cells]
                    yield cells, partial(rows.line, row)

    def read(self) -> Iterator[Owned]:
        """Each batch, with the group of each of its steps."""
        with located(Place(self._table.name)):
            for rows in self._blocks:
                try:
                    yield from self._handed_on(self._steps_in(rows))
                except RowFault as fault:
                    raise self._error_of(fault, rows) from None
            yield from self._handed_on(self._kind.finish())
            if self.count == self.before and not self._may_be_empty:
                raise InputError("there are no draws in it")

    def _steps_in(self, rows: Rows) -> Iterator[Owned]:
        """The rows above a fault still count, and a fault among them is named first."""
        try:
            steps = self._kind.read(rows, self._owners.of(rows))
        except RowFault as fault:
            yield from self._steps_in(rows.only(np.arange(fault.row))) if fault.row else ()
            raise
        yield from steps

    def _handed_on(self, steps: Iterable[Owned]) -> Iterator[Owned]:
        for batch, owners in steps:
            self.count = countable(self.count + batch.tally.total)
            yield from self._owners.split(batch, owners)

    def _error_of(self, fault: RowFault, rows: Rows) -> InputError:
        error, line = fault.error, rows.line(fault.row)
        if fault.is_unreadable and self._shape.delimiter:
            error.hint = f"{error.hint}\n{AS_COMMENT}".strip()
            if self._shape.header and self._table.head(len(self._shape.above) + 1)[-1] == line:
                error.hint += " If this line is the header, start those above it with #."
        return self._table.at(line, error)

    def note(self, draws: int) -> str:
        return " ".join([*account_of(self._kind, draws), *self.selection.unmet, *self.selection.near_misses])
