"""What `bayesdraw.run` returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ..bayes import Steps
from ..engine.cohort import Cohort
from ..engine.result import Result
from ..engine.run import finish
from ..labels import counted
from ..render import cells
from ..render.records import Shown, Summary
from ..report.blocks import Block, Paragraph
from ..report.cohort_report import cohort_report
from ..report.run_report import closing, opening
from ..report.style import Style
from ..report.views import Views
from .options import PLOT_DETAIL

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_TABLES = 10
_COLUMNS = ("prior", "likelihood", "numerator", "posterior")


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Shown):
    """A whole run. `prior`, `likelihood`, `numerator` and `posterior` are arrays of steps by hypotheses."""

    title: str
    seed: int | None
    truth: str | None
    _steps: list[Steps]
    _result: Result
    _exact: bool

    @classmethod
    def of(cls, steps: list[Steps], result: Result, style: Style, notes: list[str]) -> Trace:
        request, blocks = result.request, partial(_report, steps, result, style)
        title, seed = request.scenario.title, request.seed_used
        return cls(blocks, notes, title, seed, request.truth_name, steps, result, style.exact)

    def __len__(self) -> int:
        return sum(map(len, self._steps))

    def __getitem__(self, key: str) -> Any:
        """By the keys of the JSON output."""
        if key != "steps":
            return {name: partial(getattr, self, name) for name in ("title", "seed", "truth", "summary")}[key]()
        tables = np.stack([getattr(self, column) for column in _COLUMNS], axis=2).tolist()
        return [
            {
                "draw": draw,
                "outcome": outcome,
                "evidence": evidence,
                "hypotheses": list(map(_row, self.hypotheses, rows)),
            }
            for draw, outcome, evidence, rows in zip(
                self.draws.tolist(), self.outcomes, self.evidence.tolist(), tables, strict=True
            )
        ]

    def _table(self, column: str) -> np.ndarray:
        empty = np.empty((0, len(self._result.belief.hypotheses)))
        return np.concatenate([empty, *(getattr(steps, column).value for steps in self._steps)])

    @cached_property
    def prior(self) -> np.ndarray:
        return self._table("prior")

    @cached_property
    def likelihood(self) -> np.ndarray:
        return self._table("likelihood")

    @cached_property
    def numerator(self) -> np.ndarray:
        return self._table("numerator")

    @cached_property
    def posterior(self) -> np.ndarray:
        return self._table("posterior")

    @cached_property
    def evidence(self) -> np.ndarray:
        return np.concatenate([np.empty(0), *(steps.evidence.value for steps in self._steps)])

    @cached_property
    def draws(self) -> np.ndarray:
        """The number so far, after each step."""
        return np.concatenate([np.empty(0, int), *(steps.draws for steps in self._steps)])

    @cached_property
    def outcomes(self) -> list[str]:
        """What each step wrote down."""
        names = self._result.belief.hypotheses.outcomes
        return [text for steps in self._steps for text in cells.written(steps.batch, names, str)]

    @property
    def hypotheses(self) -> list[str]:
        return self._result.belief.hypotheses.all_names

    @cached_property
    def summary(self) -> Summary:
        return Summary.of(self._result, self._exact, self.notes)

    def columns(self) -> dict[str, np.ndarray]:
        """The CSV as a dict of arrays, ready for pandas.DataFrame or polars.DataFrame."""
        return {
            "draw": self.draws.repeat(len(self.hypotheses)),
            "outcome": np.array(self.outcomes, object).repeat(len(self.hypotheses)),
            "hypothesis": np.tile(np.array(self.hypotheses, object), len(self)),
        } | {column: getattr(self, column).ravel() for column in _COLUMNS}

    def figure(self) -> Figure:
        """The picture of --plot, as a matplotlib Figure."""
        from ..render.plot import run_figure

        result, batches = self._result, (steps.batch for steps in self._steps)
        return run_figure(result if result.history else result.with_history(batches, PLOT_DETAIL))  # a group has none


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
        return {name: Trace.of(*finish(parts), self._style, self.notes) for name, parts in self._cohort.runs()}

    def __getitem__(self, key: str) -> dict[str, Trace]:
        """By the key of the JSON output."""
        return {"groups": self.groups}[key]

    def columns(self) -> dict[str, np.ndarray]:
        """The CSV as a dict of arrays, ready for pandas.DataFrame or polars.DataFrame."""
        tables = [trace.columns() for trace in self.groups.values()]
        group = np.array(list(self.groups), object).repeat([len(table["draw"]) for table in tables])
        return {"group": group} | {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _row(name: str, numbers: list[float]) -> dict[str, Any]:
    return dict(zip(("name", *_COLUMNS), (name, *numbers), strict=True))


def _report(steps: list[Steps], result: Result, style: Style) -> Iterator[Block]:
    views, count = Views(result.belief.hypotheses, style, result.request.mass), sum(map(len, steps))
    yield from opening(result.request, style, has_draws=bool(count))
    if count > _MOST_TABLES and not style.worksheet:
        yield Paragraph([f"The last of {counted(count, 'step')}:"])
        steps, views.fractions = [steps[-1][len(steps[-1]) - 1 :]], style.exact
    for block in steps:
        yield from chain.from_iterable(views.shown(block))
    yield from closing(replace(result, history=()), views)
