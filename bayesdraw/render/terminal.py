"""Blocks on a terminal, or as plain text in a pipe or a file.

Tables are laid out here on Rich's cell widths and box characters, and handed to Rich as finished lines:
rich.table.Table takes fifty times as long, and cuts numbers to fit.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat, zip_longest
from typing import TYPE_CHECKING, TextIO

from rich import box
from rich.cells import cell_len, chop_cells

from ..labels import printable
from ..report.blocks import MATHS, Block, Branch, Chart, Heading, Line, NewPage, Paragraph, Table, Tree

if TYPE_CHECKING:
    from rich.console import Console

_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDEST_TEXT = 100
_NARROWEST_NAMES = 12
_LONGEST_BAR = 22


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._encoding = stream, getattr(stream, "encoding", None) or "utf-8"
        self._styled = stream.isatty() or bool(os.environ.get("FORCE_COLOR") and stream is sys.stdout)
        self._styled &= not os.environ.get("NO_COLOR")
        self._plain = not self._encoding.lower().startswith("utf") or os.environ.get("TERM") == "dumb"
        # Windows' older console has no braille in its fonts, and its shells garble what is not ASCII in a pipe.
        legacy = sys.platform == "win32" and stream in (sys.stdout, sys.stderr) and self._console.legacy_windows
        self._plain |= legacy
        self._margin = 1 if legacy and stream.isatty() else 0  # it also adds a blank line after a full one
        self._started = False
        self.width = 80

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console

        class Screen(Console):
            def on_broken_pipe(self) -> None:
                raise BrokenPipeError  # Rich would exit, and there may still be files to write

        return Screen(file=self._stream, markup=False, emoji=False, highlight=False)

    def show(self, blocks: Iterable[Block]) -> None:
        self.width = max(shutil.get_terminal_size().columns - self._margin, 20)
        lines: list[Line] = []
        for block in blocks:
            if self._started:
                lines.append([])
            self._started = not isinstance(block, Heading)
            lines += self._lines(block)
            if len(lines) > 500:
                self._write(lines)
                lines = []
        self._write(lines)

    def _write(self, lines: list[Line]) -> None:
        if self._styled:
            from rich.segment import Segment, Segments
            from rich.style import Style

            pieces = (piece for line in lines for piece in (*line, ("\n", "")))
            segments = Segments(Segment(text, Style.parse(style) if style else None) for text, style in pieces)
            self._console.print(segments, end="", crop=False)
        else:
            self._stream.write("".join(["".join([text for text, _ in line]) + "\n" for line in lines]))
        self._stream.flush()

    def text(self, text: str) -> str:
        """Users' text as this stream can show it."""
        if text.isascii():
            return printable(text)
        return printable(MATHS.sub(r"\1", text)).encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _texts(self, texts: Sequence[str]) -> tuple[str, ...]:
        joined = "".join(texts)
        return tuple(texts if joined.isascii() and joined.isprintable() else map(self.text, texts))

    def _lines(self, block: Block) -> Iterable[Line]:
        if isinstance(block, Table):
            return self._table(block)
        if isinstance(block, Tree):
            return self._table(self._as_table(block))
        if isinstance(block, NewPage):
            return [[("=" * min(self.width, _WIDEST_TEXT), "dim")]]
        if isinstance(block, Chart):
            from .chart import draw

            named = [series._replace(name=self.text(series.name)) for series in block.series]
            lines = draw(block._replace(series=named), self.width, self._plain)
            return [*self._wrapped(block.title, "bold"), *lines]
        if isinstance(block, Paragraph):
            styles = chain(["bold red"] if block.warning else [], repeat(""))
            return [line for pair in zip(block.lines, styles, strict=False) for line in self._wrapped(*pair)]
        lines = self._wrapped(block.text, "bold underline" if block.main else "bold")
        if block.aside and cell_len(lines[-1][0][0] + block.aside) + 3 <= self.width:
            lines[-1].append((f" ({block.aside})", "dim"))
        return lines

    def _as_table(self, tree: Tree) -> Table:
        """The guides of the branches go before their labels, so that the chances line up."""
        fork, last, trunk = ("|-- ", "`-- ", "|   ") if self._plain else ("├── ", "└── ", "│   ")

        def rows(branches: Sequence[Branch], guides: str) -> Iterator[tuple[str, Branch]]:
            for place, branch in enumerate(branches, 1):
                is_last = place == len(branches)
                yield guides + (last if is_last else fork) + branch.label, branch
                yield from rows(branch.branches, guides + ("    " if is_last else trunk))

        found = list(rows(tree.branches, ""))
        cells = [(name, branch.chance, branch.product, "<-" if branch.taken else "") for name, branch in found]
        styles = ["bold" if branch.taken else "" for _, branch in found]
        return Table(tree.title, ("Branch", "Chance", "Product", ""), cells, (), tree.caption, [3], styles=styles)

    def _wrapped(self, text: str, style: str) -> list[Line]:
        text, width = self.text(text), min(self.width, _WIDEST_TEXT)
        if len(text) <= width or text.startswith("  "):
            return [[(text, style)]]
        text = re.sub(r'"[^"]{1,18}"', lambda name: name[0].replace(" ", "\0"), text)  # a name stays on one line
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        return [[(line.replace("\0", " "), style)] for line in lines]

    def _table(self, table: Table) -> Iterator[Line]:
        if table.title:
            yield from self._wrapped(table.title, "bold cyan")
        table = _with_last_text_folded(table, self.width)
        columns = list(zip(self._texts(table.header), *table.body, strict=True))
        for position in (0, *table.texts):
            columns[position] = self._texts(columns[position])
        widths = [max(map(len if "".join(column).isascii() else cell_len, column)) for column in columns]
        roomy = [max(width, table.least_width) if 0 < i < 5 else width for i, width in enumerate(widths)]
        remark = max(map(len, table.remarks), default=0)
        for sizes, gap, extra in ((roomy, 3, 14), (roomy, 2, 11), (widths, 2, remark + 2)):
            if sum(sizes) + gap * (len(sizes) - 1) + 1 + (extra if table.bars else 0) <= self.width:
                yield from self._panel(table, columns, range(len(columns)), sizes, gap)
                break
        else:
            for shown, sizes in _panels(widths, self.width):
                yield from self._panel(table, columns, shown, sizes, 2)
        if table.caption:
            yield from self._wrapped(f" {table.caption}", "dim")

    def _panel(
        self, table: Table, columns: Sequence[Sequence[str]], shown: Sequence[int], widths: list[int], gap: int
    ) -> list[Line]:
        space, used = " " * gap, sum(widths[position] for position in shown) + gap * (len(shown) - 1)
        room = self.width - used - 1 - gap
        has_tails = table.bars and len(columns) - 1 in shown and max(map(len, table.remarks)) <= room
        length = min(used + (gap + min(room, _LONGEST_BAR) if has_tails else 0), self.width - 1)
        rule: Line = [(" " + (box.ASCII if self._plain else box.SIMPLE).head_row_horizontal * length, "dim")]
        names = [_folded(name, widths[0]) for name in columns[0]]
        columns = [[lines[0] for lines in names], *columns[1:]]
        padded = [_padded(columns[position], widths[position], table.is_text(position)) for position in shown]
        remarks, shares = (table.remarks, table.bars) if has_tails else ((), ())
        bars = [_bar(round(8 * share * min(room, _LONGEST_BAR)), self._plain) for share in shares if room >= 5]
        texts = map(space.join, zip(*padded, strict=True))
        rows = zip_longest(texts, names, ["bold", *table.styles], ["", *remarks], ["", *bars], fillvalue="")
        lines: list[Line] = []
        for row, (cells, name, style, remark, bar) in enumerate(rows):
            if row in (1, len(table.rows) + 1):
                lines.append(rule)
            text = f" {cells}{space}{remark}"
            lines.append([(text, style), (bar, "cyan")] if bar else [(text.rstrip(), style)])
            if name[1:]:
                lines += [[(f" {more}", style)] for more in name[1:]]
        return lines if table.rows else [*lines, rule]


