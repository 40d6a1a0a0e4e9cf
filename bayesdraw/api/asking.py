"""From the query and the options of `prob` to its answer. The command and the Python function both come here."""

from collections.abc import Callable

from ..engine.probability import solve
from ..engine.stopping import possible_draws
from ..errors import CallError, ImpossibleDraw, TooLong, option
from ..model.draws import NOTHING, total_of
from ..model.hypotheses import Hypotheses
from ..model.prior import ROUNDED
from ..model.scenario import Scenario
from ..model.space import SampleSpace
from ..reading.arguments import Note
from ..reading.query import read_query
from ..render.records import Answer
from ..report.prob_report import prob_report
from ..report.style import Style
from ..report.words import tally_words
from .options import Options, make_request, real_draws


def answer_query(
    scenario: Scenario, written: str, options: Options, style: Style, show: Callable[[float], None]
) -> Answer:
    """`show` is told the share of the work that is done."""
    notes = list(scenario.notes)
    hypotheses, space = _space(scenario, options._replace(draws=None), notes.append)
    if hypotheses and hypotheses.prior.rounded:
        if style.exact:
            raise TooLong(ROUNDED, "Leave out --exact.")
        style = style._replace(decimal=True)
        notes.append(f"{ROUNDED}, and the answer is right to about 12 digits.")
    with option("the query"):
        query = read_query(written, space.traits, options.draws)
    solution = solve(space, query, style.top, show)
    return Answer.of(query, solution, prob_report(scenario, space, query, solution, style), notes)


def _space(scenario: Scenario, options: Options, note: Note) -> tuple[Hypotheses | None, SampleSpace]:
    """Of the file's urn, unless it has none, or there are draws or a prior to weigh its hypotheses by."""
    options.check()
    weighs = options.has_draws or options.prior is not None
    if options.prior is None and not (weighs and scenario.hypotheses and not scenario.traits):
        scenario = scenario.with_replacement(options.replacement, uses_urn=True)
        if options.has_draws:
            return None, _urn_after_draws(scenario, options, note)
        hypotheses = None if scenario.urn else scenario.require_hypotheses()
        return hypotheses, SampleSpace.of(scenario, hypotheses)
    request, seen = make_request(scenario, options, note, simulating=False), NOTHING
    if request.random_prior:
        note(f"the random prior has seed {request.seed}.")
    if options.has_draws:
        source = real_draws(options, request.hypotheses.outcomes, note)
        seen = total_of(possible_draws(request.prior, source.batches))
        source.report(seen.total)
    return request.hypotheses, SampleSpace.of(request.scenario, request.hypotheses, seen)


def _urn_after_draws(scenario: Scenario, options: Options, note: Note) -> SampleSpace:
    assert scenario.urn
    if scenario.traits:
        hint = "Put the earlier draws in the query, as in 'any then ace given ace'."
        raise CallError("draws of balls with traits cannot be given with --observe or --data", hint)
    outcomes = scenario.urn.contents.outcomes
    source = real_draws(options, outcomes, note)
    seen = total_of(source.batches)
    source.report(seen.total)
    if not scenario.urn.allow(NOTHING, seen).all():
        raise ImpossibleDraw(f"the urn cannot give {tally_words(outcomes, seen)}", "Check the draws.")
    return SampleSpace.of(scenario, None, seen)
