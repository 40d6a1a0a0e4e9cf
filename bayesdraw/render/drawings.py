"""The pictures of a lesson, in HTML and SVG: the urns, the bars of a step, and the curves over the draws."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..bayes import Belief
from ..engine.result import Result
from ..model.outcomes import Outcomes
from ..model.sources import Sources
from ..model.urns import Urns
from ..numbers.probabilities import Probability
from ..report.blocks import COLOURS, Series
from ..report.curves import MANY, Panel, leading, parameter_panels
from ..report.densities import chance_panels
from ..report.figures import Column, Figures, Figuring
from ..report.problem import hypothesis_words, urns_table
from ..report.style import Style, percent
from .hypertext import HTML, escaped, number, text

_MOST_BALLS, _FEW_BALLS = 100, 24  # that are drawn one by one; and that are drawn large
_CELLS = 2e6
_LAYER = '<svg class="{}" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{}</svg>'
_DASHES = ("none", "7 5", "1 5", "9 4 1 4")
_NAMED = {"red": "#d62f2f", "green": "#2f9e44", "blue": "#1f6fd6", "yellow": "#f5d020", "orange": "#f08c00"}
_NAMED |= {"purple": "#8e44ad", "pink": "#f48fb1", "brown": "#8d5a2b", "black": "#222222", "white": "#ffffff"}
_NAMED |= {"grey": "#999999", "gray": "#999999", "gold": "#d4af37", "silver": "#c0c0c0"}


class Colours:
    """A ball that is named for a colour has it. The others take the palette in turn, and numbered ones are white."""

    def __init__(self, outcomes: Outcomes) -> None:
        labels = list(map(outcomes.bare, outcomes.labels(100)))
        has_colours = any(label.lower() in _NAMED for label in labels)
        self._palette = ("#e9ecef", "#adb5bd", "#6c757d") if has_colours else COLOURS  # "not red" must not look blue
        self._given: dict[str, str] = {}
        for label in labels:
            self.style(label)

    def style(self, label: str) -> str:
        if label.isdecimal():
            return "--colour:#ffffff"
        if label.lower() not in _NAMED:
            self._given.setdefault(label, self._palette[len(self._given) % len(self._palette)])
        return f"--colour:{_NAMED.get(label.lower()) or self._given[label]}"

    def ball(self, label: str, face: str = "") -> str:
        return f'<span class="ball" style="{self.style(label)}">{face}</span>'


def urns(prior: Belief, style: Style, colours: Colours) -> str:
    """A card for each hypothesis, or a table if they are many."""
    hypotheses = prior.hypotheses
    if len(hypotheses) > MANY:
        table = HTML.render([urns_table("", prior, style)])
        return f"<details><summary>The {len(hypotheses):,} hypotheses and their urns</summary>{table}</details>"
    column, cards, labels = Figuring(hypotheses, style._replace(top=MANY)).of_hypotheses(prior), [], dict[str, None]()
    for row, chance in enumerate(style.texts(column.cells, column.fractions)):
        urn = hypotheses.urns.urn(row)
        each = list(urn.by_source.values())[: 1 if isinstance(urn, Sources) and urn.shared[0] else 4]
        labels |= dict.fromkeys(label for one in each for label, _ in one.contents.items() if isinstance(label, str))
        jars, words = "".join(_jar(one, colours) for one in each), text(hypothesis_words(hypotheses.urns, row))
        cards.append(
            f"<figure><b>{text(column.names[row])}</b>Prior {number(chance)}{jars}<small>{words}</small></figure>"
        )
    key = " ".join(f"<span>{colours.ball(label)} {text(label)}</span>" for label in list(labels)[:MANY])
    return f'<div class="urns">{"".join(cards)}</div><p class="key caption">{key}</p>'


def _jar(urn: Urns, colours: Colours) -> str:
    contents, total = urn.contents, int(urn.contents.written_total[0])
    if urn.unknown[0]:
        inside = '<span class="mystery">?</span>'
    elif contents.counted[0] and total <= _MOST_BALLS:
        kinds = (
            (label, amount) for key, amount in contents.items() for label in ([key] if isinstance(key, str) else key)
        )
        few = total <= _FEW_BALLS
        inside = "".join(colours.ball(str(k), str(k) if few and isinstance(k, int) else "") * n for k, n in kinds)
    else:
        parts = (
            f'<span style="flex:{amount / total:.4f};{colours.style(key)}"></span>'
            if isinstance(key, str)
            else f'<span style="flex:{amount * len(key) / total:.4f}"></span>'
            for key, amount in contents.items()
        )
        inside = f'<span class="shares">{"".join(parts)}</span>'
    return f'<span class="{"jar" if total <= _FEW_BALLS else "jar crowded"}" aria-hidden="true">{inside}</span>'


def prior_bars(prior: Column, style: Style) -> str:
    return _bars(prior.names, {"Prior": prior.cells}, style)


def step_bars(figures: Figures, style: Style) -> str:
    columns = {"Prior": figures.prior, "Likelihood": figures.likelihood, "Posterior": figures.posterior.cells}
    return _bars(figures.posterior.names, columns, style)


def _bars(names: Sequence[str], columns: dict[str, list[Probability]], style: Style) -> str:
    """Each column's longest bar fills it, so that their shapes can be compared, and none gives another away."""
    parts = ['<div class="names"><b></b>' + "".join(f"<span>{text(name)}</span>" for name in names) + "</div>"]
    style = style._replace(digits=min(style.figures, 3))
    for heading, cells in columns.items():
        top = max(cell.log2 for cell in cells)
        bars = (
            f'<span class="bar" style="--size:{2 ** (cell.log2 - top):.1%}">{number(style.probability(cell))}</span>'
            for cell in cells
        )
        parts.append(f'<div class="{heading.lower()}"><b>{heading}</b>{"".join(bars)}</div>')
    return f'<div class="bars">{"".join(parts)}</div>'


