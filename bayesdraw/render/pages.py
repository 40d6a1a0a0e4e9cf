"""Blocks as one document: for the terminal, or in Markdown, LaTeX or HTML."""

import codecs
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO, TextIO, cast

from ..bayes import Steps
from ..engine.request import Request
from ..engine.result import Result
from ..report.blocks import Block, Heading
from ..report.run_report import closing, opening
from ..report.style import Style
from ..report.views import Views
from .files import write_chunks

if TYPE_CHECKING:
    from .markup import Markup

_MODULES = {"markdown": ".markdown", "latex": ".latex", "html": ".hypertext"}


class Page:
    def __init__(self, form: str, file: BinaryIO) -> None:
        """Each renderer is imported only when it is used: a short run takes about as long as its imports."""
        self._file, self._started = file, False
        self._markup: Markup | None = None
        if form != "table":
            self._markup = getattr(import_module(_MODULES[form], __package__), form.upper())
        else:
            from .terminal import Terminal

            stream = sys.stdout if file is sys.stdout.buffer else cast(TextIO, codecs.getwriter("utf-8")(file))
            self._terminal = Terminal(stream)

    def show(self, blocks: Iterable[Block]) -> None:
        if self._markup is None:
            self._terminal.show(blocks)
            return
        start = ""
        if not self._started:
            blocks = list(blocks)
            start = self._markup.start(blocks[0].text if blocks and isinstance(blocks[0], Heading) else "")
        write_chunks([(start + self._markup.render(blocks)).encode()], self._file)
        self._started = True

    def end(self, blocks: Iterable[Block] = ()) -> None:
        self.show(list(blocks))
        if self._markup:
            write_chunks([self._markup.end.encode()], self._file)


class PageWriter:
    def __init__(
        self, request: Request, style: Style, page: Page, last: Sequence[Block] = (), ends: bool = True
    ) -> None:
        """`last` follows the summary. Unless it `ends` the document, another run may follow."""
        self._request, self._views = request, Views(request.hypotheses, style, request.mass)
        self._page, self._last, self._ends, self._opened = page, last, ends, False

    def start(self) -> None:
        """The opening waits for the first table, so that an error in that leaves no output."""

    def _opening(self, has_draws: bool) -> list[Block]:
        opened, self._opened = self._opened, True
        return [] if opened else opening(self._request, self._views.style, has_draws)

    def add(self, steps: Steps) -> None:
        self._page.show(chain(self._opening(has_draws=True), chain.from_iterable(self._views.shown(steps))))

    def finish(self, result: Result) -> None:
        blocks = [*self._opening(has_draws=False), *closing(result, self._views), *self._last]
        (self._page.end if self._ends else self._page.show)(blocks)
