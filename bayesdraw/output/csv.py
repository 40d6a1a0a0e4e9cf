"""A run as CSV: long, a row for each hypothesis at each step, or wide, a row for each step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain

import numpy as np

from ..engine import exact, logs
from ..engine.bayes import Steps
from ..engine.run import Run
from ..model import limits, whole
from ..model.draws import Batch, Draws, pieces
from ..model.hypotheses import Hypotheses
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
    hypotheses, header, fractions = run.setting.hypotheses, HEADER, cells.Fractions()
    names = np.array(_cells(hypotheses.all_names), object)
    templates, templated = _Templates(hypotheses, names), hypotheses.replacement and not in_fractions

    def chunks(steps: Steps) -> Iterator[bytes]:
        batch = steps.batch
        if isinstance(batch, Draws) and templated and len(batch) > 4 * len(batch.outcomes):
            yield from templates.filled(steps, batch)
            return
        starts = np.array(_starts(steps), object)
        most = cells.ROWS // (len(starts[0]) // 500 + 1) + 1  # a tally can be long
        for rows in fractions.rows(steps) if in_fractions else cells.rows(steps, run.final, most):
            lines = zip(starts[rows.steps].tolist(), names[rows.hypotheses].tolist(), *rows.columns, strict=True)
            yield b"\n".join(map(b",".join, lines)) + b"\n"

    for chunk in chain.from_iterable(map(chunks, run)):
        yield header + chunk
        header = b""
    yield header


class _Templates:
    """A step's rows for each outcome, ready but for the numbers that change, so that only those are turned into text.

    With replacement a likelihood depends on the outcome alone, and so does a whole row once its posterior is settled.
    """

    def __init__(self, hypotheses: Hypotheses, names: np.ndarray) -> None:
        self._hypotheses, self._names = hypotheses, names
        self._fixed: tuple = ()  # the settled posteriors that the templates were made for
        self._templates: dict[int, list[bytes]] = {}

    def filled(self, steps: Steps, batch: Draws) -> Iterator[bytes]:
        prior = steps.before.posterior
        settled = (steps.posterior == prior).all(axis=0)
        if (fixed := (settled.tobytes(), prior[settled].tobytes())) != self._fixed or len(self._templates) > 1000:
            self._fixed, self._templates = fixed, {}
        templates = np.empty(len(batch.outcomes), object)
        for code, outcome in enumerate(batch.outcomes.tolist()):
            if outcome not in self._templates:
                self._templates[outcome] = self._template(outcome, prior, settled)
            templates[code] = self._templates[outcome]
        moving = np.flatnonzero(~settled)
        last, size = cells.numbers(prior[moving]), cells.ROWS // len(prior) + 1
        for rows in (slice(start, start + size) for start in range(0, len(batch), size)):
            text = b"".join(map(bytes.join, cells.numbers(steps.draws[rows]), templates.take(batch.codes[rows])))
            if len(moving):
                numerator, posterior = (
                    cells.numbers(v[rows].take(moving, 1)) for v in (steps.numerator, steps.posterior)
                )
                text %= cells.interleaved([last + posterior[: -len(last)], numerator, posterior])
                last = posterior[-len(last) :]
            yield text

    def _template(self, outcome: int, prior: np.ndarray, settled: np.ndarray) -> list[bytes]:
        """The pieces between which the number of the draw goes."""
        urns = self._hypotheses.urns
        likelihood = whole.ratio(urns.amounts(np.array([outcome]))[0], urns.total)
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
