"""Blocks as one document: for the terminal, or in Markdown, LaTeX or HTML."""

import codecs
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO, TextIO, cast

from ..report.blocks import Block, Heading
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
