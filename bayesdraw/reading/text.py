"""Files and pipes as text, a block of whole lines at a time."""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np

from ..errors import CallError, InputError, Place
from ..model import limits

_BLOCK = 2**17


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def blocks(path: str, encoding: str | None = None, hint: str = "Save it as UTF-8.") -> Iterator[tuple[int, str]]:
    """The number of its first line, and text that ends in a newline. From a pipe, whatever lines have arrived."""
    name, line, held = source_name(path), 1, ""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding or "utf-8"), translate=True)
    for data in _read(path):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            place = Place(name, line + data.count(b"\n", 0, getattr(error, "start", 0)))
            raise InputError(f"this is not {encoding or 'UTF-8'} text", hint, place) from None
        if "\0" in text:
            raise InputError(f"this is not {encoding or 'UTF-8'} text: it has NUL characters", hint, Place(name, line))
        text, end, rest = (text if data or not held else text + "\n").rpartition("\n")
        if end:
            text = (held + text + end).removeprefix("\ufeff" * (line == 1))
            yield line, text
            line, held = line + _newlines(text), ""
        held += rest
        if len(held) > limits.LINE_CHARACTERS:
            raise InputError(
                f"a line is past the limit of {limits.LINE_CHARACTERS:,} characters", "", Place(name, line)
            )


def _newlines(text: str) -> int:
    """text.count("\\n"), in a tenth of the time."""
    return int(np.count_nonzero(np.frombuffer(text.encode(errors="replace"), np.uint8) == ord("\n")))


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise CallError(
            f"there is no encoding named '{encoding}'", "Try utf-16 or cp1252.", Place("--encoding")
        ) from None


def _read(path: str) -> Iterator[bytes]:
    """Ends with an empty block."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            while data := file.read1(_BLOCK):  # type: ignore[union-attr]
                yield data
    except IsADirectoryError:
        raise InputError("this is a folder, not a file", place=Place(path)) from None
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read it: {getattr(error, 'strerror', error)}", place=Place(source_name(path))
        ) from None
    yield b""
