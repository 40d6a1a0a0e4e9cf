"""A run in words: how it starts, its summary, and what the hidden urn was."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from ..engine.run import Run
from ..engine.summary import Chance, Estimate, Summary
from ..errors import TooLong
from ..model.labels import counted, listing
from ..model.numbers import fraction_text, value_text
from .blocks import Block, Heading, Paragraph, Table
from .curves import charts
from .numbers import Style, percent
from .tables import Tables, tally_words

_MOST_PREDICTED = 6


def masthead(title: str, description: str, line: str) -> list[Block]:
    paragraphs = [Paragraph([" ".join(part.split())]) for part in description.split("\n\n") if part.strip()]
    return [Heading(title, main=True), *paragraphs, Paragraph([line])]


def manner(replacement: bool) -> str:
    return "with replacement" if replacement else "without replacement"


def opening(run: Run) -> list[Block]:
    setting = run.setting
    how, seed = manner(setting.hypotheses.replacement), setting.seed
    if setting.hidden:
        line = f"Simulated draws from a hidden urn, {how}. Seed {seed}."
        line += f" Among them: {counted(run.real, 'real draw')}." * bool(run.real)
    else:
        line = f"Real draws, {how}." + (f" The random prior has seed {seed}." if seed is not None else "")
    return masthead(setting.title, setting.description, line)


def pages(run: Run, style: Style) -> Iterator[Iterator[Block] | list[Block]]:
    """A run's blocks, in the batches in which they become known."""
    tables, start = Tables(run.setting.hypotheses, style), opening(run)
    for steps in run:
        blocks = tables.of(steps)
        yield [*start, next(blocks)]
        yield blocks
        start = []
    if start:
        yield [*start, tables.prior(run.belief)]
    yield [*summary(run, tables), *(charts(run) if run.history else ()), *reveal(run)]


def ending(run: Run) -> str:
    """Why the draws ended, if that is worth saying."""
    rule, draws = run.setting.rule, counted(run.drawn, "draw")
    if rule and run.reached is not None:
        name = run.setting.hypotheses.name(run.reached)
        return f'Stopped after {draws}: "{name}" reached {percent(rule.level(run.reached))}.'
    missed = " No hypothesis reached its threshold." if rule else ""
    if run.emptied:
        return f"The hidden urn was empty after {draws}; that is not used as evidence.{missed}"
    return f"No hypothesis reached its threshold in {draws}." if rule else ""


def matching(name: str | None) -> str:
    return "none of the hypotheses" if name is None else f'the hypothesis "{name}"'


def reveal(run: Run) -> Iterator[Block]:
    if hidden := run.setting.hidden:
        verdict = matching(run.truth_name)
        held = "held" if hidden.urn.counted else "had the chances"
        yield Paragraph(
            [f"The hidden urn {held} {hidden.urn}: {verdict}.", f"Repeat these draws with --seed {run.setting.seed}."]
        )


def summary(run: Run, tables: Tables) -> Iterator[Block]:
    style, belief = tables.style, run.belief
    try:
        result = run.summary(style.exact_digits if tables.fractions else None)
    except TooLong:
        if style.exact:
            raise
        result = run.summary()
    seen = belief.seen
    after = f"Summary after {counted(seen.total, 'draw')}"
    yield Heading(f"{after}: {tally_words(belief.hypotheses, seen)}" if 0 < len(seen.outcomes) <= 6 else after)
    lines = [
        ending(run),
        _leaders(result, style),
        _factor(result, style),
        _credible(result, style),
        _next(result, style),
    ]
    if seen.total:
        chance = style.probability(2**belief.log_evidence, belief.log_evidence, _bound_to_happen(run))
        lines.append(f"Evidence: these draws, in one order, had a prior chance of {chance}.")
    yield Paragraph([line for line in lines if line])
    if result.parameters and len(belief.hypotheses) > 1:
        header = ("Parameter", "Mean", "SD", "Median", f"{percent(result.mass)} interval")
        yield Table(
            "", header, [(name, *_estimate(value, style)) for name, value in result.parameters.items()], texts=[4]
        )
    if result.asked:
        rows = [
            (condition, style.chance(prior), style.chance(posterior), _ratio(log_factor, style))
            for condition, prior, posterior, log_factor in result.asked
        ]
        yield Table(
            "",
            ("Asked", "Prior", "Posterior", "Bayes factor"),
            rows,
            caption="Each factor is that group against the rest.",
        )


