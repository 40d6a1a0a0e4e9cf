"""One data file: first the table, then its layout, and then its rows as draws."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ...errors import InputError, Place, located, option
from ...labels import counted, loose
from ...model.draws import Batch
from ...model.outcomes import Outcomes
from . import origins, questions
from .account import passed_over, where_read
from .choices import Choices
from .columns import Column, distinct_rows
from .counts import EMPTY, Batches, RowFault, RunningTotals, check_present, count_in
from .layout import Layout, find_layout
from .meanings import Meanings
from .selection import Selection
from .shape import find_shape, own_csv
from .sheets import MERGED
from .table import ABSENT, AS_COMMENT, HEAD, Line, Rows, Table
from .totals import Totals, check_not_running
from .written import WrittenDraws

_BYTES_FOR_GROUPS = 2**20  # each block looks its groups' names up again, and --by shows nothing until the end
_NOT_TEXT = "Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it as UTF-8."


class FileReader:
    """A row has an owner: its group and its source in one number. With a column of sources, the rows are read with
    plain outcomes, and the sources are put on at the end.
    """

    def __init__(self, file: Any, outcomes: Outcomes, before: int, choices: Choices, groups: dict[str, int]) -> None:
        """`before` draws came from earlier files."""
        self._groups, self.before = groups, before
        is_outcome, least = Meanings(outcomes).is_outcome, 1 if choices.by is None else _BYTES_FOR_GROUPS
        self._table = table = Table(file, is_outcome, _NOT_TEXT, choices.encoding, choices.sheet, least)
        if not table.head(1):
            raise InputError("there are no draws in it", f"The outcomes are {outcomes}.", Place(table.name))
        own = own_csv(table, choices)
        self._choices, self._may_be_empty = own or choices, bool(own or choices.where)
        self._sourced = None if own else origins.sourced_by_column(table, outcomes, choices)
        self._found = Meanings(self._sourced.plain if self._sourced else outcomes, before)
        with option("--count"):
            for label, _ in choices.tallies:
                self._found.find(label)
        self._shape = find_shape(table, self._found, self._choices)
        self._selection = Selection(table, self._shape, choices.where)
        self._by = None if choices.by is None else self._shape.find(choices.by)
        self._has_owners = bool(self._sourced or self._by is not None)
        self._layout = Layout(outcomes=[0])
        self._used = 0  # rows
        self._gaps = 0  # missing counts beside others
        self._owners = [np.empty(0, np.int64)]  # those of the steps that were found and not yet handed on
        self._tallies: dict[int, Counter[int]] = defaultdict(Counter)  # for each owner, from a column of counts
        self._totals = RunningTotals()
        self._total: tuple[Line, Batch, np.ndarray] | None = None  # a row held back, as it could be a total

    def read(self) -> Iterator[tuple[Batch, np.ndarray]]:
        for rows in self._laid_out(self._selection.rows()):
            try:
                self._read(rows)
            except RowFault as fault:
                yield from self._take() if self._by is None else ()
                fault.error.place = Place(self._table.name, *rows.line(fault.row))
                if self._shape.delimiter and "with #" not in fault.error.hint:
                    fault.error.hint = f"{fault.error.hint}\n{AS_COMMENT}".strip()
                if self._shape.header and self._table.head(len(self._shape.above) + 1)[-1] == rows.line(fault.row):
                    fault.error.hint += " If this line is the header, start those above it with #."
                raise fault.error from None
            yield from self._take()
        if self._total:
            with located(Place(self._table.name, *self._total[0])):
                raise questions.row_could_be_total()
        if self._layout.tallies and (line := self._watch.total_on_top()):
            with located(Place(self._table.name, *line)):
                raise questions.first_row_could_be_total()
        for owner, tally in self._tallies.items():
            if tally.total():
                self._found.add_tally(tally)
                self._owners.append(np.array([owner]))
        yield from self._take()
        if self._found.count == self.before and not self._may_be_empty:
            raise InputError("there are no draws in it", place=Place(self._table.name))

    def _take(self) -> Iterator[tuple[Batch, np.ndarray]]:
        owners = np.concatenate(self._owners)
        self._owners = [owners[:0]]
        for batch in self._found.take():
            these, owners = np.split(owners, [len(batch)])
            if self._sourced is None:
                yield batch, these
                continue
            groups, sources = np.divmod(these, len(self._sourced.sources))
            with located(Place(self._table.name)):
                for part in origins.with_sources(batch, sources, self._sourced):
                    yield part, groups[: len(part)]

    def _laid_out(self, blocks: Iterator[Rows]) -> Iterable[Rows]:
        """The same rows, once the first of them have settled the layout."""
        shape, choices = self._shape, self._choices
        if not (shape.delimiter or self._sourced):
            return blocks
        with suppress(InputError):  # if the flags are not enough after all, the rows are asked
            if choices.settled and (choices.source or not self._sourced):
                self._layout = find_layout(shape, [[]] * shape.width, self._found, choices)
                return blocks
        taken: list[Rows] = []
        cells: list[tuple[str, ...]] = []
        while len(cells) < HEAD and (rows := next(blocks, None)):
            taken.append(rows)
            cells += self._first_cells(rows, HEAD - len(cells))
        if not cells:
            return ()
        sample = [[row[column] for row in cells] for column in range(shape.width)]
        with located(Place(self._table.name, *shape.top)):
            if self._sourced and choices.source is None:
                source = origins.source_column(shape, sample, self._sourced)
                self._choices = choices = replace(choices, source=str(source + 1))
            self._layout = find_layout(shape, sample, self._found, choices)
            if self._layout.tallies and choices.running is None:
                owning = [shape.find(column) for column in (choices.by, choices.source) if column]
                check_not_running(shape, self._layout, self._batches, sample, owning, self._by is None)
        return chain(taken, blocks)

    def _first_cells(self, rows: Rows, most: int) -> list[tuple[str, ...]]:
        """Of the rows that are not blank. A missing cell is made empty, and a merged one is in each of its rows."""
        columns = [rows.column(index) for index in range(self._shape.width)]
        found = []
        for row in range(rows.height):
            cells = [column.at(row).removeprefix(MERGED) for column in columns]
            if any(cells):
                found.append(tuple("" if cell == ABSENT or self._found.is_missing(cell) else cell for cell in cells))
            if len(found) == most:
                break
        return found

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self._layout, self._shape.delimiter, self._found)

    @cached_property
    def _written(self) -> WrittenDraws:
        return WrittenDraws(self._table, self._shape, self._found)

    @cached_property
    def _watch(self) -> Totals:
        return Totals(self._shape, self._layout, [*map(self._shape.find, self._choices.named)], self._has_owners)

    def _read(self, rows: Rows) -> None:
        owners = self._owners_of(rows)
        if self._layout.tallies:
            self._read_batches(rows, owners)
        elif self._layout.counts is None:
            self._read_outcomes(rows, owners)
        else:
            self._read_counted(rows, owners, rows.column(self._layout.counts))

    def _read_above(self, rows: Rows, faulty: int) -> None:
        """The rows above a fault still count, and a fault among them is named first."""
        if faulty:
            self._read(rows.only(np.arange(faulty)))

    @property
    def count(self) -> int:
        """The draws so far, with those of earlier files."""
        return self._found.count

    def _owners_of(self, rows: Rows) -> np.ndarray:
        owners = np.broadcast_to(0, rows.height)
        if self._by is not None:
            owners = origins.group_numbers(rows.column(self._by), self._groups)
            if (stray := self._first_with_draws(rows, owners == EMPTY)) is not None:
                hint = "Write the group in every row, or start this one with #."
                raise RowFault(stray, InputError("this row has no group for --by", hint))
        if self._sourced and self._choices.source:
            cells = rows.column(self._shape.find(self._choices.source))
            sources = origins.source_numbers(cells, self._sourced)
            if (stray := self._first_with_draws(rows, sources == EMPTY)) is not None:
                raise RowFault(stray, origins.why_no_source(cells.at(stray), self._sourced))
            owners = owners * len(self._sourced.sources) + sources
        return owners

    def _first_with_draws(self, rows: Rows, faulty: np.ndarray) -> int | None:
        """If there is one among these rows, those above it are read."""
        if not faulty.any():
            return None
        filled = [rows.column(index).mapped(self._found.is_missing) == 0 for index in self._layout.used]
        if not len(strays := np.flatnonzero(faulty & np.any(filled, axis=0))):
            return None
        self._read_above(rows, int(strays[0]))
        return int(strays[0])

    def _read_outcomes(self, rows: Rows, owners: np.ndarray) -> None:
        width = len(self._layout.outcomes)
        steps = self._written.add([rows.column(column) for column in self._layout.outcomes])
        self._used += rows.height if steps is None else int(np.count_nonzero(steps.reshape(-1, width).any(axis=1)))
        if self._has_owners:
            owners = owners if width == 1 else owners.repeat(width)
            self._owners.append(owners if steps is None else owners.repeat(steps))

    def _read_counted(self, rows: Rows, owners: np.ndarray, counts: Column) -> None:
        """These rows come to one tally for each owner."""
        found, columns = self._found, [rows.column(column) for column in self._layout.outcomes]
        if self._choices.running is None:
            self._check_no_total(rows, columns[0])
        keys = [owners, counts.codes, *(cells.codes for cells in columns)]
        for row, times in distinct_rows([np.arange(rows.height)] if self._choices.running else keys):
            owner = int(owners[row])
            try:
                labels = [check_present(cells.at(row)).removeprefix(MERGED) for cells in columns]
                labels = [label for label in labels if not found.is_missing(label)]
                if not labels or (count := count_in(counts.at(row), self._shape.delimiter, found)) == EMPTY:
                    continue
                if self._choices.running:
                    count = self._totals.rise((owner, *map(loose, labels)), count)
                for label in labels:
                    found.count_in(self._tallies[owner], label, count * times)
                self._used += times
            except InputError as error:
                raise RowFault(row, error) from None

    def _check_no_total(self, rows: Rows, outcomes: Column) -> None:
        try:
            self._watch.check_names(rows, outcomes.mapped(self._found.is_missing) == 0)
        except RowFault as fault:
            self._read_above(rows, fault.row)
            raise

    def _read_batches(self, rows: Rows, owners: np.ndarray) -> None:
        batches, add = self._batches, self._add_batch
        try:
            counts = batches.written(rows)
            self._watch.check_not_header(rows)
            sums_up = np.zeros(rows.height, bool)
            if self._choices.running is None:
                self._watch.check_names(rows, counts.max(axis=1) > 0)
                sums_up = self._watch.check_sums(rows, counts, owners)
        except RowFault as fault:
            self._read_above(rows, fault.row)
            raise
        filled = (counts != EMPTY).any(axis=1)
        self._used += int(np.count_nonzero(filled))
        self._gaps += int(np.count_nonzero(counts[filled] == EMPTY))
        if self._choices.running:
            for row, new in enumerate(batches.new_draws(counts, owners)):
                add(batches.tallies(new[None]), owners[row : row + 1])
            return
        kept = np.flatnonzero((counts > 0).any(axis=1))
        if not len(kept):
            return
        tallies, owners = batches.tallies(counts[kept]), owners[kept]
        if self._total:
            add(*self._total[1:])
        self._total = None
        if sums_up[kept[-1]]:
            self._total = rows.line(int(kept[-1])), tallies[-1:], owners[-1:]
            tallies, owners = tallies[:-1], owners[:-1]
        add(tallies, owners)

    def _add_batch(self, batch: Batch, owners: np.ndarray) -> None:
        if batch.tally.total:
            self._found.add_batch(batch)
            self._owners.append(owners)

    def note(self, draws: int) -> str:
        read = f"read {counted(draws, 'draw')} from {self._table.described}{where_read(self._shape, self._layout)}."
        passed = passed_over(self._shape, self._layout, self._choices, self._table.height - self._used, self._gaps)
        sentences = [read, f"Passed over: {', '.join(passed)}."] if passed else [read]
        return " ".join([*sentences, *(f"No row has {wanted}." for wanted in self._selection.unmet)])
