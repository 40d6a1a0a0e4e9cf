"""One data file: first the table, then its layout, and then its rows as draws."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ... import limits
from ...errors import InputError, Place, clip, located
from ...labels import counted, loose, normal, unguard
from ...model.draws import Batch, Draws
from ..text import split
from . import questions
from .account import passed_over, where_read
from .choices import Choices
from .columns import Column, distinct_rows
from .counts import EMPTY, FAULTY, Batches, RowFault, RunningTotals, check_present, count_in
from .layout import Layout, find_layout
from .meanings import Meanings, words_of
from .shape import find_shape, own_csv
from .table import ABSENT, HEAD, Line, Rows, Table
from .totals import Totals, check_not_running

_TWO_NUMBERS = re.compile(r"[0-9]+,[0-9]+")
_NOT_TEXT = "Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it as UTF-8."


class FileReader:
    def __init__(self, source: Any, found: Meanings, choices: Choices, groups: dict[str, int]) -> None:
        self._found, self._groups, self.before = found, groups, found.count
        self._table = table = Table(source, found.is_outcome, _NOT_TEXT, choices.encoding, choices.sheet)
        if not table.head(1):
            raise InputError("there are no draws in it", f"The outcomes are {found.outcomes}.", Place(table.name))
        own = own_csv(table, choices)
        self._choices, self._may_be_empty = own or choices, bool(own or choices.where)
        self._shape = find_shape(table, found, self._choices)
        self._by = None if choices.by is None else self._shape.find(choices.by)
        self._layout = Layout(outcomes=[0])
        self._used = 0  # rows
        self._gaps = 0  # missing counts beside others
        self._owners = [np.empty(0, np.int64)]  # the groups of the steps that were found and not yet handed on
        self._tallies: dict[int, Counter[int]] = defaultdict(Counter)  # for each group, from a column of counts
        self._totals = RunningTotals()
        self._total: tuple[Line, Batch, np.ndarray] | None = None  # a row held back, as it could be a total

    def read(self) -> Iterator[tuple[Batch, np.ndarray]]:
        for rows in self._laid_out(self._wanted_rows()):
            try:
                self._read(rows)
            except RowFault as fault:
                yield from self._take() if self._by is None else ()
                fault.error.place = Place(self._table.name, *rows.line(fault.row))
                if self._shape.header and self._table.head(len(self._shape.above) + 1)[-1] == rows.line(fault.row):
                    fault.error.hint += " If this line is the header, start those above it with #."
                raise fault.error from None
            yield from self._take()
        if self._total:
            with located(Place(self._table.name, *self._total[0])):
                raise questions.row_could_be_total()
        for group, tally in self._tallies.items():
            if tally.total():
                self._found.add_tally(tally)
                self._owners.append(np.array([group]))
        yield from self._take()
        if self._found.count == self.before and not self._may_be_empty:
            raise InputError("there are no draws in it", place=Place(self._table.name))

    def _take(self) -> Iterator[tuple[Batch, np.ndarray]]:
        owners = np.concatenate(self._owners)
        self._owners = [owners[:0]]
        for batch in self._found.take():
            yield batch, owners[: len(batch)]
            owners = owners[len(batch) :]

    def _wanted_rows(self) -> Iterator[Rows]:
        """Those of --where. Values for one column are alternatives."""
        shape, wanted = self._shape, defaultdict(set)
        for column, value in self._choices.where:
            wanted[shape.find(column)].add(loose(value))

        def meets(rows: Rows, column: int) -> np.ndarray:
            return rows.column(column).mapped(lambda cell: loose(unguard(cell)) in wanted[column])

        for rows in self._table.rows(shape.start, shape.delimiter, shape.width):
            if not wanted:
                yield rows
            elif len(kept := np.flatnonzero(np.all([meets(rows, column) for column in wanted], axis=0))):
                yield rows.only(kept)

    def _laid_out(self, blocks: Iterator[Rows]) -> Iterable[Rows]:
        """The same rows, once the first of them have settled the layout."""
        shape, choices = self._shape, self._choices
        if not shape.delimiter:
            return blocks
        with suppress(InputError):  # if the flags are not enough after all, the rows are asked
            if choices.settled:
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
            self._layout = find_layout(shape, sample, self._found, choices)
            if self._layout.tallies and choices.running is None:
                check_not_running(shape, self._layout, self._batches, sample, self._by)
        return chain(taken, blocks)

    def _first_cells(self, rows: Rows, most: int) -> list[tuple[str, ...]]:
        """Of the rows that are not blank. A missing cell is made empty."""
        columns = [rows.column(index) for index in range(self._shape.width)]
        found = []
        for row in range(rows.height):
            cells = [column.at(row) for column in columns]
            if any(cells):
                found.append(tuple("" if cell == ABSENT or self._found.is_missing(cell) else cell for cell in cells))
            if len(found) == most:
                break
        return found

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self._layout, self._shape.delimiter, self._found)

    @cached_property
    def _watch(self) -> Totals:
        return Totals(self._shape, self._layout, [*map(self._shape.find, self._choices.named)])

    def _read(self, rows: Rows) -> None:
        groups = self._groups_of(rows)
        if self._layout.tallies:
            self._read_batches(rows, groups)
        elif self._layout.counts is None:
            self._read_outcomes(rows, groups)
        else:
            self._read_counted(rows, groups, rows.column(self._layout.counts))

    def _read_above(self, rows: Rows, faulty: int) -> None:
        """The rows above a fault still count, and a fault among them is named first."""
        if faulty:
            self._read(rows.only(np.arange(faulty)))

    def _groups_of(self, rows: Rows) -> np.ndarray:
        if self._by is None:
            return np.broadcast_to(0, rows.height)
        cells = rows.column(self._by)
        numbers = np.array([self._groups.get(cell, EMPTY) for cell in cells.values])
        if (numbers == EMPTY).any():
            for code in dict.fromkeys(cells.codes[numbers[cells.codes] == EMPTY].tolist()):
                if (name := normal(unguard(cells.values[code]))) not in ("", ABSENT):
                    numbers[code] = self._groups.setdefault(name, len(self._groups))
            if len(self._groups) > limits.GROUPS:
                raise InputError(f"there are more groups than the limit of {limits.GROUPS:,}", place=Place("--by"))
        groups = numbers.take(cells.codes)
        if (numbers == EMPTY).any():
            filled = [rows.column(index).mapped(self._found.is_missing) == 0 for index in self._layout.used]
            if len(strays := np.flatnonzero((groups == EMPTY) & np.any(filled, axis=0))):
                hint = "Write the group in every row, or start this one with #."
                self._read_above(rows, int(strays[0]))
                raise RowFault(int(strays[0]), InputError("this row has no group for --by", hint))
        return groups

    def _outcome_in(self, cell: str) -> int:
        """FAULTY if it is not just one outcome."""
        outcome = self._found.match(cell)
        if outcome is None and len(cell) < 200 and len(items := split(cell)) == 1:
            outcome = self._found.match(items[0])
        if outcome is not None:
            return outcome
        return EMPTY if self._found.is_missing(cell) else FAULTY

    def _read_outcomes(self, rows: Rows, groups: np.ndarray) -> None:
        found, width = self._found, len(self._layout.outcomes)
        cells = Column.in_turn([rows.column(column) for column in self._layout.outcomes])
        codes = cells.mapped(self._outcome_in)
        if codes.min() >= 0 and self._by is None:  # the quick way
            found.add_batch(Draws.of(codes))
            self._used += rows.height
            return
        steps, others = (codes >= 0).astype(np.int64), np.flatnonzero(codes == FAULTY).tolist()
        if not others:
            found.add_batch(Draws.of(codes[codes >= 0]))
        else:
            steps[others] = list(self._add_mixed(cells, codes, others))
        self._used += int(np.count_nonzero(steps.reshape(-1, width).any(axis=1)))
        if self._by is not None:
            self._owners.append(groups.repeat(width).repeat(steps))

    def _add_mixed(self, cells: Column, codes: np.ndarray, others: list[int]) -> Iterator[int]:
        """Single draws, with sequences and tallies at these places. Gives the number of steps in each of those."""
        found, places = self._found, cells.codes.tolist()
        doubtful = {cell for cell in cells.values if found.pair_in(cell) or _TWO_NUMBERS.fullmatch(cell)} | {ABSENT}
        for before, at in pairwise([-1, *others, len(codes)]):
            if at - before > 1:
                singles = codes[before + 1 : at]
                found.add_singles(singles[singles >= 0].tolist())
            if at < len(codes):
                cell, steps = cells.values[places[at]], found.steps
                try:
                    (self._add_doubtful if cell in doubtful else found.add)(cell)
                except InputError as error:
                    raise RowFault(at // len(self._layout.outcomes), error) from None
                yield found.steps - steps

    def _add_doubtful(self, cell: str) -> None:
        if self._shape.delimiter and _TWO_NUMBERS.fullmatch(check_present(cell)):
            hint = "Write one number without a comma, and put two draws in two rows."
            raise InputError(f"'{clip(cell)}' could be one number or two draws", hint)
        if _TWO_NUMBERS.fullmatch(cell) or self._pairs_run_on:
            self._found.add(cell)
        else:
            self._found.add_item(cell)

    @cached_property
    def _pairs_run_on(self) -> bool:
        """Whether 12 is a 1 and a 2: only in a file whose first lines are mostly sequences."""
        lines = [] if self._shape.delimiter else self._table.head()[len(self._shape.above) :]
        return 2 * sum(self._found.is_outcome("".join(words_of(line.text))) for line in lines) < len(lines)

    def _read_counted(self, rows: Rows, groups: np.ndarray, counts: Column) -> None:
        """These rows come to one tally for each group."""
        found, columns = self._found, [rows.column(column) for column in self._layout.outcomes]
        if self._choices.running is None:
            self._check_no_total(rows, columns[0])
        keys = [groups, counts.codes, *(cells.codes for cells in columns)]
        for row, times in distinct_rows([np.arange(rows.height)] if self._choices.running else keys):
            group = int(groups[row])
            try:
                labels = [label for cells in columns if not found.is_missing(label := check_present(cells.at(row)))]
                if not labels or (count := count_in(counts.at(row), self._shape.delimiter, found)) == EMPTY:
                    continue
                if self._choices.running:
                    count = self._totals.rise((group, *map(loose, labels)), count)
                for label in labels:
                    found.count_in(self._tallies[group], label, count * times)
                self._used += times
            except InputError as error:
                raise RowFault(row, error) from None

    def _check_no_total(self, rows: Rows, outcomes: Column) -> None:
        try:
            self._watch.check_names(rows, outcomes.mapped(self._found.is_missing) == 0)
        except RowFault as fault:
            self._read_above(rows, fault.row)
            raise

    def _read_batches(self, rows: Rows, groups: np.ndarray) -> None:
        batches, add = self._batches, self._add_batch
        try:
            counts = batches.written(rows)
            self._watch.check_not_header(rows)
            if self._choices.running is None:
                self._watch.check_names(rows, counts.max(axis=1) > 0)
                self._watch.check_subtotals(rows, counts.clip(0))
        except RowFault as fault:
            self._read_above(rows, fault.row)
            raise
        filled = (counts != EMPTY).any(axis=1)
        self._used += int(np.count_nonzero(filled))
        self._gaps += int(np.count_nonzero(counts[filled] == EMPTY))
        if self._choices.running:
            for row, new in enumerate(batches.new_draws(counts, groups)):
                add(batches.tallies(new[None]), groups[row : row + 1])
            return
        kept = np.flatnonzero((counts > 0).any(axis=1))
        if not len(kept):
            return
        tallies, groups = batches.tallies(counts[kept]), groups[kept]
        if self._total:
            add(*self._total[1:])
        self._total = None
        if self._choices.running is None and self._watch.ends_in_total(counts[kept].clip(0)):
            self._total = rows.line(int(kept[-1])), tallies[-1:], groups[-1:]
            tallies, groups = tallies[:-1], groups[:-1]
        add(tallies, groups)

    def _add_batch(self, batch: Batch, groups: np.ndarray) -> None:
        if batch.tally.total:
            self._found.add_batch(batch)
            self._owners.append(groups)

    def note(self, draws: int) -> str:
        read = f"read {counted(draws, 'draw')} from {self._table.name}{where_read(self._shape, self._layout)}."
        passed = passed_over(self._shape, self._layout, self._choices, self._table.height - self._used, self._gaps)
        return f"{read} Passed over: {', '.join(passed)}." if passed else read
