"""Whose draws a row holds: which group's, for --by, and from which source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from ... import limits
from ...errors import CallError, InputError, Place
from ...labels import normal, unguard
from ...model.draws import Batch, Draws, Tallies
from ...model.outcomes import Outcomes
from ...model.sourced import SourcedOutcomes
from ..text import cells_of
from . import questions
from .choices import Choices
from .columns import Column
from .counts import EMPTY
from .kinds import Owned, RowKind
from .meanings import words_of
from .shape import Sample, Shape
from .sheets import MERGED
from .table import ABSENT, DELIMITERS, HEAD, RowFault, Rows, Table, check_present


def name_in(cell: str) -> str:
    """A name in a merged cell holds for each of its rows."""
    return normal(unguard(cell.removeprefix(MERGED)))


def _group_numbers(cells: Column, groups: dict[str, int]) -> np.ndarray:
    """For each row; EMPTY if it has none. New names are added to `groups`, numbered as they first appear."""
    numbers = np.fromiter(map(groups.get, cells.values, repeat(EMPTY)), np.int64)
    if len(new := np.flatnonzero(numbers == EMPTY)):
        for code in new[cells.first_rows()[new].argsort()].tolist():
            if (name := name_in(cells.values[code])) not in ("", ABSENT):
                numbers[code] = groups.setdefault(name, len(groups))
        if len(groups) > limits.GROUPS:
            raise InputError(f"there are more groups than the limit of {limits.GROUPS:,}", place=Place("--by"))
    return numbers.take(cells.codes)


def sourced_by_column(table: Table, outcomes: Outcomes, choices: Choices) -> SourcedOutcomes | None:
    """The outcomes, if a column says which source each row is from."""
    if isinstance(outcomes, SourcedOutcomes):
        return outcomes if has_source_column(table, outcomes, choices) else None
    if choices.source is not None:
        hint = "For several, give its hypotheses `urns`. For a separate run for each value, use --by."
        raise CallError("this scenario has only one source of draws", hint, Place("--source"))
    return None


def has_source_column(table: Table, outcomes: SourcedOutcomes, choices: Choices) -> bool:
    """Unless the file writes source/outcome, a cell that is a source's name means that a column holds the sources."""
    if choices.source is not None:
        return True
    if any(outcomes.split(label)[0] is not None for label, _ in choices.tallies):
        return False
    named = False
    for index in range(HEAD):
        for line in table.head(index + 1)[index:]:
            cells = {cell for delimiter in DELIMITERS for cell in cells_of(line.text[:2000], delimiter)}
            words = {*cells, *words_of(line.text)}
            if any(outcomes.split(word)[0] is not None for word in words):
                return False
            named = named or any(outcomes.match_source(cell) is not None for cell in cells)
            if not named and index and outcomes.match(line.text) is not None:
                return False  # so that such lines are answered as they arrive
    return named


def source_column(shape: Shape, sample: Sample, outcomes: SourcedOutcomes) -> int:
    """The column that holds only sources. Failing that, the one with most, so that its other cells are named."""

    def share(cells: Sequence[str]) -> float:
        filled = [name_in(cell) for cell in cells if cell]
        return sum(outcomes.match_source(cell) is not None for cell in filled) / max(len(filled), 1)

    shares = list(map(share, sample))
    found = [column for column in range(shape.width) if shares[column] == max(shares) > 0]
    if len(found) > 1:
        raise questions.several_could_hold_sources(shape, found)
    if not found:
        example = outcomes.label(0)
        hint = f"Give each row its source in a column, or write each outcome with its source, as in {example}."
        raise InputError("no column holds the sources", hint)
    return found[0]


class Owners:
    """A row's owner is its group and its source in one number.

    With a column of sources, the rows are read with plain outcomes, and the sources are put on at the end.
    """

    def __init__(self, kind: RowKind, sourced: SourcedOutcomes | None, groups: dict[str, int]) -> None:
        self._kind, self._sourced, self._groups = kind, sourced, groups

    def of(self, rows: Rows) -> np.ndarray:
        owners, find, choices = np.broadcast_to(0, rows.height), self._kind.shape.find, self._kind.choices
        if choices.by is not None:
            owners = _group_numbers(rows.column(find(choices.by)), self._groups)
            if (stray := self._first_with_draws(rows, owners == EMPTY)) is not None:
                hint = "Write the group in every row, or start this one with #."
                raise RowFault(stray, InputError("this row has no group for --by", hint))
        if self._sourced and choices.source:
            cells, match = rows.column(find(choices.source)), self._sourced.match_source
            sources = cells.mapped(lambda cell: EMPTY if (source := match(name_in(cell))) is None else source)
            if (stray := self._first_with_draws(rows, sources == EMPTY)) is not None:
                raise RowFault(stray, _why_no_source(cells.at(stray), self._sourced), is_unreadable=True)
            owners = owners * len(self._sourced.sources) + sources
        return owners

    def _first_with_draws(self, rows: Rows, among: np.ndarray) -> int | None:
        if not among.any():
            return None
        missing = [rows.column(column).mapped(self._kind.meanings.is_missing) for column in self._kind.layout.used]
        return next(iter(np.flatnonzero(among & ~np.all(missing, axis=0)).tolist()), None)

    def split(self, batch: Batch, owners: np.ndarray) -> Iterator[Owned]:
        """The steps with their sources put on, and the group of each."""
        if self._sourced is None:
            yield batch, owners
            return
        groups, sources = np.divmod(owners, len(self._sourced.sources))
        yield from ((part, groups[: len(part)]) for part in _with_sources(batch, sources, self._sourced))


def _why_no_source(cell: str, outcomes: SourcedOutcomes) -> InputError:
    try:
        if name := name_in(check_present(cell)):
            outcomes.find_source(name)
    except InputError as error:
        error.hint += " To pass over such rows, pick the others with --where."
        return error
    return InputError("this row has no source", "Write the source in every row.")


def _with_sources(batch: Batch, sources: np.ndarray, outcomes: SourcedOutcomes) -> Iterator[Batch]:
    """Given each step's source: the steps with outcomes such as A/yes. They end at one that its source cannot give."""
    if isinstance(batch, Draws):
        steps, plain = np.arange(len(batch)), batch.outcomes.take(batch.codes)
    else:
        steps, columns = np.nonzero(batch.counts)
        plain = batch.outcomes[columns]
    drawn = outcomes.table[sources[steps], plain]
    if (drawn < 0).any():
        first = int(drawn.argmin())
        yield from _with_sources(batch[: steps[first]], sources, outcomes) if steps[first] else ()
        raise outcomes.lacking(int(sources[steps[first]]), outcomes.plain.label(int(plain[first])))
    if isinstance(batch, Draws):
        yield Draws.of(drawn)
        return
    used, places = np.unique(drawn, return_inverse=True)
    counts = np.zeros((len(batch), len(used)), np.int64)
    counts[steps, places] = batch.counts[steps, columns]
    yield Tallies(used, counts)
