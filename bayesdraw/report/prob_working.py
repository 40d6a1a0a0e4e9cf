"""The working of one chance, as a teacher would put it on the board."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..engine.branches import Branch
from ..engine.weighing import Weighed
from ..engine.working import Averaged, ByValue, Chance, Complement, Listed, Product
from ..model.events import ANY
from ..model.space import SampleSpace
from .blocks import Block, Paragraph, Table, maths
from .board import Board
from .case_tables import case_table


class Working:
    def __init__(self, space: SampleSpace, board: Board, titled: bool) -> None:
        """The tables are `titled` where two chances are worked out, one after the other."""
        self._space, self._board, self._titled = space, board, titled
        self._weights = "Posterior" if space.seen.total else "Prior"

    def of(self, chance: Chance) -> Iterator[Block]:
        working, board, lines = chance.working, self._board, []
        title = f"P({chance.statement.text})" if self._titled else ""
        if isinstance(working, Complement):
            yield from self.of(working.opposite)
            whole, opposite = board.number(working.whole), working.opposite
            steps = [f"{maths(f'{whole} -')} P({opposite.statement.text})", f"{whole} - {board.number(opposite.value)}"]
        elif isinstance(working, Product):
            branches, first = working.branches, working.branches[0]
            is_power = len(branches) > 3 and len({(each.event.text, each.chance) for each in branches}) == 1
            if chance.statement.draws > 1 and not is_power:
                yield self._draw_by_draw(branches)._replace(title=title)
            elif first.balls and not board.style.decimal:
                lines = ["{}: {} of the {} balls.".format(first.event.text, *first.balls)]
            steps = [self._product(branches, 9)]
        else:
            table, steps = self._table(chance), []
            if table:
                yield table._replace(title=title)
            if len(self._space.urns) > 1:
                steps = [f"sum of {self._weights.lower()} x chance"]
            elif table and "/" in table.body[-1][-1]:
                steps = [table.body[-1][-1]]
        yield Paragraph([*lines, *board.equation(f"P({chance.statement.text})", steps, chance.value)])

    def _table(self, chance: Chance) -> Table | None:
        working = chance.working
        if isinstance(working, Averaged):
            return self._by_hypothesis(working, chance.value)
        if isinstance(working, ByValue):
            return self._by_value(working, chance.value)
        if isinstance(working, Listed) and working.paths:
            names = [", ".join(branch.event.text for branch in path) for path in working.paths]
            chances = [*(path[-1].so_far for path in working.paths), chance.value]
            return self._added("Sequence", names, [self._product(path, 6) for path in working.paths], chances)
        return case_table(self._space, working, self._board) if isinstance(working, Weighed) else None

    def _product(self, branches: Sequence[Branch], longest: int) -> str:
        factors = list(map(self._board.factor, branches))
        if len(factors) > 3 and len(set(factors)) == 1:
            return f"({factors[0]})^{len(factors)}"
        return " x ".join(factors if len(factors) <= longest else [*factors[:2], "...", factors[-1]])

    def _draw_by_draw(self, branches: Sequence[Branch]) -> Table:
        rows = [
            (str(draw), each.event.text, self._board.factor(each), self._board.number(each.so_far))
            for draw, each in enumerate(branches, 1)
        ]
        has_any = any(each.event is ANY for each in branches[:-1]) and not self._space.urns.fixed
        caption = 'A draw of "any" tells nothing, so the next has the chance that it would have had without it.'
        header = "Draw", "Event", "Chance after those before", "Product so far"
        return Table("", header, rows, caption=caption if has_any else "", texts=[1])

    def _by_hypothesis(self, working: Averaged, value: Fraction) -> Table:
        names, each = self._space.traits["hypothesis"].first(None), self._board.each
        *products, total = each([*working.products, value])
        rows = list(zip(names, each(working.weights), each(working.in_each_urn), products, strict=True))
        return Table("", ("Hypothesis", self._weights, "Chance", "Product"), rows, ("Total", "1", "", total))

    def _by_value(self, working: ByValue, value: Fraction) -> Table:
        """Equally common values share a row if there are many."""
        names, products, chances = [], [], []
        is_short = sum(row.size for row in working.rows) <= 6
        for row in working.rows:
            product = self._product(row.branches, 5) or self._board.number(row.each)
            if is_short or row.size == 1:
                names += row.names
                products += [product] * row.size
                chances += [row.each] * row.size
            else:
                others = row.names[1] if row.size == 2 else f"one of {row.size - 1:,} others"
                names.append(f"{row.names[0]}, or {others}")
                products.append(f"{row.size:,} x {product}")
                chances.append(row.chance)
        return self._added("Every draw is", names, products, [*chances, value])

    def _added(self, heading: str, names: list[str], products: list[str], chances: list[Fraction]) -> Table:
        """The last of the chances is their total."""
        *texts, total = self._board.column(chances)
        rows = list(zip(names, map(maths, products), texts, strict=True))
        return Table("", (heading, "Working", "Chance"), rows, ("Total", "", total) if len(rows) > 1 else (), texts=[1])
