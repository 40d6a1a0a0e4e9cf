"""The problem, as a handout states it: the urns, the prior and the observer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

import numpy as np

from ..bayes import Belief
from ..labels import counted, listing
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Observer
from ..model.scenario import Scenario
from ..model.sources import AnyUrns
from ..numbers.numerals import value_text
from .blocks import Block, Paragraph, Table
from .figures import Figuring
from .style import Style
from .words import urn_words


def problem(prior: Belief, style: Style) -> Iterator[Block]:
    yield urns_table("The hypotheses", prior, style)
    if seen := observer_words(prior.hypotheses.outcomes.observer):
        yield Paragraph([seen])


def stated_urns(scenario: Scenario, hypotheses: Hypotheses | None, style: Style) -> Iterator[Block]:
    """For `prob`: these hypotheses, or else the file's urn."""
    if hypotheses:
        yield from problem(Belief.of(hypotheses), style)
        return
    assert scenario.urn
    if not scenario.traits:
        yield Paragraph(
            [f"The urn holds {urn_words(scenario.urn)}. {observer_words(scenario.urn.outcomes.observer)}".strip()]
        )
        return
    counts = scenario.urn.holding(np.arange(scenario.urn.outcomes.size)).amounts[:, 0].tolist()
    if len(counts) > style.top:
        kinds = [(name, _values_words(values, counts)) for name, values in scenario.traits.items()]
        yield Table(f"The urn holds {counted(sum(counts), 'ball')}", ("Trait", "Balls"), kinds, texts=[1])
        return
    rows = list(zip(*scenario.traits.values(), map(str, counts), strict=True))
    yield Table("The urn", (*scenario.traits, "Balls"), rows, texts=range(1, len(scenario.traits)))


def _values_words(values: Sequence[str], counts: Sequence[int]) -> str:
    """4 each of ace and king; 12 of face."""
    amounts: Counter[str] = Counter()
    for value, count in zip(values, counts, strict=True):
        amounts[value] += count
    alike = defaultdict(list)
    for value, amount in amounts.items():
        alike[amount].append(value)
    parts = (f"{n:,} {'each of' if len(some) > 1 else 'of'} {listing(some, 20)}" for n, some in alike.items())
    return "; ".join(islice(parts, 20)) + ("; ..." if len(alike) > 20 else "")


def urns_table(title: str, prior: Belief, style: Style) -> Table:
    column = Figuring(prior.hypotheses, style).of_hypotheses(prior)
    urns = [hypothesis_words(prior.hypotheses.urns, row) for row in column.rows.tolist()]
    rows = zip_longest(column.names, style.texts(column.cells, column.fractions), urns, fillvalue="")
    return Table(title, ("Hypothesis", "Prior", "Urn"), list(rows), texts=[2])


def hypothesis_words(urns: AnyUrns, row: int) -> str:
    """Its urn, with its own rule if the urns have several."""
    own, every = urns.urn(row).known_adds, urns.known_adds
    differs = own and any(every) and (len(every) > 1 or urns.unknown.any())
    return f"{urn_words(urns, row)}; add {min(own)}" if differs else urn_words(urns, row)


def observer_words(observer: Observer) -> str:
    pairs = [
        f"{ball} as " + " or ".join(f"{label} ({value_text(p)})" if p < 1 else label for label, p in seen.items())
        for ball, seen in islice(observer.seen_as.items(), 8)
    ]
    return f"The observer writes down {listing(pairs, total=len(observer.seen_as))}." if pairs else ""
