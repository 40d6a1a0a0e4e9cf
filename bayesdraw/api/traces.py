"""What `bayesdraw.run` returns with `by`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..engine.cohort import Cohort
from ..engine.run import finish
from ..render.records import Shown
from ..report.cohort_report import cohort_report
from ..report.style import Style
from .options import PLOT_DETAIL
from .trace import Trace


@dataclass(frozen=True, eq=False, repr=False)
class Traces(Shown):
    """A separate run for each group, in the order of their first rows."""

    _cohort: Cohort
    _style: Style

    @classmethod
    def of(cls, cohort: Cohort, style: Style, notes: list[str]) -> Traces:
        return cls(partial(cohort_report, cohort, style), notes, cohort, style)

    @cached_property
    def groups(self) -> dict[str, Trace]:
        runs = self._cohort.runs(PLOT_DETAIL)
        return {name: Trace.of(*finish(parts), self._style, self.notes) for name, parts in runs}

    def __getitem__(self, key: str) -> dict[str, Trace]:
        """By the key of the JSON output."""
        return {"groups": self.groups}[key]

    def columns(self) -> dict[str, np.ndarray]:
        """The CSV as a dict of arrays, ready for pandas.DataFrame or polars.DataFrame."""
        tables = [trace.columns() for trace in self.groups.values()]
        group = np.array(list(self.groups), object).repeat([len(table["draw"]) for table in tables])
        return {"group": group} | {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