def area(figures: Figures) -> str:
    """All the cases as a rectangle, with a strip for each hypothesis. The part of it that gives the step is filled."""
    strips, subject = [], figures.subject
    for row, (prior, numerator) in enumerate(zip(figures.prior, figures.numerator, strict=True)):
        if prior.possible:
            kind, name = ' class="subject"' if row == subject else "", escaped(figures.posterior.names[row])
            filled = f'<div style="height:{2 ** (numerator.log2 - prior.log2):.2%}"></div>'
            strips.append(f'<div{kind} style="flex:{100 * prior.value:.3f}" title="{name}">{filled}</div>')
    caption = (
        "The box is all the cases, with a strip as wide as each prior. The coloured part of a strip gives what was "
        f'drawn. The posterior of "{figures.posterior.names[subject]}" is the blue share of all that is coloured.'
    )
    return f'<div class="area" aria-hidden="true">{"".join(strips)}</div><p class="caption">{text(caption)}</p>'


def places(steps: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Across a curve, from 0 to 100. `steps` has the draws made by each step, and the steps stand evenly."""
    return np.asarray(np.interp(draws, steps, np.linspace(0, 100, len(steps))))


def curves(result: Result, steps: np.ndarray) -> str:
    if not result.draws:
        return ""
    panels = list(parameter_panels(result, _CELLS))
    if result.belief.hypotheses.lone_unknown:
        panels += chance_panels(result)
    if result.belief.hypotheses.outcomes.sources and panels:
        return _of_panels("The rates", panels, result, steps)
    if panels:
        return "".join(_of_panels(panel.name, [panel], result, steps) for panel in panels)
    return _curve(
        "The posteriors over the draws", list(leading(result, len(COLOURS), _CELLS).values()), "", (0, 1), steps
    )


def _of_panels(name: str, panels: Sequence[Panel], result: Result, steps: np.ndarray) -> str:
    ends = min(panel.quantiles.min() for panel in panels), max(panel.quantiles.max() for panel in panels)
    ends = (0, 1) if ends[0] >= 0 and ends[1] <= 1 and ends[1] - ends[0] > 0.5 else ends
    bands = []
    for panel, colour in zip(panels, COLOURS, strict=False):
        low, high = (list(_points(panel.draws, edge, ends, steps)) for edge in panel.quantiles[::2])
        if result.in_order:
            bands.append(f'<path d="M{"L".join(low + high[::-1])}Z" fill="{colour}" opacity="0.2"/>')
        else:
            upright = "".join(map("M{}L{}".format, low, high))
            bands.append(f'<path d="{upright}" stroke="{colour}" stroke-width="5" opacity="0.3"/>')
    lines = [Series(panel.name, panel.draws, panel.quantiles[1], result.in_order) for panel in panels]
    title = f"{name} over the draws: the median, and the {percent(result.request.mass)} interval"
    return _curve(title, lines, "".join(bands), ends, steps)


def _points(draws: np.ndarray, values: np.ndarray, ends: tuple[float, float], steps: np.ndarray) -> Iterator[str]:
    heights = 100 - 100 * (values - ends[0]) / ((ends[1] - ends[0]) or 1)
    return map("{:.2f},{:.2f}".format, places(steps, draws), heights)


def _curve(title: str, lines: Sequence[Series], below: str, ends: tuple[float, float], steps: np.ndarray) -> str:
    paths, dots, key = [below if lines[0].joined else ""], ["" if lines[0].joined else below], []
    for place, line in enumerate(lines):
        points, colour = list(_points(line.x, line.y, ends, steps)), f'stroke="{COLOURS[place]}"'
        stroke = f'{colour} stroke-width="2.5" stroke-dasharray="{_DASHES[place % len(_DASHES)]}"'
        if line.joined:
            paths.append(f'<path d="M{"L".join(points)}" {stroke}/>')
        if len(points) <= 30 or not line.joined:
            dots.append(f'<path d="{"".join(f"M{point}h0.001" for point in points)}" {colour} stroke-width="7"/>')
        sample = f'<svg viewBox="0 0 28 10" stroke-linecap="round"><path d="M1,5H27" {stroke}/></svg>'
        key.append(f"<span>{sample} {text(line.name)}</span>")
    ticks = [
        f'<span class="tick up" style="bottom:{share:.0%}">{ends[0] + share * (ends[1] - ends[0]):.4g}</span>'
        for share in (0, 0.5, 1)
    ]
    named = steps[:: next(gap for gap in (1, 2, 5, 10, 20, 50) if len(steps) <= 5 * gap + 1)]
    along = zip(named.tolist(), places(steps, named), strict=True)
    ticks += [f'<span class="tick along" style="left:{place:.2f}%">{draws:,}</span>' for draws, place in along]
    picture = "".join(_LAYER.format(*layer) for layer in (("lines", "".join(paths)), ("dots", "".join(dots))))
    return (
        f'<section class="curves"><h3>{text(title)}</h3>'
        f'<div class="curve">{picture}{"".join(ticks)}</div><p class="key caption">{" ".join(key)}</p></section>\n'
    )
