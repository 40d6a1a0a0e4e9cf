"""The signs that a column of numbers could say how often each row's outcome came up."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from ...labels import loose
from .meanings import has_repeat, is_number, numbers_rows
from .shape import Sample, Shape

_TALLY_MARKS = re.compile(r"[|I][|I/ ]*|[0-9]+ [a-z(].*")  # as in |||| ||, 12 times and 12 (60%)
_LIKE_COUNTS = re.compile(r"counts|qty|quantity|tally|times|(count|sum|number) of .*")
_MOST_GROUPINGS = 40  # columns, each pair of which is tried


def could_be_counts(shape: Shape, sample: Sample, outcomes: Sequence[int]) -> list[int]:
    return list(possible_counts(sample, outcomes)) or look_like_counts(shape, sample, outcomes)


def possible_counts(sample: Sample, outcomes: Sequence[int]) -> Iterator[int]:
    """The columns of numbers that do not just number the rows, if the outcomes beside them look like a list of kinds.

    They do if none comes twice, in the table or in any of its groups, or if they come round in a fixed order.
    """
    rows = [row for row in range(len(sample[0])) if any(sample[column][row] for column in outcomes)]
    drawn = ["\t".join(loose(sample[column][row]) for column in outcomes) for row in rows]
    others = {index: [cells[row] for row in rows] for index, cells in enumerate(sample) if index not in outcomes}
    differ = 1 - sum((times / len(drawn)) ** 2 for times in Counter(drawn).values())  # the chance that two rows do

    def are_groups(keys: Sequence[Hashable]) -> bool:
        """They average 1.5 rows, or so many rows share one that draws would almost surely repeat."""
        return len(keys) >= 1.5 * len(set(keys)) or 0 < differ ** (len(keys) - len(set(keys))) < 0.01

    names = {index: _filled_down(cells) if index < min(outcomes) else cells for index, cells in others.items()}

    def once_in_each_group(columns: Sequence[int]) -> bool:
        groups = list(zip(*(names[column] for column in columns), strict=True))
        return are_groups(groups) and not has_repeat(list(zip(groups, drawn, strict=True)))

    groupings: list[tuple[int, ...]] = [()]
    if has_repeat(drawn) and not _come_round(drawn):
        repeating = [index for index, cells in names.items() if are_groups(cells)][:_MOST_GROUPINGS]
        sizes = {1, 2, len(repeating) - 1, len(repeating)} - {0, -1}  # small counts repeat too, and form no groups
        groupings = [some for size in sizes for some in combinations(repeating, size) if once_in_each_group(some)]
    for index, cells in others.items():
        numbers = sum(is_number(cell) or bool(_TALLY_MARKS.fullmatch(cell)) for cell in cells)
        mostly_numbers = numbers > 0 and 2 * numbers >= sum(map(bool, cells))
        if mostly_numbers and not numbers_rows(sample[index]) and any(index not in columns for columns in groupings):
            is_log = any(numbers_trials(other, drawn, cells) for other in others.values())
            if not is_log:
                yield index


def _filled_down(cells: list[str]) -> list[str]:
    """A pivot table writes each name once, in the first of its rows and left of the outcomes."""
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled if any(cells[:1]) else cells


def numbers_trials(trials: Sequence[str], drawn: Sequence[str], numbers: Sequence[str]) -> bool:
    """Whether these are a log's 1, 2, 3, 1, 2, 3.

    Along such numbers, a table of counts would list every outcome each time, or have its outcomes or counts in order.
    """
    if not (numbers_rows(trials) and has_repeat(trials)):
        return False
    starts = [row for row, trial in enumerate(trials) if trial == trials[0]]
    if all(sorted(drawn[start:stop]) == sorted(set(drawn)) for start, stop in pairwise(starts)):
        return False
    later = [row for row, trial in enumerate(trials) if trial != trials[0]]

    def rises(cells: Sequence[Any]) -> bool:
        return any(cells[row] > cells[row - 1] for row in later)

    def falls(cells: Sequence[Any]) -> bool:
        return any(cells[row] < cells[row - 1] for row in later)

    return falls(drawn) and falls(_by_size(drawn)) and rises(_by_size(drawn)) and rises(_by_size(numbers))


def _by_size(cells: Sequence[str]) -> list[tuple[int, str]]:
    """So that 9 comes before 10."""
    return [(len(cell), cell) for cell in cells]


def _come_round(drawn: Sequence[Hashable]) -> bool:
    """As in winner, loser, winner, loser, winner, loser."""
    kinds = len(set(drawn))
    return kinds > 1 and len(drawn) >= max(2 * kinds, 6) and drawn[kinds:] == drawn[:-kinds]


def look_like_counts(shape: Shape, sample: Sample, outcomes: Sequence[int]) -> list[int]:
    """Even if outcomes repeat: whole numbers under a name such as qty, or one beside each with no header."""
    others = [column for column in range(shape.width) if column not in outcomes and not numbers_rows(sample[column])]
    if shape.header:
        only_total = shape.width == 2 and "total" in map(loose, shape.header)  # with more, it may be roll plus bonus
        others = [column for column in others if only_total or _named_like_counts(shape.header[column], sample[column])]
    elif shape.width > 2 * len(outcomes):
        return []
    return [column for column in others if "".join(sample[column]).isdecimal()]


def _named_like_counts(name: str, cells: Sequence[str]) -> bool:
    """n is as often the number of the draw, and then it rises."""
    rises = all(old < new for old, new in pairwise(_by_size(cells)))
    return bool(_LIKE_COUNTS.fullmatch(loose(name))) or (loose(name) == "n" and not rises)
