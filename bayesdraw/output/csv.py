"""A run as CSV: long, a row for each hypothesis at each step, or wide, a row for each step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from ..engine import exact, logs
from ..engine.bayes import Steps
from ..engine.run import Run
from ..model import limits
from ..model.draws import Batch, Draws, pieces
from ..model.labels import guard, quoted
from ..model.numbers import fraction_text
from ..model.outcomes import Outcomes
from . import cells

HEADER = b"draw,outcome,hypothesis,prior,likelihood,numerator,posterior\n"
_SPECIAL = re.compile(r"""[,"\r\t]|^['\s=+@-]""", re.MULTILINE)


def cell(text: str) -> bytes:
    return quoted(guard(text), ",").encode(errors="backslashreplace")


def _cells(texts: list[str]) -> list[bytes]:
    joined = "\n".join(texts)
    if _SPECIAL.search(joined) or joined.count("\n") >= len(texts):
        return list(map(cell, texts))
    return joined.encode(errors="backslashreplace").split(b"\n")


def _starts(steps: Steps) -> list[bytes]:
    """`draw,outcome` for each step."""
    written = cells.outcomes(steps.batch, steps.before.hypotheses.urns.outcomes, cell)
    return list(map(b",".join, zip(cells.numbers(steps.draws), written, strict=True)))


def saved(batches: Iterable[Batch], outcomes: Outcomes) -> Iterator[bytes]:
    """Draws as --data reads them: a line a step."""

    def line(text: str) -> bytes:
        return guard(" ".join(text.splitlines())).encode() + b"\n"

    for batch in batches:
        for piece in pieces(batch, 2**16):
            yield b"".join(cells.outcomes(piece, outcomes, line))


def long(run: Run, in_fractions: bool) -> Iterator[bytes]:
    rows, header = _Rows(run), HEADER
    fractions = cells.Fractions()
    for steps in run:
        chunks = rows.exact(steps, fractions) if in_fractions else rows.of(steps)
        for chunk in chunks:
            yield header + chunk if header else chunk
            header = b""
    yield header


