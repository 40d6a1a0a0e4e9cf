"""The steps of a run, in the view that was asked for."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from ..bayes import Belief, Steps
from ..errors import CallError, Place
from ..model.draws import NOTHING
from ..model.hypotheses import Hypotheses
from . import textbook
from .blocks import BLANK, Block, Branch, Table, Tree
from .chance_tables import has_ranges, outcome_table
from .figures import Figures, Figuring, step_title
from .style import Style
from .tables import DECIMAL, bayes_table, prior_table

VIEWS: dict[str, Callable[[Figures, Style], list[Block]]] = {
    "table": lambda figures, style: [bayes_table(figures, style)],
    "tree": textbook.tree,
    "counts": textbook.counts,
    "odds": textbook.odds,
}


def has_bayes_table(hypotheses: Hypotheses) -> bool:
    """A lone `unknown` has one only if its rows can be ranges of one chance."""
    return has_ranges(hypotheses) or not hypotheses.lone_unknown


class Views(Figuring):
    def __init__(self, hypotheses: Hypotheses, style: Style, mass: Fraction = Fraction(95, 100)) -> None:
        super().__init__(hypotheses, style)
        self._mass = mass
        if style.view != "table" and not has_bayes_table(hypotheses):
            cause = "the only hypothesis has several unknown chances, so there are no rivals to show in that view"
            raise CallError(cause, "Leave out --view, or add another hypothesis.", Place("--view"))

    def prior(self, belief: Belief) -> Table:
        if has_bayes_table(self.hypotheses):
            return prior_table(self.before(belief), self.style)
        return outcome_table("Before any draw", belief, NOTHING, self.style, self._mass)

    def shown(self, steps: Steps) -> Iterator[list[Block]]:
        """The blocks of each step. The first has its title."""
        each: Iterable[list[Block]]
        if has_bayes_table(self.hypotheses):
            each = (VIEWS[self.style.view](figures, self.style) for figures in self.of(steps))
        else:
            parts = ((step_title(steps, i), steps.beliefs.at(i), steps.batch.at(i)) for i in range(len(steps)))
            each = ([outcome_table(*part, self.style, self._mass)] for part in parts)
        return ([blanked(blocks[0])] for blocks in each) if self.style.worksheet else iter(each)


def blanked(block: Block) -> Block:
    """With a blank in place of each number that a student can work out."""
    if isinstance(block, Tree):
        return block._replace(branches=list(map(_blank_branch, block.branches)))
    assert isinstance(block, Table)
    header = [heading for heading in block.header if heading != DECIMAL and not heading.endswith(" interval")]
    rows = [(row[0], *[BLANK] * (len(header) - 1)) for row in block.rows]
    footer = [*block.footer[:1], *(BLANK if cell else "" for cell in block.footer[1 : len(header)])]
    return Table(block.title, header, rows, footer, block.caption)


def _blank_branch(branch: Branch) -> Branch:
    twigs = list(map(_blank_branch, branch.branches))
    return branch._replace(chance=BLANK, branches=twigs, product=BLANK if branch.product else "")
