"""Phrases that several reports use."""

from collections.abc import Sequence
from itertools import islice

from ..engine.request import Request, Target
from ..engine.result import Result
from ..engine.stopping import verdict_groups
from ..labels import counted, listing
from ..model.draws import Tally
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes, range_text
from ..model.scenario import Scenario
from ..model.sources import AnyUrns, Sources
from ..model.urns import Urns
from ..numbers.numerals import value_text
from .blocks import Block, Heading, Paragraph
from .style import percent


def masthead(scenario: Scenario, line: str, described: bool = True) -> list[Block]:
    parts = scenario.description.split("\n\n") if described else []
    paragraphs = [Paragraph([" ".join(part.split())]) for part in parts if part.strip()]
    return [Heading(scenario.title, True, "bundled" if scenario.bundled else ""), *paragraphs, Paragraph([line])]


def manner(urns: AnyUrns) -> str:
    add, *others = urns.known_adds or {0}
    if others or (add and urns.unknown.any()):
        return "by each hypothesis's own rule"
    if add > 0:
        return f"putting each ball back with {add:,} more like it"
    return "without replacement" if add else "with replacement"


def matching(hypotheses: Hypotheses, row: int | None) -> str:
    """Which hypothesis is true of an urn that was given by its contents."""
    if row is None:
        return "none of the hypotheses"
    verb = "one of the urns that the hypothesis {} allows" if hypotheses.urns.unknown[row] else "the hypothesis {}"
    return verb.format(f'"{hypotheses.name(row)}"')


def urn_words(urns: AnyUrns, row: int = 0) -> str:
    """3 red and 1 blue for A; 1 red and 3 blue for B."""
    if not isinstance(urns, Sources):
        return _contents_words(urns, row)
    each = {source: _contents_words(urn, row) for source, urn in islice(urns.by_source.items(), 8)}
    if urns.shared[row]:
        return f"{next(iter(each.values()))}, for every source"
    more = "; ..." if len(each) < len(urns.by_source) else ""
    return "; ".join(f"{words} for {source}" for source, words in each.items()) + more


def turn_words(request: Request) -> str:
    """Which sources a simulation draws from."""
    sources = request.hypotheses.outcomes.sources
    if request.source is not None:
        return f"Only the source {sources[request.source]} is used."
    if len(sources) < 2:
        return ""
    start = f", starting with {sources[request.first_turn]}" if request.so_far.total else ""
    return f"The sources {listing(sources)} take turns{start}."


def _contents_words(urns: Urns, row: int) -> str:
    """3 red, 2 green and 1 blue."""
    contents = urns.contents
    items, parts = list(contents.items(row)), []
    for label, amount in items[:8]:
        written = urns.as_written(amount, row)
        text = value_text(written)
        if len(text) > 12:
            text = f"{float(written):.4g}"
        elif not (contents.counted[row] or contents.unknown[row] or "/" in text):
            text = percent(written)
        numbered = "ball numbered" if text == "1" and contents.counted[row] else "numbered"
        if isinstance(label, str):
            parts.append(f"{text} {numbered} {label}" if label.isdecimal() else f"{text} {label}")
        else:
            parts.append(f"{text} {'each of' if len(label) > 1 else numbered} {range_text(label)}")
    words = listing(parts, total=len(items))
    return f"unknown, with the weights {words}" if contents.unknown[row] else words


def tally_words(outcomes: Outcomes, tally: Tally) -> str:
    """3 heads and 1 tails. Where a count would run into its label: "5" once and "6" 3 times."""
    parts = [(outcomes.label(outcome), count) for outcome, count in islice(tally.items(), 12)]
    wordy = all(text[:1].isalpha() for text, _ in parts)
    words = [f"{count:,} {text}" if wordy else f'"{text}" {_times(count)}' for text, count in parts]
    return listing(words, 12, len(tally.outcomes))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def target_words(hypotheses: Hypotheses, target: Target, verb: str) -> str:
    subject = target.subject
    name = subject.condition if isinstance(subject, Group) else None if subject is None else hypotheses.name(subject)
    return f'"{name}" {verb} {percent(target.level)}' if name else f"any hypothesis {verb} {percent(target.level)}"


def ending(result: Result) -> str:
    """Why the draws ended, if that is worth saying."""
    draws, until = counted(result.draws, "draw"), result.request.until
    nothing = "Nothing" if verdict_groups(until) else "No hypothesis"
    if result.reached:
        return f"Stopped after {draws}: {target_words(result.belief.hypotheses, result.reached, 'reached')}."
    if result.emptied:
        missed = f" {nothing} reached its threshold." if until else ""
        return f"The hidden urn was empty after {draws}; that is not used as evidence.{missed}"
    return f"{nothing} reached its threshold in {draws}." if until else ""


def marked(name: str, is_truth: bool) -> str:
    return f"{name} (truth)" if is_truth else name


def in_quotes(names: Sequence[str], total: int) -> str:
    """The first few of so many hypotheses or groups."""
    return listing([f'"{name}"' for name in names], total=total)
