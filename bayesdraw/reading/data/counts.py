"""Counts in the cells of a table, and the rows of a table that has a row for each batch of draws."""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress

import numpy as np

from ...errors import InputError
from ...model.draws import Tallies
from ...numbers.numerals import read_count
from .layout import Layout
from .meanings import Meanings
from .table import ABSENT, Rows

EMPTY, FAULTY = -1, -2  # in place of a count or an outcome
_TRUTHS = ("false", "true")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+")


class RowFault(Exception):
    """An error in this one of some rows. Those above it still count."""

    def __init__(self, row: int, error: InputError) -> None:
        self.row, self.error = row, error


def check_present(cell: str) -> str:
    if cell == ABSENT:
        raise InputError("this row has too few cells", "Add the missing cells. If it is a remark, start it with #.")
    return cell


def count_in(cell: str, delimiter: str, meanings: Meanings) -> int:
    """EMPTY for a missing one. Where commas part the cells, they are not decimal signs."""
    if cell.isascii() and cell.isdigit() and len(cell) < 15:
        return int(cell)
    if meanings.is_missing(check_present(cell)):
        return EMPTY
    if cell.lower() in _TRUTHS:
        return _TRUTHS.index(cell.lower())
    if _THOUSANDS.fullmatch(cell) and (delimiter == "," or "," not in cell):
        return read_count(re.sub(r"[,\s]", "", cell))
    return read_count(re.sub(r",0{1,2}$", "", cell))


class RunningTotals:
    """Turns totals so far into new draws."""

    def __init__(self) -> None:
        self._last: dict[Hashable, int] = {}

    def rise(self, key: Hashable, total: int) -> int:
        last = self._last.get(key, 0)
        if total < last:
            hint = "If the totals start again for each person or lot, add --by COLUMN."
            raise InputError(f"a total so far cannot fall, and this one goes from {last:,} to {total:,}", hint)
        self._last[key] = total
        return total - last


class Batches:
    """Reads rows as tallies."""

    def __init__(self, layout: Layout, delimiter: str, meanings: Meanings) -> None:
        self._layout, self._delimiter, self._meanings = layout, delimiter, meanings
        rest = [] if layout.rest is None else [layout.rest]
        self._outcomes, places = np.unique([*layout.tallies.values(), *rest], return_inverse=True)
        self._merge = places[:, None] == np.arange(len(self._outcomes))  # several balls may be seen as one outcome
        self._totals = RunningTotals()

    def _column(self, rows: Rows, index: int) -> np.ndarray:
        def code(cell: str) -> int:
            with suppress(InputError):
                return count_in(cell, self._delimiter, self._meanings)
            return FAULTY

        return rows.column(index).mapped(code)

    def written(self, rows: Rows) -> np.ndarray:
        """A row of counts for each row, with EMPTY for a missing one. Raises RowFault at the first that is wrong."""
        layout = self._layout
        counts = np.column_stack([self._column(rows, column) for column in layout.tallies])
        faulty, filled = (counts == FAULTY).any(axis=1), (counts != EMPTY).any(axis=1)
        if layout.out_of is not None or layout.size is not None:
            sizes = layout.size if layout.out_of is None else self._column(rows, layout.out_of)
            rest = np.asarray(sizes) - counts.clip(0).sum(axis=1)
            faulty |= filled & (rest != 0 if layout.rest is None else rest < 0)
            if layout.rest is not None:
                counts = np.column_stack([counts, np.where(filled, rest, EMPTY)])
        if faulty.any():
            row = int(faulty.argmax())
            raise RowFault(row, self._error_in(rows, row))
        return counts

    def _error_in(self, rows: Rows, row: int) -> InputError:
        try:
            cells = [count_in(rows.column(i).at(row), self._delimiter, self._meanings) for i in self._layout.used]
        except InputError as error:
            return error
        size = cells[-1] if self._layout.size is None else self._layout.size
        if size == EMPTY:
            return InputError("this row has counts, but its cell for --out-of is empty")
        total = sum(max(count, 0) for count in cells[: len(self._layout.tallies)])
        hint = "" if self._layout.size is None else "For a column, give its name: here a number counts draws."
        return InputError(f"this row counts {total:,} draws, and --out-of says that it has {size:,}", hint)

    def new_draws(self, counts: np.ndarray, groups: np.ndarray) -> Iterator[np.ndarray]:
        """From totals so far, a row at a time. A missing total has not changed."""
        for row, (group, totals) in enumerate(zip(groups.tolist(), counts.tolist(), strict=True)):
            try:
                new = [0 if n == EMPTY else self._totals.rise((group, i), n) for i, n in enumerate(totals)]
            except InputError as error:
                raise RowFault(row, error) from None
            yield np.array(new)

    def tallies(self, counts: np.ndarray) -> Tallies:
        return Tallies(self._outcomes, counts.clip(0) @ self._merge)
