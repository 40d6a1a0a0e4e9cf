"""Figures for slides and handouts."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..engine.comparing import top_rows
from ..engine.operating import Plan
from ..engine.result import Result
from ..engine.study import Study
from ..errors import clip
from ..labels import counted, printable
from ..report import curves
from ..report.blocks import COLOURS, Series
from ..report.densities import chance_panels, rival_densities
from ..report.plan_report import curve_caption
from ..report.study_report import study_lines
from ..report.style import percent
from ..report.words import marked
from .fonts import with_fallback_fonts

# A line style for each colour, so that grey print works too.
_DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 1)), (0, (8, 3)))
_MARKERS = "os^Dv<>P"
_PRIOR, _TRUTH = "#BBBBBB", COLOURS[3]
_SETTINGS: dict[Any, Any] = {"font.family": "sans-serif", "font.size": 11, "text.usetex": False, "svg.fonttype": "none"}
_CELLS = 2e7
_CURVES: dict[str, dict[str, Any]] = {
    "prior": {"color": "#777777", "linestyle": "--"},
    "likelihood": {"color": COLOURS[1], "linewidth": 5, "alpha": 0.6},  # wide, since the posterior often lies on it
    "posterior": {"color": COLOURS[0]},
}


class _Figure(Figure):
    """A notebook shows a plain Figure only once pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        save_figure(self, "png", picture, warnings.warn)
        return picture.getvalue()


def _text(text: str, width: int = 32) -> str:
    return clip(printable(text), width).replace("$", r"\$")


def _figure(title: str, rows: int, columns: int) -> tuple[Figure, np.ndarray]:
    figure = _Figure(figsize=(3.5 + 4.2 * columns, 1 + 3.6 * rows), layout="constrained")
    figure.suptitle(textwrap.fill(_text(title, 160), 80), fontsize=14)
    grid = figure.subplots(rows, columns, squeeze=False, width_ratios=[3, 2][:columns])
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def _legend(axes: Axes, names: Sequence[str], handles: Sequence[Any]) -> None:
    """Below the axes, where it hides nothing. The names go in later, or one that starts with _ would be dropped."""
    columns = 2 if max(map(len, names)) > 16 else 4
    legend = axes.legend(handles, ["x"] * len(names), loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=columns)
    legend.set_frame_on(False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def _draws_axis(axes: Axes, draws: np.ndarray) -> None:
    long = curves.is_long(draws)
    if long:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{x:,.0f}" if x < 1e5 else f"{x:.3g}".replace("e+0", "e"))
    )
    axes.set(
        xlabel="Draws (log scale)" if long else "Draws",
        xlim=(0 if long else -0.02 * draws[-1], max(draws[-1], 1) * 1.02),
    )


def _lines(axes: Axes, lines: Sequence[Series], bold: int | None = None) -> None:
    handles = []
    for position, line in enumerate(lines):
        width, dashes = (2.6, "-") if position == bold else (1.5, _DASHES[position])
        marker = "o" if len(line.x) <= 25 else ""
        if not line.joined:
            marker, dashes = _MARKERS[position], ""
        handles += axes.plot(line.x, line.y, color=COLOURS[position], lw=width, linestyle=dashes, marker=marker, ms=4)
    _legend(axes, [marked(_text(line.name), position == bold) for position, line in enumerate(lines)], handles)
    _draws_axis(axes, lines[0].x)
    axes.set_ylim(-0.02, 1.02)
    axes.grid(axis="y", alpha=0.25)


def run_figure(result: Result) -> Figure:
    """The posteriors over the draws, and prior beside posterior."""
    parameters = list(curves.parameter_panels(result, _CELLS))
    chances = list(chance_panels(result))
    rivals = chances if result.belief.hypotheses.outcomes.sources else []  # they share one row
    panels = parameters if rivals else parameters + chances
    of_hypotheses = not parameters and not (chances and result.belief.hypotheses.lone_unknown)
    with matplotlib.rc_context(_SETTINGS):
        figure, grid = _figure(result.request.scenario.title, of_hypotheses + len(panels) + bool(rivals), 2)
        if of_hypotheses:
            _by_hypothesis(result, *grid[0])
        for panel, (left, right) in zip(panels, grid[int(of_hypotheses) :], strict=False):
            _by_value(panel, result, left, right)
        grid[0, 1].set_title(f"Before and after {counted(result.draws, 'draw')}")
        if rivals:
            _by_source(result, rivals, *grid[-1])
    return with_fallback_fonts(figure)


