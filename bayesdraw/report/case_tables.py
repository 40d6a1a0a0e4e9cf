"""For `prob`: a row for each count or sum, with its ways or the textbook's formula, and its chance."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..engine.weighing import Scoring, Weighed
from ..model.events import InTurn, Total
from ..model.space import SampleSpace
from ..numbers.numerals import value_text
from .blocks import Table, maths
from .board import Board, run_name, runs


class _Equal(NamedTuple):
    """The ways to draw, where all of them are equally likely."""

    ways: int
    caption: str


def case_table(space: SampleSpace, weighed: Weighed, board: Board, title: str = "") -> Table | None:
    """None if it would be too long, or tell nothing. With a title, it is a whole distribution."""
    scoring, cases, tops = weighed.scoring, list(weighed.tops), list(weighed.tops.values())
    header = [measure.text for measure in (*scoring.measures, *scoring.sames)]
    parts = list(runs(tops, board.style.top))
    if not cases or (len(parts) < len(cases) and len(header) > 1):
        return None
    rows = [_names(scoring, cases[part][0], cases[part][-1]) for part in parts]
    values = [Fraction(sum(tops[part]), weighed.bottom) for part in parts]
    texts, caption, equal = list(range(1, len(header))), "", _equally_likely(space, scoring)
    if formula := _CountFormula.of(space, scoring, [cases[part] for part in parts]):
        texts, header, caption = [1], [*header, "Working"], formula.caption
        rows = [[*row, maths(formula.text(cases[part][0][0], board))] for row, part in zip(rows, parts, strict=True)]
    elif equal:
        header, caption = [*header, "Ways"], equal.caption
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


def _equally_likely(space: SampleSpace, scoring: Scoring) -> _Equal | None:
    """Of one urn of counted balls that does not grow, if the ways are few enough to write."""
    contents, add, balls = space.urns.contents, int(space.urns.add[0]), int(space.total()[0])
    draws = scoring.statement.draws
    if len(contents) > 1 or add > 0 or not contents.counted[0] or contents.outcomes.observer.scale > 1 or draws > 50:
        return None
    if add == 0:
        ways, formula, things = balls**draws, f"{balls}^{draws}", "sequences"
    elif any(isinstance(measure, InTurn) for measure in scoring.measures):
        ways, formula, things = math.perm(balls, draws), f"{balls}!/{balls - draws}!", "sequences"
    else:
        ways, formula, things = math.comb(balls, draws), f"C({balls},{draws})", "sets"
    return (
        _Equal(ways, f"There are {maths(formula, f'{ways:,}')} equally likely {things} of balls.")
        if ways < 10**13
        else None
    )


class _CountFormula(NamedTuple):
    """The chance of a count from one urn: binomial, hypergeometric or Pólya's."""

    hits: int
    others: int
    draws: int
    add: int
    scale: int  # of the weights of an `unknown`

    @classmethod
    def of(
        cls, space: SampleSpace, scoring: Scoring, rows: Sequence[Sequence[Sequence[int]]]
    ) -> "_CountFormula | None":
        """If each row holds one case, and that is one count."""
        total = scoring.measures[0] if len(scoring.measures) == 1 and not scoring.sames else None
        if len(space.urns) > 1 or not isinstance(total, Total) or not total.counted:
            return None
        if any(len(cases) > 1 or cases[0][0] == scoring.bounds.heights[0] < total.draws for cases in rows):
            return None
        holds = np.broadcast_to(total.points[:, 0], len(space.amounts)).astype(np.int64)
        misses, hits = space.merged(holds, 2, np.array([0]))[:, 0].tolist()
        add = int(space.urns.add[0])
        return cls(hits, misses, total.draws, add, add if space.urns.contents.unknown[0] else 1)

    @property
    def caption(self) -> str:
        if self.add < 0:
            return "C(n,k) is the number of ways to choose k of n balls."
        return "C(n,k) counts the orders of the draws; the rest is the chance of one order."

    def text(self, count: int, board: Board) -> str:
        hits, others, draws, balls = self.hits, self.others, self.draws, self.hits + self.others
        if self.add < 0:
            return f"C({hits},{count}) x C({others},{draws - count}) / C({balls},{draws})"
        kinds = [(amount, times) for amount, times in ((hits, count), (others, draws - count)) if times]
        if self.add:
            tops = " x ".join(self._rising(amount, times) for amount, times in kinds)
            return f"C({draws},{count}) x {tops} / {self._rising(balls, draws)}"
        powers = (f"({board.number(Fraction(amount, balls))})^{times}" for amount, times in kinds)
        return " x ".join([f"C({draws},{count})", *powers])

    def _rising(self, amount: int, times: int) -> str:
        """(9x10x...x14)"""

        def factor(drawn: int) -> str:
            return value_text(Fraction(amount + self.add * drawn, self.scale))

        shows_step = [factor(1)] if self.add != self.scale else []
        factors = list(map(factor, range(times))) if times <= 4 else [factor(0), *shows_step, "...", factor(times - 1)]
        return f"({'x'.join(factors)})" if times > 1 or "/" in factors[0] else factors[0]
