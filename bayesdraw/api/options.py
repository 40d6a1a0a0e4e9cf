"""From the options of a call to a request. The commands and the Python functions both come through here."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import limits
from ..bayes import Belief
from ..engine.request import ALL, Request, Target
from ..engine.run import with_hidden_urn
from ..engine.stopping import possible_draws
from ..errors import CallError, Place, option
from ..labels import counted, for_shell
from ..model.deferred import AnyPrior
from ..model.draws import NOTHING, Batch, total_of
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes
from ..model.prior import Prior
from ..model.scenario import Scenario
from ..reading.arguments import (
    Note,
    read_group,
    read_observed,
    read_prior_argument,
    read_probability,
    read_source,
    read_targets,
    read_truth,
)
from ..reading.values import is_frame

if TYPE_CHECKING:
    from ..engine.cohort import Cohort
    from ..engine.study import Study
    from ..reading.data.datafile import DataFiles

DEFAULT_DRAWS, DEFAULT_CAP = 10, 10_000
CHART_DETAIL, PLOT_DETAIL = 16, 100  # how many early draws a history keeps one by one
DATA_FLAGS = ("column", "count", "out_of", "running", "where", "source", "by", "sheet", "encoding")


class Options(NamedTuple):
    """Each is the flag of the same name. Those of type Any hold the flag's text or a Python value."""

    draws: int | None = None
    seed: int | None = None
    truth: Any = None
    observe: Any = None
    typed: bool = True  # whether `observe` is text as it would be typed
    data: Sequence[Any] = ()
    reading: Mapping[str, Any] = {}  # those of DATA_FLAGS that were given
    replacement: bool | None = None
    prior: Any = None
    until: Any = ()
    every: int | None = None
    final: bool = False
    ask: Sequence[str] = ()
    mass: Any = "0.95"
    trials: int | None = None
    from_: Any = None
    copies: int | None = None

    @property
    def simulates(self) -> bool:
        """Whether the call insists on a simulation."""
        return any(value is not None for value in (self.draws, self.truth, self.from_))

    @property
    def has_draws(self) -> bool:
        return self.observe is not None or bool(self.data)

    def check_one_kind(self) -> None:
        """A run has real draws or simulated ones."""
        if self.simulates and self.has_draws:
            flag = "--draws" if self.draws is not None else "--from" if self.truth is None else "--truth"
            raise CallError(f"{flag} simulates, so it cannot be used with the real draws of --observe or --data")

    def check(self) -> None:
        exclusive(observe=self.observe, data=self.data or None)
        exclusive(every=self.every, final=self.final)
        exclusive(by=self.reading.get("by"), copies=self.copies)
        if self.reading and not self.data:
            raise CallError(f"--{next(iter(self.reading)).replace('_', '-')} goes with --data")
        if sum(isinstance(value, str) and value == "-" for value in (*self.data, self.prior)) > 1:
            raise CallError("only one --data or --prior can read standard input")


