"""The groups of --by in one table, a row each."""

from collections.abc import Iterator

from ..engine.cohort import Cohort
from ..engine.comparing import compare
from ..engine.result import Result
from ..labels import counted
from .blocks import Block, Heading, Table
from .run_report import opening
from .style import Style


def cohort_report(cohort: Cohort, style: Style) -> Iterator[Block]:
    request = cohort.request
    header = ["Group", "Draws", "Most probable", "Posterior", *(group.condition for group in request.ask)]
    caption = "Each group starts from the same prior, and sees only its own draws."
    if request.until:
        header.append("Stopped")
    rows = list(_rows(cohort, style))
    yield from opening(request)
    yield Heading(f"Summary of {counted(len(rows), 'group')}, after {counted(cohort.totals.tally.total, 'draw')}")
    yield Table("", header, rows, caption=caption, texts=[2, len(header) - 1] if request.until else [2])


def _rows(cohort: Cohort, style: Style) -> Iterator[list[str]]:
    request = cohort.request
    for names, steps in cohort.ends():
        leading = compare(steps.beliefs) == 0
        for row, name in enumerate(names):
            result = Result(request, steps.beliefs.at(row))
            if style.exact:
                result = result.in_fractions(style.exact_digits)
            leaders = leading[row].nonzero()[0]
            leader = request.hypotheses.name(int(leaders[0]))
            if len(leaders) > 1:
                leader += f" (tied with {len(leaders) - 1:,} more)"
            chances = [result.belief.posterior.share(leaders[:1]), *(asked.posterior for asked in result.asked)]
            cells = [name, f"{result.draws:,}", leader, *style.texts(chances, fractions=style.exact)]
            if request.until:
                cells.append("yes" if result.reached else "no")
            yield cells
