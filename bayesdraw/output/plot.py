"""Figures for slides and handouts. This is the only module that imports matplotlib."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..engine.run import Run
from ..errors import clip
from ..model.labels import counted
from . import curves
from .blocks import Series, printable
from .numbers import percent
from .tables import top_rows

# Okabe and Ito's palette for colour-blind readers, with a line style for each so that grey print works too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 1)), (0, (8, 3)))
_PRIOR, _TRUTH = "#BBBBBB", COLOURS[3]
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")
_CELLS = 2e7


class _Figure(Figure):
    """A notebook shows a plain Figure only once pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        save(self, "png", picture, warnings.warn)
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


def _settings() -> dict:
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["sans-serif", *(name for name in _WIDE_FONTS if name in installed)]
    return {"font.family": fonts, "font.size": 11, "text.usetex": False, "svg.fonttype": "none"}


def _legend(axes: Axes, names: Sequence[str], handles: Sequence) -> None:
    """Below the axes, where it hides nothing. The names go in later, or one that starts with _ would be dropped."""
    columns = 2 if max(map(len, names)) > 16 else 4
    legend = axes.legend(handles, ["x"] * len(names), loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=columns)
    legend.set_frame_on(False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def _draws_axis(axes: Axes, draws: np.ndarray) -> None:
    long = draws[-1] > curves.LONG and len(draws) > 8
    if long:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{x:,.0f}" if x < 1e5 else f"{x:.3g}".replace("e+0", "e"))
    )
    axes.set(xlabel="Draws (log scale)" if long else "Draws", xlim=(0, max(draws[-1], 1) * 1.02))


def _lines(axes: Axes, lines: Sequence[Series], bold: int | None = None) -> None:
    handles = []
    for position, (_, x, y) in enumerate(lines):
        width, dashes = (2.6, "-") if position == bold else (1.5, _DASHES[position])
        marker = "o" if len(x) <= 25 else ""
        handles += axes.plot(x, y, color=COLOURS[position], linewidth=width, linestyle=dashes, marker=marker, ms=4)
    _legend(axes, [_text(line.name) + " (truth)" * (position == bold) for position, line in enumerate(lines)], handles)
    _draws_axis(axes, lines[0].x)
    axes.set_ylim(-0.02, 1.02)
    axes.grid(axis="y", alpha=0.25)


def of_run(run: Run) -> Figure:
    """The posteriors over the draws, and prior beside posterior."""
    parameters = curves.axes(run.belief)
    with matplotlib.rc_context(_settings()):
        figure, grid = _figure(run.setting.title, len(parameters) or 1, 2)
        if parameters:
            _by_parameter(run, parameters, grid)
        else:
            _by_hypothesis(run, *grid[0])
        grid[0, 1].set_title(f"Before and after {counted(run.drawn, 'draw')}")
    return figure


def _by_hypothesis(run: Run, left: Axes, right: Axes) -> None:
    hypotheses, truth = run.setting.hypotheses, run.truth
    rows, lines = curves.leading(run, len(COLOURS), _CELLS, truth)
    _lines(left, lines, None if truth is None else rows.index(truth))
    some = "" if len(rows) == len(hypotheses) else f" ({len(rows)} of {len(hypotheses):,})"
    left.set(title=f"Posteriors over the draws{some}", ylabel="Posterior probability")

    scores = run.belief.log_posterior.copy()
    if truth is not None:
        scores[truth] = 1
    shown = top_rows(scores, curves.MANY)
    places = np.arange(len(shown))
    prior = right.barh(places - 0.2, run.setting.first.posterior[shown], 0.4, color=_PRIOR)
    posterior = right.barh(places + 0.2, run.belief.posterior[shown], 0.4, color=COLOURS[0])
    right.set_yticks(places, [_text(hypotheses.name(row), 24) + " (truth)" * int(row == truth) for row in shown])
    right.invert_yaxis()
    right.set(xlabel="Probability", ylabel="Hypothesis")
    _legend(right, ["prior", "posterior"], [prior, posterior])


def _by_parameter(run: Run, parameters: Sequence[curves.Axis], grid: np.ndarray) -> None:
    mass = float(run.setting.mass)
    levels = np.array([(1 - mass) / 2, 0.5, (1 + mass) / 2]).clip(1e-12, 1 - 1e-12)
    drawn, quantiles = [], []
    for draws, posteriors in curves.history(run, _CELLS):
        drawn += draws.tolist()
        for row in posteriors:
            quantiles.append(
                [a.values.take(a.marginal(row).cumsum().searchsorted(levels), mode="clip") for a in parameters]
            )
    for axis, (low, median, high), (left, right) in zip(
        parameters, np.transpose(quantiles, (1, 2, 0)), grid, strict=True
    ):
        name = _text(axis.name)
        over = left.plot(drawn, median, color=COLOURS[0], marker="o" if len(drawn) <= 25 else "", markersize=4)
        over.append(left.fill_between(drawn, low, high, color=COLOURS[5], alpha=0.4, linewidth=0))
        prior, posterior = axis.marginal(run.setting.first.posterior), axis.marginal(run.belief.posterior)
        bulk = axis.bulk(posterior)
        if len(axis.values[bulk]) > len(axis.values) / 8:
            bulk = slice(None)
        thin = slice(bulk.start, bulk.stop, len(axis.values[bulk]) // 2000 + 1)
        marker = "o" if len(axis.values[thin]) <= 40 else ""
        beside = right.plot(
            axis.values[thin], prior[thin], color="#777777", linestyle="--", marker=marker, markersize=3
        )
        beside += right.plot(axis.values[thin], posterior[thin], color=COLOURS[0], marker=marker, markersize=4)
        if run.truth is not None:
            true = axis.values[axis.places[run.truth]]
            over.append(left.axhline(true, color=_TRUTH, linestyle=":", linewidth=2))
            beside.append(right.axvline(true, color=_TRUTH, linestyle=":", linewidth=2))
        _draws_axis(left, np.array(drawn))
        left.set(title=f"Posterior of {name} over the draws", ylabel=name)
        right.set(xlabel=name, ylabel="Probability", ylim=(0, None))
        right.locator_params(axis="x", nbins=5)
        _legend(left, ["median", f"{percent(run.setting.mass)} interval", "truth"][: len(over)], over)
        _legend(right, ["prior", "posterior", "truth"][: len(beside)], beside)


def of_shares(title: str, subtitle: str, lines: Sequence[Series]) -> Figure:
    """A study's shares over the draws."""
    with matplotlib.rc_context(_settings()):
        figure, grid = _figure(title, 1, 1)
        _lines(grid[0, 0], lines)
        grid[0, 0].set(title=_text(subtitle, 70), ylabel="Share of all experiments")
    return figure


def save(figure: Figure, form: str, file: BinaryIO, note: Callable[[str], None]) -> None:
    with matplotlib.rc_context(_settings()), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(file, format=form, dpi=130)
    if form != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        note("no installed font has every character of the labels. An SVG plot leaves the fonts to its viewer.")
