"""`prob`: which urn is meant, and the answer's output."""

from __future__ import annotations

from ..engine import exact
from ..engine.bayes import Belief
from ..errors import option
from ..model import limits
from ..model.balls import Balls
from ..model.scenario import Scenario
from ..model.urn import Traits
from ..output import files
from ..output.numbers import Style
from ..output.story import manner, masthead
from ..output.working import Answer, Board
from ..reading.query import read_query
from .options import Options, replacement_for
from .writing import Output


def ask(scenario: Scenario, written: str, options: Options, style: Style) -> Answer:
    replacement = replacement_for(scenario, options, hidden_too=True)
    balls = _balls(scenario)
    with option("the query"):
        query = read_query(written, balls)
    record, blocks = Board(balls, replacement, style).answer(query)
    source = "the urn" if scenario.hidden is not None else "a hypothesis's urn, picked by the prior"
    draws = max(len(query.asked), len(query.given))
    line = f"One draw from {source}." if draws == 1 else f"{draws} draws {manner(replacement)} from {source}."
    if not replacement and balls.amounts.sum(axis=0)[balls.weights > 0].min() < draws:
        line += " An urn with too few balls for the draws of an event gives that event no chance."
    return Answer(record, [*masthead(scenario.title, "", line), *blocks])


def _balls(scenario: Scenario) -> Balls:
    hidden, seen_as = scenario.hidden, scenario.seen_as
    if isinstance(hidden, Traits):
        return Balls.with_traits(hidden)
    if hidden is None:
        hypotheses = scenario.with_hypotheses()
        return Balls.of_hypotheses(
            hypotheses, seen_as, exact.all_weights(Belief.at_first(hypotheses), limits.EXACT_DIGITS)
        )
    urn = scenario.with_hypotheses().urn(hidden) if isinstance(hidden, int) else hidden
    outcomes = scenario.hypotheses.urns.outcomes.labels(1000) if scenario.hypotheses else []
    return Balls.of_urn(urn, seen_as, [*seen_as, *outcomes])


def write_answer(answer: Answer, output: Output) -> None:
    with files.destination(output.output) as file:
        if output.form == "json":
            from ..output.json import dumps

            files.write_chunks([dumps(answer.record), b"\n"], file)
        else:
            files.write_pages([answer.blocks], output.form, file)
