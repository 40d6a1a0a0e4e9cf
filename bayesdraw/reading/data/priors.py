"""A prior from a file, such as the CSV of an earlier run."""

import math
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
from .counts import check_present
from .table import DELIMITERS, Rows, Table

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_OF_A_RUN = ("draw", "outcome", "prior", "likelihood", "posterior")


def read_prior_file(path: Any, hypotheses: Hypotheses, note: Callable[[str], None]) -> Prior:
    table = Table(path, lambda name: hypotheses.match(name) is not None, "Save it as UTF-8.", None, None)
    size, source = len(hypotheses), table.name
    tops, bottoms, tens, lines = [0] * size, [1] * size, [0] * size, [0] * size
    for rows, columns, delimiter in _blocks(table, hypotheses):
        weights = columns.get("posterior") or columns["prior"]
        for index in range(rows.height):
            name, weight = columns["hypothesis"].at(index), weights.at(index)
            try:
                if not (name or weight):
                    continue
                row = hypotheses.find(check_present(name))
                if lines[row]:
                    hint = "Give each hypothesis one row. If this is the output of a run, add --final to it."
                    raise InputError(f"'{clip(name)}' was already given on line {lines[row]}", hint)
                lines[row] = rows.numbers[index]
                tops[row], bottoms[row], tens[row] = _weight(check_present(weight), delimiter)
                if not tops[row]:
                    check_zero({key: column.at(index) for key, column in columns.items()}, row, hypotheses)
            except InputError as error:
                error.place = Place(source, *rows.line(index))
                raise
    _check_all_given(lines, hypotheses, source)
    with located(Place(source)):
        prior = Prior(size, check_some(Rationals(integers.column(tops), integers.column(bottoms))), tens=np.array(tens))
    if len(zeros := np.flatnonzero(prior.weights.top == 0)) and min(tens) > -345:  # or else zeros are surely meant
        names = listing([f"'{name}'" for name in hypotheses.names(zeros[:3])], total=len(zeros))
        note(f"{source} rules out {names} with a weight of 0. (Without --final, a run writes 1e-400 as 0.)")
    if min(tens) < 0 and max(tens) < 100 and max(bottoms) == 1 and integers.bits(prior.weights.top) < 500:
        total = math.fsum(top * 10.0**ten for top, ten in zip(tops, tens, strict=True))
        if abs(total - 1) > 1e-9:
            note(f"{source}: the priors total {total:.6g}, so they were scaled to total 1.")
    return prior


def _check_all_given(lines: list[int], hypotheses: Hypotheses, source: str) -> None:
    if not any(lines):
        raise InputError(
            "there are no rows", "A run with no draws writes none: use its own prior instead.", Place(source)
        )
    if not all(lines):
        missing = np.flatnonzero(np.array(lines) == 0)
        names = listing([f"'{name}'" for name in hypotheses.names(missing[:8])], total=len(missing))
        raise InputError(f"there is no row for {names}", "Give every hypothesis one.", Place(source))


def _blocks(table: Table, hypotheses: Hypotheses) -> Iterator[tuple[Rows, dict[str, Column], str]]:
    """The rows below the header, with the columns that matter by their names, and the delimiter."""
    for line, delimiter in product(table.head(30), DELIMITERS):
        names = [loose(cell) for cell in cells_of(line.text, delimiter)]
        if "hypothesis" in names and ("posterior" in names or "prior" in names):
            wanted = [name for name in ("hypothesis", *_OF_A_RUN) if name in names]
            for rows in table.rows(line.number + 1, delimiter, len(names)):
                columns = {name: rows.column(names.index(name)) for name in wanted}
                with located(Place(table.name)):
                    for cell in columns["outcome"].values if "outcome" in columns else ():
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
