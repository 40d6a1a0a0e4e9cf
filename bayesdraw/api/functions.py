"""The Python functions. Each keyword is the flag of the same name, and takes the flag's text or a Python value."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from ..engine.run import finish, run_steps
from ..errors import CallError
from ..model.scenario import Scenario
from ..reading.scenario.document import read_file, read_mapping
from ..render.records import StudyResult
from . import keywords as given
from .options import PLOT_DETAIL, carry_out_study, copies_of, run_cohort
from .trace import Trace, Traces

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..render.answers import Answer
    from ..render.plan_records import PlanResult

AnyScenario = Scenario | given.Path | Mapping[str, Any]


def load(scenario: given.Path | Mapping[str, Any]) -> Scenario:
    """Read a scenario file, a bundled scenario by its name, or a mapping with a file's keys."""
    if isinstance(scenario, Mapping):
        return read_mapping(scenario)
    if not isinstance(scenario, str | os.PathLike):
        raise CallError(f"a scenario is a path, a name or a mapping, not {type(scenario).__name__}")
    return read_file(os.fspath(scenario))


@overload
def run(scenario: AnyScenario, *, by: given.Column, **keywords: Unpack[given.ForRun]) -> Traces: ...
@overload
def run(scenario: AnyScenario, *, copies: int, **keywords: Unpack[given.ForRun]) -> list[Trace]: ...
@overload
def run(scenario: AnyScenario, **keywords: Unpack[given.ForRun]) -> Trace: ...
def run(scenario: AnyScenario, **keywords: Any) -> Trace | Traces | list[Trace]:
    """Simulate draws, or weigh real ones: for each group with `by`, and on successive seeds with `copies`.

    For real draws: observed, data, column, count, out_of, running, where, source, sheet, encoding.
    For simulated ones: draws, seed, truth, from_.
    For either: replacement, prior, until, every, final, ask, mass, exact, view, worksheet.
    """
    options, style = given.checked("run", keywords, given.ForRun, "by", "copies")
    loaded, notes = _loaded(scenario)
    if "by" in options.reading:
        return Traces.of(run_cohort(loaded, options, notes.append, with_steps=True), style, notes)
    traces = []
    for request, made in copies_of(loaded, options, notes.append):
        steps, result = finish(run_steps(request, made.batches, detail=PLOT_DETAIL))
        made.report(result.draws)
        traces.append(Trace.of(steps, result, style, notes))
    return traces if options.copies else traces[0]


def study(scenario: AnyScenario, **keywords: Unpack[given.ForStudy]) -> StudyResult:
    """How many draws an experiment takes, and how often it ends wrong.

    It takes draws, until, final, truth, from_, prior, replacement, trials, seed, and `run`'s keywords for real draws.
    """
    options, _ = given.checked("study", keywords, given.ForStudy)
    loaded, notes = _loaded(scenario)
    return StudyResult.of(carry_out_study(loaded, options, notes.append, lambda done: None), notes)


def prob(scenario: AnyScenario, query: str, **keywords: Unpack[given.ForProb]) -> Answer:
    """An exact answer about the draws to come. Its `probability` is a Fraction, or for a table a dict of them.

    It takes draws, from_, prior, replacement, seed, view, and `run`'s keywords for real draws.
    """
    from .asking import answer_query

    options, style = given.checked("prob", keywords, given.ForProb)
    return answer_query(_loaded(scenario)[0], str(query), options, style, lambda done: None)


def plan(
    scenario: AnyScenario,
    *,
    wrong: given.Levels | None = None,
    sequential: bool = False,
    replacement: bool | None = None,
) -> PlanResult:
    """How many draws to take, and what to decide. `wrong` is the risk under either hypothesis, or each by name."""
    from ..render.plan_records import PlanResult
    from .planning import make_plan

    sequential, replacement = bool(given.flag("sequential", sequential)), given.flag("replacement", replacement)
    loaded, notes = _loaded(scenario)
    made = make_plan(loaded, () if wrong is None else wrong, sequential, replacement, notes.append, lambda done: None)
    return PlanResult.of(made, notes)


def _loaded(scenario: AnyScenario) -> tuple[Scenario, list[str]]:
    loaded = scenario if isinstance(scenario, Scenario) else load(scenario)
    return loaded, list(loaded.notes)
