"""Files and pipes as text, a block of whole lines at a time; and a line, split into items or cells."""

import codecs
import csv
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import numpy as np

from .. import limits
from ..errors import CallError, InputError, Place
from .values import frame_as_text, is_frame

_BLOCK = 2**17


def source_name(path: Any) -> str:
    """A path, - for standard input, or a DataFrame."""
    if is_frame(path):
        return "the DataFrame"
    if not isinstance(path, str | os.PathLike):
        raise CallError(f"data is a path or a DataFrame, not {type(path).__name__}", "Pass a list as `observed`.")
    return "standard input" if path == "-" else str(os.fspath(path))


def text_blocks(path: Any, encoding: str | None = None, hint: str = "Save it as UTF-8.") -> Iterator[tuple[int, str]]:
    """The number of its first line, and text that ends in a newline. From a pipe, whatever lines have arrived."""
    name, line, held = source_name(path), 1, ""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding or "utf-8"), translate=True)
    for data in [frame_as_text(path), b""] if is_frame(path) else _read(os.fspath(path)):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            place = Place(name, line + data.count(b"\n", 0, getattr(error, "start", 0)))
            raise InputError(f"this is not {encoding or 'UTF-8'} text", hint, place) from None
        if "\0" in text:
            raise InputError(f"this is not {encoding or 'UTF-8'} text: it has NUL characters", hint, Place(name, line))
        text, end, rest = (text if data or not held else text + "\n").rpartition("\n")
        if end:
            text = (held + text + end).removeprefix("\ufeff" if line == 1 else "")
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


SEPARATORS = re.compile(r"[,;\t]")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:[,;\t]|$)|([^,;\t]+)')


def split(text: str) -> list[str]:
    """At commas, semicolons and tabs, but for those in double quotes."""
    if '"' not in text:
        return [item for item in map(str.strip, SEPARATORS.split(text)) if item]
    return [item for quoted, bare in _QUOTED.findall(text) if (item := quoted.replace('""', '"') or bare.strip())]


def cells_of(line: str, delimiter: str) -> list[str]:
    """A line of a table, without the empty cells at its end."""
    try:
        row = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        row = [line]
    while row and not row[-1]:
        row.pop()
    return row
