"""A column of a block of lines, as its few distinct cells and which of them each row holds.

Where the lines are regular, that is found with arrays, and no string is made for any row.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...numbers import integers
from ..text import cells_of

_NEWLINE, _QUOTE = b'\n"'
_LONGEST = 32  # bytes; longer cells are compared as strings
_FEW = 8  # distinct cells
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, for Fibonacci hashing
_MASKS = np.array([2 ** (8 * length) - 1 for length in range(9)], np.uint64)


class Column(NamedTuple):
    values: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Column:
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        return cls(list(places), np.fromiter(map(places.__getitem__, texts), np.int64, len(texts)))

    def at(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def cells(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def first_rows(self) -> np.ndarray:
        """For each of the values, the first row that holds it."""
        rows = np.full(len(self.values), len(self.codes))
        rows[self.codes[::-1]] = np.arange(len(self.codes))[::-1]
        return rows

    def only(self, rows: np.ndarray) -> Column:
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column([self.values[code] for code in used.tolist()], codes)

    @classmethod
    def in_turn(cls, columns: Sequence[Column]) -> Column:
        """The cells of the first row, then those of the second, and so on."""
        if len(columns) == 1:
            return columns[0]
        starts = np.cumsum([0, *(len(column.values) for column in columns)])
        codes = np.column_stack([column.codes for column in columns]) + starts[:-1]
        return cls([value for column in columns for value in column.values], codes.ravel())

    def mapped(self, meaning: Callable[[str], int]) -> np.ndarray:
        return np.array(list(map(meaning, self.values)), np.int64).take(self.codes)


class Grid:
    """Lines that each have `width` cells. With no delimiter, a line is one cell."""

    def __init__(self, block: str, delimiter: str = "", width: int = 1) -> None:
        self._delimiter, self._width = delimiter, width
        self._bytes = block.encode(errors="replace") + bytes(_LONGEST + 8)
        data = np.frombuffer(self._bytes, np.uint8)
        newlines = data == _NEWLINE
        self.height = int(np.count_nonzero(newlines))
        self._ends = np.flatnonzero(newlines | (data == ord(delimiter)) if delimiter else newlines)
        self.regular = not delimiter or (
            len(self._ends) == self.height * width
            and bool(newlines[self._ends[width - 1 :: width]].all())
            and ('"' not in block or not (np.flatnonzero(data == _QUOTE).searchsorted(self._ends) & 1).any())
        )

    def column(self, index: int) -> Column:
        ends = self._ends[index :: self._width]
        starts = np.empty_like(ends)
        starts[0] = self._ends[index - 1] + 1 if index else 0
        np.add(self._ends[index + self._width - 1 : -1 : self._width][: len(ends) - 1], 1, out=starts[1:])
        lengths = ends - starts
        longest = int(lengths.max())
        found = (
            Column.of(self._texts(starts, ends)) if longest > _LONGEST else self._short_cells(starts, lengths, longest)
        )
        if not self._delimiter:
            return found
        cells = [cells_of(text, self._delimiter)[0] if '"' in text else text.strip() for text in found.values]
        return Column(cells, found.codes)

    def _short_cells(self, starts: np.ndarray, lengths: np.ndarray, longest: int) -> Column:
        """Eight bytes at a time as one number. A cell has no NUL, so the zeros that pad it cannot be mistaken."""
        words = np.ndarray(len(self._bytes) - 7, "V8", self._bytes, strides=(1,))
        codes, distinct = _ranks(words[starts].view("<u8") & _MASKS.take(lengths, mode="clip"))
        for offset in range(8, longest, 8):
            more, endings = _ranks(words[starts + offset].view("<u8") & _MASKS.take(lengths - offset, mode="clip"))
            codes, pairs = _ranks(codes * len(endings) + more)
            distinct = np.column_stack([distinct[pairs // len(endings)], endings[pairs % len(endings)]])
        cells = distinct.astype("<u8").view(f"S{distinct[0].nbytes}").ravel()
        return Column(b"\n".join(cells.tolist()).decode().split("\n"), codes)

    def _texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        return [self._bytes[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def distinct_rows(columns: Sequence[np.ndarray]) -> tuple[list[int], np.ndarray]:
    """In order, the first row with each combination of codes; and for each row, its place among those."""
    keys = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        keys, _ = _ranks(keys * (int(codes.max()) + 1) + codes)
    firsts = np.unique(keys, return_index=True)[1]
    return sorted(firsts.tolist()), firsts.argsort().argsort().take(keys)


def quotes_pair_up(block: str) -> bool:
    """Whether every line has an even number of double quotes."""
    if '"' not in block:
        return True
    data = np.frombuffer(block.encode(errors="replace"), np.uint8)
    return not (np.flatnonzero(data == _QUOTE).searchsorted(np.flatnonzero(data == _NEWLINE)) & 1).any()


def _ranks(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place among the distinct ones, and those in order."""
    ordered = np.sort(keys)
    distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    if len(distinct) <= _FEW:
        return integers.passed(keys, distinct[1:]).astype(np.int64), distinct
    return _places(keys, distinct), distinct


def _places(keys: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """distinct.searchsorted(keys), ten times as fast. A hash table has most of them, and the rest are searched for."""
    bits = min(len(distinct).bit_length() + 5, 20)

    def slots(keys: np.ndarray) -> np.ndarray:
        return (keys.view(np.uint64) * _SCATTER >> np.uint64(64 - bits)).view(np.int64)

    table = np.zeros(2**bits, np.int32)
    table[slots(distinct)] = np.arange(len(distinct))
    places = table.take(slots(keys)).astype(np.int64)
    missed = np.flatnonzero(distinct.take(places) != keys)
    places[missed] = distinct.searchsorted(keys[missed])
    return places
