"""A scenario in words, for `check`."""

from __future__ import annotations

from collections.abc import Iterator

from ..engine.bayes import Belief
from ..model.draws import NOTHING
from ..model.hidden import Hidden
from ..model.hypotheses import Hypotheses
from ..model.labels import counted, listing
from ..model.numbers import value_text
from ..model.scenario import Scenario
from ..model.urn import Traits
from .blocks import Block, Heading, Paragraph, Table
from .numbers import Style
from .story import manner, matching
from .tables import Tables, tally_words, top_rows

_SHOWN = 12


def describe(scenario: Scenario) -> Iterator[Block]:
    hypotheses = scenario.hypotheses
    lines = [f"Title: {scenario.title}", f"Balls are drawn {manner(scenario.replacement)}.", _hidden(scenario)]
    if scenario.seen_as:
        pairs = [
            f"{ball} as " + " or ".join(f"{label} ({value_text(p)})" if p < 1 else label for label, p in seen.items())
            for ball, seen in list(scenario.seen_as.items())[:8]
        ]
        lines.append(f"The observer writes down {listing(pairs, total=len(scenario.seen_as))}.")
    if hypotheses is None:
        lines.append("There are no hypotheses, so this scenario is for `prob` alone.")
    else:
        lines.append(f"The outcomes are {hypotheses.urns.outcomes}.")
        if scenario.observed is not None:
            seen = sum((batch.tally for batch in scenario.observed), NOTHING)
            lines.append(
                f"Observed: {counted(seen.total, 'real draw')}{': ' * bool(seen.total)}{tally_words(hypotheses, seen)}."
            )
    yield Heading(f"{scenario.source} is valid")
    yield Paragraph(lines)
    if hypotheses:
        yield _hypotheses(hypotheses)


def _hidden(scenario: Scenario) -> str:
    hidden, hypotheses = scenario.hidden, scenario.hypotheses
    if hidden is None:
        return "A simulation picks the hidden urn from the hypotheses, by their prior."
    if isinstance(hidden, Traits):
        return f"The urn holds {counted(sum(hidden.counts), 'ball')}, with the traits {listing(list(hidden.values))}."
    if hypotheses is None:
        return f"The urn holds {hidden}."
    if isinstance(hidden, int):
        return f'The hidden urn is the hypothesis "{hypotheses.name(hidden)}".'
    truth = Hidden.of(hidden, hypotheses.urns).truth(hypotheses)
    return f"The hidden urn holds {hidden}: {matching(None if truth is None else hypotheses.name(truth))}."


def _hypotheses(hypotheses: Hypotheses) -> Table:
    belief = Belief.at_first(hypotheses)
    priors = Tables(hypotheses, Style(top=_SHOWN)).prior(belief).rows
    urns = [str(hypotheses.urn(row)) for row in top_rows(belief.log_posterior, _SHOWN).tolist()]
    rows = [(*row, urn) for row, urn in zip(priors, [*urns, ""], strict=False)]
    return Table(counted(len(hypotheses), "hypothesis", "hypotheses"), ("Hypothesis", "Prior", "Urn"), rows, texts=[2])
