"""What stands before a run's steps, and what follows them."""

from collections.abc import Iterator

from ..engine.request import Request
from ..engine.result import Result
from ..labels import counted
from .blocks import BLANK, Block, Paragraph, maths
from .chance_tables import has_ranges
from .charts import charts, has_history
from .problem import problem
from .style import Style
from .summary import summary
from .views import Views, has_bayes_table
from .words import manner, masthead, matching, turn_words, urn_words

RANGES_NOTE = "Each row of a table is a range of the unknown chance. The ranges narrow as the draws pin it down."
_RULES = {
    "table": maths("numerator", "prior x likelihood")
    + ", and "
    + maths("posterior", "(numerator) / (total of numerators)"),
    "odds": maths("posterior odds", "prior odds x likelihood ratio"),
}


def opening(request: Request, style: Style, has_draws: bool) -> list[Block]:
    blocks = masthead(request.scenario, draw_words(request, has_draws), described=not style.worksheet)
    if style.handout or style.worksheet:
        blocks += problem(request.prior, style)
    if style.worksheet:
        blocks.append(Paragraph([f"Fill in the blanks. Name: {BLANK * 4}"]))
    elif style.handout and style.view in _RULES and has_bayes_table(request.hypotheses):
        blocks.append(Paragraph([f"At each step, {_RULES[style.view]}."]))
    return blocks


def draw_words(request: Request, has_draws: bool = True) -> str:
    how, seed, simulated = manner(request.hypotheses.urns), request.seed, request.hidden and has_draws
    if simulated:
        more = f"Among them: {counted(request.real_draws, 'real draw')}." if request.real_draws else turn_words(request)
        sentences = [f"Simulated draws from a hidden urn, {how}. Seed {seed}.", more]
    else:
        sentences = [f"Real draws, {how}." if has_draws else f"Balls are drawn {how}."]
    if request.random_prior and not simulated:
        sentences.append(f"The random prior has seed {seed}.")
    if has_ranges(request.hypotheses):
        sentences.append(RANGES_NOTE)
    return " ".join(filter(None, sentences))


def closing(result: Result, views: Views) -> list[Block]:
    """All that follows the last step."""
    if views.style.worksheet:
        return []
    if not result.draws:
        return [views.prior(result.belief), *summary(result, views)]
    return [*summary(result, views), *(charts(result) if has_history(result) else ()), *reveal(result.request)]


def reveal(request: Request) -> Iterator[Paragraph]:
    if not (hidden := request.hidden):
        return
    if hidden.unknown[0]:
        what = f'The hidden urn was "{request.truth_name}", whose contents are random. To set them, use --truth.'
    else:
        held = "held" if all(urn.contents.counted[0] for urn in hidden.by_source.values()) else "had the chances"
        what = f"The hidden urn {held} {urn_words(hidden)}: {matching(request.hypotheses, request.truth)}."
    yield Paragraph([what, f"Repeat these draws with --seed {request.seed}."])
