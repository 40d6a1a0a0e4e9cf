"""Files and pipes as text, a block of whole lines at a time; and a line, split into items or cells."""

import codecs
import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any

import numpy as np

from .. import limits
from ..errors import CallError, InputError, Place
from .values import is_frame

_BLOCK = 2**17
_AS_NUL = "bayesdraw.nul"  # marks the place of a byte that is not text, which no text file has either
codecs.register_error(_AS_NUL, lambda error: ("\0", error.end))


def source_name(path: Any) -> str:
    """A path, - for standard input, or a DataFrame."""
    if is_frame(path):
        return "the DataFrame"
    if not isinstance(path, str | os.PathLike):
        raise CallError(f"data is a path or a DataFrame, not {type(path).__name__}", "Pass a list as `observed`.")
    return "standard input" if path == "-" else str(os.fspath(path))


def text_blocks(path: str) -> Iterator[tuple[int, str]]:
    return decoded(read_chunks(path), source_name(path), None, "Save it as UTF-8.")


def decoded(chunks: Iterable[bytes], name: str, encoding: str | None, hint: str) -> Iterator[tuple[int, str]]:
    """The number of its first line, and text that ends in a newline. From a pipe, whatever lines have arrived.

    The lines above a byte that is not text are still given, so it does not matter how the bytes arrive.
    """
    line, held, cause = 1, "", f"this is not {encoding or 'UTF-8'} text"
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding or "utf-8"), translate=True)
    for data in chain(chunks, [b""]):
        try:
            text, fault, _ = decoder.decode(data, final=not data).partition("\0")
        except UnicodeError:
            raise InputError(cause, hint, Place(name, line)) from None
        if (held or text) and not (data or fault or text.endswith("\n")):
            text += "\n"
        text, end, rest = text.rpartition("\n")
        if end:
            text = (held + text + end).removeprefix("\ufeff" if line == 1 else "")
            yield line, text
            line, held = line + _newlines(text), ""
        held += rest
        if fault:
            raise InputError(cause, hint, Place(name, line))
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
        return codecs.getincrementaldecoder(encoding)(_AS_NUL)
    except (LookupError, ValueError):
        raise CallError(
            f"there is no encoding named '{encoding}'", "Try utf-16 or cp1252.", Place("--encoding")
        ) from None


def read_chunks(path: str) -> Iterator[bytes]:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            while data := file.read1(_BLOCK):  # type: ignore[union-attr]
                yield data
    except (OSError, ValueError) as error:
        if os.path.isdir(path):  # Windows only says that access is denied
            raise InputError("this is a folder, not a file", place=Place(path)) from None
        raise InputError(
            f"cannot read it: {getattr(error, 'strerror', error)}", place=Place(source_name(path))
        ) from None


def gathered(chunks: Iterable[bytes], least: int) -> Iterator[bytes]:
    """The same bytes, at least so many at a time."""
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size >= least:
            yield b"".join(held)
            held, size = [], 0
    if size:
        yield b"".join(held)


SEPARATORS = re.compile(r"[,;\t]")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:[,;\t]|$)|([^,;\t]+)')


def split(text: str) -> list[str]:
    """At commas, semicolons and tabs, but for those in double quotes."""
    if '"' not in text:
        return [item for item in map(str.strip, SEPARATORS.split(text)) if item]
    return [item for quoted, bare in _QUOTED.findall(text) if (item := quoted.replace('""', '"') or bare.strip())]


def cells_of(line: str, delimiter: str) -> list[str]:
    """A line of a table. A delimiter of one space stands for any number of them, and one of two for two or more."""
    if delimiter == "  ":
        return [cell.strip('"') for cell in re.split(r"\s{2,}", line.strip())]
    if '"' not in line:
        return line.split() if delimiter == " " else [cell.strip() for cell in line.split(delimiter)]
    limit = csv.field_size_limit(len(line) + 1)  # exact fractions are long, and so are tallies
    try:
        return [
            cell.strip() for cell in next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        ]
    finally:
        csv.field_size_limit(limit)