@cache
def _bar(eighths: int, plain: bool) -> str:
    full, part = divmod(eighths, 8)
    return "#" * (full + (part > 3)) if plain else ("█" * full + _EIGHTHS[part]).rstrip()


def _with_last_text_folded(table: Table, room: int) -> Table:
    """If a table ends in a column of long text, that runs on in further rows."""
    if len(table.header) - 1 not in table.texts or table.styles:
        return table
    *others, last = (max(map(cell_len, column)) for column in zip(table.header, *table.body, strict=True))
    width = room - 1 - sum(others) - 3 * len(others)
    if last <= width or width < 2 * _NARROWEST_NAMES:
        return table
    rows = []
    for *cells, text in table.rows:
        first, *more = _folded(text, width)
        rows += [[*cells, first], *([""] * len(cells) + [line] for line in more)]
    return table._replace(rows=rows)


def _padded(cells: Sequence[str], width: int, left: bool) -> list[str]:
    pad = str.ljust if left else str.rjust
    widths = repeat(width) if "".join(cells).isascii() else (width + len(cell) - cell_len(cell) for cell in cells)
    return list(map(pad, cells, widths))


@lru_cache(maxsize=1000)
def _folded(name: str, width: int) -> list[str]:
    if cell_len(name) <= width:
        return [name]
    return [part for line in textwrap.wrap(name, width) for part in chop_cells(line, width)] or [""]


def _panels(widths: list[int], room: int) -> Iterator[tuple[list[int], list[int]]]:
    """For a table that is too wide: fold the names, and if need be put some columns in a second table below."""
    numbers = sum(width + 2 for width in widths[1:])
    names = room - 1 - numbers if room - 1 - numbers >= _NARROWEST_NAMES else max(room // 3, _NARROWEST_NAMES)
    widths = [min(widths[0], names), *widths[1:]]
    shown = [0]
    for position in range(1, len(widths)):
        if len(shown) > 1 and sum(widths[i] + 2 for i in shown) + widths[position] + 1 > room:
            yield shown, widths
            shown = [0]
        shown.append(position)
    yield shown, widths
