"""Telling from its first lines how a data file is laid out. Where it could be read in two ways, it is refused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError, Place, clip
from ..model.labels import listing, loose, nearest
from ..model.numbers import NUMBER
from ..model.outcomes import Outcomes
from .observations import Observations, cells

SAMPLE = 200  # lines that are looked at
_MOST_ABOVE = 12  # lines of title and header
_COUNT_NAMES = ("count", "counts", "freq", "frequency")
_FIGURE = re.compile(r"[-+]?[0-9][-+0-9.,:/ TZ]*( ?[AP]M)?")  # a number, a date or a time
_BLANK = re.compile(r'(?:[\s,;]|"")*')


class Layout(NamedTuple):
    start: int  # the number of the first line of data
    delimiter: str = ""  # none for lines of outcomes
    header: tuple[str, ...] = ()
    width: int = 0
    column: int = 0  # of outcomes
    counts: int | None = None  # the column of their counts
    wide: tuple[tuple[int, int], ...] = ()  # or else each column of counts, with its outcome
    digits_run_on: bool = False


class Row(NamedTuple):
    place: Place
    number: int
    cells: list[str]


class NeedMore(Exception):
    """The lines so far do not settle it."""


def is_blank(line: str) -> bool:
    return bool(_BLANK.fullmatch(line))


def is_comment(line: str) -> bool:
    """A lone # before a delimiter is the name of a column."""
    return line.lstrip().startswith("#") and not re.match(r"\s*#[,;\t]", line)


def detect(lines: Sequence[str], source: str, outcomes: Outcomes, column: str | None, complete: bool) -> Layout:
    return _Detector(lines, source, outcomes, column, complete).layout()