class _Rows:
    """Fills a template of a step's rows, so that only the numbers that change are ever turned into text."""

    def __init__(self, run: Run) -> None:
        self._final, self._hypotheses = run.final, run.setting.hypotheses
        self._names = _cells(self._hypotheses.all_names)
        self._fixed: tuple = ()  # what the templates by outcome were made for
        self._templates: dict[int, list[bytes]] = {}

    def of(self, steps: Steps) -> Iterator[bytes]:
        batch = steps.batch
        if isinstance(batch, Draws) and self._hypotheses.replacement and len(batch) > 4 * len(batch.outcomes):
            yield self._by_outcome(steps, batch)
        elif self._final:
            yield from self._one_step(steps)
        else:
            yield self._filled(_starts(steps), self._names, cells.table(steps))

    def exact(self, steps: Steps, fractions: cells.Fractions) -> Iterator[bytes]:
        for start, step in zip(_starts(steps), fractions.steps(steps), strict=True):
            yield self._filled([start], self._names, fractions.table(step))

    def _filled(self, starts: list[bytes], names: list[bytes], columns: list[list[bytes]]) -> bytes:
        each = np.array(starts, object).repeat(len(names)).tolist()
        return b"\n".join(map(b",".join, zip(each, names * len(starts), *columns, strict=True))) + b"\n"

    def _one_step(self, steps: Steps) -> Iterator[bytes]:
        floats = steps.prior, steps.likelihood, steps.numerator, steps.posterior
        pairs = list(
            zip(floats, (steps.log_prior, steps.log_likelihood, steps.log_numerator, steps.log_posterior), strict=True)
        )
        starts = _starts(steps)
        size = max(2**22 // (len(starts[0]) + 100), 1)
        for first in range(0, len(self._names), size):
            rows = slice(first, first + size)
            columns = [cells.with_exponents(values[0, rows], log2[0, rows]) for values, log2 in pairs]
            yield self._filled(starts, self._names[rows], columns)

    def _by_outcome(self, steps: Steps, batch: Draws) -> bytes:
        """With replacement a likelihood depends on the outcome alone, and so does a row whose posterior is settled."""
        prior = steps.before.posterior
        settled = (steps.posterior == prior).all(axis=0)
        if (fixed := (settled.tobytes(), prior[settled].tobytes())) != self._fixed or len(self._templates) > 1000:
            self._fixed, self._templates = fixed, {}
        templates = np.empty(len(batch.outcomes), object)
        for code, outcome in enumerate(batch.outcomes.tolist()):
            if outcome not in self._templates:
                self._templates[outcome] = self._template(outcome, prior, settled)
            templates[code] = self._templates[outcome]
        text = b"".join(map(bytes.join, cells.numbers(steps.draws), templates.take(batch.codes).tolist()))
        if settled.all():
            return text
        moving = np.flatnonzero(~settled) if settled.any() else slice(None)
        posterior = cells.numbers(steps.posterior[:, moving])
        priors = cells.numbers(prior[moving])
        priors += posterior[: -len(priors)]
        return text % cells.interleaved([priors, cells.numbers(steps.numerator[:, moving]), posterior])

    def _template(self, outcome: int, prior: np.ndarray, settled: np.ndarray) -> list[bytes]:
        """The pieces between which the number of the draw goes."""
        urns = self._hypotheses.urns
        likelihood = np.asarray(urns.amounts(np.array([outcome]))[0] / urns.total, float)
        label, percent = cell(urns.outcomes.label(outcome)), b"%" if settled.all() else b"%%"
        known = (np.where(settled, np.array(cells.numbers(v), object), b"%b") for v in (prior, prior * likelihood))
        rows = zip(self._names, cells.numbers(likelihood), *known, strict=True)
        return [b""] + [
            b",%b,%b,%b,%b,%b\n" % ((label + b"," + name).replace(b"%", percent), before, chance, numerator, before)
            for name, chance, before, numerator in rows
        ]


def wide(run: Run, in_fractions: bool) -> Iterator[bytes]:
    setting, fractions = run.setting, cells.Fractions()
    groups = [group.members for group in setting.groups]
    names = _cells(setting.hypotheses.all_names + [group.condition for group in setting.groups])

    def exactly(weights: np.ndarray) -> list[bytes]:
        tops, total = [*weights, *(weights[members].sum() for members in groups)], weights.sum()
        return [b",".join(fraction_text(Fraction(top, total)).encode() for top in tops)]

    def floats(posterior: np.ndarray, log2: np.ndarray) -> list[bytes]:
        asked = (np.minimum(np.ascontiguousarray(posterior[:, members]).sum(axis=1), 1) for members in groups)
        values = np.column_stack([posterior, *asked])
        if not run.final:
            return cells.dumped(values)[2:-2].split(b"],[")
        log2 = np.column_stack([log2, *(logs.total(log2[:, members]) for members in groups)])
        return [b",".join(cells.with_exponents(values, log2))]

    first = setting.first
    if in_fractions:
        prior = exactly(exact.all_weights(first, limits.EXACT_DIGITS))
    else:
        prior = floats(first.posterior[None], first.log_posterior[None])
    header = b"draw,outcome," + b",".join(names) + b"\n0,," + prior[0] + b"\n"
    for steps in run:
        starts = _starts(steps)
        if in_fractions:
            rows = (exactly(step.posterior.top)[0] for step in fractions.steps(steps))
            chunks = map(b",".join, zip(starts, rows, strict=True))
        else:
            lines = map(b",".join, zip(starts, floats(steps.posterior, steps.log_posterior), strict=True))
            chunks = map(b"\n".join, [lines])
        for chunk in chunks:
            yield header + chunk + b"\n"
            header = b""
    yield header
