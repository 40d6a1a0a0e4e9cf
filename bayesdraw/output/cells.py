"""Numbers and outcomes as bytes, a whole block at a time, for CSV and JSON."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import AnyStr

import numpy as np
import orjson

from ..engine import exact
from ..engine.bayes import Steps
from ..engine.exact import ExactStep
from ..model import limits
from ..model.draws import Batch, Draws
from ..model.numbers import fraction_text
from ..model.outcomes import Outcomes
from ..model.rationals import Rationals

_SMALLEST = np.finfo(float).smallest_normal


def dumped(values: np.ndarray) -> bytes:
    """As JSON. orjson writes the shortest text that reads back as the same float, twenty times as fast as repr."""
    return orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)


def numbers(values: np.ndarray) -> list[bytes]:
    return dumped(values.ravel())[1:-1].split(b",") if values.size else []


def with_exponents(values: np.ndarray, log2: np.ndarray) -> list[bytes]:
    """`numbers`, but those too small for a float come from their logs."""
    texts, log2 = np.array(numbers(values), object), log2.ravel()
    tiny = (values.ravel() < _SMALLEST) & (log2 > -np.inf)
    exponents, rest = np.divmod(log2[tiny] * math.log10(2), 1)
    pairs = zip(numbers((10**rest).round(13)), numbers(exponents.astype(np.int64)), strict=True)
    texts[tiny] = list(map(b"e".join, pairs))
    return texts.tolist()


def interleaved(columns: Sequence[list[bytes]]) -> tuple[bytes, ...]:
    merged = [b""] * (len(columns) * len(columns[0]))
    for position, column in enumerate(columns):
        merged[position :: len(columns)] = column
    return tuple(merged)


def outcomes(batch: Batch, names: Outcomes, encode: Callable[[str], AnyStr]) -> list[AnyStr]:
    """What each step wrote down."""
    drawn = batch.outcomes.tolist()
    if isinstance(batch, Draws):
        return np.array([encode(names.label(outcome)) for outcome in drawn], object).take(batch.codes).tolist()
    rows = list(map(tuple, batch.counts.tolist()))
    texts = {row: encode(names.tally_text(zip(drawn, row, strict=True))) for row in set(rows)}
    return list(map(texts.__getitem__, rows))


def table(steps: Steps) -> list[list[bytes]]:
    """Prior, likelihood, numerator and posterior, step after step. A prior is the posterior before it."""
    posterior = numbers(steps.posterior)
    prior = numbers(steps.before.posterior) + posterior[: -len(steps.before.hypotheses)]
    return [prior, numbers(steps.likelihood), numbers(steps.numerator), posterior]


class Fractions:
    """The exact tables of a run's blocks, in their order."""

    def __init__(self) -> None:
        self._weights: np.ndarray | None = None
        self._posterior: list[bytes] = []

    def steps(self, steps: Steps) -> Iterator[ExactStep]:
        for step in exact.steps(steps, limits.EXACT_DIGITS, self._weights):
            self._weights = step.posterior.top
            yield step

    def table(self, step: ExactStep) -> list[list[bytes]]:
        prior, self._posterior = self._posterior or fractions(step.prior), fractions(step.posterior)
        return [prior, fractions(step.likelihood), fractions(step.numerator), self._posterior]


def fractions(values: Rationals) -> list[bytes]:
    return [fraction_text(values.at(row)).encode() for row in range(len(values))]
