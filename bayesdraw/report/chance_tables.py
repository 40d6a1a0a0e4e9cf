"""The tables of a lone `unknown`. It has no rival, so the rows are ranges of its chance, or its outcomes."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..bayes import Belief
from ..model.draws import Tally
from ..model.hypotheses import Hypotheses
from ..numbers.numerals import value_text
from ..numbers.probabilities import Probability
from .blocks import Table
from .curves import highest
from .style import Style, percent


def has_ranges(hypotheses: Hypotheses) -> bool:
    return hypotheses.lone_unknown and hypotheses.families[0].p_is is not None


def range_rows(hypotheses: Hypotheses, cuts: Sequence[Fraction]) -> tuple[str, list[str]]:
    """The heading of the first column, and its cells."""
    names = [f"{value_text(low)} to {value_text(high)}" for low, high in pairwise(cuts)]
    return f"Chance of {hypotheses.families[0].p_is}", names


def outcome_table(title: str, belief: Belief, step: Tally, style: Style, mass: Fraction) -> Table:
    """Each outcome's weight grows by one each time it is seen. `step` holds the draws that led to this belief."""
    urns, seen, size = belief.hypotheses.urns, belief.seen, belief.hypotheses.outcomes.size
    outcomes = np.union1d(seen.outcomes, np.arange(min(size, style.top)))
    outcomes = outcomes[highest(seen.count(outcomes), style.top)]
    counts = outcomes, seen.count(outcomes), seen.total
    total, scale = int(urns.total(seen.total)[0]), int(urns.add[0])
    lows, highs = (end[:, 0].tolist() for end in urns.betas(*counts, np.array([0])).interval(float(1 - mass) / 2))
    amounts, new = urns.amounts(*counts[:2])[:, 0].tolist(), step.count(outcomes).tolist()

    def weights(amount: int, count: int) -> list[str]:
        after = Fraction(amount, scale)
        return [value_text(after - count), f"{count:,}", value_text(after)] if step.total else [value_text(after)]

    rows = []
    for outcome, amount, count, low, high in zip(outcomes.tolist(), amounts, new, lows, highs, strict=True):
        chance = Probability.of(Fraction(amount, total))
        interval = style.interval(low, high) if amount < total else "1 to 1"
        rows.append(
            (
                belief.hypotheses.outcomes.label(outcome),
                *weights(amount, count),
                *style.texts([chance], style.exact),
                interval,
            )
        )
    middle = ("Weight before", "Seen", "Weight after") if step.total else ("Weight",)
    header = "Outcome", *middle, "Chance", f"{percent(mass)} interval"
    caption = f"The {len(rows):,} most frequent of {size:,} outcomes." if len(rows) < size else ""
    return Table(title, header, rows, ("Total", *weights(total, step.total), "1", ""), caption, texts=[len(header) - 1])
