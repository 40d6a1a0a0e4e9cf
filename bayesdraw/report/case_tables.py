"""For `prob`: a row for each count or sum, with its ways or the textbook's formula, and its chance."""

from collections.abc import Sequence
from fractions import Fraction

from ..engine.closed_forms import Counted, EqualWays
from ..engine.weighing import Scoring, Weighed
from ..model.events import InTurn
from ..model.space import SampleSpace
from ..model.urns import Urns
from ..model.ways import Totals
from ..numbers.numerals import value_text
from .blocks import Table, maths
from .board import Board, run_name, runs


def case_table(space: SampleSpace, weighed: Weighed, board: Board, title: str = "") -> Table | None:
    """None if it would be too long, or tell nothing. With a title, it is a whole distribution."""
    scoring, cases, tops = weighed.scoring, list(weighed.tops), list(weighed.tops.values())
    header = [measure.text for measure in (*scoring.measures, *scoring.sames)]
    parts = list(runs(tops, board.style.top))
    if not cases or (len(parts) < len(cases) and len(header) > 1):
        return None
    rows = [_names(scoring, cases[part][0], cases[part][-1]) for part in parts]
    values = [weighed.chance(cases[part]) for part in parts]
    texts, caption, equal = list(range(1, len(header))), "", EqualWays.of(space, scoring)
    if len(parts) == len(cases) and (counted := Counted.of(space, scoring, cases)):
        texts, header, caption = [*texts, len(header)], [*header, "Working"], _formula_words(space.urns)
        rows = [[*row, maths(_formula(counted, case, board))] for row, case in zip(rows, cases, strict=True)]
    elif equal:
        header, caption = [*header, "Ways"], _equal_words(equal, space.urns)
        rows = [[*row, f"{int(value * equal.ways):,}"] for row, value in zip(rows, values, strict=True)]
    elif len(rows) == 1 and not title:
        return None
    *chances, total = board.column([*values, weighed.value], equal.ways if equal else 1)
    rows = [[*row, chance] for row, chance in zip(rows, chances, strict=True)]
    footer = ["Total", *[""] * (len(header) - 1), total] if len(rows) > 1 else []
    table = Table(title, [*header, "Chance"], rows, footer, caption, texts)
    return board.with_bars(table, values, max(values)) if title else table


def _names(scoring: Scoring, first: Sequence[int], last: Sequence[int]) -> list[str]:
    """Of the run of cases from `first` to `last`."""
    names = []
    for measure, height, low, high in zip(scoring.measures, scoring.bounds.heights, first, last, strict=False):
        if isinstance(measure, InTurn):
            names.append("no" if low else "yes")
        elif high == height < measure.most_points:
            names.append(f"{value_text(measure.value(low))} or more")
        else:
            names.append(run_name(value_text(measure.value(low)), value_text(measure.value(high))))
    return names + ["yes" if alike else "no" for alike in first[len(names) :]]


def _equal_words(equal: EqualWays, urn: Urns) -> str:
    ways, balls, draws, in_order = equal
    sequences = f"{balls}^{draws}" if urn.fixed else f"{balls}!/{balls - draws}!"
    formula, things = (sequences, "sequences") if in_order else (f"C({balls},{draws})", "sets")
    return f"There are {maths(formula, f'{ways:,}')} equally likely {things} of balls."


def _formula_words(urn: Urns) -> str:
    if urn.removes:
        return f"{maths('C(n,k)')} is the number of ways to choose k of n balls."
    return f"{maths('C(n,k)')} counts the orders of the draws; the rest is the chance of one order."


def _formula(counted: Counted, case: Totals, board: Board) -> str:
    kinds, total, draws = counted.kinds(case), counted.total, counted.draws
    if counted.urn.removes:
        return " x ".join(f"C({amount},{times})" for amount, times in kinds) + f" / C({total},{draws})"
    orders = [f"C({draws - sum(case[:place])},{count})" for place, count in enumerate(case)]
    if counted.urn.fixed:
        powers = (f"({board.number(Fraction(amount, total))})^{times}" for amount, times in kinds if times)
        return " x ".join([*orders, *powers])
    tops = (_rising(counted, amount, times) for amount, times in kinds if times)
    return f"{' x '.join([*orders, *tops])} / {_rising(counted, total, draws)}"


def _rising(counted: Counted, amount: int, times: int) -> str:
    """(9x10x...x14). The second factor is shown if it is not 1 above the first."""
    factors = [value_text(counted.grown(amount, drawn)) for drawn in range(min(times, 4))]
    if times > 4:
        shown = 1 if counted.grown(0, 1) == 1 else 2
        factors[shown:] = "...", value_text(counted.grown(amount, times - 1))
    return f"({'x'.join(factors)})" if times > 1 or "/" in factors[0] else factors[0]
