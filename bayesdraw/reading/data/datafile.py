"""Real draws from a file or a pipe, a block of lines at a time."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ...errors import InputError, Place, clip
from ...labels import counted, listing
from ...model.draws import Batch, Draws, Tallies
from ...model.outcomes import Outcomes
from ...numbers.numerals import read_count
from ..observations import Observations
from ..text import source_name, split, text_blocks
from .columns import Column, Grid
from .head import Head, NeedMore, is_blank, is_comment
from .layout import Layout, detect

_BLANK, _COMMENT, _OTHER = -1, -2, -3
_TOTAL = re.compile(r"\b(?:(?:sub)?totals?|sum|average|mean|overall)\b", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+")


class DataFile:
    def __init__(self, path: Any, outcomes: Outcomes, column: str | None = None, encoding: str | None = None) -> None:
        self._path, self._name, self._column, self._encoding = path, source_name(path), column, encoding
        self._found = Observations(outcomes)
        self._layout = Layout(1)
        self._passed: Counter[str] = Counter()
        self._above: list[str] = []
        self._tally: Counter[int] = Counter()
        self._sums: np.ndarray | int = 0  # of a table of counts so far
        self._height = 0
        self._singles = 0  # how far lines of one draw outnumber the others
        self._first, self._block = 1, ""  # the lines being read
        self._unfinished = ""  # a row whose quoted cell runs on into the next block

    def __iter__(self) -> Iterator[Batch]:
        hint = "Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it as UTF-8."
        blocks = text_blocks(self._path, self._encoding, hint)
        for first, block in chain(self._head(blocks), blocks):
            self._first, self._block = first - self._unfinished.count("\n"), self._unfinished + block
            try:
                self._read_block()
            except InputError:
                yield from self._found.take()
                raise
            yield from self._found.take()
        if self._unfinished:
            raise self._fault(
                InputError("a quote is never closed"), self._block.count("\n") - self._unfinished.count("\n")
            )
        self._found.add_tally(self._tally)
        yield from self._found.take()

    def _head(self, blocks: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """Finds the layout, and gives back the data among the lines that it took."""
        lines: list[str] = []
        for block in chain((block for _, block in blocks), [""]):
            lines += block.split("\n")[:-1]
            complete = not block or len(lines) > 100_000
            try:
                self._layout = detect(Head(lines, self._name, self._found.outcomes, complete), self._column)
                break
            except NeedMore:
                continue
        start = self._layout.start or len(lines) + 1
        for line in lines[: start - 1]:
            if is_blank(line) or is_comment(line, self._found.outcomes):
                self._passed["blank row" if is_blank(line) else "# line"] += 1
            else:
                self._above.append(line.strip(",; \t"))
        if lines[start - 1 :]:
            yield start, "\n".join([*lines[start - 1 :], ""])

    def _read_block(self) -> None:
        layout = self._layout
        if not layout.delimiter:
            lines = Grid(self._block)
            self._read_outcomes(range(lines.height), lines.column(0), "blank row")
            return
        rows, columns, error = self._columns()
        if layout.wide:
            self._read_wide(rows, columns)
        elif layout.counts is None:
            self._read_outcomes(rows, columns(layout.column), "empty cell")
        else:
            self._read_counted(rows, columns(layout.column), columns(layout.counts))
        if error:
            raise error

    def _fault(self, error: InputError, row: int) -> InputError:
        error.place = Place(self._name, self._first + row, self._block.split("\n", row + 1)[row])
        return error

    def _columns(self) -> tuple[Sequence[int], Callable[[int], Column], InputError | None]:
        """The block's rows up to any that is malformed: their lines, a way to get each column, and that error."""
        grid = Grid(self._block, self._layout.delimiter, self._layout.width)
        self._unfinished = ""
        if grid.regular and not ("#" in self._block and re.search(r"^\s*#", self._block, re.MULTILINE)):
            return range(grid.height), grid.column, None
        rows: list[int] = []
        table: list[list[str]] = []
        try:
            for row, cells in self._csv_rows():
                rows.append(row)
                table.append(cells)
            error = None
        except InputError as found:
            error = found
        return rows, lambda column: Column.of([cells[column] for cells in table]), error

    def _csv_rows(self) -> Iterator[tuple[int, list[str]]]:
        layout, lines, row = self._layout, self._block.split("\n")[:-1], 0
        needed = max(layout.column, layout.counts or 0, *(column for column, _ in layout.wide))
        skipped = {i for i, line in enumerate(lines) if "#" in line and is_comment(line, self._found.outcomes)}
        source = ("\n" if i in skipped and i == row else line + "\n" for i, line in enumerate(lines))
        reader = csv.reader(source, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if not "".join(cells).strip():
                    self._passed["# line" if row in skipped else "blank row"] += 1
                elif len(cells) == layout.width:
                    yield row, cells
                elif len(cells) <= needed or "".join(cells[layout.width :]).strip():
                    cause = f"this row has {counted(len(cells), 'cell')}, and the table has {layout.width} columns"
                    long = len(cells) > layout.width
                    hint = "Put quotes around a cell that holds the delimiter." if long else "Add the missing cells."
                    raise self._fault(InputError(cause, hint), row)
                else:
                    yield row, cells + [""] * (layout.width - len(cells))
                self._passed["quoted line break"] += reader.line_num - row - 1
                row = reader.line_num
        except csv.Error as error:
            if "unexpected end of data" not in str(error):
                raise self._fault(InputError(f"this row cannot be read: {error}", "Check its quotes."), row) from None
            self._unfinished = "\n".join([*lines[row:], ""])

    def _outcome_code(self, cell: str) -> int:
        outcome = self._found.match(cell)
        if outcome is None and len(cell) < 200 and len(items := split(cell)) == 1:
            outcome = self._found.match(items[0])
        if outcome is not None:
            return outcome
        if is_blank(cell):
            return _BLANK
        return _COMMENT if not self._layout.delimiter and is_comment(cell, self._found.outcomes) else _OTHER

    def _read_outcomes(self, rows: Sequence[int], cells: Column, empty: str) -> None:
        codes = cells.mapped(self._outcome_code)
        if self._layout.pairs_run_on:
            self._singles += int(np.count_nonzero(codes >= 0) - np.count_nonzero(codes == _OTHER))
        if codes.min(initial=0) >= 0:
            self._found.add_batch(Draws.of(codes))
            return
        self._passed.update({empty: np.count_nonzero(codes == _BLANK), "# line": np.count_nonzero(codes == _COMMENT)})
        others = np.flatnonzero(codes == _OTHER).tolist()
        if not others:
            self._found.add_batch(Draws.of(codes[codes >= 0]))
            return
        places = cells.codes.tolist()
        for before, at in pairwise([-1, *others, len(codes)]):
            if at - before > 1:
                singles = codes[before + 1 : at]
                self._found.add_singles(singles[singles >= 0].tolist())
            try:
                if at < len(codes):
                    self._add(cells.values[places[at]])
            except InputError as error:
                raise self._fault(error, rows[at]) from None

    def _add(self, cell: str) -> None:
        if self._layout.delimiter and re.fullmatch(r"\s*[0-9]+,[0-9]+\s*", cell):
            hint = "Write one number without a comma, and put two draws in two rows."
            raise InputError(f"'{clip(cell)}' could be one number or two draws", hint)
        self._found.add(cell, self._layout.pairs_run_on and self._singles <= 0)

    def _count(self, cell: str) -> int:
        """Where commas part the cells, they are not decimal signs."""
        grouped = _THOUSANDS.fullmatch(cell.strip()) and (self._layout.delimiter == "," or "," not in cell)
        return read_count(re.sub(r"[,\s]", "", cell) if grouped else cell)

    def _count_code(self, cell: str) -> int:
        try:
            return int(cell) if cell.isascii() and cell.isdigit() and len(cell) < 15 else self._count(cell)
        except InputError:
            return _OTHER if cell.strip() else _BLANK

    def _read_counted(self, rows: Sequence[int], labels: Column, counts: Column) -> None:
        pairs = labels.codes * len(counts.values) + counts.codes
        _, firsts, repeats = np.unique(pairs, return_index=True, return_counts=True)
        for row, times in sorted(zip(firsts.tolist(), repeats.tolist(), strict=True)):
            try:
                if counts.at(row).strip():
                    self._found.count_in(self._tally, labels.at(row), self._count(counts.at(row)) * times)
                else:
                    self._passed["empty cell"] += times
            except InputError as error:
                raise self._fault(error, rows[row]) from None

    def _read_wide(self, rows: Sequence[int], columns: Callable[[int], Column]) -> None:
        wide = dict(self._layout.wide)
        codes = np.array([columns(column).mapped(self._count_code) for column in wide]).T
        outcomes, places = np.unique(list(wide.values()), return_inverse=True)
        counts = codes.clip(0) @ (places[:, None] == np.arange(len(outcomes)))
        unreadable, totals = (codes == _OTHER).any(axis=1), self._totals(counts, columns)
        stop = int(np.append(unreadable | totals, True).argmax())
        self._passed["empty cell"] += int(np.count_nonzero(codes[:stop] == _BLANK))
        self._found.add_batch(Tallies(outcomes, counts[:stop][counts[:stop].any(axis=1)]))
        if stop < len(rows):
            try:
                if not totals[stop]:
                    self._count(columns(list(wide)[(codes[stop] == _OTHER).argmax()]).at(stop))
                raise InputError("a row of totals would count every draw twice", "Delete it, or start it with #.")
            except InputError as error:
                raise self._fault(error, rows[stop]) from None

    def _totals(self, counts: np.ndarray, columns: Callable[[int], Column]) -> np.ndarray:
        """Rows that are named as totals, or that have no name and hold the sums of several rows above."""
        others = [column for column in range(self._layout.width) if column not in dict(self._layout.wide)]
        found = np.zeros(len(counts), bool)
        for column in others if _TOTAL.search(self._block) else ():
            found |= columns(column).mapped(lambda cell: len(cell) < 30 and bool(_TOTAL.search(cell))) > 0
        found[:1] &= self._height > 0
        above = self._sums + counts.cumsum(axis=0) - counts
        sums = (counts == above).all(axis=1) & counts.any(axis=1) & (self._height + np.arange(len(counts)) > 1)
        self._sums, self._height = self._sums + counts.sum(axis=0), self._height + len(counts)
        if others and sums.any():
            found |= sums & (columns(others[0]).mapped(is_blank) > 0)
        return found

    def note(self, draws: int) -> str:
        """What was read, of which so many draws were used, and what was passed over."""
        layout, header = self._layout, self._layout.header

        def name(column: int) -> str:
            return f"'{clip(header[column])}'" if header[column:] and header[column] else str(column + 1)

        read = f"read {counted(draws, 'draw')} from {self._name}"
        if layout.wide:
            read += f", one tally a row, in the columns {listing([name(column) for column, _ in layout.wide])}"
        elif layout.delimiter:
            read += f", column {name(layout.column)}"
            read += "" if layout.counts is None else f" with the counts in column {name(layout.counts)}"
        passed = [counted(count, kind) for kind, count in self._passed.items() if count]
        used = dict(layout.wide) or (layout.column, layout.counts)
        if unused := [name(column) for column in range(layout.width) if column not in used]:
            passed.append(f"the {'columns' if len(unused) > 1 else 'column'} {listing(unused)}")
        if self._above:
            *titles, last = self._above
            passed = [*(f"the title '{clip(t, 40)}'" for t in titles), f"the header '{clip(last, 40)}'", *passed]
        return f"{read}." + (f" Passed over: {', '.join(passed)}." if passed else "")


def holds_only_draws(path: str, outcomes: Outcomes) -> bool:
    """Whether every line is a draw or a tally, as in a file that `step` saved."""
    try:
        for _, block in text_blocks(path):
            observations = Observations(outcomes)
            for line in Grid(block).column(0).values:
                observations.add(line)
    except InputError:
        return False
    return True
