"""The Python API. Each argument is the flag of the same name, and takes the flag's text or the natural Python value."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ..engine.grouping import History
from ..errors import CallError
from ..model import limits
from ..model.labels import listing, quoted
from ..model.scenario import Scenario
from ..output.numbers import Style
from ..reading.scenario import read_file
from .options import Options
from .results import Record, Result, StudyResult, Trace
from .running import start
from .writing import PLOT_DETAIL

Path = str | os.PathLike[str]
Number = float | Fraction | str
Label = str | int | float
Truth = str | Mapping[Any, Number]
Prior = Path | Iterable[Number] | Mapping[str, Number]
Until = Number | Mapping[str, Number] | Iterable[Number]
Observed = str | Mapping[Any, int] | Iterable[Label | Mapping[Any, int]]


def load(path: Path) -> Scenario:
    """Read a scenario file, or a bundled scenario by its name."""
    return read_file(os.fspath(path))


def run(
    scenario: Scenario | Path,
    *,
    draws: int | None = None,
    seed: int | None = None,
    truth: Truth | None = None,
    observed: Observed | None = None,
    data: Path | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
    replacement: bool | None = None,
    prior: Prior | None = None,
    until: Until | None = None,
    every: int | None = None,
    final: bool = False,
    ask: str | Iterable[str] = (),
    mass: Number = "0.95",
    exact: bool = False,
) -> Trace:
    """Simulate draws, or weigh real ones. With `exact`, the summary holds Fractions."""
    loaded, notes = _loaded(scenario)
    options = _options(loaded, draws, seed, truth, replacement, prior, until, final)._replace(
        observe=None if observed is None else _observations(observed),
        listed=not isinstance(observed, str),
        data=None if data is None else os.fspath(data),
        column=None if column is None else str(column),
        encoding=encoding,
        every=_whole("every", every, 1),
        ask=_texts(ask),
        mass=str(mass),
    )
    started = start(loaded, options, notes.append)
    started.history = History(PLOT_DETAIL)
    return Trace(started, Style(exact), notes)


def study(
    scenario: Scenario | Path,
    *,
    draws: int | None = None,
    until: Until | None = None,
    final: bool = False,
    truth: Truth | None = None,
    prior: Prior | None = None,
    replacement: bool | None = None,
    trials: int | None = None,
    seed: int | None = None,
) -> StudyResult:
    """How many draws an experiment takes, and how often it ends wrong."""
    from ..output import study as output
    from .studying import Inquiry

    loaded, notes = _loaded(scenario)
    options = _options(loaded, draws, seed, truth, replacement, prior, until, final)
    inquiry = Inquiry(loaded, options._replace(trials=_whole("trials", trials, 1)), notes.append)
    done = inquiry.study()
    result = StudyResult(output.record(done), partial(output.report, done, loaded.title, "", Style()), notes)
    result["stopping"] = Record(result["stopping"])
    result.standard_errors, result.figure = output.errors(done), inquiry.figure
    result.curves = dict(zip(output.curve_names(done), done.curves, strict=False))
    result.curves["draw"] = np.arange(1, done.curves.shape[1] + 1)
    return result


def prob(scenario: Scenario | Path, query: str, *, replacement: bool | None = None) -> Result:
    """An exact answer about the scenario's urn. Its `probability` is a Fraction, or for a table a dict of them."""
    from .asking import ask

    loaded, notes = _loaded(scenario)
    answer = ask(loaded, str(query), Options(replacement=_flag("replacement", replacement)), Style())
    return Result(answer.record, answer.blocks.copy, notes)


def _loaded(scenario: Scenario | Path) -> tuple[Scenario, list[str]]:
    loaded = scenario if isinstance(scenario, Scenario) else load(scenario)
    return loaded, list(loaded.notes)


def _options(
    scenario: Scenario,
    draws: int | None,
    seed: int | None,
    truth: Truth | None,
    replacement: bool | None,
    prior: Prior | None,
    until: Until | None,
    final: bool,
) -> Options:
    if isinstance(truth, Mapping):
        truth = ",".join(quoted(text, ",;\t") for text in _texts(truth))
    return Options(
        draws=_whole("draws", draws, 0),
        seed=_whole("seed", seed, 0, limits.SEED),
        truth=None if truth is None else str(truth),
        replacement=_flag("replacement", replacement),
        prior=None if prior is None else _prior(prior, scenario),
        until=[] if until is None else _texts(until),
        final=bool(_flag("final", final)),
    )


def _flag(name: str, value: Any) -> bool | None:
    if value not in (None, True, False):
        raise CallError(f"{name} must be True or False, not {value!r}")
    return None if value is None else bool(value)


def _whole(name: str, value: Any, least: int, most: int = limits.WHOLE) -> int | None:
    if value is None:
        return None
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = -1
    if not least <= number <= most:
        raise CallError(f"{name} must be a whole number from {least} to {most:.0e}, not {value!r}")
    return number


def _texts(value: Any) -> list[str]:
    """A float is taken as it prints, so 0.1 is one tenth."""
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    return list(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else [str(value)]


def _prior(prior: Prior, scenario: Scenario) -> str:
    if isinstance(prior, str | os.PathLike):
        return os.fspath(prior)
    if isinstance(prior, Mapping):
        hypotheses = scenario.with_hypotheses()
        weights = {hypotheses.find(str(name)): weight for name, weight in prior.items()}
        if missing := [name for row, name in enumerate(hypotheses.all_names) if row not in weights]:
            raise CallError(f"the prior has no weight for {listing(missing)}")
        prior = [weights[row] for row in sorted(weights)]
    return ",".join(_texts(prior))


def _observations(observed: Observed) -> list[str | Mapping[str, str]]:
    if isinstance(observed, str | Mapping) or not isinstance(observed, Iterable):
        observed = [observed]
    items = observed.tolist() if isinstance(observed, np.ndarray) else observed
    return [{str(k): str(n) for k, n in item.items()} if isinstance(item, Mapping) else str(item) for item in items]
