"""The Bayes table of a step, and the table of the prior."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from .blocks import Table
from .figures import Column, Figures
from .style import Style

HEADER = ("Hypothesis", "Prior", "Likelihood", "Numerator", "Posterior")
DECIMAL = "Decimal"  # the heading of the column that repeats a column of fractions
_MOST_LEFT = 4  # outcomes whose amounts are listed one by one


def prior_table(prior: Column, style: Style) -> Table:
    table = Table("Before any draw", (prior.heading, "Prior"), [], ("Total", "1"))
    return with_rows(table, [], prior, style)


def bayes_table(figures: Figures, style: Style) -> Table:
    posterior, urns = figures.posterior, figures.steps.before.hypotheses.urns
    columns = [style.texts(column, posterior.fractions) for column in (figures.prior, figures.likelihood)]
    *numerators, evidence = style.texts([*figures.numerator, figures.evidence], posterior.fractions)
    captions = [tally_caption(figures)] if figures.is_tally else []
    table = Table(figures.title, (posterior.heading, *HEADER[1:]), [], ("Total", "1", "", evidence, "1"))
    table = with_rows(table, [*columns, numerators], posterior, style)
    if not urns.fixed and (adds := urns.known_adds - {0}):
        heading, verb = ("Left", "still") if adds == {-1} else ("Holds", "now")
        what, cells = _left(figures)
        captions.append(f"{heading}: {what} {verb} in each urn.")
        rows = [(*row, cell) for row, cell in zip_longest(table.rows, cells, fillvalue="")]
        table = table._replace(header=(*table.header, heading), rows=rows, footer=(*table.footer, ""))
    return table._replace(caption=" ".join(captions)) if captions else table


def tally_caption(figures: Figures) -> str:
    within = " within each source" if figures.steps.before.hypotheses.outcomes.sources else ""
    return f"The likelihood counts every order of these draws{within}."


def with_rows(table: Table, columns: Sequence[Sequence[str]], last: Column, style: Style) -> Table:
    """These columns, and then the beliefs with their bars. If those are fractions, their decimals stand beside them."""
    columns = [*columns, style.texts(last.cells, last.fractions)]
    if last.fractions and any("/" in text for text in columns[-1]):
        columns.append(style.texts(last.cells, fractions=False))
        table = table._replace(header=(*table.header, DECIMAL), footer=(*table.footer, ""))
    return marked_rows(table, columns, last)._replace(least_width=0 if last.fractions else style.figures + 5)


def marked_rows(table: Table, columns: Sequence[Sequence[str]], beliefs: Column) -> Table:
    """With a bar for each belief, the leaders in bold, and what is ruled out dimmed."""
    cells = beliefs.cells
    return table._replace(
        rows=list(zip_longest(beliefs.names, *columns, fillvalue="")),
        remarks=["" if cell.possible else "ruled out" for cell in cells],
        bars=[cell.value for cell in cells],
        styles=[
            "bold" if bold else "" if cell.possible else "dim" for cell, bold in zip_longest(cells, beliefs.leading)
        ],
    )


def _left(figures: Figures) -> tuple[str, list[str]]:
    """What the urns that were drawn from now hold: in words, and for each row."""
    belief, rows = figures.steps.beliefs.at(figures.step), figures.posterior.rows
    names, drawn = belief.hypotheses.outcomes, figures.steps.batch.at(figures.step).outcomes[0]
    source, own = next((source, own) for source, own in enumerate(names.by_source) if drawn < own.stop)
    holding = belief.hypotheses.urns.holding(np.array(own[:_MOST_LEFT]), belief.seen)
    if len(own) > _MOST_LEFT:
        what, left = f"balls of {names.sources[source]}" if names.sources else "balls", holding.total[None]
    else:
        what, left = " + ".join(map(names.label, own)), holding.amounts
    has_balls = belief.likelihood_so_far[rows].positive & holding.contents.counted[rows]
    each = zip(left[:, rows].T.tolist(), has_balls, strict=True)
    return what, [" + ".join(map(str, amounts)) if shown else "" for amounts, shown in each]
