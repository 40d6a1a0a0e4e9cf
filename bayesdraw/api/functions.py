"""The Python functions. Each keyword is the flag of the same name, and takes the flag's text or a Python value."""

import operator
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, overload

from .. import limits
from ..engine.run import finish, run_steps
from ..errors import CallError
from ..model.scenario import Scenario
from ..reading.scenario.document import read_file, read_mapping
from ..reading.values import as_list, is_frame
from ..render.records import Answer, StudyResult
from ..report.style import Style
from .asking import answer_query
from .options import PLOT_DETAIL, Options, carry_out_study, given_for_data, prepare_run, run_cohort
from .trace import Trace
from .traces import Traces

Path = str | os.PathLike[str]
AnyScenario = Scenario | Path | Mapping[str, Any]
Column = str | int  # its name, or its number from 1
Amount = float | Fraction | str
Truth = str | Mapping[Any, Amount]
Until = Amount | Mapping[str, Amount] | Iterable[Amount]
Weights = Path | Iterable[Any]  # in the file's order, or by name in a mapping, a Series or a DataFrame
Observed = str | int | Iterable[Any]  # outcomes and tallies, one tally, a Series or a DataFrame


def load(scenario: Path | Mapping[str, Any]) -> Scenario:
    """Read a scenario file, a bundled scenario by its name, or a mapping with a file's keys."""
    if isinstance(scenario, Mapping):
        return read_mapping(scenario)
    if not isinstance(scenario, str | os.PathLike):
        raise CallError(f"a scenario is a path, a name or a mapping, not {type(scenario).__name__}")
    return read_file(os.fspath(scenario))


@overload
def run(scenario: AnyScenario, *, by: Column, **keywords: Any) -> Traces: ...


@overload
def run(
    scenario: AnyScenario,
    *,
    draws: int | None = None,
    seed: int | None = None,
    truth: Truth | None = None,
    observed: Observed | None = None,
    data: Path | Iterable[Any] | None = None,
    column: Column | Iterable[Column] | None = None,
    count: Column | Mapping[Any, Column] | Iterable[str] | None = None,
    out_of: Column | None = None,
    running: bool | None = None,
    where: str | Mapping[Any, Any] | Iterable[str] | None = None,
    by: None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replacement: bool | None = None,
    prior: Weights | None = None,
    until: Until | None = None,
    every: int | None = None,
    final: bool = False,
    ask: str | Iterable[str] = (),
    mass: Amount = 0.95,
    exact: bool = False,
) -> Trace: ...


def run(  # type: ignore[misc]  # it takes no keyword that is not listed here
    scenario: AnyScenario,
    *,
    draws: int | None = None,
    seed: int | None = None,
    truth: Truth | None = None,
    observed: Observed | None = None,
    data: Path | Iterable[Any] | None = None,
    column: Column | Iterable[Column] | None = None,
    count: Column | Mapping[Any, Column] | Iterable[str] | None = None,
    out_of: Column | None = None,
    running: bool | None = None,
    where: str | Mapping[Any, Any] | Iterable[str] | None = None,
    by: Column | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replacement: bool | None = None,
    prior: Weights | None = None,
    until: Until | None = None,
    every: int | None = None,
    final: bool = False,
    ask: str | Iterable[str] = (),
    mass: Amount = 0.95,
    exact: bool = False,
) -> Trace | Traces:
    """Simulate draws, or weigh real ones, for each group with `by`. With `exact`, the summary holds Fractions."""
    if is_frame(observed) and data is None:
        observed, data = None, observed
    table = {"column": column, "count": count, "out_of": out_of, "running": _flag("running", running)}
    options = Options(
        draws=_integer("draws", draws, 0),
        seed=_integer("seed", seed, 0, limits.SEED),
        truth=truth,
        observe=observed,
        typed=isinstance(observed, str),
        data=_sources(data),
        reading=given_for_data(table | {"where": where, "by": by, "sheet": sheet, "encoding": encoding}),
        replacement=_flag("replacement", replacement),
        prior=prior,
        until=() if until is None else until,
        every=_integer("every", every, 1),
        final=bool(_flag("final", final)),
        ask=list(map(str, as_list(ask))),
        mass=mass,
    )
    loaded, notes = _loaded(scenario)
    if by is not None:
        return Traces.of(run_cohort(loaded, options, notes.append, with_steps=True), exact, notes)
    request, source = prepare_run(loaded, options, notes.append)
    steps, result = finish(run_steps(request, source.batches, detail=PLOT_DETAIL))
    source.report(result.draws)
    return Trace.of(steps, result, exact, notes)


def study(
    scenario: AnyScenario,
    *,
    draws: int | None = None,
    until: Until | None = None,
    final: bool = False,
    truth: Truth | None = None,
    prior: Weights | None = None,
    replacement: bool | None = None,
    trials: int | None = None,
    seed: int | None = None,
) -> StudyResult:
    """How many draws an experiment takes, and how often it ends wrong."""
    options = Options(
        draws=_integer("draws", draws, 0),
        seed=_integer("seed", seed, 0, limits.SEED),
        truth=truth,
        replacement=_flag("replacement", replacement),
        prior=prior,
        until=() if until is None else until,
        final=bool(_flag("final", final)),
        trials=_integer("trials", trials, 1),
    )
    loaded, notes = _loaded(scenario)
    return StudyResult.of(carry_out_study(loaded, options, notes.append, lambda done: None), notes)


def prob(
    scenario: AnyScenario,
    query: str,
    *,
    draws: int | None = None,
    observed: Observed | None = None,
    data: Path | Iterable[Any] | None = None,
    column: Column | Iterable[Column] | None = None,
    count: Column | Mapping[Any, Column] | Iterable[str] | None = None,
    out_of: Column | None = None,
    running: bool | None = None,
    where: str | Mapping[Any, Any] | Iterable[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replacement: bool | None = None,
    prior: Weights | None = None,
    seed: int | None = None,
) -> Answer:
    """An exact answer about the draws to come. Its `probability` is a Fraction, or for a table a dict of them."""
    if is_frame(observed) and data is None:
        observed, data = None, observed
    table = {"column": column, "count": count, "out_of": out_of, "running": _flag("running", running)}
    options = Options(
        draws=_integer("draws", draws, 1),
        seed=_integer("seed", seed, 0, limits.SEED),
        observe=observed,
        typed=isinstance(observed, str),
        data=_sources(data),
        reading=given_for_data(table | {"where": where, "sheet": sheet, "encoding": encoding}),
        replacement=_flag("replacement", replacement),
        prior=prior,
    )
    return answer_query(_loaded(scenario)[0], str(query), options, Style(), lambda done: None)


def _loaded(scenario: AnyScenario) -> tuple[Scenario, list[str]]:
    loaded = scenario if isinstance(scenario, Scenario) else load(scenario)
    return loaded, list(loaded.notes)


def _sources(data: Any) -> list[Any]:
    """A path or a DataFrame, or a list of them."""
    if isinstance(data, list | tuple) and not data:
        raise CallError("data is an empty list")
    if isinstance(data, list | tuple):
        return list(data)
    return [] if data is None else [data]


def _flag(name: str, value: Any) -> bool | None:
    if value not in (None, True, False):
        raise CallError(f"{name} must be True or False, not {value!r}")
    return None if value is None else bool(value)


def _integer(name: str, value: Any, least: int, most: int = limits.COUNT) -> int | None:
    if value is None:
        return None
    with suppress(TypeError):
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
        if least <= number <= most:
            return number
    raise CallError(f"{name} must be a whole number from {least} to {most:.0e}, not {value!r}")
