"""The words of the note that says how a data file was read."""

from collections.abc import Sequence

from ...errors import clip
from ...labels import counted, listing
from .choices import Choices
from .layout import Layout
from .shape import Shape


def _names(shape: Shape, columns: Sequence[int]) -> str:
    found = [name if (name := shape.name(column)).isdecimal() else f"'{name}'" for column in columns[:8]]
    return f"{'column' if len(found) == 1 else 'columns'} {listing(found, total=len(columns))}"


def where_read(shape: Shape, layout: Layout) -> str:
    if layout.tallies:
        return f", one tally a row, in the {_names(shape, layout.used)}"
    if not shape.delimiter:
        return ""
    counts = "" if layout.counts is None else f" with the counts in {_names(shape, [layout.counts])}"
    return f", {_names(shape, layout.outcomes)}{counts}"


def passed_over(shape: Shape, layout: Layout, choices: Choices, rows: int, missing_counts: int) -> list[str]:
    above = [clip(line.text.strip(",; \t"), 40) for line in shape.above]
    passed = [f"the title '{title}'" for title in above[:-1]] + [f"the header '{last}'" for last in above[-1:]]
    if rows:
        passed.append(f"{counted(rows, 'row')} {'not wanted or ' if choices.where else ''}with no draw")
    if missing_counts:
        passed.append(counted(missing_counts, "missing count"))
    used = {*layout.used, *map(shape.find, choices.named)}
    if unused := [column for column in range(shape.width) if column not in used]:
        passed.append(f"the {_names(shape, unused)}")
    return passed
