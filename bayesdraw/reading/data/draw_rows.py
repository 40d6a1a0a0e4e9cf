"""Lines or rows in which the draws are written out. A cell holds one outcome, a sequence or a tally."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...errors import InputError, clip
from ...model.draws import Draws
from ..text import cells_of, split
from . import questions
from .columns import Column
from .counts import EMPTY, FAULTY
from .kinds import Owned, RowKind
from .meanings import words_of
from .sheets import MERGED
from .table import ABSENT, RowFault, Rows, check_present

_SUMMARY_ROWS = 5  # at the end of a table, which may sum up its rolls
_TWO_NUMBERS = re.compile(r"[0-9]+,[0-9]+")
_DOUBTFUL = re.compile(f"{_TWO_NUMBERS.pattern}$|{ABSENT}$|{MERGED}")


class DrawRows(RowKind):
    # The first row that has a draw, and the last ones so far. Each is a block and a place in it.
    _first: Sequence[tuple[Rows, int]] = ()
    _last: Sequence[tuple[Rows, int]] = ()

    def judge(self, sample: Rows) -> None:
        self.summaries.learn(self.counts.in_columns(sample, self.layout.outcomes))

    def read(self, rows: Rows, owners: np.ndarray) -> Iterator[Owned]:
        width = len(self.layout.outcomes)
        cells = Column.in_turn([rows.column(column) for column in self.layout.outcomes])
        codes, owners = cells.mapped(self._outcome_in), owners if width == 1 else owners.repeat(width)
        if codes.min() >= 0:  # the quick way
            self._note_used(rows, range(rows.height))
            self.meanings.add_batch(Draws.of(codes))
            yield from self._taken(owners)
            return
        steps = (codes >= 0).astype(np.int64)  # in each cell
        try:
            self._add_mixed(cells, codes, steps)
        except RowFault as fault:
            yield from self._taken(owners.repeat(steps))
            raise RowFault(fault.row // width, fault.error, is_unreadable=True) from None
        self._note_used(rows, np.flatnonzero(steps.reshape(-1, width).any(axis=1)))
        yield from self._taken(owners.repeat(steps) if self.choices.owning else np.broadcast_to(0, steps.sum()))

    def _taken(self, owners: np.ndarray) -> Iterator[Owned]:
        """The steps that were added to `meanings`, with these owners in turn."""
        for batch in self.meanings.take():
            yield batch, owners[: len(batch)]
            owners = owners[len(batch) :]

    def _note_used(self, rows: Rows, used: range | np.ndarray) -> None:
        self.used += len(used)
        self._first = self._first or [(rows, int(row)) for row in used[:1]]
        self._last = [*self._last, *((rows, int(row)) for row in used[-_SUMMARY_ROWS:])][-_SUMMARY_ROWS:]

    def finish(self) -> Iterable[Owned]:
        """The average of a die's rolls can pass for a roll. A name that several rows have is no summary's."""
        for rows, row in [*self._first, *self._last] if self.summaries.naming and self.choices.running is None else ():
            one = rows.only(np.array([row]))
            figures = self.counts.in_columns(one, self.layout.outcomes)
            if figures.max() >= 0 and self.summaries.named(one, figures, self._common_names)[0]:
                raise self.table.at(one.line(0), questions.row_is_named_as_total())
        return ()

    @cached_property
    def _common_names(self) -> set[str]:
        names = Counter(cell for line in self.table.head() for cell in cells_of(line.text, self.shape.delimiter))
        return {name for name, times in names.items() if times > 1}

    def _outcome_in(self, cell: str) -> int:
        """FAULTY if it is not just one outcome."""
        outcome = self.meanings.match(cell)
        if outcome is None and len(cell) < 200 and len(items := split(cell)) == 1:
            outcome = self.meanings.match(items[0])
        if outcome is not None:
            return outcome
        return EMPTY if self.meanings.has_no_outcome(cell) else FAULTY

    def _add_mixed(self, cells: Column, codes: np.ndarray, steps: np.ndarray) -> None:
        """Single draws, with sequences and tallies among them. It fills in the `steps` of those, even at a fault."""
        found, others = self.meanings, np.flatnonzero(codes == FAULTY).tolist()
        if not others:
            found.add_batch(Draws.of(codes[codes >= 0]))
            return
        places = cells.codes.tolist()
        doubtful = {cell for cell in cells.values if found.pair_in(cell) or _DOUBTFUL.match(cell)}
        for before, at in pairwise([-1, *others, len(codes)]):
            if at - before > 1:
                singles = codes[before + 1 : at]
                found.add_singles(singles[singles >= 0].tolist())
            if at < len(codes):
                cell, earlier = cells.values[places[at]], found.steps
                try:
                    (self._add_doubtful if cell in doubtful else found.add)(cell)
                except InputError as error:
                    raise RowFault(at, error) from None
                finally:
                    steps[at] = found.steps - earlier

    def _add_doubtful(self, cell: str) -> None:
        if cell.startswith(MERGED):
            hint = "Unmerge it, and write the outcome in each row that is a draw."
            raise InputError("a merged cell could be one draw, or one for each of its rows", hint)
        if self.shape.delimiter and _TWO_NUMBERS.fullmatch(check_present(cell)):
            hint = "Write one number without a comma, and put two draws in two rows."
            raise InputError(f"'{clip(cell)}' could be one number or two draws", hint)
        if _TWO_NUMBERS.fullmatch(cell) or self._pairs_run_on:
            self.meanings.add(cell)
        else:
            self.meanings.add_item(cell)

    @cached_property
    def _pairs_run_on(self) -> bool:
        """Whether 12 is a 1 and a 2: only in a file whose first lines are mostly sequences."""
        lines = [] if self.shape.delimiter else self.table.head()[len(self.shape.above) :]
        return 2 * sum(self.meanings.is_outcome("".join(words_of(line.text))) for line in lines) < len(lines)
