"""Counts in the cells of a table, and totals so far."""

import re
from collections import ChainMap
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...numbers.numerals import read_count
from .meanings import TRUTHS, Meanings
from .table import RowFault, Rows, check_present

EMPTY, FAULTY = -1, -2  # in place of a count or an outcome
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+")


class Counts(NamedTuple):
    """Reads the counts of a table. Where commas part its cells, they are not decimal signs."""

    delimiter: str
    meanings: Meanings

    def in_cell(self, cell: str) -> int:
        """EMPTY for a missing one."""
        if cell.isascii() and cell.isdigit() and len(cell) < 15:
            return int(cell)
        if self.meanings.is_missing(check_present(cell)):
            return EMPTY
        if cell.lower() in TRUTHS:
            return TRUTHS.index(cell.lower())
        if _THOUSANDS.fullmatch(cell) and (self.delimiter == "," or "," not in cell):
            return read_count(re.sub(r"[,\s]", "", cell))
        return read_count(re.sub(r",0{1,2}$", "", cell))

    def in_columns(self, rows: Rows, columns: Iterable[int]) -> np.ndarray:
        """A row of counts for each row, with FAULTY for a cell that holds something else."""

        def code(cell: str) -> int:
            with suppress(InputError):
                return self.in_cell(cell)
            return FAULTY

        return np.column_stack([rows.column(column).mapped(code) for column in columns])


class RunningTotals:
    """Turns totals so far into new draws. A key says whose totals they are. Each file starts from 0."""

    def __init__(self) -> None:
        self._last: dict[Hashable, list[int]] = {}
        self._earlier: dict[Hashable, list[int]] = {}  # the last totals of earlier files

    def next_file(self) -> None:
        self._earlier, self._last = self._earlier | self._last, {}

    def rises(self, keys: Iterable[Hashable], totals: np.ndarray) -> np.ndarray:
        """For each row of totals. One that is EMPTY has not changed."""
        last, rises = ChainMap({}, self._last), np.zeros_like(totals)
        for row, (key, written) in enumerate(zip(keys, totals.tolist(), strict=True)):
            if max(written) < 0:
                continue
            before = last.get(key) or self._start(key, written, row)
            last[key] = now = [old if new == EMPTY else new for old, new in zip(before, written, strict=True)]
            rises[row] = [_rise(old, new, row) for old, new in zip(before, now, strict=True)]
        self._last |= last.maps[0]  # only now, as the rows above a fault are read again
        return rises

    def _start(self, key: Hashable, first: list[int], row: int) -> list[int]:
        if 0 < sum(self._earlier.get(key, ())) <= sum(max(total, 0) for total in first):
            hint = "If they go on, join the files into one. If they start again, put a row with totals of 0 above this."
            raise RowFault(row, InputError("these totals could go on from those of an earlier file", hint))
        return [0] * len(first)


def _rise(old: int, new: int, row: int) -> int:
    if new < old:
        hint = "If the totals start again for each person or lot, add --by COLUMN."
        raise RowFault(row, InputError(f"a total so far cannot fall, and this one goes from {old:,} to {new:,}", hint))
    return new - old
