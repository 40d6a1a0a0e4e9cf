"""The summary of a run. It leads with what was asked, or else with the leader."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..engine.result import Asked, Result
from ..labels import counted, listing
from ..numbers.numerals import value_text
from ..numbers.probabilities import Probability
from .blocks import Block, Heading, Paragraph, maths
from .chance_tables import has_ranges
from .doubts import doubts, furthest_words
from .estimate_tables import estimate_tables, rates_table
from .figures import Figuring
from .style import Style, percent
from .words import ending, in_quotes, tally_words

_MOST_PREDICTED = 6
_MOST_STRETCHES = 3


def summary(result: Result, figuring: Figuring) -> Iterator[Block]:
    result, style = figuring.exactly(result.in_fractions) or result, figuring.style
    hypotheses, seen = result.belief.hypotheses, result.belief.seen
    after = f"Summary after {counted(seen.total, 'draw')}" if seen.total else "Summary before any draw"
    yield Heading(f"{after}: {tally_words(hypotheses.outcomes, seen)}" if 0 < len(seen.outcomes) <= 4 else after)
    yield from (Paragraph(lines, warning=True) for lines in doubts(result, style))
    wanted = [ending(result), *(line for asked in result.asked for line in _answer(asked, result.draws, style))]
    findings = (_lone_chance,) if hypotheses.lone_unknown else (_leaders, _factor, _uneven, _credible)
    others = [line(result, style) for line in findings]
    rates = rates_table(result, style)
    others += [] if rates else _next(result, style)  # a rate's mean is its chance on the next draw
    paragraphs = [list(filter(None, lines)) for lines in ([wanted, others] if result.asked else [wanted + others])]
    yield from map(Paragraph, filter(None, paragraphs))
    yield from [rates] if rates else ()
    yield from estimate_tables(result, style)


def _chance(chance: Probability, style: Style) -> str:
    return maths(style.chance(chance))


def _answer(asked: Asked, draws: int, style: Style) -> list[str]:
    now = f'"{asked.condition}" has a probability of {_chance(asked.posterior, style)}'
    if not draws:
        return [f"{now}."]
    lines = [f"{now}. Its prior was {_chance(asked.prior, style)}."]
    if math.isfinite(asked.log2_factor):
        sides = ("it is true", "it is false") if asked.log2_factor >= 0 else ("it is false", "it is true")
        lines.append(_factor_words(abs(asked.log2_factor), *sides, style))
    return lines


def _factor_words(log2: float, favoured: str, other: str, style: Style) -> str:
    times = f"{maths(style.ratio(log2))} times as" if log2 > 1e-12 else "just as"
    return f"Bayes factor: the draws are {times} likely if {favoured} as if {other}."


def _lone_chance(result: Result, style: Style) -> str:
    if not has_ranges(result.belief.hypotheses):
        return ""
    low, high = map(float, result.parameters["p"].interval)
    outcome, mass = result.belief.hypotheses.families[0].p_is, percent(result.request.mass)
    return f"With {mass} probability, the chance of {outcome} (p) is from {style.interval(low, high)}."


def _names(result: Result, rows: np.ndarray) -> str:
    return in_quotes(result.belief.hypotheses.names(rows[:8]), len(rows))


def _leaders(result: Result, style: Style) -> str:
    leaders, posterior = result.leaders, result.belief.posterior.share(result.leaders[:1])
    if posterior.certain:
        return f"Most probable: {_names(result, leaders)}, the only hypothesis that is possible."
    if len(leaders) == 1:
        return f"Most probable: {_names(result, leaders)}, at {_chance(posterior, style)}."
    names = f"{len(leaders):,} hypotheses" if len(leaders) > 4 else _names(result, leaders)
    return f"Most probable: {names} tie, at {_chance(posterior, style)} each."


def _uneven(result: Result, style: Style) -> str:
    """An `unknown` that leads does not say by its name what is odd about the draws."""
    hypotheses = result.belief.hypotheses
    several = any(len(own) > 2 for own in hypotheses.outcomes.by_source)
    if not (result.draws and several and hypotheses.urns.unknown[result.leaders[0]]):
        return ""
    return f"Furthest from what was expected: {furthest_words(result, style)}."


def _factor(result: Result, style: Style) -> str:
    """Between the first two, the way round that is above 1. Between values of one grid, it would only tell its step."""
    hypotheses, leader, other = result.belief.hypotheses, int(result.leaders[0]), result.runner_up
    if other is None or not result.draws:
        return ""
    family, rows = next(entry for entry in hypotheses.entries() if leader < entry[1].stop)
    asked = len(hypotheses) == 2 and any(math.isfinite(each.log2_factor) for each in result.asked)
    if asked or (family.size > 2 and rows.start <= other < rows.stop):
        return ""
    log2, names = result.log2_factor(leader, other), [f'"{name}"' for name in hypotheses.names([leader, other])]
    if log2 > -1e-12:
        return _factor_words(log2, names[0], names[1], style)
    why = f" {names[0]} leads by its prior." if len(result.leaders) == 1 else ""
    return _factor_words(-log2, names[1], names[0], style) + why


def _credible(result: Result, style: Style) -> str:
    size = len(result.belief.hypotheses)
    if size < 3 or len(rows := result.credible_set) == 1:  # then it is just the leader
        return ""
    many = f"{len(rows):,} of the {size:,} hypotheses" if len(rows) < size else f"all {size:,} hypotheses"
    names = _names(result, rows) if len(rows) <= 8 else many
    held = result.belief.posterior.share(rows)
    rest = "Nothing else is possible." if held.certain else f"Its probability is {_chance(held, style)}."
    return f"{percent(result.request.mass)} credible set: {_by_ends(result, rows) or names}. {rest}"


def _by_ends(result: Result, rows: np.ndarray) -> str:
    """p from 0.4 to 0.75, where one parameter tells the hypotheses apart and a few stretches of it make up the set."""
    hypotheses = result.belief.hypotheses
    if len(hypotheses.parameters) != 1 or len(hypotheses.families) > 1:
        return ""
    [(name, values)] = hypotheses.parameters.items()
    order, inside = values.ascending(len(hypotheses)), np.zeros(len(hypotheses), bool)
    inside[rows] = True
    edges = np.flatnonzero(np.diff(inside[order], prepend=False, append=False)).reshape(-1, 2)
    if len(edges) > _MOST_STRETCHES:
        return ""
    ends = [[values.at(int(row)) for row in order[[start, stop - 1]]] for start, stop in edges.tolist()]
    return f"{name} " + listing([_stretch(low, high) for low, high in ends])


def _stretch(low: Fraction, high: Fraction) -> str:
    return f"at {value_text(low)}" if low == high else f"from {value_text(low)} to {value_text(high)}"


def _next(result: Result, style: Style) -> list[str]:
    """The user picks the source, so with many outcomes each source has a line of its own."""
    outcomes, chances = result.belief.hypotheses.outcomes, {i: p for i, p in result.next.items() if p.possible}
    parts = [range(outcomes.size)] if len(chances) <= _MOST_PREDICTED else outcomes.by_source[:_MOST_PREDICTED]
    each = ({outcomes.label(i): chance for i, chance in chances.items() if i in part} for part in parts)
    return [f"Next draw: {_prediction(own, style)}." for own in each if own]


def _prediction(chances: dict[str, Probability], style: Style) -> str:
    if len(chances) <= _MOST_PREDICTED:
        return ", ".join(f"{name} at {_chance(chance, style)}" for name, chance in chances.items())
    best = max(chances.values(), key=lambda chance: chance.log2)
    likeliest = [name for name, chance in chances.items() if chance.log2 > best.log2 - 1e-12]
    lead, each = "" if len(likeliest) == len(chances) else "most likely ", " each" if len(likeliest) > 1 else ""
    return f"{lead}{listing(likeliest, 4)}, at {_chance(best, style)}{each}"
