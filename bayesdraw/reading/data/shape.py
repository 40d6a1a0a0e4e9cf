"""Where the data starts, and whether it is lines of draws or a table. Each rule has a row in the manual."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from ...errors import InputError, Place, clip, located
from ...labels import listing, loose
from ..text import SEPARATORS, cells_of, split
from .choices import Choices
from .meanings import Meanings, has_repeat, is_count, is_figure, is_number, numbers_rows, words_of
from .table import HEAD, Line, Table, delimiter_of

Sample = list[list[str]]  # the first rows of a table, as its columns; a missing cell is empty
_MOST_ABOVE = 20  # lines of title and header
_LONG_CSV = ["draw", "outcome", "hypothesis", "prior", "likelihood", "numerator", "posterior"]
_AS_TITLE = "If the line is a title or a header, start it with #."


@dataclass(frozen=True)
class Shape:
    top: Line  # the header, or else the first line of data
    above: Sequence[Line]  # the titles and the header
    delimiter: str = ""  # none for lines of draws
    header: Sequence[str] = ()
    width: int = 1

    @property
    def start(self) -> int:
        return self.top.number + 1 if self.header else self.top.number

    def find(self, column: str) -> int:
        """By its number from 1, or else by its name."""
        if re.fullmatch("[0-9]{1,6}", column) and 1 <= int(column) <= self.width:
            return int(column) - 1
        exact = [index for index, name in enumerate(self.header) if name == column]
        found = exact or [index for index, name in enumerate(self.header) if loose(name) == loose(column)]
        if len(found) > 1:
            raise InputError(f"two columns are named '{clip(column)}'", "Give the column's number instead, from 1.")
        if not found:
            cells = listing(cells_of(self.top.text, self.delimiter))
            hint = f"This line has {cells}. A column can also be given by its number, from 1."
            raise InputError(f"there is no column '{clip(column)}'", hint)
        return found[0]

    def name(self, index: int) -> str:
        """What a flag calls this column: its name if that is safe, or else its number."""
        names = [loose(name) for name in self.header]
        plain = names and re.fullmatch(r"(?!none$|[0-9]+$)[^=]{1,60}", names[index]) and names.count(names[index]) == 1
        return self.header[index] if plain else str(index + 1)


def own_csv(table: Table, choices: Choices) -> Choices | None:
    """The CSV of --wide needs no flags. The long CSV is refused."""
    names = [loose(cell) for cell in split(table.head(1)[0].text[:200])]
    lead = 1 if names[:1] == ["group"] else 0
    if names[lead : lead + 7] == _LONG_CSV and not choices.where:
        hint = "Write the draws with --wide instead, or pass this file to --prior."
        raise table.fault(table.head(1)[0], "this is bayesdraw's long CSV, which repeats every draw", hint)
    if names[lead : lead + 2] != _LONG_CSV[:2] or choices.row_an_outcome or choices.tallies:
        return None
    first = cells_of(table.head(2)[-1].text, delimiter_of([line.text for line in table.head(2)]))
    return replace(choices, columns=("outcome",), one_a_row=True) if first[lead : lead + 2] == ["0", ""] else None


def find_shape(table: Table, meanings: Meanings, choices: Choices) -> Shape:
    says_table = table.has_header or choices.named or choices.out_of or choices.running is not None
    shape = None if says_table else lines_of_draws(table, meanings)
    shape = shape or _settled_shape(table, meanings, choices) or _table_shape(table, HEAD, HEAD, meanings, choices)
    for line in shape.above[:-1] if shape.header else shape.above:
        if could_be_draws(line.text, meanings, strictly=not shape.delimiter and line.number + 1 == shape.start):
            raise unreadable(table, meanings, line, _AS_TITLE)
    return shape


def _settled_shape(table: Table, meanings: Meanings, choices: Choices) -> Shape | None:
    """From as few lines as the flags fit, so that a pipe is answered as it arrives."""
    for size in range(1, _MOST_ABOVE) if choices.settled else ():
        last = table.head(size)[-1]
        with suppress(InputError):
            shape = _table_shape(table, size, 2, meanings, choices)
            sure = " " not in shape.delimiter or last.number > shape.top.number  # a title has spaces too
            if sure and (choices.columns or choices.tallies or any(map(meanings.is_outcome, shape.header))):
                return shape
    return None


def lines_of_draws(table: Table, meanings: Meanings) -> Shape | None:
    """The first line with an outcome in it holds nothing but draws, and is no row or header of a table."""
    for index in range(_MOST_ABOVE):
        *above, line = table.head(index + 1)
        if len(above) < index:
            return None
        if meanings.is_missing(line.text) or not meanings.error_in(line.text):
            break
        if any(map(meanings.is_outcome, split(line.text[:2000]))):
            return None
    else:
        return None
    if any(_heads(other.text, line.text) for other in above):
        return None
    if not meanings.is_outcome(line.text) and (_heads_counts(table, index, meanings) or _is_numbers(table, index)):
        return None
    if len(above) > 1 and above[-2].number + 1 == above[-1].number and len(words_of(above[-2].text)) == 1:
        raise unreadable(table, meanings, above[-1], "If it is a header, start the title above it with #.")
    return Shape(line, above)


def _heads(upper: str, line: str) -> bool:
    """Whether the upper line could name the columns of the other. A comma and a space may only be a title's."""
    words = words_of(line)
    if not SEPARATORS.search(line):
        return len(words_of(upper)) == len(words) > 1 and any(map(is_number, words))
    return len(split(upper)) > 1 and (", " not in upper or len(split(upper)) == len(SEPARATORS.split(line)))


