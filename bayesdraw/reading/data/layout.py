"""Telling from its first lines how a data file is laid out. Where it could be read in two ways, it is refused."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import clip
from ...labels import listing, loose, nearest
from ...numbers.numerals import NUMBER
from .head import Head, Row, is_figure, rises

_MOST_ABOVE = 12  # lines of title and header
_COUNT_NAMES = ("count", "counts", "freq", "frequency")
_COUNT_LIKE = re.compile(
    r"(?i)\b(counts?|freq\w*|number of|times|tally|total|qty|quantity|amount|tosses|rolls|draws)\b"
)
_USUAL_NAME = re.compile(r"(?i)(result|outcome|answer|face|side|colou?r|toss|flip|roll|draw|ball|value)s?")
_LONG_CSV = ["draw", "outcome", "hypothesis", "prior", "likelihood", "numerator", "posterior"]
_AS_TABLE = "If the file is a table, give it a header (with `count` over any counts), or use --column."


class Layout(NamedTuple):
    start: int | None  # the number of the first line of data, if there is any
    delimiter: str = ""  # none for lines of outcomes
    header: Sequence[str] = ()
    width: int = 0
    column: int = 0  # of outcomes
    counts: int | None = None  # the column of their counts
    wide: Sequence[tuple[int, int]] = ()  # or else each column of counts, with its outcome
    pairs_run_on: bool = False  # whether 12 is a 1 and a 2


def detect(head: Head, column: str | None) -> Layout:
    """Goes down the rows until one is a header that it knows, or holds draws."""
    for index, row in enumerate(head.rows):
        if index == _MOST_ABOVE and _header_above(head, index) is None:
            break
        if layout := _known_header(head, index, column):
            return layout
        if head.reads(row.text) or any(map(head.reads, row.cells)):
            return _from_first_draws(head, index, column)
        if len(row.cells) == 1 and column is None and _header_above(head, index) is None:
            head.check_title(row)
    else:
        head.wait()
    if not head.rows:
        return Layout(None)
    row = head.rows[min(1, len(head.rows) - 1)]
    error = head.unreadable(row, "Lines that start with # are passed over.", row.cells[-1] if row.cells else "")
    error.cause = f"no outcomes were found: {error.cause}"
    raise error


def _known_header(head: Head, index: int, column: str | None) -> Layout | None:
    row = head.rows[index]
    names, below = list(map(loose, row.cells)), [r.cells[:2] for r in head.rows[index + 1 : index + 2]]
    if names[:7] == _LONG_CSV:
        hint = "Write the draws with --wide instead, or pass this file to --prior."
        raise head.fault(row, "this is bayesdraw's long CSV, which repeats every draw", hint)
    if column is not None and not column.isdecimal() and loose(column) in names:
        if names.count(loose(column)) > 1:
            raise head.fault(row, f"two columns are named '{column}'", "Give --column a number.")
        return _table(head, index, names.index(loose(column)))
    if names[:2] == ["draw", "outcome"] and below == [["0", ""]]:
        return Layout(row.number + 1, head.delimiter, row.cells, len(row.cells), 1)  # written by --wide
    return _under_outcomes(head, index) if column is None else None


def _from_first_draws(head: Head, index: int, named: str | None) -> Layout:
    first, header = head.rows[index], _header_above(head, index)
    if header is not None:
        column = _serving(head, header) if named is None else _numbered(head, head.rows[header], named)
        return _table(head, header, column, chosen=named is not None)
    if named is None and head.reads(first.text):
        return _lines(head, index)
    found = _only_column(head, index) if named is None else _numbered(head, head.rows[max(index - 1, 0)], named)
    if found is None:
        raise head.unreadable(first, _AS_TABLE)
    for row in head.rows[:index]:
        if len(row.cells) == len(first.cells) > 1 and ", " not in row.text and any(map(is_figure, row.cells)):
            raise head.unreadable(row, _AS_TABLE, "".join(row.cells[found : found + 1]))
        head.check_title(row)
    return Layout(first.number, head.delimiter, (), max(len(row.cells) for row in head.rows), found)


def _lines(head: Head, index: int) -> Layout:
    above, rows = head.rows[:index], head.rows[index:]
    if 1 < len(rows[0].words) < 4 and head.is_outcome("3"):
        counted = above and any(loose(word) in _COUNT_NAMES for word in above[-1].words)
        firsts = [word for row in rows[:6] for word in row.words[:1]]
        if counted or firsts in (["0"], ["1"]) or (firsts[0] in "01" and rises(firsts)):
            head.wait(index + 3)
            if counted or len(rows) > 2:
                hint = "If it is, give it a header and commas, or use --column. If all are draws, put one on a line."
                raise head.fault(rows[0], "this looks like a table with row numbers or counts, not draws", hint)
    for row, below in zip(above, head.rows[1:], strict=False):
        head.check_title(row, over_lines=below is rows[0] and below.number == row.number + 1)
        if len(row.cells) == len(rows[0].cells) > 1 and ", " not in row.text:
            raise head.unreadable(row, _AS_TABLE)
        # One word can be a header. A second one below it is more likely a draw that is not an outcome.
        stacked = below is not rows[0] and below.number == row.number + 1 and re.fullmatch(r"\w+", row.text.strip())
        if stacked and not _USUAL_NAME.fullmatch(below.text.strip()):
            raise head.unreadable(below, "If the line above is a title, start that with #.")
    singles = sum(head.is_outcome("".join(row.words)) for row in rows)
    return Layout(rows[0].number, pairs_run_on=2 * singles < len(rows))


def _header_above(head: Head, index: int) -> int | None:
    """The row that names the columns of the data that starts at `index`."""
    rows, first = head.rows, head.rows[index]
    named = [i for i in range(index) if len(rows[i].cells) > 1 and not any(map(is_figure, rows[i].cells))]
    if not named:
        return None
    header, width = named[-1], len(rows[named[-1]].cells)
    if head.reads(first.text) and len(first.cells) != width and ", " in rows[header].text:
        return None  # a title with a comma in it
    # A first row without an outcome can look like a header. Unless it is plainly one, the one above it is.
    while header - 1 in named and not any(map(_USUAL_NAME.fullmatch, rows[header].cells)):
        above = rows[header - 1]
        if not any(loose(name) in _COUNT_NAMES for name in above.cells):
            alike = above.number + 1 == rows[header].number and len(above.cells) == width
            if (
                not alike
                or re.search(", |:", above.text)
                or (all(rows[header].cells) and any(map(is_figure, first.cells)))
            ):
                break
        header -= 1
    return header


def _table(head: Head, header: int, column: int, chosen: bool = True) -> Layout:
    row = head.rows[header]
    for title in head.rows[:header]:
        head.check_title(title)
    counts = [i for i, name in enumerate(row.cells) if loose(name) in _COUNT_NAMES and i != column]
    if len(counts) > 1:
        raise head.fault(row, "two columns are named as counts", "Rename the one that should not count.")
    plain = any(is_figure(cell) for below in head.rows[header + 1 :][:1] for cell in below.cells)
    if not (chosen or plain) and len(row.cells[column]) > 1 and head.nearly(row.cells[column]):
        raise head.unreadable(row, "If it names the column, say so with --column.", row.cells[column])
    outcomes = head.values(header + 1, column)
    for i, name in enumerate(row.cells) if not (chosen or counts) and len(set(outcomes)) == len(outcomes) else ():
        values = head.values(header + 1, i)
        suspect = _COUNT_LIKE.search(name) or (i > column and loose(name) in ("n", "number"))
        if i != column and suspect and all(map(str.isdecimal, values or "-")):
            head.wait()
            if not rises(values):
                hint = f"If it does, rename it `count`. If each row is one draw, use --column {column + 1}."
                raise head.fault(row, f"the column '{clip(name)}' may hold counts of the outcomes", hint)
    width = max(len(row.cells), column + 1)
    return Layout(row.number + 1, head.delimiter, row.cells, width, column, min(counts, default=None))


def _serving(head: Head, header: int) -> int:
    """The one column whose first values are outcomes."""
    row = head.rows[header]
    columns = {i: head.values(header + 1, i) for i, name in enumerate(row.cells) if loose(name) not in _COUNT_NAMES}

    def serves(values: list[str]) -> bool:
        good = sum(head.is_outcome(value) or (not value.isdecimal() and head.reads(value)) for value in values)
        return good > 0 and (good == len(values) or (2 * good >= len(values) and not rises(values)))

    serving = [i for i, values in columns.items() if serves(values)]
    if len(serving) == 1:
        # 1, 2, 3 may only number the rows, if the column that should have the outcomes is empty or has wrong ones.
        others = [values for i, values in columns.items() if i != serving[0]]
        doubtful = len(columns) == len(row.cells) and rises(columns[serving[0]], by_one=False)
        if not (doubtful and any(values[0].isdecimal() if values else True for values in others)):
            return serving[0]
    head.wait(header + 20)
    options = listing([f"'{row.cells[i]}'" if row.cells[i] else f"number {i + 1}" for i in serving])
    cause = f"the columns {options} could each hold" if len(serving) > 1 else "no column clearly holds"
    raise head.fault(row, f"{cause} the outcomes", f"Pick one with --column NAME. The outcomes are {head.outcomes}.")


def _numbered(head: Head, row: Row, column: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", column) or not 1 <= int(column) <= max(len(r.cells) for r in head.rows):
        hint = f"This line has {listing(row.cells)}. A column can also be given by its number, from 1."
        raise head.fault(row, f"there is no column '{clip(column)}'", hint)
    return int(column) - 1


def _only_column(head: Head, index: int) -> int | None:
    """In a table with no header, the column of outcomes, if no other could be draws or counts."""
    columns = [head.values(index, i) for i in range(len(head.rows[index].cells))]
    serving = [i for i, values in enumerate(columns) if any(map(head.is_outcome, values))]
    for i, values in enumerate(columns) if len(serving) == 1 else ():
        if all(map(str.isdecimal, values)):
            plain = not values or (i < serving[0] and (rises(values) or values in (["0"], ["1"])))
        else:
            plain = all(map(is_figure, values)) or (len(values) > 2 and not any(map(head.nearly, values)))
        if not plain and i != serving[0]:
            head.wait(index + 3)
            return None
    return serving[0] if len(serving) == 1 else None


def _under_outcomes(head: Head, index: int) -> Layout | None:
    """If this row is a header with outcomes among its names, which figures under them would show."""
    row, outcomes = head.rows[index], head.outcomes
    found = {i: outcome for i, cell in enumerate(row.cells) if (outcome := outcomes.match(cell)) is not None}
    if not found or len({row.cells[i] for i in found}) < len(found):
        return None
    every, numbers = len(set(found.values())) == outcomes.size, all(NUMBER.fullmatch(row.cells[i]) for i in found)
    under_header = _header_above(head, index) is not None and len(head.rows[index - 1].cells) == len(row.cells)
    if numbers and (under_header or not (every or (len(found) > 3 and rises([row.cells[i] for i in found])))):
        return None
    under = [cell for i in found for cell in head.values(index + 1, i)]
    plainly_data = under_header or head.reads(row.text) or is_figure(row.cells[0])
    if not under and len(row.cells) > 1 and (every or not plainly_data):
        head.wait(index + 3)
    if not any(map(is_figure, under)) or (not numbers and any(map(head.is_outcome, under))):
        return None
    if numbers and head.reads(row.text) and all(head.is_outcome(cell) or cell[0] == "0" for cell in under):
        same_width = len(head.rows[index + 1].cells) == len(row.cells)
        if len(found) < 3 or not (every and same_width and rises(row.cells)):
            return None
        hint = "If they are counts, add a first column that names the rows. If draws, put each on its own line."
        raise head.fault(row, "this line could be draws, or the header over a table of counts", hint)
    beside = (cell for i in range(len(row.cells)) if i not in found for cell in head.values(index + 1, i)[:1])
    if not (every or numbers) and any(map(head.is_outcome, beside)):  # as under the header No,Answer
        return _table(head, index, _serving(head, index), chosen=False)
    return _wide(head, index, found)


def _wide(head: Head, index: int, found: dict[int, int]) -> Layout:
    row, outcomes = head.rows[index], head.outcomes
    # Beside the column N, one named n is something else.
    exact = {loose(row.cells[i]) for i in found if row.cells[i] in outcomes.spellings}
    found = {i: o for i, o in found.items() if row.cells[i] in outcomes.spellings or loose(row.cells[i]) not in exact}
    names, held = list(map(loose, row.cells)), Counter(found.values())
    for i, name in enumerate(row.cells):
        if (
            i not in found
            and len(name) > 2
            and (near := nearest(name, outcomes.spellings))
            and loose(near) not in names
        ):
            raise head.fault(
                row, f"the column '{name}' is not an outcome", f"Did you mean '{near}'? If not, rename it."
            )
        if i in found and held[found[i]] > 1 and names[i] == loose(outcomes.label(found[i])):
            hint = "If it is their total, delete or rename it."
            raise head.fault(row, f"other columns also count as '{clip(name)}'", hint)
    if len(held) < outcomes.size:
        missing = next(label for outcome, label in enumerate(outcomes.labels(len(held) + 1)) if outcome not in held)
        hint = "A table of counts needs a column for every outcome, and each row holds new draws, not totals so far."
        raise head.fault(row, f"there is no column for '{missing}'", hint)
    for title in head.rows[:index]:
        head.check_title(title)
    return Layout(row.number + 1, head.delimiter, row.cells, len(row.cells), wide=list(found.items()))
