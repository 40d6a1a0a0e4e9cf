"""The working of one chance, as a teacher would put it on the board."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from ..engine.branches import Branch
from ..engine.weighing import Weighed
from ..engine.working import Averaged, ByValue, Chance, Complement, Listed, Product
from ..labels import counted, listing
from ..model.events import InTurn, Total
from ..model.space import SampleSpace
from ..numbers.numerals import value_text
from .blocks import Block, Paragraph, Table
from .board import Board, run_name, runs

_LONGEST_PRODUCT = 8  # factors that are all written out where they would otherwise crowd a line


class Working:
    def __init__(self, space: SampleSpace, board: Board) -> None:
        self._space, self._board = space, board

    def of(self, chance: Chance) -> Iterator[Block]:
        working, steps = chance.working, ""
        if isinstance(working, Product):
            yield from self._draw_by_draw(chance, working.branches)
            return
        if isinstance(working, Complement):
            yield from self.of(working.opposite)
            whole, opposite = self._board.number(working.whole), working.opposite
            rule = f"P({chance.statement.text}) = {whole} - P({opposite.statement.text})"
            yield Paragraph(
                [rule, f"  = {self._board.result(chance.value, f'{whole} - {self._board.number(opposite.value)}')}"]
            )
            return
        if isinstance(working, Averaged):
            yield self._by_hypothesis(working, chance.value)
        elif isinstance(working, ByValue):
            yield self._by_value(working, chance.value)
        elif isinstance(working, Listed) and working.paths:
            yield self._listed(working)
        elif isinstance(working, Weighed) and working.tops:
            yield from self.cases(working)
        if len(self._space.urns) > 1:
            steps = f"sum of {self._weights.lower()} x chance"
        yield Paragraph([f"P({chance.statement.text}) = {self._board.result(chance.value, steps)}"])

    @property
    def _weights(self) -> str:
        return "Posterior" if self._space.seen.total else "Prior"

    def _factor(self, branch: Branch) -> str:
        if branch.balls and not self._board.style.decimal:
            return "{}/{}".format(*branch.balls)
        return self._board.number(branch.chance)

    def _product(self, branches: Sequence[Branch], longest: int = _LONGEST_PRODUCT) -> str:
        factors = list(map(self._factor, branches))
        if len(factors) > 3 and len(set(factors)) == 1:
            return f"({factors[0]})^{len(factors)}"
        return " x ".join(factors if len(factors) <= longest else [*factors[:2], "...", factors[-1]])

    def _draw_by_draw(self, chance: Chance, branches: Sequence[Branch]) -> Iterator[Block]:
        number, first, lines = self._board.number, branches[0], []
        is_power = len(branches) > 3 and len({(each.event.text, each.chance) for each in branches}) == 1
        if chance.statement.draws == 1 or is_power:
            if first.balls and not self._board.style.decimal:
                lines = ["{}: {} of the {} balls.".format(first.event.text, *first.balls)]
        else:
            rows = [
                (str(draw), each.event.text, self._factor(each), number(each.so_far))
                for draw, each in enumerate(branches, 1)
            ]
            yield Table("", ("Draw", "Event", "Chance after those before", "Product so far"), rows, texts=[1])
        product = self._product(branches, 13)
        yield Paragraph([*lines, f"P({chance.statement.text}) = {self._board.result(chance.value, product)}"])

    def _by_hypothesis(self, working: Averaged, value: Fraction) -> Table:
        names, number = self._space.traits["hypothesis"].first(None), self._board.number
        weights = list(map(self._space.weights.at, range(len(names))))
        products = [weight * chance for weight, chance in zip(weights, working.in_each_urn, strict=True)]
        columns = (self._board.each(column) for column in (weights, working.in_each_urn, products))
        rows = list(zip(names, *columns, strict=True))
        return Table("", ("Hypothesis", self._weights, "Chance", "Product"), rows, ("Total", "1", "", number(value)))

    def _by_value(self, working: ByValue, value: Fraction) -> Table:
        *chances, total = self._board.column([*(row.size * row.each for row in working.rows), value])
        rows = []
        for (names, size, branches, each), chance in zip(working.rows, chances, strict=True):
            product = self._product(branches, 5) or self._board.number(each)
            if size == 1:
                rows.append((names[0], product, chance))
            else:
                shown = [*names[: 3 if size <= 3 else 2], *(["..."] if size > 3 else [])]
                rows.append((f"one of {size:,}: {', '.join(shown)}", f"{size:,} x {product}", chance))
        return Table("", ("All the draws are", "Working", "Chance"), rows, ("Total", "", total), texts=[1])

    def _listed(self, working: Listed) -> Table:
        values = [path[-1].so_far for path in working.paths]
        *chances, total = self._board.column([*values, sum(values, Fraction(0))])
        rows = [
            (", ".join(branch.event.text for branch in path), self._product(path), chance)
            for path, chance in zip(working.paths, chances, strict=True)
        ]
        return Table("", ("Sequence", "Working", "Chance"), rows, ("Total", "", total), texts=[1])

    def cases(self, weighed: Weighed, title: str = "") -> Iterator[Block]:
        """A row for each count or sum that meets a statement. With a title, it is a whole distribution."""
        scoring, cases, tops = weighed.scoring, list(weighed.tops), list(weighed.tops.values())
        header = [measure.text for measure in (*scoring.measures, *scoring.sames)]
        parts = list(runs(tops, self._board.style.top))
        if len(parts) < len(cases) and len(header) > 1:
            yield Paragraph([f"Adding up {counted(len(cases), 'case')} of {listing(header)}:"])
            return
        names = [self._case_names(weighed, cases[part][0], cases[part][-1]) for part in parts]
        values = [Fraction(sum(tops[part]), weighed.bottom) for part in parts]
        *chances, total = self._board.column([*values, weighed.value])
        heading, ways, caption = self._ways(weighed, parts, values)
        rows = [[*name, *way, chance] for name, way, chance in zip(names, ways, chances, strict=True)]
        columns = [*header, *heading, "Probability" if title else "Chance"]
        footer = ["Total", *[""] * (len(columns) - 2), total] if len(rows) > 1 else []
        texts = range(1, len(header) + (heading == ["Working"]))
        remarks = [
            self._board.decimal(value) if "/" in text else "" for value, text in zip(values, chances, strict=True)
        ]
        bars = [float(value / max(values)) for value in values] if title else []
        yield Table(title, columns, rows, footer, caption, texts, remarks=remarks if title else (), bars=bars)

    def _case_names(self, weighed: Weighed, first: Sequence[int], last: Sequence[int]) -> list[str]:
        scoring, names = weighed.scoring, []
        for measure, height, low, high in zip(scoring.measures, scoring.ceilings.heights, first, last, strict=False):
            if isinstance(measure, InTurn):
                names.append("no" if low else "yes")
            elif high == height < measure.most_points:
                names.append(f"{value_text(measure.value(low))} or more")
            else:
                names.append(run_name(value_text(measure.value(low)), value_text(measure.value(high))))
        return names + ["yes" if alike else "no" for alike in first[len(names) :]]

    def _ways(
        self, weighed: Weighed, parts: Sequence[slice], values: Sequence[Fraction]
    ) -> tuple[list[str], list[list[str]], str]:
        """A column that says how each row comes about, if there is a plain way to: its heading, cells and caption."""
        space, scoring, cases = self._space, weighed.scoring, list(weighed.tops)
        none: tuple[list[str], list[list[str]], str] = [], [[] for _ in parts], ""
        totals = [measure for measure in scoring.measures if isinstance(measure, Total)]
        if len(space.urns) > 1 or not totals:
            return none
        total, height = totals[0], scoring.ceilings.heights[0]
        if total.counted and len(cases[0]) == 1:
            formula = _CountFormula(space, total, self._board)
            is_one = [
                part.stop - part.start == 1 and not cases[part.start][0] == height < total.draws for part in parts
            ]
            cells = [[formula.of(cases[part.start][0]) if one else ""] for part, one in zip(parts, is_one, strict=True)]
            return (["Working"], cells, formula.caption) if any(is_one) else none
        contents, add, balls = space.urns.contents, int(space.urns.add[0]), int(space.total()[0])
        if add > 0 or not contents.counted[0] or contents.outcomes.observer.scale > 1 or total.draws > 50:
            return none
        in_order = add == 0 or len(totals) < len(scoring.measures)
        every = balls**total.draws if add == 0 else (math.perm if in_order else math.comb)(balls, total.draws)
        if every >= 10**13:
            return none
        formula_text = f"{balls}^{total.draws}" if add == 0 else f"{'P' if in_order else 'C'}({balls},{total.draws})"
        caption = f"There are {formula_text} = {every:,} equally likely {'sequences' if in_order else 'sets'} of balls."
        return ["Ways"], [[f"{int(value * every):,}"] for value in values], caption


class _CountFormula:
    """The textbook's formula for the chance of a count from one urn: binomial, hypergeometric or Pólya's."""

    def __init__(self, space: SampleSpace, total: Total, board: Board) -> None:
        holds = np.broadcast_to(total.points[:, 0], len(space.amounts)).astype(np.int64)
        self._others, self._hits = space.merged(holds, 2, np.array([0]))[:, 0].tolist()
        self._draws, self._add, self._board = total.draws, int(space.urns.add[0]), board
        self._scale = self._add if space.urns.contents.unknown[0] else 1

    @property
    def caption(self) -> str:
        if self._add < 0:
            return "C(n,k) is the number of ways to choose k of n balls."
        return "C(n,k) counts the orders of the draws; the rest is the chance of one order."

    def of(self, count: int) -> str:
        hits, others, draws, balls = self._hits, self._others, self._draws, self._hits + self._others
        if self._add < 0:
            return f"C({hits},{count}) x C({others},{draws - count}) / C({balls},{draws})"
        kinds = [(amount, times) for amount, times in ((hits, count), (others, draws - count)) if times]
        if self._add:
            tops = " x ".join(self._rising(amount, times) for amount, times in kinds)
            return f"C({draws},{count}) x {tops} / {self._rising(balls, draws)}"
        powers = (f"({self._board.number(Fraction(amount, balls))})^{times}" for amount, times in kinds)
        return " x ".join([f"C({draws},{count})", *powers])

    def _rising(self, amount: int, times: int) -> str:
        def factor(drawn: int) -> str:
            return value_text(Fraction(amount + self._add * drawn, self._scale))

        factors = list(map(factor, range(times))) if times <= 3 else [factor(0), "...", factor(times - 1)]
        return f"({' x '.join(factors)})" if times > 1 or "/" in factors[0] else factors[0]
