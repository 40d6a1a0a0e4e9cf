"""A step as textbooks picture it: as a tree, as counts of cases, and as odds."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, cycle

import numpy as np

from ..numbers.numerals import integer_text
from ..numbers.probabilities import Probability
from ..numbers.rationals import Rationals
from .blocks import Block, Branch, Paragraph, Table, Tree, maths
from .figures import Figures
from .style import Style
from .tables import marked_rows, tally_caption

_MOST_BRANCHES = 4  # outcomes; beyond this, all that were not drawn share a branch
_MOST_TERMS = 4  # in a sum or in odds that are written out on one line
_MOST_CASES = 10**6  # that are taken to make every count whole
_FEWEST_SEEN = 1000  # cases that give the step, where the counts are rounded


def _drawn_words(figures: Figures) -> str:
    label = figures.steps.before.hypotheses.outcomes.label
    return "these counts" if figures.is_tally else label(int(figures.steps.batch.at(figures.step).outcomes[0]))


def _caption(figures: Figures) -> str:
    return tally_caption(figures) if figures.is_tally else ""


def tree(figures: Figures, style: Style) -> list[Block]:
    """The hypotheses, and then what each could have given. A row for all the others has only the branch taken."""
    names, fractions = figures.posterior.names, figures.posterior.fractions
    labels, taken, chances = _outcomes(figures)
    products = [prior.times(chance) for prior, row in zip(figures.prior, chances, strict=False) for chance in row]
    *ends, evidence = style.texts([*products, *figures.numerator[len(chances) :], figures.evidence], fractions)
    texts = style.texts(list(chain.from_iterable(chances)), fractions)
    paths = zip(cycle(labels), texts, ends, strict=False)
    twigs = [Branch(label, text, (), end, label == labels[taken]) for label, text, end in paths]
    twigs += [Branch(labels[taken], "", (), end, True) for end in ends[len(twigs) :]]
    branches = [
        Branch(names[row], prior, twigs[row * len(labels) : (row + 1) * len(labels)])
        for row, prior in enumerate(style.texts(figures.prior, fractions))
        if figures.prior[row].possible or style.worksheet  # a missing branch would give the step before away
    ]
    numerators = [twig.product for branch in branches for twig in branch.branches if twig.taken]
    total = " + ".join(numerators) if 1 < len(numerators) <= _MOST_TERMS else evidence
    row = figures.subject
    division = f"({ends[row * len(labels) + taken]}) / ({total})"
    answer = f"P({names[row]} | {labels[taken]}) = {maths(division, style.chance(figures.posterior.cells[row]))}"
    return [Tree(figures.title, branches, _caption(figures)), Paragraph([answer])]


def _outcomes(figures: Figures) -> tuple[list[str], int, list[list[Probability]]]:
    """The second branches: their labels, which was drawn, and their chances under each row."""
    before = figures.steps[figures.step : figures.step + 1].before
    names, drawn = before.hypotheses.outcomes, int(figures.steps.batch.at(figures.step).outcomes[0])
    own, rows = next(own for own in names.by_source if drawn in own), figures.posterior.rows
    if not figures.is_tally and len(own) <= _MOST_BRANCHES and len(rows):
        chances = before.hypotheses.urns.holding(np.array(own), before.seen).chances
        table = [Rationals(amounts, chances.bottom) for amounts in chances.top]
        each = [[Probability.of(column.at(row)) for column in table] for row in rows.tolist()]
        return list(map(names.label, own)), own.index(drawn), each
    other = "anything else" if len(own) != 2 else names.label(own[1 - own.index(drawn)])
    labels = [_drawn_words(figures), "any other counts" if figures.is_tally else other]
    return labels, 0, [[chance, chance.complement()] for chance in figures.likelihood]


def counts(figures: Figures, style: Style) -> list[Block]:
    """Natural frequencies: so many cases in all, so many for each hypothesis, and so many that give the step."""
    cases, count, about = _cases(figures, style)
    before, after = list(map(count, figures.prior)), list(map(count, figures.numerator))
    seen, what, posterior = count(figures.evidence), _drawn_words(figures), figures.posterior
    header = posterior.heading, f"Of {cases} cases", f"Give {what}", "Share of those"
    table = Table(figures.title, header, [], ("Total", cases, seen, "1"), _caption(figures))
    row = figures.subject
    name = f'"{posterior.names[row]}"'
    others = count(figures.evidence.times(posterior.cells[row].complement()))

    def roughly(number: str) -> str:
        return "fewer than 1" if number == "<1" else about + number

    story = (
        f"Of {cases} cases, {roughly(before[row])} are {name}, and {roughly(after[row])} of those give {what}. "
        f"So do {roughly(others)} others."
    )
    chance = maths(style.probability(posterior.cells[row]))
    share = f"So {name} has {roughly(after[row])} of the {seen} that give {what}: {chance}."
    columns = before, after, style.texts(posterior.cells, fractions=False)
    return [marked_rows(table, columns, posterior), Paragraph([story, share])]


def _cases(figures: Figures, style: Style) -> tuple[str, Callable[[Probability], str], str]:
    """How many cases to imagine; how to write a share of them; and the word "about", if that rounds."""
    shares = [cell.exact for cell in (*figures.prior, *figures.numerator)]
    least = math.lcm(*(share.denominator if share is not None else 0 for share in shares))
    whole = next((10**zeros for zeros in range(2, 7) if least and 10**zeros % least == 0), least)
    if 0 < whole <= _MOST_CASES:
        return f"{whole:,}", lambda share: f"{round(whole * share.value):,}", ""
    zeros = math.ceil(math.log10(_FEWEST_SEEN) - figures.evidence.log2 * math.log10(2))

    def rounded(share: Probability) -> str:
        log2 = share.log2 + zeros * math.log2(10)
        return style.power(log2) if log2 > 40 else f"{2**log2:,.0f}" if log2 >= -1 or not share.possible else "<1"

    return rounded(Probability(1, 0)), rounded, "about "


def odds(figures: Figures, style: Style) -> list[Block]:
    """Prior odds x likelihood ratio = posterior odds."""
    posterior = figures.posterior
    size = len(figures.likelihood)
    if posterior.fractions and size == len(posterior.names):
        before, ratio = _whole(figures.prior), _whole(figures.likelihood)
        after = [weight * times for weight, times in zip(before, ratio, strict=True)]
        columns = [list(map(integer_text, column)) for column in (before, ratio, after, _whole(posterior.cells))]
    else:  # each is set against one row: the last of two, as in "3 to 1", or else the leader
        base = (
            1 if size == 2 and posterior.cells[1].possible else max(range(size), key=lambda i: posterior.cells[i].log2)
        )
        each = figures.prior, figures.likelihood, posterior.cells
        columns = [[style.ratio(cell.log2 - column[base].log2) for cell in column] for column in each]
    header = posterior.heading, "Prior odds", "Likelihood ratio", "Posterior odds", "Probability"
    table = Table(figures.title, header, [], (), _caption(figures))
    blocks: list[Block] = [marked_rows(table, [*columns[:3], style.texts(posterior.cells, False)], posterior)]
    if size == len(posterior.names) <= _MOST_TERMS:
        prior, factor, *results = (" : ".join(column) for column in columns)
        blocks.append(
            Paragraph([f"Odds of {' to '.join(posterior.names)}: {maths(f'({prior}) x ({factor})', *results)}"])
        )
    return blocks


def _whole(cells: Sequence[Probability]) -> list[int]:
    """The smallest whole numbers in the same proportions."""
    return list(Rationals.of(*(cell.exact or Fraction(0) for cell in cells)).shares(math.inf).top.tolist())