def _heads_counts(table: Table, index: int, meanings: Meanings) -> bool:
    """Different outcomes with other numbers below them, or three or more in their order over one row of numbers.

    If some outcomes are missing from those, that row must be the last.
    """
    text = table.head(index + 1)[index].text[:2000]
    items = split(text) if SEPARATORS.search(text) else words_of(text)
    labels = [outcome for item in items if (outcome := meanings.match(item)) is not None]
    if len(labels) < max(len(items), 2) or has_repeat(labels):
        return False
    below = [word for line in table.head(index + 2)[index + 1 :] for word in words_of(line.text)]
    if any(is_count(word) and not meanings.is_outcome(word) for word in below):
        return True
    in_order = len(labels) > 2 and labels == sorted(labels)
    if not (in_order and len(below) == len(labels) and all(map(is_number, below))):
        return False
    return len(labels) == meanings.outcomes.size or len(table.head(index + 3)) == index + 2


def _is_numbers(table: Table, index: int) -> bool:
    """Lines of two numbers with no repeat in one column, or of more with a column that numbers the rows."""
    rows: list[list[str]] = []
    while index + len(rows) < HEAD and (lines := table.head(index + len(rows) + 1)[index + len(rows) :]):
        rows.append(words_of(lines[0].text))
        if len(rows[-1]) < 2 or len(rows[-1]) != len(rows[0]) or not all(map(is_number, rows[-1])):
            return False
        columns = list(zip(*rows, strict=True))
        if not any(numbers_rows(column) or (len(columns) == 2 and not has_repeat(column)) for column in columns):
            return False
    return len(rows) > (1 if len(rows[0]) == 2 else 2)


def _table_shape(table: Table, size: int, judged: int, meanings: Meanings, choices: Choices) -> Shape:
    """From the first `size` lines. The delimiter is judged by so many of the last of them."""
    lines = table.head(size)
    texts = [line.text for line in lines[-judged:] if not meanings.is_outcome(line.text)]
    delimiter = "\t" if table.has_header else delimiter_of(texts)
    rows = [cells_of(line.text, delimiter) for line in lines]
    if " " in delimiter:
        name_row_numbers(rows)
    header = 0 if table.has_header else named_header(rows, choices)
    first = _first_data(rows, meanings, choices) if header is None else header + 1
    if first is None:
        if choices.named:
            _check_columns(table, Shape(lines[0], (), delimiter, rows[0], len(rows[0])), choices)
        hint = "If the file holds counts, name their columns with --count OUTCOME=COLUMN."
        raise unreadable(table, meanings, lines[min(1, len(lines) - 1)], hint, "no outcomes were found: ")
    if header is None:
        header = _header_of(lines, rows, first, meanings, choices)
    if header is None:
        top = next(index for index, row in enumerate(rows) if len(row) >= len(rows[first]))
        shape = Shape(lines[top], lines[:top], delimiter, (), max(map(len, rows[top:])))
    else:
        shape = Shape(lines[header], lines[: header + 1], delimiter, rows[header], len(rows[header]))
    _check_columns(table, shape, choices)
    return shape


def _check_columns(table: Table, shape: Shape, choices: Choices) -> None:
    with located(Place(table.name, *shape.top)):
        for column in choices.named:
            shape.find(column)


def name_row_numbers(rows: list[list[str]]) -> None:
    """R and pandas print the numbers of the rows with no name above them. This gives them an empty one."""
    for index, (row, below) in enumerate(pairwise(rows[:_MOST_ABOVE])):
        if len(row) + 1 == len(below) and numbers_rows([other[0] for other in rows[index + 1 :]]):
            row.insert(0, "")


