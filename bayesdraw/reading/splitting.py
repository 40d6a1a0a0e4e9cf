"""A line, split into items or cells."""

from __future__ import annotations

import csv
import re

SEPARATORS = re.compile(r"[,;\t]")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:[,;\t]|$)|([^,;\t]+)')


def split(text: str) -> list[str]:
    """At commas, semicolons and tabs, but for those in double quotes."""
    if '"' not in text:
        return [item for item in map(str.strip, SEPARATORS.split(text)) if item]
    return [item for quoted, bare in _QUOTED.findall(text) if (item := quoted.replace('""', '"') or bare.strip())]


def cells(line: str, delimiter: str) -> list[str]:
    """A line of a table, without the empty cells at its end."""
    try:
        row = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        row = [line]
    while row and not row[-1]:
        row.pop()
    return row