def _by_hypothesis(result: Result, left: Axes, right: Axes) -> None:
    hypotheses, truth = result.belief.hypotheses, result.request.truth
    lines = curves.leading(result, len(COLOURS), _CELLS, truth)
    _lines(left, list(lines.values()), None if truth is None else list(lines).index(truth))
    some = "" if len(lines) == len(hypotheses) else f" ({len(lines)} of {len(hypotheses):,})"
    left.set(title=f"Posteriors over the draws{some}", ylabel="Posterior probability")

    shown = top_rows(result.belief.as_beliefs(), curves.MANY)[0]
    if truth is not None and truth not in shown:
        shown = np.union1d(top_rows(result.belief.as_beliefs(), curves.MANY - 1)[0], [truth])
    places = np.arange(len(shown))
    prior = right.barh(places - 0.2, result.request.prior.posterior.value[shown], 0.4, color=_PRIOR)
    posterior = right.barh(places + 0.2, result.belief.posterior.value[shown], 0.4, color=COLOURS[0])
    right.set_yticks(places, [marked(_text(hypotheses.name(row), 24), row == truth) for row in shown])
    right.invert_yaxis()
    right.set(xlabel="Probability", ylabel="Hypothesis")
    _legend(right, ["prior", "posterior"], [prior, posterior])


def _band(axes: Axes, panel: curves.Panel, place: int, joined: bool) -> list[Any]:
    """The median and the interval over the draws. Nothing is drawn across a tally."""
    draws, (low, median, high), colour = panel.draws, panel.quantiles, COLOURS[place]
    marker = _MARKERS[place] if len(draws) <= 25 or not joined else ""
    [line] = axes.plot(draws, median, color=colour, linestyle=_DASHES[place] if joined else "", marker=marker, ms=4)
    if joined:
        return [line, axes.fill_between(draws, low, high, color=colour, alpha=0.22, linewidth=0)]
    return [line, axes.vlines(draws, low, high, color=colour, alpha=0.3, linewidth=5 if len(draws) <= 60 else 2)]


def _by_value(panel: curves.Panel, result: Result, left: Axes, right: Axes) -> None:
    draws, name, mass = panel.draws, _text(panel.name), result.request.mass
    over = _band(left, panel, 0, result.in_order)
    beside = []
    for curve in panel.curves:
        beside += right.plot(
            curve.x, curve.y, marker="o" if len(curve.x) <= 40 else "", markersize=4, **_CURVES[curve.name]
        )
    names = [curve.name for curve in panel.curves]
    if panel.truth is not None:
        over.append(left.axhline(panel.truth, color=_TRUTH, linestyle=":", linewidth=2))
        beside.append(right.axvline(panel.truth, color=_TRUTH, linestyle=":", linewidth=2))
    _draws_axis(left, draws)
    left.set(title=f"Posterior of {name} over the draws", ylabel=name)
    right.set(xlabel=name, ylabel=panel.measure, ylim=(0, None))
    right.locator_params(axis="x", nbins=5)
    _legend(left, ["median", f"{percent(mass)} interval", "truth"][: len(over)], over)
    _legend(right, [*names, "truth"][: len(beside)], beside)


