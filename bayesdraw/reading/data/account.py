"""The words of the note that says how a data file was read."""

from collections.abc import Iterator, Sequence

from ...errors import clip
from ...labels import counted, listing
from .kinds import RowKind
from .layout import Layout
from .shape import Shape


def _names(shape: Shape, columns: Sequence[int]) -> str:
    found = [name if (name := shape.name(column)).isdecimal() else f"'{name}'" for column in columns[:8]]
    return f"{'column' if len(found) == 1 else 'columns'} {listing(found, total=len(columns))}"


def account_of(kind: RowKind, draws: int) -> Iterator[str]:
    table = kind.table
    file = f"the sheet '{clip(table.sheets[0])}' of {table.name}" if table.sheets else table.name
    yield f"read {counted(draws, 'draw')} from {file}{_where(kind.shape, kind.layout)}."
    if passed := list(_passed_over(kind)):
        yield f"Passed over: {', '.join(passed)}."


def _where(shape: Shape, layout: Layout) -> str:
    if layout.tallies:
        return f", one tally a row, in the {_names(shape, layout.used)}"
    if not shape.delimiter:
        return ""
    counts = "" if layout.counts is None else f" with the counts in {_names(shape, [layout.counts])}"
    return f", {_names(shape, layout.outcomes)}{counts}"


def _passed_over(kind: RowKind) -> Iterator[str]:
    shape, choices = kind.shape, kind.choices
    above = [clip(line.text.strip(",; \t"), 40) for line in shape.above]
    yield from (f"the title '{title}'" for title in above[:-1])
    yield from (f"the header '{last}'" for last in above[-1:])
    if rows := kind.table.height - kind.used:
        yield f"{counted(rows, 'row')} {'not wanted or ' if choices.where else ''}with no draw"
    if kind.gaps:
        yield counted(kind.gaps, "missing count")
    used = {*kind.layout.used, *map(shape.find, choices.named)}
    if unused := [column for column in range(shape.width) if column not in used]:
        yield f"the {_names(shape, unused)}"
    if sheets := [f"'{name}'" for name in kind.table.sheets[1:]]:
        yield f"the {'sheet' if len(sheets) == 1 else 'sheets'} {listing(sheets)} (see --sheet)"
