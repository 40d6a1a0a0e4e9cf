"""The rows of a table that --where asks for."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ...labels import listing, loose, normal
from ..text import cells_of
from .meanings import has_repeat
from .origins import name_in
from .shape import Shape
from .table import Rows, Table


class Selection:
    """Values for one column are alternatives, and every column must have one of its own.

    A value must be written as the file has it, since lots 1.1 and 1.10 are two groups under --by too.
    """

    def __init__(self, table: Table, shape: Shape, where: Sequence[tuple[str, str]]) -> None:
        self._table, self._shape = table, shape
        self._wanted = {(shape.find(column), normal(value.strip())): f"{column}={value}" for column, value in where}
        self._loosely = {(column, loose(value)) for column, value in self._wanted}
        self._met: set[tuple[int, str]] = set()
        self._alike: set[str] = set()  # the names that are nearly wanted
        self._check_once = cache(self._check_names_are_filled_in)

    @property
    def unmet(self) -> list[str]:
        return [f"No row has {written}." for key, written in self._wanted.items() if key not in self._met]

    @property
    def near_misses(self) -> list[str]:
        names = listing([f"'{name}'" for name in sorted(self._alike)])
        return [f"--where needs the same spelling, so it left out {names}."] if names else []

    def rows(self) -> Iterator[Rows]:
        columns = {column for column, _ in self._wanted}
        for rows in self._table.rows(self._shape.start, self._shape.delimiter, self._shape.width):
            if not columns:
                yield rows
            elif len(kept := np.flatnonzero(np.all([self._meets(rows, column) for column in columns], axis=0))):
                yield rows.only(kept)

    def _meets(self, rows: Rows, column: int) -> np.ndarray:
        def is_wanted(cell: str) -> bool:
            if not cell:
                self._check_once(column)
            key = column, name_in(cell)
            if key in self._wanted:
                self._met.add(key)
            elif (column, loose(key[1])) in self._loosely:
                self._alike.add(key[1])
            return key in self._wanted

        return rows.column(column).mapped(is_wanted)

    def _check_names_are_filled_in(self, column: int) -> None:
        """Names that each come once, in a column that is half empty, may also be meant for the rows below them."""
        lines = [line for line in self._table.head() if line.number >= self._shape.start]
        cells = ["".join(cells_of(line.text, self._shape.delimiter)[column : column + 1]) for line in lines]
        names = list(filter(None, cells))
        if names and cells[0] and not has_repeat(names) and len(cells) >= 2 * len(names):
            hint = "Write its name in every row, or NA if it has none."
            raise self._table.fault(lines[cells.index("")], "this row could belong to the name above it", hint)