def _by_source(result: Result, panels: Sequence[curves.Panel], left: Axes, right: Axes) -> None:
    lines, names = [], [_text(panel.name) for panel in panels]
    for place, (panel, density) in enumerate(zip(panels, rival_densities(result.belief), strict=True)):
        colour = COLOURS[place]
        lines += right.plot(density.x, density.y, color=colour, linestyle=_DASHES[place])
        right.fill_between(density.x, density.y, color=colour, alpha=0.2, linewidth=0)
        if panel.truth is not None:
            left.axhline(panel.truth, color=colour, linestyle=":", linewidth=1)
            right.axvline(panel.truth, color=colour, linestyle=":", linewidth=1)
    if len(panels[0].draws) > 1 + len(panels):
        _over_the_draws(left, panels, names, result.in_order)
    else:
        _side_by_side(left, panels, names)
    truths = "; dots mark the truth" if panels[0].truth is not None else ""
    left.set(title=f"Medians and {percent(result.request.mass)} intervals{truths}", ylabel="Rate")
    right.set(title=f"After {counted(result.draws, 'draw')}", xlabel="Rate", ylabel=panels[0].measure, ylim=(0, None))
    right.locator_params(axis="x", nbins=5)
    _legend(right, names, lines)


def _over_the_draws(axes: Axes, panels: Sequence[curves.Panel], names: list[str], joined: bool) -> None:
    _legend(axes, names, [_band(axes, panel, place, joined)[0] for place, panel in enumerate(panels)])
    _draws_axis(axes, panels[0].draws)
    later = np.hstack([panel.quantiles[:, panel.draws >= panel.draws[-1] / 20] for panel in panels])
    axes.set_ylim(later.min(), later.max())  # the first intervals would dwarf the rest


def _side_by_side(axes: Axes, panels: Sequence[curves.Panel], names: list[str]) -> None:
    """A step for each source has no course over the draws to show."""
    for place, panel in enumerate(panels):
        _band(axes, panel._replace(draws=np.array([place]), quantiles=panel.quantiles[:, -1:]), place, joined=False)
    axes.set_xticks(range(len(names)), names)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.grid(axis="y", alpha=0.25)


def study_figure(study: Study) -> Figure:
    subtitle, lines = study_lines(study)
    with matplotlib.rc_context(_SETTINGS):
        figure, grid = _figure(study.request.scenario.title, 1, 1)
        _lines(grid[0, 0], lines)
        grid[0, 0].set(title=subtitle, ylabel="Share of all experiments")
    return with_fallback_fonts(figure)


def plan_figure(plan: Plan) -> Figure:
    """The operating curve, with each hypothesis marked on it."""
    names, shown = [_text(name) for name in plan.names()], plan.round_chances()
    wrong = plan.rule.wrong[list(plan.sides())]
    size = f"{plan.rule.draws:,}" if plan.rule is plan.fixed else f"up to {plan.rule.draws:,}"
    with matplotlib.rc_context(_SETTINGS):
        figure, grid = _figure(plan.scenario.title, 1, 1)
        axes, marks = grid[0, 0], []
        axes.plot(*plan.curve, color=COLOURS[0], linewidth=2)
        for chance, decided, shape, colour in zip(
            plan.chances, (1 - wrong[0], wrong[1]), "os", COLOURS[2:4], strict=True
        ):
            marks += axes.plot(float(chance), decided, shape, color=colour, markersize=8, clip_on=False)
        _legend(axes, [f"{name}: wrong {100 * risk:.3g}%" for name, risk in zip(names, wrong, strict=True)], marks)
        axes.set(
            title=f"Operating curve (draws: {size})\n{_text(curve_caption(plan), 70)}".strip(),
            xlabel=f"True chance of {_text(plan.label)}",
            ylabel=f'Decides for "{_text(plan.names()[0], 24)}"',
            xlim=(shown[0], shown[-1]),
            ylim=(-0.02, 1.02),
        )
        axes.grid(alpha=0.25)
    return with_fallback_fonts(figure)


def figure_of(subject: Result | Study | Plan) -> Figure:
    if isinstance(subject, Plan):
        return plan_figure(subject)
    return run_figure(subject) if isinstance(subject, Result) else study_figure(subject)


def save_figure(figure: Figure, form: str, file: BinaryIO, note: Callable[[str], None]) -> None:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(file, format=form, dpi=130)
    if form != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        note("no installed font has every character of the labels. An SVG plot leaves the fonts to its viewer.")
