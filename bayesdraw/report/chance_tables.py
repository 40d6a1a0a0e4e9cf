"""The tables of a lone `unknown`. It has no rival, so the rows are ranges of its chance, or its outcomes."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..bayes import Belief
from ..model.draws import Tally
from ..model.holding import Holding
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes
from ..model.urns import Urns
from ..numbers.numerals import value_text
from ..numbers.probabilities import Probability
from .blocks import Table
from .curves import highest
from .style import Style, percent


def has_ranges(hypotheses: Hypotheses) -> bool:
    return hypotheses.lone_unknown and hypotheses.families[0].p_is is not None


def rates(outcomes: Outcomes) -> Sequence[int]:
    """The outcomes whose chances are worth showing. Of two, the first says it all."""
    if all(len(own) == 2 for own in outcomes.by_source):
        return [own[0] for own in outcomes.by_source]
    return range(outcomes.size)


def range_rows(hypotheses: Hypotheses, cuts: Sequence[Fraction]) -> tuple[str, list[str]]:
    """The heading of the first column, and its cells."""
    names = [f"{value_text(low)} to {value_text(high)}" for low, high in pairwise(cuts)]
    return f"Chance of {hypotheses.families[0].p_is}", names


def outcome_table(title: str, belief: Belief, step: Tally, style: Style, mass: Fraction) -> Table:
    """Each outcome's weight grows by one each time it is seen. `step` holds the draws that led to this belief."""
    names, seen = belief.hypotheses.outcomes, belief.seen
    outcomes = np.union1d(seen.outcomes, np.arange(min(names.size, style.top)))
    outcomes = outcomes[highest(seen.count(outcomes), style.top)]
    rows: list[Sequence[str]] = []
    for own, urn in zip(names.by_source, belief.hypotheses.urns.by_source.values(), strict=True):
        if len(some := outcomes[(own.start <= outcomes) & (outcomes < own.stop)]):
            rows += _outcome_rows(belief, urn, some, step, style, mass)
    middle = ("Weight before", "Seen", "Weight after") if step.total else ("Weight",)
    header = "Outcome", *middle, "Chance", f"{percent(mass)} interval"
    caption = f"The {len(rows):,} most frequent of {names.size:,} outcomes." if len(rows) < names.size else ""
    table = Table(title, header, rows, (), caption, texts=[len(header) - 1])
    if names.sources:
        return table
    (urn,) = belief.hypotheses.urns.by_source.values()
    total = urn.as_written(int(urn.total(seen.total)[0]))
    return table._replace(footer=("Total", *_weights(total, step.total, step), "1", ""))


def _outcome_rows(
    belief: Belief, urn: Urns, outcomes: np.ndarray, step: Tally, style: Style, mass: Fraction
) -> list[list[str]]:
    """Of the source that has this urn."""
    holding, rows = belief.hypotheses.urns.holding(outcomes, belief.seen), []
    amounts, total, new = holding.amounts[:, 0].tolist(), int(holding.total[0]), step.count(outcomes).tolist()
    for place, (outcome, interval) in enumerate(zip(outcomes.tolist(), intervals(holding, style, mass), strict=True)):
        weights = _weights(urn.as_written(amounts[place]), new[place], step)
        chance = style.texts([Probability.of(Fraction(amounts[place], total))], style.exact)
        if not urn.unknown[0]:
            weights = ["", weights[1], ""] if step.total else [""]
        rows.append([belief.hypotheses.outcomes.label(outcome), *weights, *chance, interval])
    return rows


def _weights(after: Fraction, count: int, step: Tally) -> list[str]:
    return [value_text(after - count), f"{count:,}", value_text(after)] if step.total else [value_text(after)]


def intervals(holding: Holding, style: Style, mass: Fraction) -> list[str]:
    """Of each outcome's chance under a lone `unknown`. There is none for a chance that is known."""
    if not holding.uncertain.any():
        return [""] * len(holding.outcomes)
    lows, highs = (end[:, 0].tolist() for end in holding.betas(np.array([0])).interval(float(1 - mass) / 2))
    return [style.interval(*ends) if shown else "" for *ends, shown in zip(lows, highs, holding.uncertain, strict=True)]
