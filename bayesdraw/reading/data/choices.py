"""What the flags say about a data file. Each comes as text, as typed after its flag, or as a Python value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import CallError, InputError, clip, option
from ...labels import loose
from ..values import as_list, by_label


@dataclass(frozen=True)
class Choices:
    """A column is still a name here, or a number from 1."""

    columns: tuple[str, ...]
    counts: str | None  # --count C
    one_a_row: bool  # --count none
    tallies: tuple[tuple[str, str], ...]  # --count OUTCOME=C
    out_of: str | None
    running: bool | None
    where: tuple[tuple[str, str], ...]
    source: str | None
    by: str | None
    sheet: str | None
    encoding: str | None

    @classmethod
    def of(cls, flags: Mapping[str, Any]) -> Choices:
        """From the flags that were given, by their Python names."""
        with option("--count"):
            counts = list(_pairs(flags.get("count", ())))
            tallies = tuple((label, column) for label, column in counts if label)
            if len(counts) > max(len(tallies), 1):
                raise InputError("only OUTCOME=COLUMN may be repeated")
        with option("--where"):
            where = tuple(_pairs(flags.get("where", ())))
            if loners := [value for column, value in where if not column]:
                raise InputError(f"'{clip(loners[0])}' is not COLUMN=VALUE", "Write one like --where person=Ann.")
        columns = tuple(map(str, as_list(flags.get("column", ()))))
        count = counts[0][1] if counts and not tallies else None
        one_a_row = count is not None and loose(count) == "none"
        out_of, *others = (_text(flags.get(name)) for name in ("out_of", "source", "by", "sheet", "encoding"))
        if (tallies or out_of) and (columns or count):
            raise CallError(
                "--out-of and --count OUTCOME=COLUMN are for a table with the counts of each outcome in a column",
                "They cannot be used with --column, or with another kind of --count.",
            )
        count = None if one_a_row else count
        return cls(columns, count, one_a_row, tallies, out_of, flags.get("running"), where, *others)

    @property
    def named(self) -> list[str]:
        """Every column that a flag names. A number after --out-of need not be one."""
        out_of = None if self.out_of and self.out_of.isdecimal() else self.out_of
        pairs = [column for _, column in self.tallies] + [column for column, _ in self.where]
        named = *self.columns, *pairs, self.counts, out_of, self.source, self.by
        return [column for column in named if column is not None]

    @property
    def owning(self) -> list[str]:
        """The columns that say whose draws a row holds."""
        return [column for column in (self.by, self.source) if column is not None]

    @property
    def row_an_outcome(self) -> bool:
        """Whether the flags say that the outcomes are in the cells, and not in the header."""
        return bool(self.columns or self.counts or self.one_a_row)

    @property
    def settled(self) -> bool:
        """Whether they leave no question that the rows would have to answer."""
        if self.row_an_outcome:
            return bool(self.columns and (self.counts or self.one_a_row))
        return self.running is not None


def _pairs(given: Any) -> Iterator[tuple[str, str]]:
    """From a mapping, or from texts such as a=b. A text with no = has an empty first part."""
    if (mapping := by_label(given)) is not None:
        yield from ((key, str(value)) for key, values in mapping.items() for value in as_list(values))
        return
    for text in map(str, as_list(given)):
        key, sign, value = text.partition("=")
        yield (key, value) if sign else ("", text)


def _text(value: object) -> str | None:
    return None if value is None else str(value)
