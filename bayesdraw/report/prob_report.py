"""The answers of `prob`, with the working that a teacher would put on the board."""

from collections.abc import Iterator
from fractions import Fraction

from ..engine.probability import Chance, Conditional, JointTable, Solution, TraitTable
from ..model.events import Query, SampleSpace, sequence_text
from ..model.scenario import Scenario
from ..numbers.numerals import fraction_text
from ..numbers.probabilities import Probability
from .blocks import Block, Paragraph, Table
from .style import Style
from .tables import HEADER
from .words import manner, masthead


def prob_report(scenario: Scenario, space: SampleSpace, query: Query, solution: Solution, style: Style) -> list[Block]:
    source = "the urn" if scenario.urn else "a hypothesis's urn, picked by the prior"
    if len(space.urns) == 1 and space.urns.contents.unknown[0]:
        source = "an urn of unknown contents"
    draws = "One draw" if query.draws == 1 else f"{query.draws} draws {manner(space.urns)}"
    line = f"{draws} from {source}."
    if not space.urns.total(query.draws - 1).all(where=space.prior.top > 0):
        line += " An urn with too few balls for the draws of an event gives that event no chance."
    board = _Board(space, style)
    if isinstance(solution, Conditional):
        blocks = board.conditional(solution)
    else:
        blocks = board.joint_table(solution) if isinstance(solution, JointTable) else board.trait_table(solution, query)
    return [*masthead(scenario.title, "", line), *blocks]


class _Board:
    def __init__(self, space: SampleSpace, style: Style) -> None:
        self._space, self._style = space, style

    def _as_fraction(self, value: Fraction) -> bool:
        return self._style.exact or (not self._style.decimal and value.denominator < 10**20)

    def _decimal(self, value: Fraction) -> str:
        return self._style.probability(Probability.of(value))

    def _number(self, value: Fraction | None) -> str:
        if value is None:
            return ""
        return fraction_text(value) if self._as_fraction(value) else self._decimal(value)

    def _result(self, value: Fraction, *working: str) -> str:
        """3/5 x 2/4 = 3/10 (0.3000)"""
        text = " = ".join(dict.fromkeys([*working, self._number(value)]))
        return f"{text} ({self._decimal(value)})" if self._as_fraction(value) and value not in (0, 1) else text

    def conditional(self, solution: Conditional) -> Iterator[Block]:
        joint, given = solution.joint, solution.given
        working = self._draw_by_draw if len(self._space.urns) == 1 else self._averaged
        yield from working(joint)
        if given.events:
            yield from working(given)
            asked, both, known = map(sequence_text, (solution.asked, joint.events, given.events))
            rule = f"P({asked} | {known}) = P({both}) / P({known})"
            division = f"({self._number(joint.value)}) / ({self._number(given.value)})"
            yield Paragraph([rule, f"  = {self._result(solution.value, division)}"])

    def _draw_by_draw(self, chance: Chance) -> Iterator[Block]:
        rows, lines = [], []
        for number, (event, factor) in enumerate(zip(chance.events, chance.factors, strict=False), 1):
            text = self._number(factor.chance)
            if factor.balls and not self._style.decimal:
                text = "{}/{}".format(*factor.balls)
                lines = ["{}: {} of the {} balls.".format(event.text, *factor.balls)]
            rows.append((str(number), event.text, text, self._number(factor.so_far)))
        if len(chance.events) > 1:
            lines = []
            yield Table("", ("Draw", "Event", "Chance after those before", "Product so far"), rows, texts=[1])
        factors = " x ".join(row[2] for row in rows)
        yield Paragraph([*lines, f"P({sequence_text(chance.events)}) = {self._result(chance.value, factors)}"])

    def _averaged(self, chance: Chance) -> Iterator[Block]:
        names = self._space.traits["hypothesis"].values
        if len(names) <= self._style.top:
            columns = self._space.prior, chance.in_each_urn, chance.products
            rows = [(name, *(self._number(column.at(row)) for column in columns)) for row, name in enumerate(names)]
            footer = "Total", "1", "", self._number(chance.value)
            yield Table("", ("Hypothesis", "Prior", "Chance", "Product"), rows, footer)
        yield Paragraph([f"P({sequence_text(chance.events)}) = sum of prior x chance = {self._result(chance.value)}"])

    def trait_table(self, table: TraitTable, query: Query) -> Iterator[Block]:
        *rows, total = [(row.name, *map(self._number, row[1:])) for row in (*table.rows, table.total)]
        asked = sequence_text(query.asked)
        if not query.given:
            yield Table(f"P({asked})", (table.trait, "Probability"), [row[:2] for row in rows], total[:2])
            return
        remarks = ["" if self._style.decimal else self._decimal(row.posterior) for row in table.rows]
        title, bars = f"P({asked} | {sequence_text(query.given)})", [float(row.posterior) for row in table.rows]
        yield Table(title, (table.trait, *HEADER[1:]), rows, total, remarks=remarks, bars=bars)

    def joint_table(self, table: JointTable) -> Iterator[Block]:
        number, traits = self._number, f"{table.down} and {table.across}"
        rows = [
            (row, *map(number, cells.values()), number(table.row_totals[row])) for row, cells in table.cells.items()
        ]
        footer = "Total", *map(number, table.column_totals.values()), "1"
        yield Table(f"{table.down} by {table.across}", (table.down, *table.column_totals, "Total"), rows, footer)
        if not table.dependent:
            yield Paragraph([f"{traits} are independent: every cell is the product of its margins."])
            return
        row, column, product = table.dependent
        joint = f"P({row} and {column}) = {number(table.cells[row][column])}"
        margins = f"{number(table.row_totals[row])} x {number(table.column_totals[column])} = {number(product)}"
        yield Paragraph([f"{traits} are not independent: {joint}, but P({row}) x P({column}) = {margins}."])
