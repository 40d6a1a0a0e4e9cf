"""Many integrals at once, of functions that have one peak and are given by their logs.

scipy.integrate takes longer to load than a whole run, and its `quad` takes one problem at a time.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

_TOLERANCE = 1e-10  # of each piece, as a share of its whole integral
_MOST_HALVINGS = 60


def _rule(gaps: int) -> tuple[np.ndarray, np.ndarray]:
    """Clenshaw and Curtis's points between 0 and 1, and their weights."""
    angles, degrees = np.linspace(np.pi, 0, gaps + 1), np.arange(gaps + 1)
    integrals = np.zeros(gaps + 1)  # of each Chebyshev polynomial
    integrals[::2] = 1 / (1 - degrees[::2] ** 2)
    return (np.cos(angles) + 1) / 2, np.linalg.solve(np.cos(np.outer(degrees, angles)), integrals)


_POINTS, _FINE = _rule(64)
_COARSE = _rule(32)[1]  # its points are every second one of those


def log_integrals(log_height: Callable[[np.ndarray, np.ndarray], np.ndarray], cuts: np.ndarray) -> np.ndarray:
    """Each problem has a row of rising cuts, and is integrated from the first to the last.

    A piece is halved until a fine and a coarse rule agree on it. The rules include a piece's ends, so the highest
    point seen is always next to the peak, and no peak is too narrow to be found.
    `log_height` is given the problem of each piece, and a row of points for each.
    """
    problem, place = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
    start, width = cuts[problem, place], np.diff(cuts)[problem, place]
    finished = np.full(len(cuts), -np.inf)
    for halvings_left in range(_MOST_HALVINGS, -1, -1):
        if not len(problem):
            break
        logs = log_height(problem, start[:, None] + width[:, None] * _POINTS)
        top = np.maximum(logs.max(axis=1), -1e300)
        heights, scale = np.exp(logs - top[:, None]), top + np.log(width)
        fine = heights @ _FINE
        with np.errstate(divide="ignore"):
            area, error = scale + np.log(fine), scale + np.log(abs(fine - heights[:, ::2] @ _COARSE))
        whole = finished.copy()
        np.logaddexp.at(whole, problem, area)
        noise = 1e-14 * (abs(top) + 1 / width)  # large logs are rounded, and so are the points of a narrow piece
        halve = (error > whole[problem] + np.log(_TOLERANCE)) & (error > area + np.log(np.minimum(noise, 1e-3)))
        halve &= halvings_left > 0
        np.logaddexp.at(finished, problem[~halve], area[~halve])
        problem, width = problem[halve].repeat(2), width[halve].repeat(2) / 2
        start = start[halve].repeat(2) + width * (np.arange(len(width)) % 2)
    return finished
