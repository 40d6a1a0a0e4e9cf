"""Which columns of a table hold the draws. Each rule has a row in the manual."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ...errors import InputError, clip
from ...labels import for_shell, listing, loose
from ..values import to_count
from . import questions
from .choices import Choices
from .meanings import Meanings, has_repeat, is_count, is_figure, is_number, numbers_rows, slip_for
from .shape import Sample, Shape

_COUNT_NAMES = ("count", "freq", "frequency")


@dataclass(frozen=True)
class Layout:
    """Either a row has outcomes in its cells, or it is a batch, with the counts of each outcome in a column."""

    outcomes: Sequence[int] = ()
    counts: int | None = None  # the column that says how many draws a row stands for
    tallies: dict[int, int] = field(default_factory=dict)  # for a batch: each column of counts, and its outcome
    out_of: int | None = None  # the column with a batch's draws in all
    size: int | None = None  # or else that number, for every batch
    rest: int | None = None  # the outcome that has the rest of them

    @property
    def used(self) -> list[int]:
        return [column for column in (*self.outcomes, *self.tallies, self.counts, self.out_of) if column is not None]


def find_layout(shape: Shape, sample: Sample, meanings: Meanings, choices: Choices) -> Layout:
    """The sample has no rows if the flags have settled everything."""
    taken = {shape.find(column) for column in choices.named}
    free = [column for column in range(shape.width) if column not in taken]
    tallies = {} if choices.row_an_outcome else named_by_outcomes(shape, free, meanings)
    if choices.tallies or choices.out_of or len(set(tallies.values())) == meanings.outcomes.size:
        return _batches(shape, sample, tallies, meanings, choices)
    counts = count_column(shape, free, choices)
    outcomes = list(dict.fromkeys(map(shape.find, choices.columns)))
    outcomes = outcomes or could_hold_outcomes(shape, sample, [i for i in free if i != counts], meanings)
    outcomes = outcomes or could_hold_outcomes(shape, sample, sorted(taken - {counts}), meanings)
    if tallies and (not outcomes or set(outcomes) & set(tallies)) and _has_counts(sample, tallies):
        return _batches(shape, sample, tallies, meanings, choices)
    questions.first_line_could_be_header(shape, sample, outcomes)
    naming = taken.difference(outcomes, [counts])
    sample = [list(map(_as_name, cells)) if column in naming else cells for column, cells in enumerate(sample)]
    open_question = counts is None and not choices.one_a_row
    if not choices.columns:
        _check_found(shape, sample, outcomes, naming, meanings, open_question)
        questions.outcome_names_a_column(shape, sample, outcomes[0], list(tallies))
    if choices.source:
        sample = _with_sources(sample, outcomes, shape.find(choices.source))
    if len(outcomes) > 1 and not choices.columns:
        raise questions.several_could_hold_outcomes(shape, sample, outcomes, not choices.row_an_outcome, counts)
    if open_question:
        questions.rows_could_be_counts(shape, sample, outcomes)
    elif counts is not None and choices.counts is None:
        questions.count_numbers_the_rows(shape, sample, outcomes, counts)
        questions.counts_stand_apart(shape, sample, outcomes, counts)
    if counts in outcomes:
        raise InputError("--column and --count name the same column")
    if choices.running and counts is None:
        raise InputError("--running is for counts, and each row here is one draw", "Name the counts with --count.")
    return Layout(outcomes, counts)


def _as_name(cell: str) -> str:
    """The columns of --by, --where and --source hold names, even if in digits."""
    return f"'{cell}'"


def _with_sources(sample: Sample, outcomes: Sequence[int], source: int) -> Sample:
    """A/yes and B/yes are different outcomes."""

    def in_full(cells: list[str]) -> list[str]:
        return [f"{name}/{cell}" if cell else "" for name, cell in zip(sample[source], cells, strict=True)]

    return [in_full(cells) if column in outcomes else cells for column, cells in enumerate(sample)]


def _has_counts(sample: Sample, tallies: dict[int, int]) -> bool:
    return not sample[0] or any(is_count(cell) for column in tallies for cell in sample[column])


def count_column(shape: Shape, free: Sequence[int], choices: Choices) -> int | None:
    """The one that --count names, or else the one named count, freq or frequency."""
    if choices.counts or choices.one_a_row:
        return shape.find(choices.counts) if choices.counts else None
    found = [column for column in free if shape.header and loose(shape.header[column]) in _COUNT_NAMES]
    if len(found) > 1:
        raise questions.two_columns_of_counts(found)
    return found[0] if found else None


def could_hold_outcomes(shape: Shape, sample: Sample, free: Sequence[int], meanings: Meanings) -> list[int]:
    """The columns in which at least half the cells are outcomes; with no header, any cell.

    Row numbers that run past the outcomes are not. Beside row numbers that stay within them, an empty column is.
    """

    def could_hold(cells: list[str]) -> bool:
        good = sum(map(meanings.holds_draws, cells))
        if good < len(cells) and numbers_rows([cell for cell, _ in groupby(cells)]):
            return False
        return good > 0 and (2 * good >= len(cells) or not (shape.header or all(map(is_figure, cells))))

    found = [column for column in free if could_hold([cell for cell in sample[column] if cell])]
    if len(found) == 1 and len(sample[0]) > 1 and numbers_rows(sample[found[0]]) and len(free) == shape.width:
        found += [column for column in free if shape.header and shape.header[column] and not any(sample[column])]
    return found


def numbers_groups(sample: Sample, column: int) -> bool:
    """Beside other numbers, 1, 1, 2, 2 may only be the participant or the round."""
    cells = sample[column]
    rises = cells[0] == "1" and has_repeat(cells) and numbers_rows([cell for cell, _ in groupby(cells)])
    others = [other for index, other in enumerate(sample) if index != column and not numbers_rows(other)]
    return rises and any(is_number(other[0]) for other in others)


def _check_found(
    shape: Shape, sample: Sample, found: Sequence[int], naming: set[int], meanings: Meanings, ask_counts: bool
) -> None:
    """A column is taken without --column only if nothing beside or above it could be a mistyped draw."""
    if not found or (len(found) == 1 and ask_counts and numbers_groups(sample, found[0])):
        hint = "Name a column of outcomes with --column, or one of counts with --count OUTCOME=COLUMN."
        raise InputError("no column clearly holds the outcomes", f"{hint} The outcomes are {meanings.outcomes}.")
    if shape.header:
        words = [] if any(is_figure(cells[0]) for cells in sample) else [shape.header[column] for column in found]
    else:
        firsts = [cells[0] for column, cells in enumerate(sample) if column not in naming]
        words = [cell for cell in firsts if cell and not is_figure(cell)]
    plainly_table = shape.header or (len(sample[0]) > 2 and shape.delimiter != " ")
    for word in words:
        if ":" in word and not shape.header and meanings.is_outcome(word.rpartition(":")[2].strip()):
            hint = "Put a comma in place of each colon, so that the first draws are not lost."
            raise InputError(f"'{clip(word)}' holds a name and a draw", hint)
        if not meanings.holds_draws(word) and (not plainly_table or (word[1:] and slip_for(word, meanings.outcomes))):
            error = meanings.outcomes.mismatch(word)
            flags = " ".join(f"--column {column + 1}" for column in found)
            raise InputError(error.cause, f"{error.hint}\nIf it is not meant as a draw, add {flags}")


def named_by_outcomes(shape: Shape, free: Sequence[int], meanings: Meanings) -> dict[int, int]:
    """The columns that are named by an outcome. Beside one named exactly N, one named n is something else."""
    names = {column: shape.header[column] for column in free if shape.header}
    exact = {loose(name) for name in names.values() if name in meanings.outcomes.spellings}
    names = {i: name for i, name in names.items() if name in meanings.outcomes.spellings or loose(name) not in exact}
    return {column: outcome for column, name in names.items() if (outcome := meanings.match(name)) is not None}


def _batches(shape: Shape, sample: Sample, found: dict[int, int], meanings: Meanings, choices: Choices) -> Layout:
    outcomes = meanings.outcomes
    given = {shape.find(column): outcomes.find(label) for label, column in choices.tallies}
    if len(given) < len(choices.tallies):
        raise InputError("--count names one column twice")
    found = {column: outcome for column, outcome in found.items() if outcome not in given.values()}
    _check_names(shape, found, meanings, given)
    cells = [cell for column in found for cell in sample[column] if cell]
    says_counts = given or choices.out_of or choices.running is not None
    if cells and not says_counts and is_number(shape.header[min(found)]) and all(map(meanings.is_outcome, cells)):
        raise questions.header_could_be_draws(shape, list(found))
    tallies = found | given
    held = set(tallies.values())
    missing = [outcome for outcome in range(min(outcomes.size, len(held) + 8)) if outcome not in held]
    if len(missing) > (1 if choices.out_of else 0) or not tallies:
        names = listing([f"'{outcomes.label(outcome)}'" for outcome in missing], total=outcomes.size - len(held))
        hint = "Name each with --count OUTCOME=COLUMN. One outcome may have the rest of a row's draws, with --out-of."
        hint += " For one that never came up, add a column of 0."
        raise InputError(f"there is no column for {names}", hint)
    if choices.out_of is None:
        return Layout(tallies=tallies)
    rest = missing[0] if missing else None
    if not choices.out_of.isdecimal():
        return Layout(tallies=tallies, out_of=shape.find(choices.out_of), rest=rest)
    if choices.out_of in shape.header and shape.header.index(choices.out_of) not in tallies:
        return Layout(tallies=tallies, out_of=shape.header.index(choices.out_of), rest=rest)
    if choices.running:
        raise InputError("with --running, the draws in all grow from row to row", "Give --out-of a column of them.")
    return Layout(tallies=tallies, size=to_count(choices.out_of), rest=rest)


def _follows(name: str, before: str) -> bool:
    return name.isdecimal() and before.isdecimal() and len(name + before) < 30 and int(name) == int(before) + 1


def _check_names(shape: Shape, found: dict[int, int], meanings: Meanings, given: dict[int, int]) -> None:
    """Refuse a column that would be lost for a slip in its name, or counted twice."""
    outcomes, names, columns = meanings.outcomes, list(map(loose, shape.header)), Counter(found.values())
    for column, name in enumerate(shape.header):
        if not given and column not in found and column - 1 in found and _follows(name, shape.header[column - 1]):
            hint = "If the columns number the draws, delete this line. If they hold counts, delete that column."
            raise InputError(f"the column '{name}' is not an outcome", hint)
        near = None if column in found or given or len(name) < 3 else slip_for(name, outcomes)
        if near and loose(near) not in names:
            raise InputError(f"the column '{name}' is not an outcome", f"Did you mean '{near}'? If not, rename it.")
        if column in found and columns[found[column]] > 1:
            label = outcomes.label(found[column])
            if names[column] == loose(label) or names.count(names[column]) > 1:
                hint = "Name those that count, as in --count " + for_shell(f"{label}={column + 1}")
                raise InputError(f"other columns also count as '{clip(label)}'", hint)
