"""What the charts and plots of a run draw, from its thinned history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..engine.bayes import Belief, fold
from ..engine.run import Run
from .blocks import Chart, Series
from .tables import top_rows

MANY = 12  # hypotheses; beyond this, a picture is of the parameter if there is one
LONG = 2000  # draws; beyond this, their axis is logarithmic


class Axis(NamedTuple):
    """A parameter: its distinct values in order, and the place among them of each hypothesis."""

    name: str
    values: np.ndarray
    places: np.ndarray

    def marginal(self, posterior: np.ndarray) -> np.ndarray:
        return np.bincount(self.places, posterior, len(self.values))

    def bulk(self, marginal: np.ndarray) -> slice:
        """The values that hold nearly all of it, with a margin."""
        low, high = marginal.cumsum().searchsorted([0.001, 0.999])
        margin = (high - low) // 4 + 3
        return slice(max(low - margin, 0), high + margin + 1)


def axes(belief: Belief) -> list[Axis]:
    """The parameters to picture in place of the hypotheses."""
    found: list[Axis] = []
    size = len(belief.hypotheses)
    for name, column in belief.hypotheses.parameters.items() if size > MANY else ():
        floats = np.broadcast_to(column.floats(), size)
        rising = (floats[1:] > floats[:-1]).all()
        values, places = (floats, np.arange(size)) if rising else np.unique(floats, return_inverse=True)
        if len(values) > 1 and len(found) < 3:
            found.append(Axis(name, values, places))
    return found


def history(run: Run, cells: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Draws and posteriors, from the prior on, in about so many cells."""
    assert run.history
    first = run.setting.first
    yield np.zeros(1, int), first.posterior[None]
    for steps in fold(first, run.history.batches(max(int(cells / len(first.hypotheses)), 12))):
        yield steps.draws, steps.posterior


def leading(run: Run, most: int, cells: float, also: int | None = None) -> tuple[list[int], list[Series]]:
    """The rows and lines of those that lead at the end, or did on the way."""
    draws, posteriors = map(np.concatenate, zip(*history(run, cells), strict=True))
    scores = posteriors[-1] + posteriors[len(posteriors) > 1 :].max(axis=0) / 10
    if also is not None:
        scores[also] = 2
    rows = top_rows(scores, most).tolist()
    return rows, [Series(run.setting.hypotheses.name(row), draws, posteriors[:, row]) for row in rows]


def charts(run: Run) -> Iterator[Chart]:
    found = axes(run.belief)
    for axis in found:
        marginal = axis.marginal(run.belief.posterior)
        bulk = axis.bulk(marginal)
        yield Chart(f"Probability of each value of {axis.name}", [Series("", axis.values[bulk], marginal[bulk])], True)
    if not found and run.drawn:
        rows, lines = leading(run, 4, 2e6)
        lines = [lines[place] for place in np.argsort(-run.belief.log_posterior[rows], kind="stable")]
        title = "Posteriors over the draws" if len(run.setting.hypotheses) <= 4 else "The leaders over the draws"
        if run.drawn > LONG and len(lines[0].x) > 8:
            yield Chart(f"{title} (log scale)", [Series(name, x[1:], y[1:]) for name, x, y in lines], log_x=True)
        else:
            yield Chart(title, lines)
