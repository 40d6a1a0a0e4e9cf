"""Where output goes. A file is replaced only once all of it has been written."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ..errors import InputError, Place
from .blocks import Block


@contextmanager
def destination(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or this file."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        return
    try:
        with _replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        if isinstance(error, ValueError) and "\0" not in path:
            raise
        raise InputError(f"cannot write it: {getattr(error, 'strerror', error)}", place=Place(path)) from None


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        with open(path, "wb") as file:  # a device or a pipe; for a folder or a locked file, the error
            yield file
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".bayesdraw-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                shutil.copymode(target, draft)
            yield file
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def write_chunks(chunks: Iterable[bytes], file: BinaryIO) -> None:
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:  # an unbuffered stream may take only a part
            rest = rest[file.write(rest) :]
        file.flush()


def all_or_nothing(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Holds the chunks back, on disk if they are many, until the last has come without an error."""
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(2**23) as spool:
        for chunk in chunks:
            spool.write(chunk)
        spool.seek(0)
        yield from iter(lambda: spool.read(2**20), b"")


def write_pages(pages: Iterable[Iterable[Block]], form: str, file: BinaryIO) -> None:
    """As `table`, `markdown` or `latex`. Nothing is written before the first page is at hand."""
    if form == "table":
        from .terminal import Terminal

        stream = sys.stdout if file is sys.stdout.buffer else io.TextIOWrapper(file, "utf-8", newline="\n")
        try:
            terminal = Terminal(stream)
            for page in pages:
                terminal.show(page)
        finally:
            if isinstance(stream, io.TextIOWrapper) and stream is not sys.stdout:
                stream.detach()
        return
    from .markup import LATEX, MARKDOWN

    markup = LATEX if form == "latex" else MARKDOWN
    start = markup.start
    for page in pages:
        write_chunks([(start + markup.render(page)).encode()], file)
        start = ""
    write_chunks([markup.end.encode()], file)
