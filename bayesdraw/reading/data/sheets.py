"""Workbooks and DataFrames as lines of cells parted by tabs, so that they follow the same rules as a text file."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from ... import limits
from ...errors import CallError, InputError, Place, located
from ...labels import listing, loose, quoted
from ..text import read_chunks
from ..values import is_frame

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)([0-9]{1,9})"')
MERGED = "\x01"  # starts each later row of a merged cell, which is empty as a count
_AS_CSV = "Save the sheet as CSV."


def as_text(source: Any, name: str, sheet: str | None) -> tuple[Iterator[bytes], list[str]]:
    """The bytes of a table. A workbook is known by its first bytes, and gives the names of the sheets on offer too."""
    chunks, start = iter([_frame_text(source).encode()]) if is_frame(source) else read_chunks(os.fspath(source)), b""
    for chunk in chunks:
        start += chunk
        if not (_ZIP[:-1].startswith(start) or _OLD_EXCEL[:-1].startswith(start)):
            break
    if start.startswith((_ZIP, _OLD_EXCEL)):
        with located(Place(name)):
            names, rows = _sheet_rows(chain([start], chunks), sheet)
            return _sheet_text(iter(rows)), names
    if sheet is not None:
        raise CallError(f"{name} is not a workbook, so it has no sheets", place=Place("--sheet"))
    return chain([start] if start else [], chunks), []


def has_names(frame: Any) -> bool:
    """Columns that pandas numbered by itself, from 0, have none."""
    return is_frame(frame) and getattr(frame.columns, "start", None) != 0


def _frame_text(frame: Any) -> str:
    """An index that only numbers the rows is left out."""
    if hasattr(frame, "write_csv"):
        return str(frame.with_columns(map(_writable, frame)).write_csv(separator="\t"))
    numbers_rows = frame.index.dtype.kind == "i" and frame.index.name is None
    return str(frame.to_csv(sep="\t", index=not numbers_rows, header=has_names(frame)))


def _writable(column: Any) -> Any:
    """polars will not write lists, bytes or objects."""
    if column.dtype.is_numeric() or str(column.dtype) == "String":
        return column
    return type(column)(column.name, [None if value is None else str(value) for value in column.to_list()], str)


def _sheet_rows(chunks: Iterator[bytes], sheet: str | None) -> tuple[list[str], list[list[Any]]]:
    """The names of the visible sheets, or of the one that was asked for; and the rows of the first of those."""
    from zipfile import BadZipFile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    file = io.BytesIO()
    for chunk in chunks:
        file.write(chunk)
        _check_size(file.tell(), limits.WORKBOOK_BYTES, "bytes")
    try:
        if file.getvalue().startswith(_ZIP):
            _check_unpacked(file)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        names = names if sheet is None else [name for name in book.sheet_names if loose(name) == loose(sheet)]
        if not names:
            raise InputError(f"there is no sheet '{sheet}'", f"The sheets are {listing(book.sheet_names)}.")
        with warnings.catch_warnings():  # about a keyword that the versions for Python 3.10 lack
            warnings.simplefilter("ignore", DeprecationWarning)
            found = book.get_sheet_by_name(names[0])
            last_row, last_column = found.end or (0, 0)
            _check_size((last_row + 1) * (last_column + 1), limits.WORKBOOK_CELLS, "cells in a sheet")
            rows: list[list[Any]] = found.to_python(skip_empty_area=False)
        with suppress(CalamineError):  # an .ods file does not tell which cells are merged
            for (top, column), (bottom, _) in found.merged_cell_ranges or ():
                for row in rows[top + 1 : bottom + 1] if column <= last_column else ():
                    row[column] = MERGED + _cell_text(rows[top][column])
        return names, rows
    except (CalamineError, BadZipFile, OSError, RuntimeError) as error:
        raise InputError(f"this is not a workbook that can be read: {error}", _AS_CSV) from None


def _check_unpacked(file: io.BytesIO) -> None:
    """A sheet is held whole in memory, with every empty cell up to its last."""
    from zipfile import BadZipFile, ZipFile
    from zlib import error as damaged

    with ZipFile(file) as archive:
        _check_size(sum(part.file_size for part in archive.infolist()), limits.WORKBOOK_BYTES, "bytes when unpacked")
        for name in archive.namelist():
            try:
                last = _LAST_CELL.search(archive.open(name).read(4096))
            except (damaged, EOFError) as cause:
                raise BadZipFile(cause) from None
            if last:
                width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(last[1][::-1]))
                _check_size(width * int(last[2]), limits.WORKBOOK_CELLS, "cells in a sheet")


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"this workbook is past the limit of {limit:,} {unit}", _AS_CSV)


def _sheet_text(rows: Iterator[list[Any]]) -> Iterator[bytes]:
    """A line a row, so that a message's line number is the sheet's."""
    while some := list(islice(rows, 5000)):
        yield "".join("\t".join(quoted(_cell_text(cell), "\t") for cell in row) + "\n" for row in some).encode()


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) <= limits.COUNT:
        return str(int(value))
    return " ".join(str(value).split())