def _bound_to_happen(run: Run) -> bool:
    """Whether every urn with a prior holds nothing but the one outcome that was drawn."""
    urns, drawn = run.setting.hypotheses.urns, run.belief.seen.outcomes
    return len(drawn) == 1 and bool(
        ((urns.amounts(drawn)[0] == urns.total) & run.belief.possible)[run.setting.first.possible].all()
    )


def _names(result: Summary, rows: list[int], total: int) -> str:
    return listing([f'"{name}"' for name in result.belief.hypotheses.names(rows)], total=total)


def _leaders(result: Summary, style: Style) -> str:
    leaders, chance = result.leaders, result.chance(result.leaders[:1])
    names = _names(result, leaders[:8].tolist(), len(leaders))
    if chance.certain:
        return f"Most probable: {names}, the only hypothesis that is possible."
    if len(leaders) > 8:
        return f"Most probable: {len(leaders):,} hypotheses tie, at {style.chance(chance)} each."
    if len(leaders) > 1:
        return f"Most probable: {names} tie, at {style.chance(chance)} each."
    return f"Most probable: {names}, at {style.chance(chance)}."


def _ratio(log2: float, style: Style) -> str:
    if math.isnan(log2):
        return "undefined"
    if 1e-12 < abs(log2) < 0.002:  # or it would round to 1
        style = style._replace(digits=max(style.figures, 3 - math.floor(math.log10(abs(log2)))))
    return style.power(log2) if math.isfinite(log2) else "infinite" if log2 > 0 else "0"


def _factor(result: Summary, style: Style) -> str:
    if result.runner_up is None or not result.belief.seen.total:
        return ""
    leader, other = result.belief.hypotheses.names([result.leaders[0], result.runner_up])
    times = f"{_ratio(result.log_factor, style)} times as" if abs(result.log_factor) > 1e-12 else "just as"
    prior = " It leads by its prior." if result.log_factor < -1e-12 and len(result.leaders) == 1 else ""
    return f'Bayes factor: the draws are {times} likely under "{leader}" as under "{other}".{prior}'


def _credible(result: Summary, style: Style) -> str:
    rows, size = result.credible, len(result.belief.hypotheses)
    if size < 3 or result.runner_up is None:
        return ""
    names = _names(result, rows.tolist(), len(rows)) if len(rows) <= 8 else f"{len(rows):,} of the {size:,} hypotheses"
    return f"{percent(result.mass)} credible set: {names}, holding {style.chance(result.chance(rows))}."


def _next(result: Summary, style: Style) -> str:
    chances: dict[int, Chance] = {o: chance for o, chance in (result.next or {}).items() if chance.log2 > -math.inf}
    label = result.belief.hypotheses.urns.outcomes.label
    if len(chances) <= _MOST_PREDICTED:
        parts = [f"{label(outcome)} at {style.chance(chance)}" for outcome, chance in chances.items()]
        return f"Next draw: {', '.join(parts)}." if parts else ""
    best = max(chance.log2 for chance in chances.values())
    likeliest = [outcome for outcome, chance in chances.items() if chance.log2 > best - 1e-12]
    names = listing(list(map(label, likeliest[:4])), 4, len(likeliest))
    return f"Next draw: most likely {names}, at {style.chance(chances[likeliest[0]])}{' each' * (len(likeliest) > 1)}."


def _estimate(estimate: Estimate, style: Style) -> tuple[str, ...]:
    mean, sd, median, (low, high) = estimate
    # Enough digits to show the mean to within a tenth of its sd.
    needed = math.ceil(math.log10(size / sd)) + 2 if (size := abs(float(mean))) and sd > 1e-12 * size else 0
    wide = style._replace(digits=style.digits or max(style.figures, needed * (len(value_text(median)) > 5)))
    centre = fraction_text(mean) if style.exact and isinstance(mean, Fraction) else wide.number(float(mean), 1e15)
    return centre, style.number(sd, 1e15), value_text(median), f"{value_text(low)} to {value_text(high)}"
