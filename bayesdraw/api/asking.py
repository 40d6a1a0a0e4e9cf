"""From the query and the options of `prob` to its answer. The command and the Python function both come here."""

from collections.abc import Callable

from ..engine.probability import solve
from ..engine.stopping import possible_draws
from ..errors import CallError, ImpossibleDraw, InputError, Place, TooLong, option
from ..labels import for_shell, listing
from ..model.draws import NOTHING, Tally, total_of
from ..model.events import Query
from ..model.hypotheses import Hypotheses
from ..model.prior import ROUNDED
from ..model.scenario import Scenario
from ..model.space import SampleSpace
from ..reading.arguments import Note, read_source
from ..reading.query import read_query
from ..render.answers import Answer
from ..report.prob_report import prob_report
from ..report.style import Style
from ..report.words import tally_words
from .options import Options, make_request, real_draws


def answer_query(
    scenario: Scenario, written: str, options: Options, style: Style, show: Callable[[float], None]
) -> Answer:
    """`show` is told the share of the work that is done."""
    notes = list(scenario.notes)
    if style.view not in ("table", "tree"):
        raise CallError(f"prob has no view '{style.view}'", "Use table or tree.", Place("--view"))
    hypotheses, space = _space(scenario, options._replace(draws=None), notes.append)
    if hypotheses and hypotheses.prior.rounded:
        if style.exact:
            raise TooLong(ROUNDED, "Leave out --exact.")
        style = style._replace(decimal=True)
        notes.append(f"{ROUNDED}, and the answer is right to about 12 digits.")
    with option("the query"):
        query = _query(written, space, options.draws)
    solution = solve(space, query, style.top, show)
    with option("--view"):
        blocks = prob_report(scenario, hypotheses, space, query, solution, style)
    return Answer.of(query, solution, blocks, notes)


def _query(written: str, space: SampleSpace, draws: int | None) -> Query:
    try:
        return read_query(written, space.traits, draws)
    except InputError as error:
        if space.urns.unknown.any() and {"<", ">"} & set(written):
            error.hint += "\nTo ask about an unknown chance, use `run` with --ask."
        raise


def _space(scenario: Scenario, options: Options, note: Note) -> tuple[Hypotheses | None, SampleSpace]:
    """Of the file's urn, unless it has none, or there are draws or a prior to weigh its hypotheses by."""
    options.check()
    source = _source(scenario, options)
    weighs = options.has_draws or options.prior is not None
    if options.prior is None and not (weighs and scenario.hypotheses and not scenario.traits):
        scenario = scenario.with_replacement(options.replacement, uses_urn=True)
        if options.has_draws:
            return None, SampleSpace.of(scenario, None, _draws_from_urn(scenario, options, note), source)
        hypotheses = None if scenario.urn else scenario.require_hypotheses()
        return hypotheses, SampleSpace.of(scenario, hypotheses, NOTHING, source)
    request, seen = make_request(scenario, options, note, simulating=False), NOTHING
    if request.random_prior:
        note(f"the random prior has seed {request.seed}.")
    if options.has_draws:
        made = real_draws(options, request.hypotheses.outcomes, note)
        seen = total_of(possible_draws(request.prior, made.batches))
        made.report(seen.total)
    return request.hypotheses, SampleSpace.of(request.scenario, request.hypotheses, seen, source)


def _source(scenario: Scenario, options: Options) -> int | None:
    outcomes = (scenario.urn or scenario.require_hypotheses().urns).outcomes
    if options.from_ is None and outcomes.sources:
        hint = f"Name one, as in --from {for_shell(outcomes.sources[0])}. The sources are {listing(outcomes.sources)}."
        raise CallError("this scenario has several sources, and a query is about the draws from one", hint)
    with option("--from"):
        return None if options.from_ is None else read_source(options.from_, outcomes)


def _draws_from_urn(scenario: Scenario, options: Options, note: Note) -> Tally:
    assert scenario.urn
    if scenario.traits:
        hint = "Put the earlier draws in the query, as in 'any then ace given ace'."
        raise CallError("draws of balls with traits cannot be given with --observe or --data", hint)
    outcomes = scenario.urn.outcomes
    made = real_draws(options, outcomes, note)
    seen = total_of(made.batches)
    made.report(seen.total)
    if not scenario.urn.could_give(NOTHING, seen).all():
        raise ImpossibleDraw(f"the urn cannot give {tally_words(outcomes, seen)}", "Check the draws.")
    return seen
