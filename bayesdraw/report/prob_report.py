"""The answers of `prob`: what was drawn from, and then a chance with its working, or a table."""

from collections.abc import Iterator
from fractions import Fraction

from ..engine.branches import NoTree
from ..engine.probability import Conditional, JointTable, Solution, TraitRow, TraitTable
from ..labels import counted, listing
from ..model.events import Query, Same, Statement, Total, simple_parts
from ..model.hypotheses import Hypotheses
from ..model.scenario import Scenario
from ..model.space import SampleSpace
from ..numbers.numerals import value_text
from .blocks import Block, Paragraph, Table, maths
from .board import Board, run_name, runs
from .case_tables import case_table
from .prob_tree import prob_tree
from .prob_working import Working
from .problem import stated_urns
from .style import Style
from .tables import HEADER
from .words import manner, masthead, tally_words


def prob_report(
    scenario: Scenario,
    hypotheses: Hypotheses | None,
    space: SampleSpace,
    query: Query,
    solution: Solution,
    style: Style,
) -> list[Block]:
    board = Board(style)
    if isinstance(solution, Conditional):
        blocks = _conditional(space, query, solution, board)
    elif style.view == "tree":
        raise NoTree("a table has no tree", "Ask about one event, such as  red then blue.")
    elif isinstance(solution, JointTable):
        blocks = _joint_table(solution, board)
    elif isinstance(query.asked, Total):
        blocks = _distribution(solution, query.asked, query.given, space, board)
    else:
        blocks = _trait_table(solution, query, board)
    stated = [*stated_urns(scenario, hypotheses, style), *_task(query)] if style.handout else []
    return [*masthead(scenario, " ".join(_setting(space, query)), described=False), *stated, *blocks]


def _task(query: Query) -> Iterator[Block]:
    if isinstance(query.asked, Statement):
        yield Paragraph([f"Find P({query.asked.text}{f' | {query.given.text}' if query.given else ''})."])


def _setting(space: SampleSpace, query: Query) -> Iterator[str]:
    weights = "posterior" if space.seen.total else "prior"
    source = f"a hypothesis's urn, picked by the {weights}" if len(space.urns) > 1 else "the urn"
    more = "more draw" if space.seen.total else "draw"
    draws = f"One {more}" if query.draws == 1 else f"{counted(query.draws, more)} {manner(space.urns)}"
    is_unknown = len(space.urns) == 1 and space.urns.contents.unknown[0]
    if space.seen.total:
        yield f"Seen so far: {tally_words(space.outcomes, space.seen)}."
    yield f"{draws} from {'an urn of unknown contents' if is_unknown else source}."
    if space.source is not None:
        yield f"The source is {space.outcomes.sources[space.source]}."
    if is_unknown and (query.draws > 1 or space.seen.total):
        yield f"The weights are {_weights(space)}."
        yield "An outcome's chance is its share, and each draw adds 1 to its weight."
    if not space.lasts(query.draws):
        yield "An urn with too few balls for the draws of an event gives that event no chance."
    statements = [each for each in (query.asked, query.given) if isinstance(each, Statement)]
    if query.draws > 1 and statements == [query.asked] and statements[0].draws == 1:
        yield 'The query is about the first draw alone. For them all, ask as in "at least 1 ..." or "all ...".'
    if query.draws > 2 and any(isinstance(part, Same) for each in statements for part in simple_parts(each)):
        yield f'"same" means that all {query.draws:,} are alike.'


def _weights(space: SampleSpace) -> str:
    """Of a lone `unknown`, after the draws seen."""
    labels = space.traits["outcome"].first(4)
    amounts = (value_text(space.urns.as_written(int(amount))) for amount in space.amounts[:, 0])
    parts = [f"{amount} for {label}" for label, amount in zip(labels, amounts, strict=False)]
    return listing(parts, total=len(space.amounts))


def _conditional(space: SampleSpace, query: Query, solution: Conditional, board: Board) -> Iterator[Block]:
    joint, given = solution.joint, solution.given
    if board.style.view == "tree":
        yield from prob_tree(space, query, solution, board)
    else:
        for chance in filter(None, (joint, given)):
            yield from Working(space, board, titled=given is not None).of(chance)
    if given:
        known = given.statement.text
        rule = f"P({joint.statement.text}) / P({known})"
        division = f"({board.number(joint.value)}) / ({board.number(given.value)})"
        yield Paragraph(board.equation(f"P({solution.asked.text} | {known})", [rule, division], solution.value))


def _trait_table(table: TraitTable, query: Query, board: Board) -> Iterator[Block]:
    asked = query.asked.text
    if query.given:
        yield _bayes_table(f"P({asked} | {query.given.text})", table, table.rows, board)
        return
    names, priors, *_ = zip(*table.rows, table.total, strict=True)
    *rows, total = zip(names, board.each(priors), strict=True)
    yield Table(f"P({asked})", (table.trait, "Probability"), rows, total)


def _bayes_table(title: str, table: TraitTable, rows: list[TraitRow], board: Board) -> Table:
    names, *columns = zip(*rows, table.total, strict=True)
    *cells, total = zip(names, *map(board.each, columns), strict=True)
    posteriors = [row.posterior for row in rows]
    return board.with_bars(Table(title, (table.trait, *HEADER[1:]), cells, total), posteriors, Fraction(1))


def _distribution(
    table: TraitTable, total: Total, given: Statement | None, space: SampleSpace, board: Board
) -> Iterator[Block]:
    weighed = table.weighed
    assert weighed
    if given:
        tops = [int(float(row.posterior) * 2**60) for row in table.rows]
        parts = (table.rows[part] for part in runs(tops, board.style.top))
        rows = [table.pooled(run_name(part[0].name, part[-1].name), part) for part in parts]
        yield _bayes_table(f"P({total.text} | {given.text})", table, rows, board)
    elif cases := case_table(space, weighed, board, f"P({total.text})"):
        yield cases
    if (mean := table.mean) is not None:
        text = board.style.number(float(mean))
        if board.style.exact or (mean.denominator < 10_000 and not board.style.decimal):
            text = f"{value_text(mean)} ({text})" if "/" in value_text(mean) else value_text(mean)
        yield Paragraph([f"The mean is {text}."])


def _joint_table(table: JointTable, board: Board) -> Iterator[Block]:
    number, traits = board.number, f"{table.down} and {table.across}"
    rows = [(row, *map(number, cells.values()), number(table.row_totals[row])) for row, cells in table.cells.items()]
    footer = "Total", *map(number, table.column_totals.values()), "1"
    yield Table(f"{table.down} by {table.across}", (table.down, *table.column_totals, "Total"), rows, footer)
    if not table.dependent:
        yield Paragraph([f"{traits} are independent: every cell is the product of its margins."])
        return
    row, column, product = table.dependent
    joint = f"P({row} and {column}) = {maths(number(table.cells[row][column]))}"
    margins = maths(f"{number(table.row_totals[row])} x {number(table.column_totals[column])}", number(product))
    yield Paragraph([f"{traits} are not independent: {joint}, but P({row}) x P({column}) = {margins}."])