def named_header(rows: list[list[str]], choices: Choices) -> int | None:
    """The header is the first row that has the columns that the flags name, or else the most of them."""
    names = {loose(name) for name in choices.named if not name.isdecimal()}
    found = [(len(names.intersection(map(loose, row))), sum(map(bool, row)) > 1) for row in rows] if names else []
    return found.index(max(found)) if found and max(found)[0] else None


def _first_data(rows: list[list[str]], meanings: Meanings, choices: Choices) -> int | None:
    """The first row with an outcome, or with a count where the flags give the outcomes."""
    given = choices.columns or [column for _, column in choices.tallies]
    places = [int(column) - 1 for column in given if re.fullmatch("[1-9][0-9]{0,5}", column)]
    holds = is_number if choices.tallies else meanings.holds_draws
    for index, row in enumerate(rows):
        if any(map(holds, [row[place] for place in places if place < len(row)] if places else row)):
            return index
    return None


def _header_of(
    lines: list[Line], rows: list[list[str]], first: int, meanings: Meanings, choices: Choices
) -> int | None:
    above = header_above(lines, rows, first, meanings)
    if choices.columns or choices.tallies:
        return above
    in_words = any(meanings.is_outcome(cell) and not is_number(cell) for cell in rows[first])
    if (in_words or above is None) and header_of_outcomes(rows[first], rows[first + 1 :], meanings, choices):
        return first
    return above


def header_of_outcomes(row: list[str], below: list[list[str]], meanings: Meanings, choices: Choices) -> bool:
    """Outcomes are names of columns if numbers stand below them. Outcomes that are numbers must also be in order."""
    labels = {index: outcome for index, cell in enumerate(row) if (outcome := meanings.match(cell)) is not None}
    under = [other[index] for other in below for index in labels if index < len(other)]
    if not any(map(is_count, under)):
        return False
    if not all(is_number(row[index]) for index in labels):
        return not any(meanings.is_outcome(cell) and not is_number(cell) for cell in under)
    every = list(labels.values()) == list(range(meanings.outcomes.size)[: len(row) + 1])
    some = len(below) == 1 and len(labels) == len(row) > 2 and list(labels.values()) == sorted({*labels.values()})
    numbering = any(numbers_rows([other[i] for other in [row, *below] if i < len(other)]) for i in labels)
    return (every or some) and not choices.row_an_outcome and not (numbering and len(below) > 1)


def header_above(lines: list[Line], rows: list[list[str]], first: int, meanings: Meanings) -> int | None:
    """The header has a name over each outcome and figure of the first row of data, and no figure itself.

    Of several such rows, it is the last. But a row of data with a wrong outcome may look the same.
    Then it is the first since a blank line, so that no such row is lost.
    """
    figures = [index for index, cell in enumerate(rows[first]) if is_figure(cell)]
    needed = {*figures, *(index for index, cell in enumerate(rows[first]) if meanings.holds_draws(cell))}
    needed -= {0} if len(needed) > 1 else set()  # pandas and R give the column of row numbers no name

    def names_them(row: list[str]) -> bool:
        names = {index for index, cell in enumerate(row) if cell and not meanings.is_missing(cell)}
        wide = len(row) > 1 or len(rows[first]) == 1
        return wide and needed <= names and not any(map(is_figure, row))

    def could_be_data(row: list[str]) -> bool:
        """With a slip in it, such as Nat 20 for 20."""
        numbers = (number for index in figures for number in re.findall(r"\b[0-9]+\b", row[index]))
        return not figures or any(map(meanings.is_outcome, numbers))

    found = [index for index in range(first) if names_them(rows[index])]
    while len(found) > 1 and could_be_data(rows[found[-1]]):
        upper, lower = found[-2:]
        has_gap = lines[lower].number - lines[upper].number > lower - upper
        if has_gap or sum(map(bool, rows[upper])) < sum(map(bool, rows[lower])):
            break
        found.pop()
    return found[-1] if found else None


def could_be_draws(title: str, meanings: Meanings, strictly: bool) -> bool:
    """A line above the data is passed over only if it is plainly not data. Right above lines of draws, more so."""
    words = words_of(title)[:200]
    if title.rstrip(' \t,;"').endswith("?") or not words:
        return False
    like = [meanings.is_nearly_outcome(word) for word in words]
    if 2 * sum(like) + like[0] > len(like) or meanings.is_nearly_outcome(" ".join(words)):
        return True
    return strictly and any(meanings.is_outcome(word) and (":" in title or not is_number(word)) for word in words)


def unreadable(table: Table, meanings: Meanings, line: Line, hint: str, lead: str = "") -> InputError:
    """Why this line is not draws."""
    error = meanings.error_in(line.text) or InputError("this line could be a header or a draw")
    return type(error)(lead + error.cause, f"{error.hint} {hint}".strip(), Place(table.name, *line))