class _Detector:
    def __init__(self, lines: Sequence[str], source: str, outcomes: Outcomes, column: str | None, complete: bool):
        self.outcomes, self.column, self.source, self.end = outcomes, column, source, len(lines) + 1
        kept: list[tuple[int, str]] = []
        for number, line in enumerate(lines, 1):
            if len(kept) < SAMPLE and (self.is_outcome(line) or not (is_blank(line) or is_comment(line))):
                kept.append((number, line[:100_000]))
        self.complete = complete or len(kept) == SAMPLE
        self.delimiter = max("\t;,", key=lambda mark: sum(mark in re.sub('"[^"]*"', "", line) for _, line in kept))
        self.rows = [Row(Place(source, number, line), number, cells(line, self.delimiter)) for number, line in kept]

    def is_outcome(self, text: str) -> bool:
        return self.outcomes.match(text) is not None

    def reads(self, text: str) -> bool:
        """Whether this is a draw, a sequence or a tally."""
        observations = Observations(self.outcomes)
        try:
            observations.add(text if len(text) < 2000 else re.sub(r"[,; \t][^,; \t]*$", "", text[:2000]))
        except InputError:
            return False
        return not is_blank(text) or self.is_outcome(text)

    def wait(self) -> None:
        if not self.complete:
            raise NeedMore

    def layout(self) -> Layout:
        for index, row in enumerate(self.rows[:_MOST_ABOVE]):
            names = [loose(cell) for cell in row.cells]
            if names[:7] == ["draw", "outcome", "hypothesis", "prior", "likelihood", "numerator", "posterior"]:
                hint = "Write the draws with --wide instead, or pass this file to --prior."
                raise InputError("this is bayesdraw's long CSV, which repeats every draw", hint, row.place)
            if self.column is not None and loose(self.column) in names:
                if names.count(loose(self.column)) > 1:
                    raise InputError(f"two columns are named '{self.column}'", "Give --column a number.", row.place)
                if not self.column.isdecimal():
                    return self.table(index, names.index(loose(self.column)))
            if (
                names[:2] == ["draw", "outcome"]
                and self.rows[index + 1 :][:1]
                and self.rows[index + 1].cells[:2] == ["0", ""]
            ):
                return self.table(index, 1)._replace(counts=None)  # from --wide: the other names are hypotheses
            if self.column is None and (wide := self.wide(index)):
                return wide
            if self.reads(row.place.text) or any(map(self.reads, row.cells)):
                return self.from_first_data(index)
            if len(row.cells) == 1 and self.column is None:
                self.check_title(row)
        if len(self.rows) < _MOST_ABOVE:
            self.wait()
        if not self.rows:
            return Layout(self.end)
        row = self.rows[min(1, len(self.rows) - 1)]
        error = self.outcomes.unknown(row.cells[-1] if row.cells else row.place.text)
        raise InputError(f"no outcomes were found: {error.cause}", error.hint, row.place)

    def from_first_data(self, index: int) -> Layout:
        first, header = self.rows[index], self.header_above(index)
        if header is not None:
            return self.table(header, self.choose(header))
        if self.column is not None:
            column = self.numbered(self.rows[index - 1] if index else first)
        elif self.reads(first.place.text):
            return self.lines(index)
        elif (found := self.only_column(index)) is not None:
            column = found
        else:
            error = self.fault_in(first)
            error.hint += " If the file is a table, give it a header (with `count` over any counts), or use --column."
            raise error
        for row in self.rows[: max(index - (self.column is not None), 0)]:
            self.check_title(row, len(first.cells))
        if index and self.column is not None and self.nearly("".join(self.rows[index - 1].cells[column : column + 1])):
            raise self.fault_in(self.rows[index - 1])
        return Layout(first.number, self.delimiter, (), max(len(row.cells) for row in self.rows[index:]), column)

    def lines(self, index: int) -> Layout:
        rows = self.rows[index:]
        if len(rows) > 2 and len(rows[0].cells) > 1 and _counts_up([row.cells[0] for row in rows[:6] if row.cells]):
            hint = "If so, give the file a header or use --column 2. If all are draws, put each on its own line."
            raise InputError("the first column looks like row numbers, not draws", hint, rows[0].place)
        for row, below in zip(self.rows[:index], self.rows[1:], strict=False):
            self.check_title(row, len(rows[0].cells))
            # One word can be a header. A second one above it is more likely a draw that is not an outcome.
            if below is not rows[0] and below.number == row.number + 1 and re.fullmatch(r"\w+", row.place.text.strip()):
                raise self.fault_in(below)
        single = self.is_outcome("".join(rows[0].cells))
        return Layout(rows[0].number, digits_run_on=not single)

    def header_above(self, index: int) -> int | None:
        """The row that names the columns of the data that starts at `index`."""
        first = self.rows[index]
        named = [
            i
            for i in range(index)
            if len(self.rows[i].cells) > 1 and not any(map(_FIGURE.fullmatch, self.rows[i].cells))
        ]
        if not named:
            return None
        header = named[-1]
        width = len(self.rows[header].cells)
        if self.reads(first.place.text) and len(first.cells) != width and ", " in self.rows[header].place.text:
            return None  # a title with a comma in it
        while header - 1 in named and self.rows[header - 1].number == self.rows[header].number - 1:
            above = self.rows[header - 1]
            if len(above.cells) != width or re.search(r", |:", above.place.text):
                break
            header -= 1  # so that a first row without an outcome is an error, and is not taken for the header
        return header

    def table(self, header: int, column: int) -> Layout:
        row = self.rows[header]
        for title in self.rows[:header]:
            self.check_title(title)
        if self.column is None and self.nearly(row.cells[column]):
            raise self.fault_in(row, row.cells[column])
        counts = [i for i, name in enumerate(row.cells) if loose(name) in _COUNT_NAMES and i != column]
        if len(counts) > 1 and row.cells[:2] != ["draw", "outcome"]:
            raise InputError("two columns are named as counts", "Rename the one that should not count.", row.place)
        return Layout(
            row.number + 1, self.delimiter, tuple(row.cells), len(row.cells), column, min(counts, default=None)
        )

    def choose(self, header: int) -> int:
        row = self.rows[header]
        if self.column is not None:
            return self.numbered(row)
        names = [(i, name) for i, name in enumerate(row.cells) if loose(name) not in _COUNT_NAMES]
        serving = [i for i, _ in names if self.serves(self.values(header + 1, i))]
        if len(serving) == 1 and not (
            _counts_up(self.values(header + 1, serving[0])) and self.rival(header, serving[0])
        ):
            return serving[0]
        if len(self.rows) - header < 20:
            self.wait()
        options = listing([f"'{row.cells[i]}'" if row.cells[i] else f"number {i + 1}" for i in serving])
        cause = (
            f"the columns {options} could each hold the outcomes"
            if len(serving) > 1
            else "no column clearly holds the outcomes"
        )
        raise InputError(cause, f"Pick one with --column NAME. The outcomes are {self.outcomes}.", row.place)

    def rival(self, header: int, column: int) -> bool:
        """Whether another column holds numbers, so that one that reads 1, 2, 3 may only be numbering the rows."""
        names = self.rows[header].cells
        others = [i for i, name in enumerate(names) if i != column and loose(name) not in _COUNT_NAMES]
        return any(value.isdecimal() for i in others for value in self.values(header + 1, i)[:1])

    def values(self, start: int, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows[start:] if column < len(row.cells) and row.cells[column]]

    def serves(self, values: list[str]) -> bool:
        good = sum(self.is_outcome(value) or (not value.isdecimal() and self.reads(value)) for value in values)
        return good > 0 and (good == len(values) or (2 * good >= len(values) and not _counts_up(values)))

    def numbered(self, row: Row) -> int:
        assert self.column is not None
        width = max(len(row.cells) for row in self.rows)
        if not re.fullmatch("[0-9]{1,6}", self.column) or not 1 <= int(self.column) <= width:
            hint = f"This line has {listing(row.cells)}. A column can also be given by its number, from 1."
            raise InputError(f"there is no column '{clip(self.column)}'", hint, row.place)
        return int(self.column) - 1

    def only_column(self, index: int) -> int | None:
        """In a table with no header, the column of outcomes, if no other could be draws or counts."""
        columns = [self.values(index, i) for i in range(len(self.rows[index].cells))]
        serving = [i for i, values in enumerate(columns) if any(map(self.is_outcome, values))]
        if len(serving) != 1:
            return None
        for i, values in enumerate(columns):
            if i == serving[0] or not values:
                continue
            if all(map(str.isdecimal, values)):
                plain = i < serving[0] and (_counts_up(values) or values in (["0"], ["1"]))
            else:
                plain = all(map(_FIGURE.fullmatch, values)) or (len(values) > 2 and not any(map(self.nearly, values)))
            if not plain:
                if len(self.rows) - index < 3:
                    self.wait()
                return None
        return serving[0]

    def wide(self, index: int) -> Layout | None:
        """If this row names outcomes, and counts stand under them."""
        row = self.rows[index]
        found = [(i, outcome) for i, cell in enumerate(row.cells) if (outcome := self.outcomes.match(cell)) is not None]
        if not found or len({row.cells[i] for i, _ in found}) < len(found):
            return None
        held = {outcome for _, outcome in found}
        every, numbers = len(held) == self.outcomes.size, all(NUMBER.fullmatch(row.cells[i]) for i, _ in found)
        if numbers and (
            not every or self.header_above(index) is not None and len(self.rows[index - 1].cells) == len(row.cells)
        ):
            return None
        if index + 1 == len(self.rows):
            if (
                len(row.cells) > 1
                and (every or len(found) < len(row.cells))
                and not _FIGURE.fullmatch(row.cells[0])
                or (every and numbers)
            ):
                self.wait()
            return None
        below = self.rows[index + 1]
        under = [below.cells[i] for i, _ in found if i < len(below.cells) and below.cells[i]]
        if not under or not all(map(_FIGURE.fullmatch, under)) or (not numbers and all(map(self.is_outcome, under))):
            return None
        if numbers and self.reads(row.place.text) and self.reads(below.place.text):
            if len(held) < 3 or len(below.cells) != len(row.cells) or [o for _, o in found] != sorted(held):
                return None
            hint = "If they are counts, add a first column that names the rows. If draws, put each on its own line."
            raise InputError("this line could be draws, or the header over a table of counts", hint, row.place)
        if not every:
            missing = next(label for o, label in enumerate(self.outcomes.labels(len(held) + 1)) if o not in held)
            hint = (
                "A table of counts needs a column for every outcome, and each row holds new draws, not totals so far."
            )
            raise InputError(f"there is no column for '{missing}'", hint, row.place)
        for title in self.rows[:index]:
            self.check_title(title)
        return Layout(row.number + 1, self.delimiter, tuple(row.cells), len(row.cells), wide=tuple(found))

    def nearly(self, text: str) -> bool:
        """Whether this is an outcome, or a slip away from one."""
        text = re.sub(r"[=*][0-9]+$", "", text)
        if self.is_outcome(text) or NUMBER.fullmatch(text):
            return True
        if (
            self.outcomes.single_characters
            and len(text) > 1
            and 2 * sum(map(self.is_outcome, text[:200])) > len(text[:200])
        ):
            return True
        near = nearest(text, self.outcomes.spellings) if text else None
        return near is not None and (len(near) == 1) == (len(text) == 1)

    def check_title(self, row: Row, width: int = 0) -> None:
        """A line above the data is passed over only if it is plainly not data."""
        words = [word for word in re.split(r'[\s,;"]+', row.place.text)[:200] if word]
        like = [self.nearly(word) for word in words]
        mostly = 2 * sum(like) > len(like) or (2 * sum(like) == len(like) and like[:1] == [True])
        if mostly or self.nearly(" ".join(words)) or (1 < width == len(row.cells) and ", " not in row.place.text):
            raise self.fault_in(row)

    def fault_in(self, row: Row, text: str | None = None) -> InputError:
        try:
            Observations(self.outcomes).add(text or row.place.text)
            error = InputError("this line could be a header or a draw")
        except InputError as found:
            error = found
        error.place = row.place
        if row is self.rows[0] or text:
            error.hint = f"{error.hint} If the line is a title or a header, start it with #.".lstrip()
        return error


def _counts_up(values: list[str]) -> bool:
    """1, 2, 3 and so on."""
    if len(values) < 2 or not all(re.fullmatch("[0-9]{1,15}", value) for value in values):
        return False
    return list(map(int, values)) == list(range(int(values[0]), int(values[0]) + len(values)))
