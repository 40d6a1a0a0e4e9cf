"""Numbers and outcomes as bytes, a whole block at a time, for CSV and JSON."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import AnyStr, NamedTuple, cast

import numpy as np
import orjson

from .. import limits
from ..bayes import Steps
from ..engine.exact import exact_tables
from ..model.draws import Batch, Draws
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes
from ..model.separate import TalliesInRuns
from ..numbers.numerals import fraction_text
from ..numbers.probabilities import Probabilities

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
    return list(texts)


def interleaved(columns: Sequence[list[bytes]]) -> tuple[bytes, ...]:
    merged = [b""] * (len(columns) * len(columns[0]))
    for position, column in enumerate(columns):
        merged[position :: len(columns)] = column
    return tuple(merged)


def encoded_names(hypotheses: Hypotheses, encode: Callable[[list[str]], list[bytes]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(map(encode, hypotheses.names_in_blocks())), object, len(hypotheses))


def written(batch: Batch, names: Outcomes, encode: Callable[[str], AnyStr]) -> list[AnyStr]:
    """What each step wrote down."""
    drawn = batch.outcomes.tolist()
    if isinstance(batch, Draws):
        labels = np.array([encode(names.label(outcome)) for outcome in drawn], object)
        return cast(list[AnyStr], labels.take(batch.codes).tolist())
    rows = list(map(tuple, batch.counts.tolist()))
    texts = {row: encode(names.tally_text(zip(drawn, row, strict=True))) for row in set(rows)}
    found = list(map(texts.__getitem__, rows))
    for step in np.flatnonzero(batch.single).tolist() if isinstance(batch, TalliesInRuns) else ():
        found[step] = encode(names.label(drawn[rows[step].index(1)]))
    return found


class Rows(NamedTuple):
    """Some rows of a block's tables: the step and hypothesis of each, and its four numbers as columns."""

    steps: np.ndarray
    hypotheses: np.ndarray
    columns: list[list[bytes]]
    evidence: Fraction | None = None  # where the rows are one exact table


def float_rows(steps: Steps, exponents: bool = False, most: int = ROWS) -> Iterator[Rows]:
    """With `exponents`, numbers too small for a float keep theirs."""
    tables = steps.prior, steps.likelihood, steps.numerator, steps.posterior
    columns, size = [table.value.ravel() for table in tables], steps.posterior.value.size
    for start in range(0, size, most):
        some = slice(start, min(start + most, size))
        if exponents:
            texts = [with_exponents(column[some], t.log2.flat[some]) for column, t in zip(columns, tables, strict=True)]
        else:
            texts = [numbers(column[some]) for column in columns]
        step, hypothesis = np.divmod(np.arange(some.start, some.stop), len(steps.before.hypotheses))
        yield Rows(step, hypothesis, texts)


def exact_rows(steps: Steps) -> Iterator[Rows]:
    """A table at a time."""
    size, posterior = len(steps.before.hypotheses), list[bytes]()
    for step, table in enumerate(exact_tables(steps, limits.EXACT_DIGITS)):
        prior, posterior = posterior or _fractions(table.prior), _fractions(table.posterior)
        columns = [prior, _fractions(table.likelihood), _fractions(table.numerator), posterior]
        yield Rows(np.full(size, step), np.arange(size), columns, table.evidence.exact)


def _fractions(column: Probabilities) -> list[bytes]:
    return [fraction_text(column.fractions.at(row)).encode() for row in range(len(column.value))]
