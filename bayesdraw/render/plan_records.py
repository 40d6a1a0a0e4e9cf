"""A plan as a Python object: a dataclass, and also a dict with the keys of the JSON output."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..engine.operating import Plan
from ..engine.sequential import SequentialPlan
from ..report.plan_report import plan_report
from ..report.style import Style
from .records import Record, Shown, SparseRecord

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class PlanStep(Record):
    draw: int
    at_most: int | None
    at_least: int | None


@dataclass(frozen=True, eq=False, repr=False)
class PlanResult(Shown, SparseRecord):
    """The fields that belong to the other kind of plan are None."""

    draws: int | None
    outcome: str
    at_most: int | None
    decide: str
    otherwise: str
    steps: list[PlanStep] | None
    wrong: dict[str, float]
    mean: dict[str, float] | None
    _plan: Plan = field(repr=False)

    @classmethod
    def of(cls, plan: Plan, notes: Sequence[str] = ()) -> PlanResult:
        sequential = plan.rule if isinstance(plan.rule, SequentialPlan) else None
        decide, otherwise = plan.names()
        return cls(
            partial(plan_report, plan, Style()),
            list(notes),
            draws=None if sequential else plan.rule.draws,
            outcome=plan.hypotheses.outcomes.label(0),
            at_most=None if sequential else plan.at_most,
            decide=decide,
            otherwise=otherwise,
            steps=[PlanStep(*step) for step in plan.steps()] if sequential else None,
            wrong=plan.by_name(plan.rule.wrong),
            mean=plan.by_name(sequential.mean) if sequential else None,
            _plan=plan,
        )

    @property
    def curve(self) -> dict[str, np.ndarray]:
        """The operating curve: the columns of the CSV."""
        return self._plan.curve._asdict()

    def figure(self) -> Figure:
        """The picture of --plot, as a matplotlib Figure."""
        from .plot import plan_figure

        return plan_figure(self._plan)
