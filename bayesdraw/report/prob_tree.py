"""A chance of `prob`, worked out on a tree of the draws."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..engine.branches import Path, paths_of
from ..engine.probability import Conditional
from ..engine.working import Chance
from ..model.events import Query
from ..model.space import SampleSpace
from .blocks import Block, Branch, Paragraph, Tree
from .board import Board

_MOST_TERMS = 6  # in a sum that is written out


def prob_tree(space: SampleSpace, query: Query, solution: Conditional, board: Board) -> Iterator[Block]:
    paths = paths_of(space, query)
    products = board.column([path.branches[-1].so_far for path in paths])
    caption = f"The marked paths are those with: {solution.joint.statement.text}."
    yield Tree("", _branches(list(zip(paths, products, strict=True)), 0, board), caption)

    def summed(chance: Chance, terms: list[str]) -> Paragraph:
        steps = [" + ".join(terms)] if 1 < len(terms) <= _MOST_TERMS else []
        return Paragraph(board.equation(f"P({chance.statement.text})", steps, chance.value))

    given = [(path, product) for path, product in zip(paths, products, strict=True) if path.given]
    yield summed(solution.joint, [product for path, product in given if path.asked])
    if solution.given:
        yield summed(solution.given, [product for _, product in given])


def _branches(paths: Sequence[tuple[Path, str]], draw: int, board: Board) -> list[Branch]:
    """Of these paths, which agree before this draw."""
    found = []
    for label, alike in groupby(paths, lambda pair: pair[0].branches[draw].event.text):
        (path, product), *_ = below = list(alike)
        chance = board.factor(path.branches[draw])
        if draw + 1 < len(path.branches):
            found.append(Branch(label, chance, _branches(below, draw + 1, board)))
        else:
            found.append(Branch(label, chance, (), product, path.asked and path.given))
    return found
