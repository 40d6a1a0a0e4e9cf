"""Logarithms, to base 2, that add up without rounding.

Each is held as two floats along an array's first axis: a coarse part, a multiple of 2**-20, and the fine rest,
a multiple of 2**-54. float64 adds such multiples exactly, so adding a log once for each draw gives the very number
that multiplying it by the count does. No error builds up, and neither order nor blocks change a posterior.
A chance of 0 has a coarse part of -inf.
"""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..model import whole

_COARSE = 1.5 * 2.0**32  # adding and removing this rounds to a multiple of 2**-20
_FINE = 1.5 * 2.0**-2
_FEW = 32  # numpy is slow along so short an axis, so arrays this narrow are stored and reduced by column


def split(values: np.ndarray) -> np.ndarray:
    """Plain finite logs in two parts."""
    logs = np.empty((2, *values.shape))
    coarse, fine = logs
    np.subtract(values + _COARSE, _COARSE, out=coarse)
    np.subtract(values, coarse, out=fine)
    fine += _FINE
    fine -= _FINE
    return logs


def of_ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """log2(top / bottom) for whole numbers of any length, to about 2e-16 however large the log is."""
    shift: np.ndarray | int = 0
    if object in (top.dtype, bottom.dtype) and max(whole.bits(top), whole.bits(bottom)) > 1000:
        top, bottom, length = top.astype(object), bottom.astype(object), np.frompyfunc(int.bit_length, 1, 1)
        gap = length(top) - length(bottom)
        top, bottom, shift = top << np.maximum(-gap, 0), bottom << np.maximum(gap, 0), gap.astype(float)
    mantissa, exponent = np.frexp(whole.ratio(top, bottom))
    zero = mantissa == 0
    mantissa += zero
    logs = split(np.log2(mantissa, out=mantissa))
    logs[0] += exponent + shift
    np.copyto(logs[0], -np.inf, where=zero)
    return logs


def times(counts: np.ndarray, logs: np.ndarray) -> np.ndarray:
    """counts @ logs, where no draws of an impossible outcome cost nothing."""
    never = logs[0] == -np.inf
    counts = counts.astype(float)
    product = np.multiply if counts.shape[1] == 1 else np.matmul
    if not never.any():
        return product(counts, logs)
    total = product(counts, np.where(never, 0, logs))
    np.copyto(total[0], -np.inf, where=product(counts, never.astype(float)) > 0)
    return total


def running(start: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The sums after each step."""
    sums = steps.cumsum(axis=1, out=np.empty_like(steps)) if steps.shape[1] > 1 else steps.copy()
    sums += start[:, None]
    return sums


def take(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """These rows of a table whose last axis is the hypotheses."""
    if table.shape[-1] > _FEW:
        return table.take(rows, axis=-2)
    return table.swapaxes(-1, -2).take(rows, axis=-1).swapaxes(-1, -2)


def across(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """Reduce over the hypotheses, keeping that axis."""
    if values.shape[-1] > _FEW:
        return operation.reduce(np.ascontiguousarray(values), axis=-1, keepdims=True)
    return reduce(operation, (values[..., column : column + 1] for column in range(values.shape[-1])))


def _top(values: np.ndarray) -> np.ndarray:
    return np.maximum(across(np.maximum, values), -1e300)  # finite, so that a row of -inf stays one


def relative(logs: np.ndarray) -> np.ndarray:
    """Plain logs, the largest of each row being 0. The large parts cancel first, and exactly."""
    values = logs[0] - _top(logs[0])
    values += logs[1]
    values -= _top(values)
    return values


def unlog(values: np.ndarray) -> np.ndarray:
    """2 ** values, sparing the slow road that exp2 takes to 0."""
    if values.min(initial=0) > -1022:
        return np.exp2(values)
    return np.exp2(values, out=np.zeros_like(values), where=values > -1075)


def log(values: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log2(values)


def total(values: np.ndarray) -> np.ndarray:
    """The log of the sum, from plain logs along the last axis."""
    if not values.shape[-1]:
        return np.full(values.shape[:-1], -np.inf)
    top = _top(values)
    return (top + log(across(np.add, unlog(values - top))))[..., 0]


def normalise(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From relative logs, the shares that total 1, and the sum that was divided by. A row of -inf gives zeros."""
    shares = unlog(values)
    scale = np.maximum(across(np.add, shares), 1)
    shares /= scale
    return shares, scale
