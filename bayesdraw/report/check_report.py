"""A scenario in words, for `check`."""

from collections.abc import Iterator

import numpy as np

from ..bayes import Belief
from ..labels import counted, listing
from ..model.draws import total_of
from ..model.matching import true_of, twins
from ..model.scenario import Scenario
from .blocks import Block, Heading, Paragraph
from .problem import observer_words, urns_table
from .style import Style
from .words import in_quotes, manner, matching, tally_words, urn_words

_SHOWN = 12


def check_report(scenario: Scenario) -> Iterator[Block]:
    hypotheses = scenario.hypotheses
    urns = hypotheses.urns if hypotheses else scenario.urn or scenario.require_hypotheses().urns
    lines = [f"Title: {scenario.title}", f"Balls are drawn {manner(urns)}.", _hidden(scenario)]
    lines += filter(None, [observer_words(urns.outcomes.observer)])
    if hypotheses is None:
        lines.append("There are no hypotheses, so this scenario is for `prob` alone.")
    else:
        lines.append(f"The outcomes are {hypotheses.outcomes}.")
        for rows in twins(hypotheses.urns)[:_SHOWN]:
            names = in_quotes(hypotheses.names(rows[:8]), len(rows))
            lines.append(f"{names} give every sequence the same chance, so no draws can tell them apart.")
        if scenario.observed is not None:
            seen = total_of(scenario.observed)
            which = f": {tally_words(hypotheses.outcomes, seen)}" if seen.total else ""
            lines.append(f"Observed: {counted(seen.total, 'real draw')}{which}.")
    yield Heading(f"{scenario.source} is valid")
    yield Paragraph(lines)
    if hypotheses:
        yield urns_table(counted(len(hypotheses), "hypothesis", "hypotheses"), Belief.of(hypotheses), Style(top=_SHOWN))


def _hidden(scenario: Scenario) -> str:
    urn, hypotheses = scenario.urn, scenario.hypotheses
    if urn is None:
        return "A simulation picks the hidden urn from the hypotheses, by their prior."
    if scenario.traits:
        balls = counted(int(urn.holding(np.array([0])).total[0]), "ball")
        return f"The urn holds {balls}, with the traits {listing(list(scenario.traits))}."
    if hypotheses is None:
        return f"The urn holds {urn_words(urn)}."
    if scenario.truth is not None:
        return f'The hidden urn is the hypothesis "{hypotheses.name(scenario.truth)}".'
    truth = next(true_of(urn, hypotheses.urns), None)
    return f"The hidden urn holds {urn_words(urn)}: {matching(hypotheses, truth)}."
