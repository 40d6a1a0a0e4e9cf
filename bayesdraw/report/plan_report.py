"""A plan in words."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

import numpy as np

from ..engine.operating import Plan
from ..engine.sequential import SequentialPlan
from ..labels import counted
from .blocks import Block, Paragraph, Table
from .style import Style, percent
from .words import manner, masthead


def plan_report(plan: Plan, style: Style, described: bool = False) -> Iterator[Block]:
    rule = plan.rule
    if isinstance(rule, SequentialPlan):
        yield from masthead(plan.scenario, _bench_words(plan), described)
        yield _bench_table(plan)
        yield _risks(plan, style)
        yield Paragraph([_savings(plan, rule, style)])
    else:
        yield from masthead(plan.scenario, fixed_words(plan), described)
        yield _risks(plan, style)
    yield _curve(plan, style)


def fixed_words(plan: Plan) -> str:
    label, (decide, otherwise), cut = plan.hypotheses.outcomes.label(0), plan.names(), plan.at_most
    if label[:1].isalpha():
        few = f"With {cut:,} {label} or fewer" if cut else f"With no {label}"
    else:  # a count would run into the label
        few = f"If {label} comes up at most {counted(cut, 'time')}" if cut else f"If {label} never comes up"
    draw = f"Draw {plan.fixed.draws:,}, {manner(plan.hypotheses.urns)}."
    return f'{draw} {few}, decide for "{decide}". Otherwise decide for "{otherwise}".'


def _bench_words(plan: Plan) -> str:
    label = plan.hypotheses.outcomes.label(plan.rule.choice.counted)
    return (
        f'Draw one at a time, {manner(plan.hypotheses.urns)}, and keep a count of "{label}". After each draw, find its '
        "row. If your count is in a column, stop and decide for that hypothesis. Otherwise draw again."
    )


def _bench_table(plan: Plan) -> Table:
    """It counts the rarer outcome, whose limits change seldom, so that many rows fold into one."""
    outcome, rows = plan.rule.choice.counted, []
    for (at_most, at_least), alike in groupby(plan.steps(outcome), lambda step: (step.at_most, step.at_least)):
        first, *later = (f"{step.draw:,}" for step in alike)
        few = "-" if at_most is None else f"{at_most:,} or fewer" if at_most else "0"
        many = "-" if at_least is None else f"{at_least:,} or more"
        rows.append((f"{first} to {later[-1]}" if later else first, few, many))
    title = f'Stop at these counts of "{plan.hypotheses.outcomes.label(outcome)}"'
    return Table(title, ("Draw", *(f'For "{name}"' for name in plan.names(outcome))), rows, texts=(1, 2))


def _risks(plan: Plan, style: Style) -> Table:
    choice, wrong = plan.rule.choice, plan.rule.wrong
    rows = [
        (name, percent(chance), f"{style.number(100 * wrong[side])}%", percent(choice.risks[side]))
        for name, chance, side in zip(plan.names(), plan.chances, plan.sides(), strict=True)
    ]
    return Table("How often it is wrong", ("If the truth is", _chance_words(plan), "Wrong", "Allowed"), rows)


def _savings(plan: Plan, rule: SequentialPlan, style: Style) -> str:
    fixed = plan.fixed.draws
    means = [
        f'{_draws(mean, style)} if "{name}" is true, which saves {_draws(fixed - mean, style)} ({1 - mean / fixed:.0%})'
        for name, mean in zip(plan.names(), rule.mean[list(plan.sides())], strict=True)
    ]
    return (
        f"A fixed plan takes {counted(fixed, 'draw')}. On average this one takes {means[0]}, and {means[1]}. "
        f"It never takes more than {rule.draws:,}."
    )


def _curve(plan: Plan, style: Style) -> Table:
    urns, rule = plan.urns_at(plan.round_chances()), plan.rule
    chances, decided = urns.first_chance(0).floats(), rule.decides(plan.sides()[0], urns)
    columns = [
        [percent(Fraction(f"{chance:.12g}")) for chance in _rounded(chances)],
        [_curve_share(share, chance, style) for share, chance in zip(decided, chances, strict=True)],
    ]
    header = [_chance_words(plan), f'Decides for "{plan.names()[0]}"']
    if isinstance(rule, SequentialPlan):
        columns.append([_draws(mean, style) for mean in rule.operation(urns).mean])
        header.append("Mean draws")
    return Table("Operating curve", header, list(zip(*columns, strict=True)), caption=curve_caption(plan))


def curve_caption(plan: Plan) -> str:
    """Where the urns run out at different times, the curve can be for only one of them."""
    urn, other = map(plan.rule.choice.urns.urn, plan.rows())
    return "" if urn.most_draws == other.most_draws else f'For urns of the size of "{plan.names()[0]}".'


def _chance_words(plan: Plan) -> str:
    return f"Chance of {plan.hypotheses.outcomes.label(0)}"


def _rounded(chances: np.ndarray) -> list[float]:
    """To enough places to tell each from the next."""
    places = max(4, 2 - math.floor(math.log10(np.diff(chances).min())))
    return [round(chance, places) for chance in chances.tolist()]


def _draws(mean: float, style: Style) -> str:
    return f"{mean:,.1f}" if style.digits is None else style.number(mean, math.inf)


def _curve_share(share: float, chance: float, style: Style) -> str:
    """A float cannot tell the certain from the nearly certain, so only an urn of one outcome shows 0% or 100%."""
    style = style._replace(digits=max(style.figures, 2))
    least = 10.0 ** (2 - style.figures)
    if 0 < chance < 1 and not least <= 100 * share <= 100 - least:
        return f"<{least:g}%" if share < 0.5 else f">{100 - least:.{style.figures}g}%"
    return f"{style.number(100 * share)}%"