def given_for_data(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that say how to read a data file, without those that were left out."""
    given = {name: flags[name] for name in DATA_FLAGS if flags.get(name) is not None}
    return {name: value for name, value in given.items() if not isinstance(value, tuple | list | dict) or value}


def exclusive(**flags: object) -> None:
    """Refuse two of these together."""
    used = [f"--{name}" for name, value in flags.items() if value is not None and value is not False]
    if len(used) > 1:
        raise CallError(f"{used[0]} and {used[1]} cannot be used together")


def make_request(scenario: Scenario, options: Options, note: Note, simulating: bool) -> Request:
    """It has a seed, and the hidden urn if the call or the file names one."""
    options.check()
    scenario = scenario.with_replacement(options.replacement, uses_urn=simulating and options.truth is None)
    hypotheses = scenario.require_hypotheses()
    seed = first_given(options.seed, scenario.seed, 100_000 + int.from_bytes(os.urandom(8), "big") % 900_000)
    if options.prior is not None:
        hypotheses = replace(hypotheses, prior=_prior(options.prior, hypotheses, seed, note))
    with option("--until"):
        until = tuple(_target(*target, simulating) for target in read_targets(options.until, hypotheses))
        _check_choice(hypotheses, until)
    with option("--mass"):
        mass = read_probability(options.mass)
    with option("--ask"):
        ask = tuple(read_group(condition, hypotheses) for condition in options.ask)
    every = ALL if options.final else options.every or 1
    random_prior = isinstance(options.prior, str) and options.prior == "random"
    request = Request(scenario, Belief.of(hypotheses), seed, random_prior, every, until, ask, mass)
    if options.from_ is not None:
        with option("--from"):
            request = replace(request, source=read_source(options.from_, hypotheses.outcomes))
    if options.truth is not None:
        with option("--truth"):
            return request.hiding(read_truth(options.truth, hypotheses, scenario.add, note))
    named = scenario.urn if scenario.truth is None else scenario.truth
    return request if named is None else request.hiding(named)


def _target(subject: int | Group | None, level: Fraction, simulating: bool) -> Target:
    """Real draws often list one source after another. A comparison must not be settled by the first of them alone."""
    return Target(subject, level, subject.compared if isinstance(subject, Group) and not simulating else ())


def _check_choice(hypotheses: Hypotheses, targets: Sequence[Target]) -> None:
    if hypotheses.lone_unknown and not all(isinstance(target.subject, Group) for target in targets):
        chance = "p" if hypotheses.outcome_of("p") is not None else f"P({hypotheses.outcomes.label(0)})"
        rival = next((f"P({hypotheses.outcomes.label(other)})" for other in hypotheses.outcomes.elsewhere(0)), "0.5")
        example = for_shell(f"{chance} > {rival}=0.95")
        hint = f"Stop on a condition, as in --until {example}. In a study, that replaces --final."
        raise CallError("the only hypothesis is an `unknown`, so there is none to decide for", hint)


def first_given(*values: int | None) -> int:
    return next(value for value in values if value is not None)


def _prior(prior: Any, hypotheses: Hypotheses, seed: int, note: Note) -> AnyPrior:
    word = prior if isinstance(prior, str) else ""
    if word in ("uniform", "random"):
        return Prior(len(hypotheses)) if word == "uniform" else Prior.random(len(hypotheses), seed)
    is_file = word == "-" or word.lower().endswith((".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"))
    if (
        is_file
        or isinstance(prior, os.PathLike)
        or is_frame(prior)
        or (os.path.exists(word) and not os.path.isdir(word))
    ):
        from ..reading.data.priors import read_prior_file

        return read_prior_file(prior, hypotheses, note)
    with option("--prior"):
        return read_prior_argument(prior, hypotheses, note)


class Source(NamedTuple):
    """Draws, and what to call with the number that were used once they have ended."""

    batches: Iterable[Batch]
    report: Callable[[int], None] = lambda draws: None


def real_draws(options: Options, outcomes: Outcomes, note: Note) -> Source:
    if not options.data:
        return Source(read_observed(options.observe, outcomes, options.typed))
    data = _data_files(options, outcomes)
    return Source(data, lambda draws: data.report(draws, note))


def _data_files(options: Options, outcomes: Outcomes) -> DataFiles:
    from ..reading.data.choices import Choices
    from ..reading.data.datafile import DataFiles

    return DataFiles(options.data, outcomes, Choices.of(options.reading))


def run_cohort(scenario: Scenario, options: Options, note: Note, with_steps: bool) -> Cohort:
    """For --by. Without `with_steps`, only where each group ends up is wanted."""
    from ..engine.cohort import Cohort

    options.check_one_kind()
    request = make_request(scenario, options, note, simulating=False).without_urn()
    data = _data_files(options, request.hypotheses.outcomes)
    cohort = Cohort.of(request, data.with_groups(), data.groups, with_steps)
    data.report(limits.COUNT, note)
    return cohort


def set_aside(scenario: Scenario, note: Note, why: str = "this is a simulation") -> None:
    if scenario.observed:
        draws = counted(total_of(scenario.observed).total, "observed draw")
        note(f"{why}, so it sets aside the file's {draws}.")


def prepare_run(scenario: Scenario, options: Options, note: Note) -> tuple[Request, Source]:
    options.check_one_kind()
    simulating = options.simulates or not (options.has_draws or scenario.observed is not None)
    request = make_request(scenario, options, note, simulating)
    if not simulating:
        outcomes = request.hypotheses.outcomes
        source = real_draws(options, outcomes, note) if options.has_draws else Source(scenario.observed or ())
        return request.without_urn(), source
    set_aside(scenario, note)
    draws = first_given(options.draws, DEFAULT_CAP if request.until else scenario.draws, DEFAULT_DRAWS)
    request = replace(with_hidden_urn(request), draws=draws)
    return request, Source(request.simulate(draws))


def copies_of(scenario: Scenario, options: Options, note: Note) -> Iterator[tuple[Request, Source]]:
    """The same call on the seeds S, S + 1 and so on; or without --copies, just once."""
    first, made = prepare_run(scenario, options, note)
    if not options.copies:
        yield first, made
        return
    if first.seed_used is None:
        hint = "Simulate the draws with --draws N, or give each copy its own prior with --prior random."
        raise CallError("these draws are real, so all the copies would be alike", hint, Place("--copies"))
    made = made._replace(batches=made.batches if first.hidden else list(made.batches))  # real draws are read once
    yield first, made
    for seed in range(first.seed + 1, first.seed + options.copies):
        request, own = prepare_run(scenario, options._replace(seed=seed), lambda message: None)
        yield request, own if first.hidden else Source(made.batches)


def _going_on(request: Request, made: Source) -> Request:
    """A study from draws already made. Whatever it draws from must have been able to give them."""
    seen = total_of(possible_draws(request.prior, made.batches))
    made.report(seen.total)
    if request.hidden and not request.hidden.could_give(NOTHING, seen).all():
        raise CallError("the hidden urn could not have given the draws already made", "Name another with --truth.")
    if not (request.hidden or Belief.of(request.scenario.require_hypotheses(), seen).posterior.possible.any()):
        raise CallError("the file's prior allows no urn that could have given these draws", "Name one with --truth.")
    return replace(request, so_far=seen)


def carry_out_study(scenario: Scenario, options: Options, note: Note, show: Callable[[float], None]) -> Study:
    """`show` is told the share of the work that is done."""
    from ..engine.study import compute_study, simulate_study

    request = make_request(scenario, options, note, simulating=True)
    if options.final and request.until:
        raise CallError("--final has no early stop, so it cannot be used with --until")
    if options.has_draws:
        request = _going_on(request, real_draws(options, request.hypotheses.outcomes, note))
        if request.hidden and options.truth is None:
            note(
                "the further draws come from the file's own urn. To pick one by the posterior, take it out of the file."
            )
    else:
        set_aside(scenario, note)
    if scenario.draws is not None and options.draws is None:
        note(f"the file's `draws` is for `run`. Without --draws, a study's cap is {DEFAULT_CAP:,}.")
    until = () if options.final else request.until or (Target(None, Fraction(95, 100)),)
    _check_choice(request.hypotheses, until or (Target(None, Fraction(1)),))
    request = replace(request, until=until, draws=first_given(options.draws, DEFAULT_CAP))
    if not options.trials:
        if study := compute_study(request, show):
            return study
        note("there are too many possible counts to compute, so this is simulated. See --trials.")
    return simulate_study(request, options.trials, show)
