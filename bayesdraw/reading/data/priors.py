"""A prior from a file, such as the CSV of an earlier run."""

import csv
import math
from collections.abc import Callable, Iterator
from itertools import chain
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
from ..text import cells_of, source_name, text_blocks


def read_prior_file(path: Any, hypotheses: Hypotheses, note: Callable[[str], None]) -> Prior:
    size, source = len(hypotheses), source_name(path)
    tops, bottoms, tens, lines = [0] * size, [1] * size, [0] * size, [0] * size
    for number, line, name, value in _rows(path):
        try:
            if line.lstrip().startswith("#") and hypotheses.match(name) is None:
                continue
            row = hypotheses.find(name)
            if lines[row]:
                hint = "Give each hypothesis one row. If this is the output of a run, add --final to it."
                raise InputError(f"'{clip(name)}' was already given on line {lines[row]}", hint)
            lines[row] = number
            tops[row], bottoms[row], tens[row] = _weight(value)
        except InputError as error:
            error.place = Place(source, number, line)
            raise
    if not any(lines):
        raise InputError(
            "there are no rows", "A run with no draws writes none: use its own prior instead.", Place(source)
        )
    if not all(lines):
        missing = np.flatnonzero(np.array(lines) == 0)
        names = listing([f"'{name}'" for name in hypotheses.names(missing[:8])], total=len(missing))
        raise InputError(f"there is no row for {names}", "Give every hypothesis one.", Place(source))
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


def _rows(path: Any) -> Iterator[tuple[int, str, str, str]]:
    """Each row's line number, line, hypothesis and weight."""
    lines = chain.from_iterable(block[:-1].split("\n") for _, block in text_blocks(path))
    source, last = source_name(path), ""
    start, delimiter, width, name, weight = _header(lines, source)

    def remembered() -> Iterator[str]:
        nonlocal last
        for last in lines:
            yield last + "\n"

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True)
    limit = csv.field_size_limit(limits.LINE_CHARACTERS)  # exact fractions are long, and so are tallies
    try:
        for row in reader:
            if max(name, weight) < len(row) and (row[name] or row[weight]) and not "".join(row[width:]).strip():
                yield start + reader.line_num, last, row[name], row[weight]
            elif "".join(row).strip() and not last.lstrip().startswith("#"):
                place = Place(source, start + reader.line_num, last)
                raise InputError(
                    f"this row does not fit the header's {width} columns", "Write decimals with a point.", place
                )
    except csv.Error as error:
        raise InputError(
            f"this row cannot be read: {error}", "", Place(source, start + reader.line_num, last)
        ) from None
    finally:
        csv.field_size_limit(limit)


def _header(lines: Iterator[str], source: str) -> tuple[int, str, int, int, int]:
    for number, line in zip(range(1, 30), lines, strict=False):
        for delimiter in ",;\t":
            names = [loose(cell) for cell in cells_of(line, delimiter)]
            for weight in ("posterior", "prior"):
                if "hypothesis" in names and weight in names:
                    return number, delimiter, len(names), names.index("hypothesis"), names.index(weight)
    hint = "A prior file is a CSV such as `bayesdraw run --final --csv` writes."
    raise InputError("there is no header with `hypothesis` and `posterior` or `prior`", hint, Place(source, 1))


def _weight(cell: str) -> tuple[int, int, int]:
    """Top, bottom and power of ten."""
    # After a lone 0, a comma can only be a decimal sign.
    match = NUMBER.fullmatch(cell.replace(",", ".", cell.startswith("0,")))
    if not match:
        raise InputError(f"'{clip(cell)}' is not a number", "Write a weight like 3, 0.25, 1/4 or 25%.")
    if len(cell) > 2 * limits.EXACT_DIGITS + 10:
        raise InputError(f"this weight is past the limit of {limits.EXACT_DIGITS:,} digits")
    sign, above, percent, below = match.groups()
    (top, up), (bottom, down) = read_decimal(above), read_decimal(below) if below else (1, 2 if percent else 0)
    if not bottom or (sign == "-" and top):
        raise InputError(f"'{clip(cell)}' is not a weight", "A weight is a number, 0 or more.")
    return top, bottom, up - down
