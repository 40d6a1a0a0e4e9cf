"""The first lines of a data file, and what can be said of each: a draw, nearly one, or plainly a title."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...errors import InputError, Place
from ...labels import loose, nearest, slips
from ...model.outcomes import Outcomes
from ...numbers.numerals import NUMBER
from ..observations import Observations
from ..text import cells_of

_ROWS = 200
_FIGURE = re.compile(r"[-+]?[0-9][-+0-9.,:/ TZeE]*( ?[AP]M)?")
_BLANK = re.compile(r'(?:[\s,;]|"")*')
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*$')
_CHOICE = re.compile(r"\b(or|and|vs)\b|/", re.IGNORECASE)  # as in the header "Heads or tails?"


class NeedMore(Exception):
    """The lines so far do not settle the layout."""


class Row(NamedTuple):
    number: int
    text: str
    cells: list[str]

    @property
    def words(self) -> list[str]:
        return re.findall(r'[^\s,;"]+', self.text[:2000])


def is_blank(line: str) -> bool:
    return bool(_BLANK.fullmatch(line))


def is_comment(line: str, outcomes: Outcomes) -> bool:
    """Not if it starts with an outcome, or with a lone # and a delimiter, which names a column."""
    if not line.lstrip().startswith("#") or re.match(r"\s*#[,;\t]", line):
        return False
    return outcomes.match(line) is None and outcomes.match(re.split(r"[,;\t=*]", line)[0]) is None


def is_figure(cell: str) -> bool:
    """A number, a date or a time."""
    return bool(_FIGURE.fullmatch(cell))


def rises(values: Sequence[str], by_one: bool = True) -> bool:
    """Whether these look like the numbers of rows."""
    if not values or not all(re.fullmatch("[0-9]{1,15}", value) for value in values):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(values)}
    return steps == {1} or (not by_one and int(values[0]) < 2 and min(steps, default=1) > 0)


class Head:
    def __init__(self, lines: Sequence[str], source: str, outcomes: Outcomes, complete: bool) -> None:
        self.outcomes, self._source = outcomes, source
        kept: list[tuple[int, str]] = []
        for number, line in enumerate(lines, 1):
            if kept and _is_open(kept[-1][1]):
                kept[-1] = kept[-1][0], f"{kept[-1][1]} {line}"[:100_000]
            elif len(kept) == _ROWS:
                break
            elif self.is_outcome(line) or not (is_blank(line) or is_comment(line, outcomes)):
                kept.append((number, line if line.startswith("draw,outcome,") else line[:100_000]))
        self._complete = complete or len(kept) == _ROWS
        if kept and _is_open(kept[-1][1]) and len(kept[-1][1]) < 100_000:
            self.wait()
        bare = [re.sub('"[^"]*"', "", line) for _, line in kept]
        self.delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in bare))
        self.rows = [Row(number, line, cells_of(line, self.delimiter)) for number, line in kept]

    def wait(self, rows: int = _ROWS) -> None:
        """For more lines from a pipe, until there are so many rows."""
        if not self._complete and (rows == _ROWS or len(self.rows) < rows):
            raise NeedMore

    def values(self, start: int, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows[start:] if column < len(row.cells) and row.cells[column]]

    def is_outcome(self, text: str) -> bool:
        return self.outcomes.match(text) is not None

    def reads(self, text: str) -> bool:
        """Whether this is a draw, a sequence or a tally."""
        try:
            Observations(self.outcomes).add(text if len(text) < 2000 else re.sub(r"[,; \t][^,; \t]*$", "", text[:2000]))
        except InputError:
            return False
        return not is_blank(text) or self.is_outcome(text)

    def nearly(self, text: str) -> bool:
        """Whether this is an outcome, or a slip away from one."""
        text = re.sub(r"[=*][0-9]+$", "", text[:200])
        if self.is_outcome(text) or NUMBER.fullmatch(text):
            return True
        if self.outcomes.single_characters and text.count("/") != 1 and 2 * sum(map(self.is_outcome, text)) > len(text):
            return True
        near = nearest(text, self.outcomes.spellings) if text else None
        if near is None or (len(near) == 1) != (len(text) == 1):
            return False
        return len(near) > 6 or slips(loose(text), loose(near), 1)

    def check_title(self, row: Row, over_lines: bool = False) -> None:
        """A line above the data is passed over only if it is plainly not data. Right over lines of draws, more so."""
        like = list(map(self.nearly, row.words[:200]))
        if _CHOICE.search(row.text) and not all(like):
            return
        suspect = 2 * sum(like) > len(like) or (like[:1] == [True] and self.is_outcome(row.words[0]) and over_lines)
        suspect |= 2 * sum(like) == len(like) and like[:1] == [True]
        if over_lines:
            suspect |= any(self.is_outcome(word) and (":" in row.text or not is_figure(word)) for word in row.words)
        if suspect or self.nearly(" ".join(row.words)):
            raise self.unreadable(row, "If the line is a title or a header, start it with #.")

    def fault(self, row: Row, cause: str, hint: str) -> InputError:
        return InputError(cause, hint, Place(self._source, row.number, row.text))

    def unreadable(self, row: Row, hint: str, text: str = "") -> InputError:
        """Why this row, or this cell of it, is not draws."""
        try:
            Observations(self.outcomes).add(text or row.text)
        except InputError as error:
            error.place, error.hint = Place(self._source, row.number, row.text), f"{error.hint} {hint}".strip()
            return error
        return self.fault(row, "this line could be a header or a draw", hint)


def _is_open(line: str) -> bool:
    """Whether it ends inside a quoted cell."""
    return line.count('"') % 2 == 1 and bool(_OPEN_QUOTE.search(line[-2000:]))
