"""Batches that may only add up other batches, and would count their draws twice."""

import re
from collections.abc import Sequence

import numpy as np

from . import questions
from .counts import RowFault
from .table import Rows

_WORDS = ("total", "sum", "mean", "average", "overall")
_NAME = re.compile(rf"\b(?:grand |sub-?)?(?:{'|'.join(_WORDS)})s?\b:?", re.IGNORECASE)


class Totals:
    """Watches the rows of a table as they go by."""

    def __init__(self, other_columns: Sequence[int]) -> None:
        self._other_columns = other_columns
        self._sums: np.ndarray | int = 0
        self._height = 0

    def ends_in_total(self, counts: np.ndarray) -> bool:
        """Whether the last of these rows is the sum of all before it, which are at least two."""
        self._sums, self._height = self._sums + counts.sum(axis=0), self._height + len(counts)
        return self._height > 2 and bool((2 * counts[-1] == self._sums).all())

    def check_names(self, rows: Rows, counts: np.ndarray) -> None:
        """`Total` says enough. `Week 1 total` or `Sum Yee` must also be the sum of the rows above."""
        text = rows.text.lower()
        if not any(word in text for word in _WORDS):
            return
        sums_up = (2 * counts == self._sums + counts.cumsum(axis=0)).all(axis=1)
        named = np.zeros(rows.height, bool)
        for cells in map(rows.column, self._other_columns):
            named |= cells.mapped(lambda cell: bool(_NAME.fullmatch(cell))) > 0
            named |= (cells.mapped(lambda cell: bool(_NAME.search(cell))) > 0) & sums_up
        if len(found := np.flatnonzero(named & counts.any(axis=1))):
            raise RowFault(int(found[0]), questions.row_is_named_as_total())
