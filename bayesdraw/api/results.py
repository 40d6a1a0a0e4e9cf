"""What the Python functions return."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.bayes import Steps, update
from ..engine.run import Run
from ..model import limits
from ..model.labels import counted
from ..output import cells, json, story
from ..output.blocks import Block, Paragraph
from ..output.markup import HTML
from ..output.numbers import Style
from ..output.tables import Tables
from ..output.terminal import Terminal
from .writing import run_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_TABLES = 10


class Record(dict[str, Any]):
    """A dict with the keys of the JSON output, which can also be read as attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]


class _Shown:
    """Prints as the command's tables do, in a console and in a notebook."""

    _blocks: Callable[[], Iterable[Block]]

    def __repr__(self) -> str:
        text = io.StringIO()
        Terminal(text).show(self._blocks())
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return HTML.start + HTML.render(self._blocks()) + HTML.end

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


class Result(_Shown, Record):
    def __init__(self, record: Mapping[str, Any], blocks: Callable[[], Iterable[Block]], notes: Sequence[str]) -> None:
        super().__init__(record)
        self._blocks, self.notes = blocks, list(notes)


class StudyResult(Result):
    """Beside the JSON keys: `standard_errors`, and `curves`, the CSV's columns as arrays."""

    standard_errors: dict[str, float]
    curves: dict[str, np.ndarray]
    figure: Callable[[], Figure]


class Trace(_Shown):
    """A whole run. `prior`, `likelihood`, `numerator` and `posterior` are arrays of steps by hypotheses."""

    def __init__(self, run: Run, style: Style, notes: list[str]) -> None:
        self._run, self._style, self.notes = run, style, notes
        self._steps = list(run)
        self.title, self.seed = run.setting.title, run.setting.seed

    def __len__(self) -> int:
        return sum(map(len, self._steps))

    def _joined(self, column: str, *shape: int) -> np.ndarray:
        return np.concatenate([np.empty((0, *shape), int), *(getattr(steps, column) for steps in self._steps)])

    def _table(self, column: str) -> np.ndarray:
        return self._joined(column, len(self._run.setting.hypotheses)).astype(float, copy=False)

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
        return self._joined("evidence").astype(float, copy=False)

    @cached_property
    def draws(self) -> np.ndarray:
        """The number so far, after each step."""
        return self._joined("draws")

    @cached_property
    def outcomes(self) -> list[str]:
        """What each step wrote down."""
        names = self._run.setting.hypotheses.urns.outcomes
        return [text for steps in self._steps for text in cells.outcomes(steps.batch, names, str)]

    @property
    def hypotheses(self) -> list[str]:
        return self._run.setting.hypotheses.all_names

    @property
    def truth(self) -> str | None:
        return self._run.truth_name

    @cached_property
    def summary(self) -> Result:
        record = json.summary(self._run.summary(limits.EXACT_DIGITS if self._style.exact else None))
        record["credible_set"] = Record(record["credible_set"])
        record["parameters"] = {name: Record(estimate) for name, estimate in record["parameters"].items()}
        record["asked"] = list(map(Record, record["asked"]))
        return Result(record, self._summary_blocks, self.notes)

    def _summary_blocks(self) -> Iterable[Block]:
        return story.summary(self._run, Tables(self._run.setting.hypotheses, self._style))

    def figure(self) -> Figure:
        """The picture of --plot, as a matplotlib Figure."""
        return run_figure(self._run)

    def _blocks(self) -> Iterable[Block]:  # type: ignore[override]
        run, tables = self._run, Tables(self._run.setting.hypotheses, self._style)
        yield from story.opening(run)
        if not self._steps:
            yield tables.prior(run.belief)
        elif len(self) <= _MOST_TABLES:
            yield from (table for steps in self._steps for table in tables.of(steps))
        else:
            yield Paragraph([f"The last of {counted(len(self), 'step')}:"])
            tables.fractions = self._style.exact
            yield from tables.of(_last(self._steps[-1]))
        yield from story.summary(run, tables)
        yield from story.reveal(run)


def _last(steps: Steps) -> Steps:
    before = update(steps.before, steps.batch[:-1]).after if len(steps) > 1 else steps.before
    return update(before, steps.batch[-1:])
