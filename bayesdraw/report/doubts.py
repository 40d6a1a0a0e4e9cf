"""What a summary says first: that no hypothesis fits the draws, or that a grid is too coarse for them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..engine.fit import Fit, surprises
from ..engine.result import Result
from ..labels import listing
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes, range_text
from ..model.scenario import Scenario
from ..numbers.numerals import value_text
from .style import Style

_MOST_SURPRISES = 3


def doubts(result: Result, style: Style) -> Iterator[list[str]]:
    """The lines of each."""
    if result.fit and result.fit.poor:
        yield _poor_fit(result, result.fit, style)
    for name, step in result.coarse.items():
        yield _coarse(result, name, step)


def _poor_fit(result: Result, fit: Fit, style: Style) -> list[str]:
    hypotheses, leader = result.belief.hypotheses, int(result.leaders[0])
    ratio = style.ratio(fit.log2_ratio)
    return [
        "No hypothesis fits these draws, so do not rely on the posteriors.",
        f"An urn of unknown contents makes them {ratio} times as likely as the best hypothesis does.",
        f'Furthest from what "{hypotheses.name(leader)}" expects: {furthest_words(result, style)}.',
        *(() if style.handout else _advice(result.request.scenario, hypotheses, fit.best_weight)),
    ]


def _advice(scenario: Scenario, hypotheses: Hypotheses, weight: int) -> list[str]:
    if scenario.add or hypotheses.urns.removes or hypotheses.outcomes.observer.scale > 1:  # `unknown` would be refused
        return ["Check the draws, or add hypotheses with other contents."]
    contents = "any contents" if weight == 1 else "other contents that are nearly even"
    return [
        f"To allow for {contents}, add this to the hypotheses:",
        "  " + scenario.new_entry % ("something else", _unknown(hypotheses.outcomes, weight)),
    ]


def _unknown(outcomes: Outcomes, weight: int) -> str:
    """As YAML."""
    if not outcomes.sources:
        return _one_unknown(outcomes.stretches, weight)
    labels = ([outcomes.bare(outcomes.label(outcome)) for outcome in own] for own in outcomes.by_source)
    urns = (
        f"{_yaml_text(source)}: {{{_one_unknown(own, weight)}}}"
        for source, own in zip(outcomes.sources, labels, strict=True)
    )
    return f"urns: {{{', '.join(urns)}}}"


def _one_unknown(labels: Sequence[str | range], weight: int) -> str:
    keys = [range_text(key) if isinstance(key, range) else _yaml_text(key) for key in labels]
    if weight == 1:
        return f"unknown: [{', '.join(keys)}]"
    return f"unknown: {{{', '.join(f'{key}: {weight}' for key in keys)}}}"


def _yaml_text(label: str) -> str:
    from json import dumps

    return label if re.fullmatch(r"\w+( \w+)*", label) and not label[0].isdigit() else dumps(label, ensure_ascii=False)


def _coarse(result: Result, name: str, step: Fraction) -> list[str]:
    hypotheses = result.belief.hypotheses
    lines = [
        f"The grid of {name} is too coarse: the posterior is narrower than its step of {value_text(step)}.",
        f"So there is no interval for {name}, and the rest holds only if it lies exactly on the grid.",
        f"Write a smaller step, such as {value_text(step / 100)}.",
    ]
    plain = hypotheses.urns.fixed and hypotheses.outcomes.observer.scale == 1 and not hypotheses.outcomes.sources
    if plain and hypotheses.outcome_of(name) is not None:
        entry = result.request.scenario.new_entry.partition("  #")[0] % ("any value", _unknown(hypotheses.outcomes, 1))
        lines += ["Or replace the grid with this, which starts with every value equally likely:", f"  {entry}"]
    return lines


def furthest_words(result: Result, style: Style) -> str:
    """1 (0 seen, 95 expected): the outcomes that surprise the leader most."""
    hypotheses = result.belief.hypotheses
    label, urn = hypotheses.outcomes.label, hypotheses.urns.urn(int(result.leaders[0]))
    found = surprises(urn, result.belief.seen, _MOST_SURPRISES)
    return listing([f"{label(s.outcome)} ({s.seen:,} seen, {style.number(s.expected, 1e15)} expected)" for s in found])
