"""Cells in which the draws are written out: one outcome, a sequence or a tally."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...errors import InputError, clip
from ...model.draws import Draws
from ..text import split
from .columns import Column
from .counts import EMPTY, FAULTY, RowFault, check_present
from .meanings import Meanings, words_of
from .shape import Shape
from .sheets import MERGED
from .table import ABSENT, Table

_TWO_NUMBERS = re.compile(r"[0-9]+,[0-9]+")
_DOUBTFUL = re.compile(f"{_TWO_NUMBERS.pattern}$|{ABSENT}$|{MERGED}")


class WrittenDraws:
    """Adds them to the draws that were `found`."""

    def __init__(self, table: Table, shape: Shape, found: Meanings) -> None:
        self._table, self._shape, self._found = table, shape, found

    def add(self, columns: Sequence[Column]) -> np.ndarray | None:
        """A row at a time. Gives the number of steps in each cell, or None if each has one draw."""
        cells = Column.in_turn(columns)
        codes = cells.mapped(self._outcome_in)
        if codes.min() >= 0:  # the quick way
            self._found.add_batch(Draws.of(codes))
            return None
        steps = (codes >= 0).astype(np.int64)
        if others := np.flatnonzero(codes == FAULTY).tolist():
            steps[others] = list(self._add_mixed(cells, codes, others, len(columns)))
        else:
            self._found.add_batch(Draws.of(codes[codes >= 0]))
        return steps

    def _outcome_in(self, cell: str) -> int:
        """FAULTY if it is not just one outcome."""
        outcome = self._found.match(cell)
        if outcome is None and len(cell) < 200 and len(items := split(cell)) == 1:
            outcome = self._found.match(items[0])
        if outcome is not None:
            return outcome
        return EMPTY if self._found.is_missing(cell.removeprefix(MERGED)) else FAULTY

    def _add_mixed(self, cells: Column, codes: np.ndarray, others: list[int], width: int) -> Iterator[int]:
        """Single draws, with sequences and tallies at these places. Gives the number of steps in each of those."""
        found, places = self._found, cells.codes.tolist()
        doubtful = {cell for cell in cells.values if found.pair_in(cell) or _DOUBTFUL.match(cell)}
        for before, at in pairwise([-1, *others, len(codes)]):
            if at - before > 1:
                singles = codes[before + 1 : at]
                found.add_singles(singles[singles >= 0].tolist())
            if at < len(codes):
                cell, steps = cells.values[places[at]], found.steps
                try:
                    (self._add_doubtful if cell in doubtful else found.add)(cell)
                except InputError as error:
                    raise RowFault(at // width, error) from None
                yield found.steps - steps

    def _add_doubtful(self, cell: str) -> None:
        if cell.startswith(MERGED):
            hint = "Unmerge it, and write the outcome in each row that is a draw."
            raise InputError("a merged cell could be one draw, or one for each of its rows", hint)
        if self._shape.delimiter and _TWO_NUMBERS.fullmatch(check_present(cell)):
            hint = "Write one number without a comma, and put two draws in two rows."
            raise InputError(f"'{clip(cell)}' could be one number or two draws", hint)
        if _TWO_NUMBERS.fullmatch(cell) or self._pairs_run_on:
            self._found.add(cell)
        else:
            self._found.add_item(cell)

    @cached_property
    def _pairs_run_on(self) -> bool:
        """Whether 12 is a 1 and a 2: only in a file whose first lines are mostly sequences."""
        lines = [] if self._shape.delimiter else self._table.head()[len(self._shape.above) :]
        return 2 * sum(self._found.is_outcome("".join(words_of(line.text))) for line in lines) < len(lines)
