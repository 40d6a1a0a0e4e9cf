"""What the three kinds of row have in common: draws written out, an outcome with its count, and a batch."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from ...model.draws import Batch
from .choices import Choices
from .counts import Counts, RunningTotals
from .layout import Layout
from .meanings import Meanings
from .shape import Shape
from .table import Rows, Table
from .totals import Summaries

Owned = tuple[Batch, np.ndarray]  # some steps, and the owner of each


class RowKind(ABC):
    def __init__(
        self, table: Table, shape: Shape, layout: Layout, meanings: Meanings, choices: Choices, running: RunningTotals
    ) -> None:
        self.table, self.shape, self.layout, self.meanings, self.choices = table, shape, layout, meanings, choices
        self.counts, self.running = Counts(shape.delimiter, meanings), running
        self.summaries = Summaries(shape, layout, choices)
        self.used = 0  # rows
        self.gaps = 0  # missing counts beside others

    @abstractmethod
    def judge(self, sample: Rows) -> None:
        """Look at the first rows before any is read, and refuse a table that has two readings."""

    @abstractmethod
    def read(self, rows: Rows, owners: np.ndarray) -> Iterable[Owned]:
        """A fault that this call raises leaves every row unread. One that its result raises follows the rows above."""

    @abstractmethod
    def finish(self) -> Iterable[Owned]:
        """What had to wait for the end of the table."""
