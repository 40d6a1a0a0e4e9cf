"""Rows that may hold no new draws: totals, totals so far, and averages."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ...labels import loose
from ...model.separate import InRuns
from ...numbers.probabilities import across, take_rows
from . import questions
from .choices import Choices
from .columns import Column
from .layout import Layout
from .meanings import runs_backwards
from .shape import Shape
from .table import Line, RowFault, Rows, refuse_rows

_SUMS = ("total", "sum", "overall", "all", "cumulative")
_DERIVED = ("mean", "average", "avg", "median", "percent", "percentage", "%", "expected", "predicted", "theoretical")
_WORDS = _SUMS + _DERIVED
_WORD = rf"(?i:(?<!\w)(?:sub)?(?:{'|'.join(_WORDS)})s?(?!\w))"
_PROPER_NAME = r"(?:Mean|Total|All|Sum) (?!Count|Freq|Number|Result|Score|Value)[A-Z][a-z]"  # such as Mean Joe
_NAME = re.compile(rf"(?!{_PROPER_NAME}){_WORD}")
_POSSIBLE_NAME = re.compile(rf"{_WORD}|^$")
_LEAST, _MOST = (re.compile(rf"(?i)^{word}(?:imum)?\W*$") for word in ("min", "max"))  # also the names of people
# A small row often equals a sum by chance. These are the draws from which it is doubted:
_LARGE_IN_BLOCKS, LARGE_AT_AN_END, _LARGE_ANYWHERE = 5, 10, 50
_NO_SUMS: np.ndarray = np.zeros((1, 1), np.int64)


def check_not_running(
    shape: Shape, layout: Layout, choices: Choices, sample: Rows, counts: np.ndarray, filled: np.ndarray
) -> None:
    """Each group, each source and each outcome that has rows of its own keeps its own totals."""
    owning = [*map(shape.find, choices.owning), *layout.outcomes]
    others = [column for column in range(shape.width) if column not in (*layout.used, *owning)]

    def owners(*columns: int) -> np.ndarray:
        cells = [sample.column(column).cells() for column in columns]
        return Column.of([loose("|".join(each[row] for each in cells)) for row in np.flatnonzero(filled)]).codes

    for column in others if choices.by is None else ():
        if len(sample.column(column).values) > 1:
            questions.groups_could_be_running(shape, column, counts[filled], owners(column, *owning))
    questions.counts_could_be_running(counts[filled], owners(*owning))
    if any(runs_backwards(sample.column(column).cells()) for column in others):
        questions.newest_could_be_first(counts[filled], owners(*owning))


def check_no_subtotals(counts: np.ndarray) -> None:
    """From the start, most rows fall into two blocks or more that each have their own sum, on top or below.

    The first row may stand apart, as it could sum up those blocks.
    """
    rows = np.flatnonzero(counts.any(axis=1))
    for some, on_top in ((rows, False), (rows, True), (rows[1:], True)):
        heights = {int(some[row]): height for row, height in _blocks_with_sums(counts[some], on_top)}
        sums, summed = list(heights), sum(heights.values())
        are_blocks = 1 < len(sums) < summed and len(sums) + summed > 2 / 3 * len(some)
        if are_blocks and counts[sums].sum() >= _LARGE_IN_BLOCKS * len(sums):
            raise RowFault(sums[0], questions.row_could_be_subtotal(on_top))


def _blocks_with_sums(counts: np.ndarray, on_top: bool) -> Iterator[tuple[int, int]]:
    """From the first row on, for as long as there are any: the row with the sum, and how many rows it sums up."""
    start = 0
    while start + 1 < len(counts):
        with_sum = counts[start:].cumsum(axis=0)[1:]
        fits = (with_sum == 2 * (counts[start] if on_top else counts[start + 1 :])).all(axis=1)
        if not fits.any():
            return
        height = int(fits.argmax()) + 1
        yield start if on_top else start + height, height
        start += height + 1


class Summaries:
    """Finds the rows whose names say that they sum up the others."""

    def __init__(self, shape: Shape, layout: Layout, choices: Choices) -> None:
        """The columns that flags name are not searched, so `--where who=Total` can ask for that row."""
        taken = {*layout.used, *map(shape.find, choices.named)}
        self.naming = [column for column in range(max(layout.used)) if column not in taken]  # later ones hold remarks
        self._least, self._most = np.array([[-np.inf], [np.inf]])

    def learn(self, figures: np.ndarray) -> None:
        """From the first rows: the range of the figures in each column."""
        self._most = figures.max(axis=0)
        self._least = np.where(figures < 0, self._most, figures).min(axis=0)

    def matching(self, rows: Rows, name: re.Pattern[str], ordinary: Collection[str] = ()) -> np.ndarray:
        def matches(cell: str) -> bool:
            return bool(name.search(cell)) and cell not in ordinary

        return sum((rows.column(column).mapped(matches) for column in self.naming), np.zeros(rows.height)) > 0

    def named(self, rows: Rows, figures: np.ndarray, ordinary: Collection[str] = ()) -> np.ndarray:
        """A row named Min or Max counts only if its figures are."""
        text, found = rows.text.lower() if self.naming else "", np.zeros(rows.height, bool)
        if any(word in text for word in _WORDS):
            found |= self.matching(rows, _NAME, ordinary)
        if "min" in text or "max" in text:
            found |= self.matching(rows, _LEAST, ordinary) & (figures <= self._least).all(axis=1)
            found |= self.matching(rows, _MOST, ordinary) & (figures >= self._most).all(axis=1)
        return found

    def check_names(self, rows: Rows, figures: np.ndarray, has_draws: np.ndarray) -> None:
        refuse_rows(has_draws & self.named(rows, figures), questions.row_is_named_as_total())


def _summed(sums: np.ndarray, counts: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of these rows equal their owner's sums above them, of two rows or more; and the sums after them all.

    `sums` has a row for each owner so far. Its last column, and that of `counts`, counts the rows that have draws.
    """
    lacking = np.subtract([owners.max() + 1, counts.shape[1]], sums.shape).clip(0)
    sums, order = np.pad(sums, [(0, more) for more in lacking]), owners.argsort(kind="stable")
    counts, runs = take_rows(counts, order), InRuns(owners[order])
    so_far = take_rows(sums, runs.runs) + runs.so_far(counts)
    met = np.empty(len(counts), bool)
    met[order] = (so_far[:, -1] > 2) & across(np.logical_and, (so_far == 2 * counts)[:, :-1])[:, 0]
    is_last = np.roll(runs.starts, -1)
    sums[runs.runs[is_last]] = so_far[is_last]
    return met, sums


