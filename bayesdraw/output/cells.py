"""Numbers and outcomes as bytes, a whole block at a time, for CSV and JSON."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import AnyStr, NamedTuple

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

ROWS = 8000  # at a time, so that their text stays in cache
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


class Rows(NamedTuple):
    """Some rows of a block's tables: the step and hypothesis of each, and its four numbers as columns."""

    steps: np.ndarray
    hypotheses: np.ndarray
    columns: list[list[bytes]]
    evidence: Fraction | None = None  # where the rows are one exact table


def rows(steps: Steps, exponents: bool = False, most: int = ROWS) -> Iterator[Rows]:
    """With `exponents`, numbers too small for a float keep theirs."""
    floats = [table.ravel() for table in (steps.prior, steps.likelihood, steps.numerator, steps.posterior)]
    logs = (steps.log_prior, steps.log_likelihood, steps.log_numerator, steps.log_posterior) if exponents else ()
    for start in range(0, steps.posterior.size, most):
        some = slice(start, start + most)
        columns = [with_exponents(v[some], log2.flat[some]) for v, log2 in zip(floats, logs, strict=False)]
        step, hypothesis = np.divmod(np.arange(start, start + len(floats[0][some])), steps.posterior.shape[1])
        yield Rows(step, hypothesis, columns or [numbers(v[some]) for v in floats])


class Fractions:
    """The exact tables of a run's blocks, in their order."""

    def __init__(self) -> None:
        self._weights: np.ndarray | None = None
        self._posterior: list[bytes] = []

    def steps(self, steps: Steps) -> Iterator[ExactStep]:
        for step in exact.steps(steps, limits.EXACT_DIGITS, self._weights):
            self._weights = step.posterior.top
            yield step

    def rows(self, steps: Steps) -> Iterator[Rows]:
        for index, step in enumerate(self.steps(steps)):
            prior, self._posterior = self._posterior or fractions(step.prior), fractions(step.posterior)
            columns = [prior, fractions(step.likelihood), fractions(step.numerator), self._posterior]
            yield Rows(np.full(len(prior), index), np.arange(len(prior)), columns, step.evidence)


def fractions(values: Rationals) -> list[bytes]:
    return [fraction_text(values.at(row)).encode() for row in range(len(values))]
