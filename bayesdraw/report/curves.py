"""What the charts and plots of a run draw, from its thinned history."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..bayes import Belief
from ..engine.estimates import levels_of
from ..engine.result import Result
from .blocks import Chart, Series

MANY = 12  # hypotheses; beyond this, a picture is of the parameter if there is one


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

    def thinned(self, marginal: np.ndarray) -> slice:
        """Up to 2,000 values to plot: over the bulk if that is narrow, or else over them all."""
        bulk = self.bulk(marginal)
        if len(self.values[bulk]) > len(self.values) / 8:
            bulk = slice(None)
        return slice(bulk.start, bulk.stop, len(self.values[bulk]) // 2000 + 1)


def parameter_axes(belief: Belief) -> list[Axis]:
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


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest so many, in their own order. Of values that look equal, the earlier are taken."""
    return np.sort(np.argsort(-values.round(12), kind="stable")[:count])


def leading(result: Result, most: int, cells: float, also: int | None = None) -> dict[int, Series]:
    """By row, the lines of the hypotheses that lead at the end or did on the way."""
    blocks = [(draws, beliefs.posterior.value) for draws, beliefs in result.over_time(cells)]
    draws, posteriors = map(np.concatenate, zip(*blocks, strict=True))
    scores = posteriors[-1] + posteriors[min(len(draws) - 1, 1) :].max(axis=0) / 10
    if also is not None:
        scores[also] = 2
    name = result.belief.hypotheses.name
    return {
        row: Series(name(row), draws, posteriors[:, row], result.in_order) for row in highest(scores, most).tolist()
    }


class Panel(NamedTuple):
    """The pictures of a parameter or a chance: its course over the draws, and its distribution before and after."""

    name: str
    draws: np.ndarray
    quantiles: np.ndarray  # three rows: the interval's low end, the median and the high end
    curves: list[Series]
    measure: str  # what the curves' heights are
    truth: float | None


def parameter_panels(result: Result, cells: float) -> Iterator[Panel]:
    axes, request = parameter_axes(result.belief), result.request
    levels = np.array(levels_of(request.mass), float).clip(1e-12, 1 - 1e-12)
    drawn, quantiles = [], []
    for draws, beliefs in result.over_time(cells) if axes else ():
        drawn += draws.tolist()
        for posterior in beliefs.posterior.value:
            places = (axis.marginal(posterior).cumsum().searchsorted(levels) for axis in axes)
            quantiles.append([axis.values.take(at, mode="clip") for axis, at in zip(axes, places, strict=True)])
    for place, axis in enumerate(axes):
        prior, posterior = (axis.marginal(belief.posterior.value) for belief in (request.prior, result.belief))
        shown = axis.thinned(posterior)
        curves = [
            Series("prior", axis.values[shown], prior[shown]),
            Series("posterior", axis.values[shown], posterior[shown]),
        ]
        truth = None if request.truth is None else axis.values[axis.places[request.truth]]
        yield Panel(axis.name, np.array(drawn), np.array(quantiles)[:, place].T, curves, "Probability", truth)


def is_long(draws: np.ndarray) -> bool:
    """Whether an axis of these draws should be logarithmic."""
    return bool(draws[-1] > 2000 and len(draws) > 8)


def line_chart(title: str, lines: list[Series]) -> Chart:
    if not is_long(lines[0].x):
        return Chart(title, lines)
    later = lines[0].x > 0
    return Chart(
        f"{title} (log scale)", [line._replace(x=line.x[later], y=line.y[later]) for line in lines], log_x=True
    )
