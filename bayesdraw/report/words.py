"""Phrases that several reports use."""

from fractions import Fraction
from itertools import islice

from ..engine.request import Target
from ..labels import counted, listing
from ..model.contents import Contents
from ..model.draws import Tally
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes, range_text
from ..model.urns import Urns
from ..numbers.numerals import value_text
from .blocks import Block, Heading, Paragraph
from .style import percent


def masthead(title: str, description: str, line: str) -> list[Block]:
    paragraphs = [Paragraph([" ".join(part.split())]) for part in description.split("\n\n") if part.strip()]
    return [Heading(title, main=True), *paragraphs, Paragraph([line])]


def manner(urns: Urns) -> str:
    return "with replacement" if urns.fixed else "without replacement"


def matching(name: str | None) -> str:
    return "none of the hypotheses" if name is None else f'the hypothesis "{name}"'


def urn_words(contents: Contents, row: int = 0) -> str:
    """3 red, 2 green and 1 blue."""
    items, parts = list(contents.items(row)), []
    scale = 1 if contents.counted[row] else int(contents.written_total[row])
    for label, amount in items[:8]:
        text = value_text(Fraction(amount, scale))
        if len(text) > 12:
            text = f"{amount / scale:.4g}"
        if isinstance(label, str):
            parts.append(f"{text} {label}")
        else:
            parts.append(f"{text} {'each of' if len(label) > 1 else 'numbered'} {range_text(label)}")
    return listing(parts, total=len(items))


def tally_words(outcomes: Outcomes, tally: Tally) -> str:
    """3 heads and 1 tails. Where a count would run into its label: 6 (3 times)."""
    parts = [(outcomes.label(outcome), count) for outcome, count in islice(tally.items(), 12)]
    wordy = all(text[:1].isalpha() for text, _ in parts)
    words = [f"{count:,} {text}" if wordy else f"{text} ({counted(count, 'time')})" for text, count in parts]
    return listing(words, 12, len(tally.outcomes))


def target_words(hypotheses: Hypotheses, target: Target, verb: str) -> str:
    name = "any hypothesis" if target.row is None else f'"{hypotheses.name(target.row)}"'
    return f"{name} {verb} {percent(target.level)}"


def marked(name: str, is_truth: bool) -> str:
    return f"{name} (truth)" if is_truth else name
