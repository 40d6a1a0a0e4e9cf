"""A run in words: how it starts, its summary, and what the hidden urn was."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..engine.estimates import Estimate
from ..engine.request import Request
from ..engine.result import Result
from ..engine.stopping import verdict_groups
from ..labels import counted, listing
from ..numbers.numerals import fraction_text, value_text
from .blocks import Block, Heading, Paragraph, Table
from .chance_tables import has_ranges, rates
from .charts import charts
from .curves import highest
from .doubts import doubts, furthest_words
from .style import Style, percent
from .tables import Tables
from .words import in_quotes, manner, masthead, matching, tally_words, target_words, turn_words, urn_words

_MOST_PREDICTED = 6
RANGES_NOTE = "Each row of a table is a range of the unknown chance. The ranges narrow as the draws pin it down."


def opening(request: Request) -> list[Block]:
    how, seed = manner(request.hypotheses.urns), request.seed
    sentences = [f"Simulated draws from a hidden urn, {how}. Seed {seed}." if request.hidden else f"Real draws, {how}."]
    if request.hidden and not request.real_draws:
        sentences.append(turn_words(request))
    if request.hidden and request.real_draws:
        sentences.append(f"Among them: {counted(request.real_draws, 'real draw')}.")
    if request.random_prior and not request.hidden:
        sentences.append(f"The random prior has seed {seed}.")
    if has_ranges(request.hypotheses):
        sentences.append(RANGES_NOTE)
    return masthead(request.scenario.title, request.scenario.description, " ".join(filter(None, sentences)))


def closing(result: Result, tables: Tables) -> list[Block]:
    """All that follows the last table."""
    prior = [] if result.draws else [tables.prior(result.belief)]
    return [*prior, *summary(result, tables), *(charts(result) if result.history else ()), *reveal(result.request)]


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


def reveal(request: Request) -> Iterator[Block]:
    if not (hidden := request.hidden):
        return
    if hidden.unknown[0]:
        what = f'The hidden urn was "{request.truth_name}", whose contents are random. To set them, use --truth.'
    else:
        held = "held" if all(urn.contents.counted[0] for urn in hidden.by_source.values()) else "had the chances"
        what = f"The hidden urn {held} {urn_words(hidden)}: {matching(request.hypotheses, request.truth)}."
    yield Paragraph([what, f"Repeat these draws with --seed {request.seed}."])


def summary(result: Result, tables: Tables) -> Iterator[Block]:
    result, style = tables.exactly(result.in_fractions) or result, tables.style
    hypotheses, seen = result.belief.hypotheses, result.belief.seen
    after = f"Summary after {counted(seen.total, 'draw')}"
    yield Heading(f"{after}: {tally_words(hypotheses.outcomes, seen)}" if 0 < len(seen.outcomes) <= 6 else after)
    yield from (Paragraph(lines, warning=True) for lines in doubts(result, style))
    findings = (_lone_chance,) if hypotheses.lone_unknown else (_leaders, _uneven, _factor, _credible)
    lines = [ending(result), *(line(result, style) for line in (*findings, _next, _evidence))]
    yield Paragraph([line for line in lines if line])
    yield from _estimates(result, style)
    if result.asked:
        rows = [
            (asked.condition, style.chance(asked.prior), style.chance(asked.posterior), style.ratio(asked.log2_factor))
            for asked in result.asked
        ]
        caption = "Each factor is that group against the rest."
        yield Table("", ("Asked", "Prior", "Posterior", "Bayes factor"), rows, caption=caption)


def _lone_chance(result: Result, style: Style) -> str:
    if not has_ranges(result.belief.hypotheses):
        return ""
    low, high = map(float, result.parameters["p"].interval)
    outcome, mass = result.belief.hypotheses.families[0].p_is, percent(result.request.mass)
    return f"With {mass} probability, the chance of {outcome} (p) is from {style.interval(low, high)}."


def _estimates(result: Result, style: Style) -> Iterator[Table]:
    hypotheses = result.belief.hypotheses
    header = "Mean", "SD", "Median", f"{percent(result.request.mass)} interval"
    rows = [(name, *_estimate(each, style)) for name, each in result.parameters.items() if name not in result.coarse]
    if rows and (len(hypotheses) > 1 or has_ranges(hypotheses)):
        yield Table("", ("Parameter", *header), rows, texts=[4])
    are_chances = (hypotheses.outcome_of(name) is not None for name in result.parameters)
    if result.chances and len(hypotheses.outcomes.sources) > 1:
        yield _rates(result, result.chances, style)
    elif result.chances and not (hypotheses.outcomes.size == 2 and any(are_chances)):
        before = Result(result.request, result.request.prior).next.values()
        moved = [abs(float(after.mean) - prior.value) for prior, after in zip(before, result.chances, strict=True)]
        shown = highest(np.array(moved), style.top).tolist()
        rows = [(hypotheses.outcomes.label(outcome), *_estimate(result.chances[outcome], style)) for outcome in shown]
        caption = f"The {len(shown):,} of {len(moved):,} that moved most." if len(shown) < len(moved) else ""
        yield Table("", ("Chance of", *header), rows, caption=caption, texts=[4])


def _rates(result: Result, chances: list[Estimate], style: Style) -> Table:
    """The sources side by side."""
    outcomes, seen = result.belief.hypotheses.outcomes, result.belief.seen
    every = np.array(rates(outcomes))
    shown = every[highest(np.array([float(chances[outcome].mean) for outcome in every]), style.top)].tolist()
    draws = {outcome: seen.count(np.array(own)).sum() for own in outcomes.by_source for outcome in own}
    best, rows = list(map(result.chance_of_highest, shown)), []
    for outcome, count, chance in zip(shown, seen.count(np.array(shown)), best, strict=True):
        mean, _, _, interval = _estimate(chances[outcome], style)
        last = style.probability(chance) if chance else ""
        rows.append((outcomes.label(outcome), f"{count:,} of {draws[outcome]:,}", mean, interval, last))
    header = "Rate of", "Seen", "Mean", f"{percent(result.request.mass)} interval", "Highest"
    caption = "Highest: the probability that this rate is above that of every other source."
    if len(shown) < len(every):
        caption += f" These are the top {len(shown):,} of {len(every):,}."
    return Table("", header, rows, caption=caption, texts=[3])


def _names(result: Result, rows: np.ndarray) -> str:
    return in_quotes(result.belief.hypotheses.names(rows[:8]), len(rows))


def _leaders(result: Result, style: Style) -> str:
    leaders, posterior = result.leaders, result.belief.posterior.share(result.leaders[:1])
    if posterior.certain:
        return f"Most probable: {_names(result, leaders)}, the only hypothesis that is possible."
    if len(leaders) == 1:
        return f"Most probable: {_names(result, leaders)}, at {style.chance(posterior)}."
    names = f"{len(leaders):,} hypotheses" if len(leaders) > 8 else _names(result, leaders)
    return f"Most probable: {names} tie, at {style.chance(posterior)} each."


def _uneven(result: Result, style: Style) -> str:
    """An `unknown` that leads does not say by its name what is odd about the draws."""
    hypotheses = result.belief.hypotheses
    several = any(len(own) > 2 for own in hypotheses.outcomes.by_source)
    if not (result.draws and several and hypotheses.urns.unknown[result.leaders[0]]):
        return ""
    return f"Furthest from what was expected: {furthest_words(result, style)}."


def _factor(result: Result, style: Style) -> str:
    if result.runner_up is None or not result.draws:
        return ""
    leader, other = result.belief.hypotheses.names([result.leaders[0], result.runner_up])
    log2 = result.log2_factor(result.leaders[0], result.runner_up)
    times = f"{style.ratio(log2)} times as" if abs(log2) > 1e-12 else "just as"
    prior = " It leads by its prior." if log2 < -1e-12 and len(result.leaders) == 1 else ""
    return f'Bayes factor: the draws are {times} likely under "{leader}" as under "{other}".{prior}'


def _credible(result: Result, style: Style) -> str:
    size = len(result.belief.hypotheses)
    if size < 3 or result.runner_up is None:
        return ""
    rows = result.credible_set
    names = _names(result, rows) if len(rows) <= 8 else f"{len(rows):,} of the {size:,} hypotheses"
    held = style.chance(result.belief.posterior.share(rows))
    return f"{percent(result.request.mass)} credible set: {names}, holding {held}."


def _next(result: Result, style: Style) -> str:
    label = result.belief.hypotheses.outcomes.label
    chances = {label(outcome): chance for outcome, chance in result.next.items() if chance.possible}
    if len(chances) <= _MOST_PREDICTED:
        parts = [f"{name} at {style.chance(chance)}" for name, chance in chances.items()]
        return f"Next draw: {', '.join(parts)}." if parts else ""
    best = max(chances.values(), key=lambda chance: chance.log2)
    likeliest = [name for name, chance in chances.items() if chance.log2 > best.log2 - 1e-12]
    each = " each" if len(likeliest) > 1 else ""
    return f"Next draw: most likely {listing(likeliest, 4)}, at {style.chance(best)}{each}."


def _evidence(result: Result, style: Style) -> str:
    chance = style.probability(result.evidence)
    return f"Evidence: these draws, in one order, had a prior chance of {chance}." if result.draws else ""


def _estimate(estimate: Estimate, style: Style) -> tuple[str, ...]:
    wide, (low, high) = style.resolving(float(estimate.mean), estimate.sd), estimate.interval
    if isinstance(estimate.median, Fraction):
        median, interval = value_text(estimate.median), f"{value_text(Fraction(low))} to {value_text(Fraction(high))}"
        wide = wide if len(median) > 5 else style._replace(digits=style.figures)
    else:
        median, interval = wide.number(estimate.median), style.interval(float(low), float(high))
    exact = style.exact and isinstance(estimate.mean, Fraction)
    mean = fraction_text(Fraction(estimate.mean)) if exact else wide.number(float(estimate.mean), 1e15)
    return mean, style.number(estimate.sd, 1e15), median, interval
