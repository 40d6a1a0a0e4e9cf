"""A file, a pipe, a workbook or a DataFrame as rows of cells. Nothing here knows what the cells mean.

Whoever decides anything asks for a fixed number of lines, and waits for them. So a pipe and a file always agree.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, Place
from ...labels import counted
from ..text import cells_of, decoded, gathered, source_name
from ..values import is_frame
from .columns import Column, Grid, quotes_pair_up
from .sheets import as_text, has_names

HEAD = 200  # rows, from which the layout is decided
DELIMITERS = ("\t", ";", ",", "  ", " ")
ABSENT = "\0"  # stands for a cell past the end of a short row
AS_COMMENT = "If this line holds no draws, start it with #."
BLANK = re.compile(r'(?:[\s,;]|"")*')
_OPENS_QUOTE = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*$')
_CLOSES_QUOTE = re.compile(r'(?:[^"]|"")*" *(?:[,;\t]|$)')
_NUMBERED_NAME = re.compile(r'"?#[0-9]+"?[,;\t](?! )')
_HASH_CELL = re.compile(r'#(?:N/A|REF!|VALUE!|DIV/0!|NUM!|NAME\?)?"?[,;\t]')
_HASH_FIRST = re.compile(r'^[^\S\n]*"?#', re.MULTILINE)


class Line(NamedTuple):
    number: int
    text: str


class Block(NamedTuple):
    """Whole lines, and the number that each has in the file."""

    numbers: Sequence[int]
    text: str

    def lines(self, most: int = -1) -> Iterator[Line]:
        return map(Line, self.numbers, self.text.split("\n", most)[:-1])

    def line(self, row: int) -> Line:
        return list(self.lines(row + 1))[row]

    def starting_at(self, number: int) -> Block:
        above = bisect_left(self.numbers, number)
        return Block(self.numbers[above:], self.text.split("\n", above)[-1])


class Rows(NamedTuple):
    """Some rows of a table."""

    numbers: Sequence[int]  # of their lines
    column: Callable[[int], Column]  # each is split out once, and only if it is needed
    line: Callable[[int], Line]
    text: str = ""  # of the block that they are from, for a quick search

    @property
    def height(self) -> int:
        return len(self.numbers)

    def only(self, rows: np.ndarray) -> Rows:
        numbers = [self.numbers[row] for row in rows.tolist()]
        column = cache(lambda index: self.column(index).only(rows))
        return Rows(numbers, column, lambda row: self.line(int(rows[row])), self.text)


class RowFault(Exception):
    """An error in this one of some rows. Those above it still count."""

    def __init__(self, row: int, error: InputError, is_unreadable: bool = False) -> None:
        """A row that `is_unreadable` may be a remark or a header."""
        self.row, self.error, self.is_unreadable = row, error, is_unreadable


def refuse_rows(faulty: np.ndarray, error: InputError) -> None:
    if faulty.any():
        raise RowFault(int(faulty.argmax()), error)


def check_present(cell: str) -> str:
    if cell == ABSENT:
        raise InputError("this row has too few cells", "Add the missing cells.")
    return cell


class Table:
    def __init__(
        self,
        source: Any,
        is_label: Callable[[str], bool],
        hint: str,
        encoding: str | None,
        sheet: str | None,
        least: int = 1,
    ) -> None:
        """`is_label` knows the labels that start with #, and `hint` is the advice for bytes that are not text.

        It waits for `least` bytes at a time.
        """
        self.name, self.has_header, self._is_label = source_name(source), has_names(source), is_label
        self.height = 0  # of the rows given so far, with the blank ones
        chunks, self.sheets = as_text(source, self.name, sheet)
        encoding = None if self.sheets or is_frame(source) else encoding
        self._blocks = self._whole_rows(decoded(gathered(chunks, least), self.name, encoding, hint))
        self._waiting: deque[Block] = deque()
        self._head: list[Line] = []
        self._numbered: list[Line] = []  # the lines among those that start like #101, and so may be comments or rows

    def fault(self, line: Line, cause: str, hint: str = "") -> InputError:
        return self.at(line, InputError(cause, hint))

    def at(self, line: Line, error: InputError) -> InputError:
        error.place = Place(self.name, *line)
        return error

    def head(self, size: int = HEAD) -> list[Line]:
        """The first lines that are neither blank nor comments. There are fewer only if the file is shorter."""
        lines = self._plain_head(size)
        return sorted(lines + self._numbered)[:size] if self._numbered and self.has_numbered_names else lines

    def _plain_head(self, size: int) -> list[Line]:
        while len(self._head) < size and self._take_block():
            pass
        return self._head[:size]

    @cached_property
    def has_numbered_names(self) -> bool:
        """Whether #101,3,17 is a row. If other rows start with a digit, it is one of them that was made a comment."""
        return not any(line.text.lstrip(' "')[:1].isdigit() for line in self._plain_head(HEAD))

    def rows(self, start: int, delimiter: str, width: int) -> Iterator[Rows]:
        """From this line on. With no delimiter, a line is one cell."""
        while self._waiting or self._take_block():
            block = self._waiting.popleft().starting_at(start)
            if block.text:
                yield from self._split(block, delimiter, width)

    def _take_block(self) -> bool:
        block = next(self._blocks, None)
        if block is None:
            return False
        self._waiting.append(block)
        for line in block.lines() if len(self._head) < HEAD else ():
            if not self._is_passed_over(line.text):
                self._head.append(line)
            elif len(self._numbered) < HEAD and _NUMBERED_NAME.match(line.text):
                self._numbered.append(line)
            if len(self._head) == HEAD:
                break
        return True

    def _is_row(self, text: str) -> bool:
        return not self._is_passed_over(text) or (bool(_NUMBERED_NAME.match(text)) and self.has_numbered_names)

    def _is_passed_over(self, text: str) -> bool:
        """A blank line or a comment. Before a delimiter, a lone # names a column, and #N/A is a cell."""
        if not _HASH_FIRST.match(text):
            return bool(BLANK.fullmatch(text)) and not self._is_label(text)
        text = text.lstrip(' "')
        first = re.split(r'[,;\t=*"]', text)[0]
        return not (_HASH_CELL.match(text) or self._is_label(text) or self._is_label(first))

    def _whole_rows(self, blocks: Iterator[tuple[int, str]]) -> Iterator[Block]:
        """A quoted cell may run over several lines. They are joined, so that every row is one line."""
        held: list[Line] = []
        for first, text in blocks:
            block = Block(range(first, limits.COUNT), text)
            if not held and quotes_pair_up(text):
                yield block
                continue
            whole: list[Line] = []
            for line in block.lines():
                odd = line.text.count('"') % 2 == 1
                if held and odd and not _CLOSES_QUOTE.match(line.text):
                    yield from [_joined(whole)] if whole else []
                    raise self.fault(held[0], "a quote is never closed")
                if held and odd:
                    whole.append(Line(held[0].number, " ".join(part.text for part in [*held, line])))
                    held = []
                elif held or (odd and _OPENS_QUOTE.search(line.text[-2000:]) and not self._is_passed_over(line.text)):
                    held.append(line)
                else:
                    whole.append(line)
            yield from [_joined(whole)] if whole else []
        if held:
            raise self.fault(held[0], "a quote is never closed")

    def _split(self, block: Block, delimiter: str, width: int) -> Iterator[Rows]:
        """The rows above a malformed one are still given."""
        if " " not in delimiter and not ("#" in block.text and _HASH_FIRST.search(block.text)):
            grid = Grid(block.text, delimiter, width)
            if grid.regular:
                self.height += grid.height
                yield Rows(block.numbers[: grid.height], cache(grid.column), block.line, block.text)
                return
        lines = list(block.lines())
        self.height += len(lines)
        lines = [line for line in lines if self._is_row(line.text)]
        cells = [cells_of(line.text, delimiter) if delimiter else [line.text] for line in lines]
        least = width if " " in delimiter else 1  # between spaces, a missing cell would shift the others
        good = next((i for i, row in enumerate(cells) if len(row) < least or any(row[width:])), len(cells))

        def column(index: int) -> Column:
            return Column.of([row[index] if index < len(row) else ABSENT for row in cells[:good]])

        if good:
            yield Rows([line.number for line in lines[:good]], cache(column), lines.__getitem__, block.text)
        if good < len(cells):
            cause = f"this row has {counted(len(cells[good]), 'cell')}, and the table has {counted(width, 'column')}"
            hint = f"Put quotes around a cell that holds the delimiter, and write NA for a missing one.\n{AS_COMMENT}"
            raise self.fault(lines[good], cause, hint)


def _joined(lines: Sequence[Line]) -> Block:
    return Block([line.number for line in lines], "".join(line.text + "\n" for line in lines))


def delimiter_of(lines: Sequence[str]) -> str:
    """The one that parts the most lines. Spaces count half, and only where they give the same number of cells."""

    lines = [re.sub('"[^"]*"', "quoted", line) for line in lines]

    def lines_parted(delimiter: str) -> float:
        widths = Counter(width for line in lines if (width := len(cells_of(line, delimiter))) > 1)
        if " " not in delimiter:
            return widths.total()
        alike = max(widths.values(), default=0)
        return alike / 2 if alike >= min(len(lines), 2) else 0

    return max(DELIMITERS, key=lines_parted)
