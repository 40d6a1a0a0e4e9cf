"""The tables of a summary: of its parameters, of its unknown chances, and of its sources side by side."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..engine.estimates import Estimate
from ..engine.result import Result
from ..numbers.numerals import fraction_text, value_text
from .blocks import Table
from .chance_tables import rates
from .curves import highest
from .style import Style, percent


def estimate_tables(result: Result, style: Style) -> Iterator[Table]:
    hypotheses = result.belief.hypotheses
    header = "Mean", "SD", "Median", f"{percent(result.request.mass)} interval"
    rows = [(name, *_estimate(each, style)) for name, each in result.parameters.items() if name not in result.coarse]
    if rows and (result.runner_up is not None or hypotheses.has_unknown):
        yield Table("", ("Parameter", *header), rows, texts=[4])
    are_chances = (hypotheses.outcome_of(name) is not None for name in result.parameters)
    said = len(hypotheses.outcomes.sources) > 1 or (hypotheses.outcomes.size == 2 and any(are_chances))
    if result.chances and not said:
        before = Result(result.request, result.request.prior).next.values()
        moved = [abs(float(after.mean) - prior.value) for prior, after in zip(before, result.chances, strict=True)]
        shown = highest(np.array(moved), style.top).tolist()
        rows = [(hypotheses.outcomes.label(outcome), *_estimate(result.chances[outcome], style)) for outcome in shown]
        caption = f"The {len(shown):,} of {len(moved):,} that moved most." if len(shown) < len(moved) else ""
        yield Table("", ("Chance of", *header), rows, caption=caption, texts=[4])


def rates_table(result: Result, style: Style) -> Table | None:
    """If there are several sources, and an `unknown`."""
    outcomes, seen = result.belief.hypotheses.outcomes, result.belief.seen
    if len(outcomes.sources) < 2 or not (chances := result.chances):
        return None
    every = np.array(rates(outcomes))
    shown = every[highest(np.array([float(chances[outcome].mean) for outcome in every]), style.top)].tolist()
    draws = {outcome: seen.count(np.array(own)).sum() for own in outcomes.by_source for outcome in own}
    best, rows = list(map(result.chance_of_highest, shown)), []
    for outcome, count, chance in zip(shown, seen.count(np.array(shown)), best, strict=True):
        mean, _, _, interval = _estimate(chances[outcome], style)
        last = style.probability(chance) if chance else ""
        rows.append((outcomes.label(outcome), f"{count:,} of {draws[outcome]:,}", mean, interval, last))
    header = "Rate of", "Seen", "Mean", f"{percent(result.request.mass)} interval", "Highest"
    caption = "Highest: the probability that this rate is above that of every other source."
    if len(shown) < len(every):
        caption += f" These are the top {len(shown):,} of {len(every):,}."
    return Table("", header, rows, caption=caption, texts=[3])


def _estimate(estimate: Estimate, style: Style) -> tuple[str, ...]:
    wide, (low, high) = style.resolving(float(estimate.mean), estimate.sd), estimate.interval
    if isinstance(estimate.median, Fraction):
        median, interval = value_text(estimate.median), f"{value_text(Fraction(low))} to {value_text(Fraction(high))}"
        wide = wide if len(median) > 5 else style._replace(digits=style.figures)
    else:
        median, interval = wide.number(estimate.median), style.interval(float(low), float(high))
    exact = style.exact and isinstance(estimate.mean, Fraction)
    mean = fraction_text(Fraction(estimate.mean)) if exact else wide.number(float(estimate.mean), 1e15)
    return mean, style.number(estimate.sd, 1e15), median, interval
