"""Where a table has two readings. The message names each, with the flags that choose it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...errors import InputError
from ...labels import for_shell, listing, loose
from ..text import cells_of
from .count_signs import could_be_counts
from .meanings import has_repeat, is_figure, is_number, numbers_rows
from .shape import Sample, Shape

_ONE_A_ROW = "each row is one draw", "--count none"
_AS_TOTAL = "\nIf the last row is the total of the others, start it with #, so that no draw counts twice."
_ONE_BELOW_ANOTHER = (
    "\nIf each has its own counts beside it, put those blocks one below another, or write heads=12 tails=8."
)


def two_readings(cause: str, *readings: tuple[str, str]) -> InputError:
    return InputError(cause, "\n".join(f"If {meaning}, add {flags}" for meaning, flags in readings))


def _flag(flag: str, shape: Shape, *columns: int) -> str:
    return " ".join(f"{flag} {for_shell(shape.name(column))}" for column in columns)


def _called(shape: Shape, column: int) -> str:
    name = shape.name(column)
    return f"column {name}" if name.isdecimal() else f"'{name}'"


def _whole(sample: Sample, columns: Sequence[int]) -> list[int]:
    """The first few of these columns that hold no fraction."""
    return [i for i in columns if not any("%" in cell or loose(cell)[:2] in ("0.", "0,") for cell in sample[i])][:4]


def rows_could_be_counts(shape: Shape, sample: Sample, outcomes: Sequence[int]) -> None:
    if columns := could_be_counts(shape, sample, outcomes):
        drawn, counts = _called(shape, outcomes[0]), _called(shape, columns[0])
        cause = f"each row of {drawn} could be one draw, or {counts} could say how often it came up"
        whole = _whole(sample, columns)
        readings = [(f"{_called(shape, column)} holds counts", _flag("--count", shape, column)) for column in whole]
        error = two_readings(cause, *readings, _ONE_A_ROW)
        if not whole:
            error.hint += "\nShares do not say how many draws there were. Put the counts in a column named count."
        raise error


def count_numbers_the_rows(shape: Shape, sample: Sample, outcomes: Sequence[int], counts: int) -> None:
    drawn = [loose(cell) for cell in sample[outcomes[0]] if cell]
    if numbers_rows(sample[counts]) and has_repeat(drawn):
        cause = f"{_called(shape, counts)} could hold counts, or only number the rows"
        raise two_readings(cause, ("it holds counts", _flag("--count", shape, counts)), _ONE_A_ROW)


def counts_stand_apart(shape: Shape, sample: Sample, outcomes: Sequence[int], counts: int) -> None:
    """An empty column between the outcomes and the counts may part two tables."""
    between = range(min(counts, *outcomes), max(counts, *outcomes))
    if any(not shape.header[column] and not any(sample[column]) for column in between):
        cause = f"{_called(shape, counts)} could hold the counts, or belong to another table"
        raise two_readings(cause, ("it holds the counts", _flag("--count", shape, counts)), _ONE_A_ROW)


def outcome_names_a_column(shape: Shape, sample: Sample, outcomes: int, named: Sequence[int]) -> None:
    """As in lot,bad,verdict, where the verdicts are bad and good too."""
    if counts := [i for i in named if any(map(is_number, sample[i])) and not numbers_rows(sample[i])]:
        cause = f"the draws could be in {_called(shape, outcomes)}, or be counted in {_called(shape, counts[0])}"
        error = two_readings(cause, (f"they are in {_called(shape, outcomes)}", _flag("--column", shape, outcomes)))
        error.hint += "\nIf they are counted, give each row's draws in all with --out-of."
        raise error


def several_could_hold_outcomes(
    shape: Shape, sample: Sample, columns: Sequence[int], ask_counts: bool, named_counts: int | None
) -> InputError:
    """With `ask_counts`, no flag has said what a row stands for, so the advice settles that too."""
    readings = []
    for chosen in [*([column] for column in columns[:4]), columns]:
        flags, counts = _flag("--column", shape, *chosen), []
        if ask_counts:
            counts = could_be_counts(shape, sample, chosen) if named_counts is None else [named_counts]
        meaning = "they are in all of them" if len(chosen) > 1 else f"they are in {_called(shape, chosen[0])}"
        readings.append((meaning, f"{flags} --count none" if counts else flags))
        side_by_side = 1 < len(chosen) <= len(counts)
        for column in [] if side_by_side else _whole(sample, counts)[:1]:
            counted = f"{meaning}, with their counts in {_called(shape, column)}"
            readings.append((counted, f"{flags} {_flag('--count', shape, column)}"))
    names = listing([_called(shape, column) for column in columns])
    error = two_readings(f"{names} could each hold the outcomes", *readings)
    error.hint += _ONE_BELOW_ANOTHER if side_by_side else ""
    return error


def several_could_hold_sources(shape: Shape, columns: Sequence[int]) -> InputError:
    readings = [(f"they are in {_called(shape, column)}", _flag("--source", shape, column)) for column in columns[:4]]
    names = listing([_called(shape, column) for column in columns])
    return two_readings(f"{names} could each hold the sources", *readings)


def header_could_be_draws(shape: Shape, columns: Sequence[int]) -> InputError:
    cause = "the numbers below this line could be draws, or counts of these outcomes"
    draws = " ".join([*(f"--column {column + 1}" for column in columns), "--count none"])
    readings = [("they are counts", "--no-running"), ("every number is a draw", draws)]
    error = two_readings(cause, *readings[: 1 + (len(columns) == shape.width)])
    error.hint += f"\nIf this line only numbers the draws, start it with #, and add {draws}"
    return error


def first_line_could_be_header(shape: Shape, sample: Sample, outcomes: Sequence[int]) -> None:
    """With no header, it has a word over a column of numbers, or a word beside outcomes that count 1, 2, 3."""
    if shape.header or len(outcomes) < 2:
        return
    first = cells_of(shape.top.text, shape.delimiter)
    words = [column for column, cell in enumerate(first) if cell and column not in outcomes and not is_figure(cell)]
    over_figures = any(len(sample[column]) > 1 and all(map(is_figure, sample[column][1:])) for column in words)
    if over_figures or (words and numbers_rows([cell for column, cell in enumerate(first) if column in outcomes])):
        hint = (
            "If it names columns of draws, start it with #. If it holds draws, put a header above it.\n"
            "If it names columns of counts, give every outcome one, with 0 for those that never came up."
        )
        raise InputError("this line could be a header, or hold draws", hint)


def two_columns_of_counts(columns: Sequence[int]) -> InputError:
    readings = [(f"they are all in column {column + 1}", f"--count {column + 1}") for column in columns]
    error = two_readings("two columns are named as counts", *readings)
    error.hint += "\nIf these are two tables side by side, put them one below the other."
    return error


def _rise(counts: np.ndarray, groups: np.ndarray) -> bool:
    """A group has three rows or more. In no group does a count ever fall, and most rows are above the one before."""
    rows: dict[int, list[np.ndarray]] = defaultdict(list)
    for group, row in zip(groups.tolist(), counts, strict=True):
        last = rows[group][-1] if rows[group] else 0
        rows[group].append(np.where(row < 0, last, row))  # a missing total has not changed
    if all(len(some) < 3 for some in rows.values()):
        return False
    rises = np.array([new - old for some in rows.values() for old, new in pairwise(some)])
    return bool(rises.min() >= 0 and rises.any(axis=1).mean() > 1 / 2)


def _could_be_running(cause: str, flags: str) -> InputError:
    return two_readings(
        f"{cause}, so they could be totals so far",
        ("each row holds the totals so far", flags),
        ("each row holds new draws", "--no-running"),
    )


def counts_could_be_running(counts: np.ndarray, groups: np.ndarray) -> None:
    if _rise(counts, groups):
        error = _could_be_running("the counts never fall", "--running")
        if (2 * counts[-1].clip(0) == counts.clip(0).sum(axis=0)).all():
            error.hint += _AS_TOTAL
        raise error


def newest_could_be_first(counts: np.ndarray, groups: np.ndarray) -> None:
    if _rise(counts[::-1], groups[::-1]):
        cause = "the latest row is first and the counts never rise, so they could be totals so far"
        error = two_readings(cause, ("each row holds new draws", "--no-running"))
        error.hint += "\nIf they are totals, the first row has them all: pick it with --where, or delete the others."
        raise error


def groups_could_be_running(shape: Shape, column: int, counts: np.ndarray, groups: np.ndarray) -> None:
    """Without --by, a column may still name people who each keep their own totals."""
    if len(set(groups.tolist())) <= len(groups) / 3 and _rise(counts, groups):
        cause = f"the counts never fall within a group of {_called(shape, column)}"
        raise _could_be_running(cause, f"--running {_flag('--by', shape, column)}")


def row_could_be_total() -> InputError:
    return _could_be_total("this row is the sum of the rows above it")


def first_row_could_be_total() -> InputError:
    return _could_be_total("this row is the sum of the rows below it")


def row_could_be_subtotal(on_top: bool) -> InputError:
    return _could_be_total(f"this row and others each sum up the rows just {'below' if on_top else 'above'} them")


def counts_could_be_totals() -> InputError:
    return _could_be_total("this count is the sum of the other counts of its outcome")


def row_repeats_the_header(header: Sequence[str]) -> InputError:
    as_counts = "\nIf it holds counts, add --no-running" if all(map(is_number, header)) else ""
    return InputError("this row repeats the header", f"If it is a header, delete it or start it with #.{as_counts}")


def row_is_named_as_total() -> InputError:
    return _could_be_total("this row is named as a total, an average, an extreme, a share or a forecast")


def _could_be_total(cause: str) -> InputError:
    error = two_readings(cause, ("it holds new draws", "--no-running"))
    error.hint += "\nIf it sums up other rows, start it with #, and any row like it, so that no draw counts twice."
    return error
