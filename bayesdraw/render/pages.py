"""Blocks as one document: for the terminal, or in Markdown or LaTeX."""

import codecs
import sys
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO, TextIO, cast

from ..bayes import Steps
from ..engine.request import Request
from ..engine.result import Result
from ..report.blocks import Block
from ..report.run_report import closing, opening
from ..report.style import Style
from ..report.tables import Tables
from .files import write_chunks


class Page:
    def __init__(self, form: str, file: BinaryIO) -> None:
        """Each renderer is imported only when it is used: a short run takes about as long as its imports."""
        self._file, self._start, self._end = file, "", ""
        if form == "table":
            from .terminal import Terminal

            self.show = Terminal(
                sys.stdout if file is sys.stdout.buffer else cast(TextIO, codecs.getwriter("utf-8")(file))
            ).show
        else:
            from .markup import LATEX, MARKDOWN

            self._markup = LATEX if form == "latex" else MARKDOWN
            self._start, self._end, self.show = self._markup.start, self._markup.end, self._show_markup

    def _show_markup(self, blocks: Iterable[Block]) -> None:
        write_chunks([(self._start + self._markup.render(blocks)).encode()], self._file)
        self._start = ""

    def end(self, blocks: Iterable[Block]) -> None:
        self.show(list(blocks))
        write_chunks([self._end.encode()], self._file)


class PageWriter:
    def __init__(self, request: Request, style: Style, page: Page) -> None:
        self._request, self._tables, self._page = request, Tables(request.hypotheses, style, request.mass), page
        self._opening: list[Block] = []

    def start(self) -> None:
        """The opening waits for the first table, so that an error in that leaves no output."""
        self._opening = opening(self._request)

    def add(self, steps: Steps) -> None:
        self._page.show(chain(self._opening, self._tables.of(steps)))
        self._opening = []

    def finish(self, result: Result) -> None:
        self._page.end([*self._opening, *closing(result, self._tables)])
