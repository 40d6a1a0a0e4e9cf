"""`run`: where its draws come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ..engine.grouping import ALL
from ..engine.run import Run
from ..errors import ImpossibleDraw, InputError, Place, located
from ..model.draws import Batch
from ..model.labels import counted
from ..model.outcomes import Outcomes
from ..model.scenario import Scenario
from ..reading.observations import Observations
from .options import Note, Options, Plan, exclusive

DRAWS, CAP = 10, 10_000


def start(scenario: Scenario, options: Options, note: Note) -> Run:
    """A run that has made no draw yet."""
    exclusive(every=options.every, final=options.final)
    simulating = options.simulates or not (options.given or scenario.observed is not None)
    plan = Plan(scenario, options, note, simulating)
    every = ALL if options.final else options.every or 1
    if not simulating:
        setting = plan.setting(None)
        batches, report = real_draws(plan) if options.given else (scenario.observed or (), _nothing)
        return Run(setting, batches, every, finished=report)

    from ..engine.sampling import simulate

    set_aside(scenario, note)
    hidden = plan.hidden()
    cap = next(n for n in (options.draws, CAP if options.until else scenario.draws, DRAWS) if n is not None)
    return Run(plan.setting(hidden), simulate(hidden, plan.hypotheses.replacement, plan.seed, cap), every, cap)


def set_aside(scenario: Scenario, note: Note) -> None:
    if scenario.observed:
        draws = sum(batch.tally.total for batch in scenario.observed)
        note(f"this is a simulation, so it sets aside the file's {counted(draws, 'observed draw')}.")


def real_draws(plan: Plan) -> tuple[Iterable[Batch], Callable[[int], None]]:
    """Those of --observe or --data, and what to call with the number used once they have ended."""
    options, outcomes = plan.options, plan.hypotheses.urns.outcomes
    if options.data is None:
        return _observed(options, outcomes), _nothing
    from ..reading.data import DataFile

    data = DataFile(options.data, outcomes, options.column, options.encoding)
    return data, lambda draws: plan.note(data.note(draws))


def _nothing(draws: int) -> None:
    pass


def _observed(options: Options, outcomes: Outcomes) -> Iterator[Batch]:
    observations = Observations(outcomes)
    try:
        with located(Place("--observe")):
            for written in options.observe or ():
                if not isinstance(written, str):
                    observations.add_counts(written.items())
                elif written.strip():
                    observations.add(written, pairs_run_on=not options.listed)
                else:
                    raise InputError("there are no draws in it", f"The outcomes are {outcomes}.")
    except ImpossibleDraw:
        yield from observations.take()  # as for any impossible draw, the steps before it stand
        raise
    yield from observations.take()
