"""The groups of --by in one table, a row each."""

from collections.abc import Iterator

import numpy as np

from ..engine.cohort import Cohort
from ..engine.comparing import compare
from ..engine.request import Request
from ..engine.result import Result, group_probability
from ..engine.stopping import decide
from ..engine.together import SeparateSteps
from ..labels import counted
from ..model.draws import SeparateTallies, blocks_of
from ..numbers.probabilities import Probability
from .blocks import Block, Heading, Paragraph, Table
from .chance_tables import intervals, rates
from .style import Style, percent
from .words import in_quotes, manner, masthead

_MOST_CHANCES = 6  # columns


def cohort_report(cohort: Cohort, style: Style) -> Iterator[Block]:
    request = cohort.request
    how = f"Real draws, {manner(request.hypotheses.urns)}."
    if request.random_prior:
        how += f" The random prior has seed {request.seed}."
    rows, doubt = list(_rows(cohort, style)), poor_fit_words(cohort)
    yield from masthead(request.scenario, how)
    yield Heading(f"Summary of {counted(len(rows), 'group')}, after {counted(cohort.totals.tally.total, 'draw')}")
    if doubt:
        yield Paragraph([doubt], warning=True)
    texts = [] if request.hypotheses.lone_unknown else [2]
    header = ["Group", "Draws", *_findings_header(request), *(group.condition for group in request.ask)]
    if request.until:
        texts.append(len(header))
        header.append("Stopped")
    if doubt:
        texts.append(len(header))
        header.append("Fit")
        rows = [[*row, "poor" if poor else ""] for row, poor in zip(rows, cohort.poor_fits.tolist(), strict=True)]
    caption = "Each group starts from the same prior, and sees only its own draws."
    yield Table("", header, rows, caption=caption, texts=texts)


def poor_fit_words(cohort: Cohort) -> str:
    poor = np.flatnonzero(cohort.poor_fits).tolist()
    names = in_quotes([cohort.names[group] for group in poor[:8]], len(poor))
    return f"No hypothesis fits the draws of {names}. To see why, pick one group with --where." if poor else ""


def _shown_outcomes(request: Request) -> list[int]:
    """Those whose chances stand in for the leader that a lone `unknown` lacks."""
    shown = rates(request.hypotheses.outcomes)
    return list(shown) if len(shown) <= _MOST_CHANCES else []


def _findings_header(request: Request) -> list[str]:
    if not request.hypotheses.lone_unknown:
        return ["Most probable", "Posterior"]
    chances = [f"Chance of {request.hypotheses.outcomes.label(outcome)}" for outcome in _shown_outcomes(request)]
    return [*chances, f"{percent(request.mass)} interval"] if len(chances) == 1 else chances


def _rows(cohort: Cohort, style: Style) -> Iterator[list[str]]:
    """Groups that end with the same counts have the same findings, which are worked out once."""
    tallies, places = cohort.totals.distinct()
    blocks = blocks_of(len(tallies), len(cohort.request.hypotheses))
    found = [cells for some in blocks for cells in _findings(cohort.request, tallies[some], style)]
    return ([name, *found[place]] for name, place in zip(cohort.names, places.tolist(), strict=True))


def _findings(request: Request, tallies: SeparateTallies, style: Style) -> Iterator[list[str]]:
    beliefs = SeparateSteps.of(request.prior, tallies).beliefs
    leading, reached = compare(beliefs) == 0, set(decide(beliefs, request.until)[0].tolist())
    for row in range(len(beliefs)):
        result = Result(request, beliefs.at(row))
        if style.exact:
            result = result.in_fractions(style.exact_digits)
        cells = [f"{result.draws:,}"]
        if request.hypotheses.lone_unknown:
            cells += _chances(result, style)
        else:
            cells += _leader(result, np.flatnonzero(leading[row]), style)
        cells += [_text(group_probability(result.belief, group, result.digits)[0], style) for group in request.ask]
        if request.until:
            cells.append("yes" if result.draws and row in reached else "no")
        yield cells


def _leader(result: Result, leaders: np.ndarray, style: Style) -> list[str]:
    name = result.belief.hypotheses.name(int(leaders[0]))
    if len(leaders) > 1:
        name += f" (tied with {len(leaders) - 1:,} more)"
    return [name, _text(result.belief.posterior.share(leaders[:1]), style)]


def _chances(result: Result, style: Style) -> list[str]:
    shown = _shown_outcomes(result.request)
    cells = [_text(result.next[outcome], style) for outcome in shown]
    if len(shown) != 1:
        return cells
    holding = result.belief.hypotheses.urns.holding(np.array(shown), result.belief.seen)
    return cells + intervals(holding, style, result.request.mass)


def _text(probability: Probability, style: Style) -> str:
    """An integral may have no fraction, even under --exact."""
    return style.texts([probability], style.exact)[0]
