"""A scenario in words, for `check`."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..bayes import Belief
from ..engine.comparing import top_rows
from ..labels import counted, listing
from ..model.draws import total_of
from ..model.hypotheses import Hypotheses
from ..model.matching import true_of, twins
from ..model.scenario import Scenario
from ..model.sources import AnyUrns
from ..numbers.numerals import value_text
from .blocks import Block, Heading, Paragraph, Table
from .style import Style
from .tables import Tables
from .words import in_quotes, known_adds, manner, matching, tally_words, urn_words

_SHOWN = 12


def check_report(scenario: Scenario) -> Iterator[Block]:
    hypotheses = scenario.hypotheses
    urns = hypotheses.urns if hypotheses else scenario.urn or scenario.require_hypotheses().urns
    lines = [f"Title: {scenario.title}", f"Balls are drawn {manner(urns)}.", _hidden(scenario)]
    if seen_as := urns.outcomes.observer.seen_as:
        pairs = [
            f"{ball} as " + " or ".join(f"{label} ({value_text(p)})" if p < 1 else label for label, p in seen.items())
            for ball, seen in islice(seen_as.items(), 8)
        ]
        lines.append(f"The observer writes down {listing(pairs, total=len(seen_as))}.")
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
        yield _hypotheses(hypotheses)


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


def _hypotheses(hypotheses: Hypotheses) -> Table:
    belief = Belief.of(hypotheses)
    priors = (
        [(hypotheses.name(0), "1")]
        if len(hypotheses) == 1
        else Tables(hypotheses, Style(top=_SHOWN)).prior(belief).rows
    )
    urns = [_urn(hypotheses.urns, row) for row in top_rows(belief.as_beliefs(), _SHOWN)[0].tolist()]
    rows = [(*row, urn) for row, urn in zip(priors, [*urns, ""], strict=False)]
    return Table(counted(len(hypotheses), "hypothesis", "hypotheses"), ("Hypothesis", "Prior", "Urn"), rows, texts=[2])


def _urn(urns: AnyUrns, row: int) -> str:
    """With its own rule, if the urns have several."""
    own, every = known_adds(urns.urn(row)), known_adds(urns)
    differs = own and any(every) and (len(every) > 1 or urns.unknown.any())
    return f"{urn_words(urns, row)}; add {own[0]}" if differs else urn_words(urns, row)
