"""A prior from a file, such as the CSV of an earlier run."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from ... import limits
from ...errors import InputError, Place, clip, located
from ...labels import listing, loose
from ...model.hypotheses import Hypotheses
from ...model.prior import Prior, check_some
from ...numbers import integers
from ...numbers.numerals import NUMBER, read_decimal
from ...numbers.rationals import Rationals
from ..text import cells_of
from .chaining import check_urns_forget, check_zero
from .columns import Column
from .table import DELIMITERS, Rows, Table, check_present

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_PLAIN = re.compile(r"[0-9]{1,50}(?:\.[0-9]{1,50})?(?:e-?[0-9]{1,9})?")
_OF_A_RUN = ("draw", "outcome", "prior", "likelihood", "posterior")


class _Columns:
    """Those of some rows, by name."""

    def __init__(self, rows: Rows, names: list[str]) -> None:
        self._names, self._column = names, rows.column
        self.weights = self("posterior" if "posterior" in names else "prior")

    def __call__(self, name: str) -> Column:
        return self._column(self._names.index(name))

    def cells(self, row: int) -> dict[str, str]:
        return {name: self(name).at(row) for name in _OF_A_RUN if name in self._names}


def read_prior_file(path: Any, hypotheses: Hypotheses, note: Callable[[str], None]) -> Prior:
    table = Table(path, lambda name: hypotheses.match(name) is not None, "Save it as UTF-8.", None, None)
    found, source = _Weights(hypotheses), table.name
    for rows, columns, delimiter in _blocks(table, hypotheses):
        if found.add_plain(rows, columns, delimiter):
            continue
        for index in range(rows.height):
            try:
                found.add_row(rows, index, columns, delimiter)
            except InputError as error:
                error.place = Place(source, *rows.line(index))
                raise
    _check_all_given(found.lines, hypotheses, source)
    weights, tens = Rationals(integers.narrow(found.tops), integers.narrow(found.bottoms)), found.tens
    with located(Place(source)):
        check_some(weights)
    if len(zeros := np.flatnonzero(weights.top == 0)) and tens.min() > -345:  # or else zeros are surely meant
        names = listing([f"'{name}'" for name in hypotheses.names(zeros[:3])], total=len(zeros))
        note(f"{source} rules out {names} with a weight of 0. (Without --final, a run writes 1e-400 as 0.)")
    if tens.min() < 0 and tens.max() < 100 and weights.bottom.max() == 1 and integers.bits(weights.top) < 500:
        total = (weights.top.astype(float) * 10.0**tens).sum()
        if abs(total - 1) > 1e-9:
            note(f"{source}: the priors total {total:.6g}, so they were scaled to total 1.")
    return Prior(len(hypotheses), weights, tens=tens)


class _Weights:
    """For each hypothesis: its weight, which is top / bottom x 10**tens, and the line that gave it."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self._hypotheses, size = hypotheses, len(hypotheses)
        self.tops, self.bottoms = np.zeros(size, object), np.ones(size, object)
        self.tens, self.lines = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._next = 0  # the hypothesis after the last one that was given

    def add_row(self, rows: Rows, index: int, columns: _Columns, delimiter: str) -> None:
        name, weight = columns("hypothesis").at(index), columns.weights.at(index)
        if not (name or weight):
            return
        row = self._row_of(check_present(name))
        if self.lines[row]:
            hint = "Give each hypothesis one row. If this is the output of a run, add --final to it."
            raise InputError(f"'{clip(name)}' was already given on line {self.lines[row]}", hint)
        self.lines[row], self._next = rows.numbers[index], row + 1
        self.tops[row], self.bottoms[row], self.tens[row] = _weight(check_present(weight), delimiter)
        if not self.tops[row]:
            check_zero(columns.cells(index), row, self._hypotheses)

    def _row_of(self, name: str) -> int:
        is_next = self._hypotheses.all_names[self._next : self._next + 1] == [name]
        return self._next if is_next else self._hypotheses.find(name)

    def add_plain(self, rows: Rows, columns: _Columns, delimiter: str) -> bool:
        """The quick way, if the rows are as a run writes them: the next hypotheses in order, and decimals above 0."""
        own, weights = slice(self._next, self._next + rows.height), columns.weights
        if delimiter == ";" or self.lines[own].any() or not all(map(_PLAIN.fullmatch, weights.values)):
            return False
        if columns("hypothesis").cells() != self._hypotheses.all_names[own]:
            return False
        digits, tens = zip(*map(read_decimal, weights.values), strict=True)
        if not all(digits):
            return False
        self.tops[own], self.tens[own] = np.array(digits, object)[weights.codes], np.array(tens)[weights.codes]
        self.lines[own], self._next = rows.numbers, own.stop
        return True


def _check_all_given(lines: np.ndarray, hypotheses: Hypotheses, source: str) -> None:
    if not lines.any():
        raise InputError(
            "there are no rows", "A run with no draws writes none: use its own prior instead.", Place(source)
        )
    if not lines.all():
        missing = np.flatnonzero(lines == 0)
        names = listing([f"'{name}'" for name in hypotheses.names(missing[:8])], total=len(missing))
        raise InputError(f"there is no row for {names}", "Give every hypothesis one.", Place(source))


def _blocks(table: Table, hypotheses: Hypotheses) -> Iterator[tuple[Rows, _Columns, str]]:
    """The rows below the header, with their columns, and the delimiter."""
    for line, delimiter in product(table.head(30), DELIMITERS):
        names = [loose(cell) for cell in cells_of(line.text, delimiter)]
        if "hypothesis" in names and ("posterior" in names or "prior" in names):
            for rows in table.rows(line.number + 1, delimiter, len(names)):
                columns = _Columns(rows, names)
                with located(Place(table.name)):
                    for cell in columns("outcome").values if "outcome" in names else ():
                        check_urns_forget(cell, hypotheses)
                yield rows, columns, delimiter
            return
    hint = "A prior file is a CSV such as `bayesdraw run --final --csv` writes."
    raise InputError("there is no header with `hypothesis` and `posterior` or `prior`", hint, Place(table.name, 1))


def _weight(cell: str, delimiter: str) -> tuple[int, int, int]:
    """Top, bottom and power of ten. A comma is a decimal sign, unless it could part the thousands."""
    if (grouped := _THOUSANDS.fullmatch(cell)) and (grouped[1] == "," or delimiter == ";"):
        hint = f"For thousands, write {cell.replace(grouped[1], '')}. For a decimal, write {cell}0."
        raise InputError(f"the weight '{cell}' could be read in two ways", hint)
    match = NUMBER.fullmatch(cell.replace(",", ".", 1))
    if not match:
        raise InputError(f"'{clip(cell)}' is not a number", "Write a weight like 3, 0.25, 1/4 or 25%.")
    if len(cell) > 2 * limits.EXACT_DIGITS + 10:
        raise InputError(f"this weight is past the limit of {limits.EXACT_DIGITS:,} digits")
    sign, above, percent, below = match.groups()
    (top, up), (bottom, down) = read_decimal(above), read_decimal(below) if below else (1, 2 if percent else 0)
    if not bottom or (sign == "-" and top):
        raise InputError(f"'{clip(cell)}' is not a weight", "A weight is a number, 0 or more.")
    return top, bottom, up - down