class Sums:
    """Watches the batches of a table as they go by, for one that is the sum of others."""

    def __init__(self, summaries: Summaries, has_owners: bool) -> None:
        self._summaries = summaries
        self._of_all, self._of_owners = _NO_SUMS, _NO_SUMS if has_owners else None
        self._first: tuple[Line, np.ndarray] | None = None  # the first row with draws

    def check(self, rows: Rows, counts: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """A row that is the sum of two or more above it is refused if it is large, or has a total's name or none.

        Gives the other such rows, which are doubted only if they end the table.
        """
        draws = counts.sum(axis=1)
        columns = np.column_stack([counts, draws > 0])
        sums_up, of_all = _summed(self._of_all, columns, np.zeros(len(counts), np.int64))
        of_owners = self._of_owners
        if of_owners is not None:
            own, of_owners = _summed(of_owners, columns, owners.clip(0))  # a row with no owner has no counts
            sums_up |= own & (draws >= LARGE_AT_AN_END)
        if sums_up.any():
            is_doubted = (draws >= _LARGE_ANYWHERE) | self._summaries.matching(rows, _POSSIBLE_NAME)
            refuse_rows(sums_up & is_doubted, questions.row_could_be_total())
        if self._first is None and len(filled := np.flatnonzero(draws)):
            self._first = rows.line(int(filled[0])), counts[filled[0]]
        self._of_all, self._of_owners = of_all, of_owners  # only now, as the rows above a fault are read again
        return sums_up

    def total_on_top(self) -> Line | None:
        """Once the table has ended: its first row, if that is the sum of two or more below it."""
        if self._first is None:
            return None
        (line, counts), (*sums, height) = self._first, self._of_all[0]
        return line if height > 2 and counts.sum() >= LARGE_AT_AN_END and (2 * counts == sums).all() else None
