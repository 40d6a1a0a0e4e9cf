"""Where a table has two readings. The message names each, with the flags that choose it."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from ...errors import InputError
from ...labels import listing, loose
from .meanings import has_repeat, is_number, numbers_rows
from .shape import Shape

Sample = list[list[str]]  # the first rows of a table, as its columns; a missing cell is empty
_ONE_A_ROW = "each row is one draw", "--count none"
_AS_TOTAL = "\nIf the last row is the total of the others, start it with #, so that no draw counts twice."
_MOST_GROUPINGS = 40  # columns, each pair of which is tried


def two_readings(cause: str, *readings: tuple[str, str]) -> InputError:
    return InputError(cause, "\n".join(f"If {meaning}, add {flags}" for meaning, flags in readings))


def _flag(flag: str, shape: Shape, *columns: int) -> str:
    return " ".join(f"{flag} {shlex.quote(shape.name(column))}" for column in columns)


def _called(shape: Shape, column: int) -> str:
    name = shape.name(column)
    return f"column {name}" if name.isdecimal() else f"'{name}'"


def possible_counts(sample: Sample, outcomes: Sequence[int]) -> Iterator[int]:
    """The columns of numbers that do not just number the rows, if no outcome comes twice beside them."""
    rows = [row for row in range(len(sample[0])) if any(sample[column][row] for column in outcomes)]
    drawn = [tuple(loose(sample[column][row]) for column in outcomes) for row in rows]
    others = {index: [cells[row] for row in rows] for index, cells in enumerate(sample) if index not in outcomes}

    def once_in_each_group(columns: Sequence[int]) -> bool:
        groups = list(zip(*(others[column] for column in columns), strict=True))
        return len(rows) >= 1.5 * len(set(groups)) and not has_repeat(list(zip(groups, drawn, strict=True)))

    repeating = [index for index, cells in others.items() if len(rows) >= 1.5 * len(set(cells))][:_MOST_GROUPINGS]
    groupings = [*combinations(repeating, 1), *combinations(repeating, 2)]
    groupings = list(filter(once_in_each_group, groupings)) if has_repeat(drawn) else [()]
    for index, cells in others.items():
        numbers = 2 * sum(map(is_number, cells)) >= max(sum(map(bool, cells)), 1)
        if numbers and not numbers_rows(sample[index]) and any(index not in columns for columns in groupings):
            yield index


def _whole(sample: Sample, columns: Sequence[int]) -> list[int]:
    """The first few of these columns that hold no fraction."""
    return [i for i in columns if not any("%" in cell or loose(cell)[:2] in ("0.", "0,") for cell in sample[i])][:4]


def rows_could_be_counts(shape: Shape, sample: Sample, outcomes: Sequence[int]) -> None:
    if columns := list(possible_counts(sample, outcomes)):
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


def several_could_hold_outcomes(shape: Shape, sample: Sample, columns: Sequence[int], ask_counts: bool) -> InputError:
    """With `ask_counts`, no flag or name has said what a row stands for, so the advice settles that too."""
    readings = []
    for chosen in [*([column] for column in columns[:4]), columns]:
        flags, counts = _flag("--column", shape, *chosen), list(possible_counts(sample, chosen)) if ask_counts else []
        meaning = "they are in all of them" if len(chosen) > 1 else f"they are in {_called(shape, chosen[0])}"
        readings.append((meaning, f"{flags} --count none" if counts else flags))
        for column in _whole(sample, counts)[:1]:
            counted = f"{meaning}, with their counts in {_called(shape, column)}"
            readings.append((counted, f"{flags} {_flag('--count', shape, column)}"))
    names = listing([_called(shape, column) for column in columns])
    return two_readings(f"{names} could each hold the outcomes", *readings)


def header_could_be_draws(shape: Shape, columns: Sequence[int]) -> InputError:
    cause = "this line could be draws, or the header over a table of counts"
    draws = " ".join([*(f"--column {column + 1}" for column in columns), "--count none"])
    return two_readings(cause, ("it is the header", "--no-running"), ("every number is a draw", draws))


def _rise(counts: np.ndarray, groups: np.ndarray) -> bool:
    """A group has three rows or more. In every group the sums rise, and no column of counts ever falls."""
    rows = defaultdict(list)
    for group, row in zip(groups.tolist(), counts, strict=True):
        rows[group].append(row)
    rises = (new - old for some in rows.values() for old, new in pairwise(some))
    return max(map(len, rows.values()), default=0) >= 3 and all(rise.min() >= 0 and rise.any() for rise in rises)


def _could_be_running(cause: str, flags: str) -> InputError:
    return two_readings(
        f"{cause}, so they could be totals so far",
        ("each row holds the totals so far", flags),
        ("each row holds new draws", "--no-running"),
    )


def counts_could_be_running(counts: np.ndarray, groups: np.ndarray) -> None:
    if _rise(counts, groups):
        error = _could_be_running("the counts never fall", "--running")
        if (2 * counts[-1] == counts.sum(axis=0)).all():
            error.hint += _AS_TOTAL
        raise error


def groups_could_be_running(shape: Shape, column: int, counts: np.ndarray, groups: np.ndarray) -> None:
    """Without --by, a column may still name people who each keep their own totals."""
    if len(groups) >= 3 * len(set(groups.tolist())) and _rise(counts, groups):
        cause = f"the counts never fall within a group of {_called(shape, column)}"
        raise _could_be_running(cause, f"--running {_flag('--by', shape, column)}")


def last_row_could_be_total() -> InputError:
    return _could_be_total("the last row is the sum of the rows above it")


def row_is_named_as_total() -> InputError:
    return _could_be_total("this row is named as a total or an average")


def _could_be_total(cause: str) -> InputError:
    error = two_readings(cause, ("it holds new draws", "--no-running"))
    error.hint += "\nIf it sums up other rows, start it with #, so that no draw counts twice."
    return error
