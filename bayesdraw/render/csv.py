"""Runs, studies, operating curves and saved draws as CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from .. import limits
from ..bayes import Belief, Beliefs, Steps
from ..engine.exact import exact_belief
from ..engine.request import Request
from ..engine.result import Result, group_probability
from ..labels import guard, quoted
from ..model.draws import Batch, Draws, blocks_of
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes
from ..numbers.numerals import fraction_text
from . import cells
from .files import write_chunks

if TYPE_CHECKING:
    from ..engine.study import Study

_SPECIAL = re.compile(r"""[,"\r\t]|^['\s=+@-]""", re.MULTILINE)


def cell(text: str) -> bytes:
    return quoted(guard(text), ",").encode(errors="backslashreplace")


def text_cells(texts: list[str]) -> list[bytes]:
    joined = "\n".join(texts)
    if _SPECIAL.search(joined) or joined.count("\n") >= len(texts):
        return list(map(cell, texts))
    return joined.encode(errors="backslashreplace").split(b"\n")


def _starts(steps: Steps, leads: Sequence[bytes] = ()) -> list[bytes]:
    """`draw,outcome` for each step, after its lead if there are any."""
    written = cells.written(steps.batch, steps.before.hypotheses.outcomes, cell)
    starts = list(map(b",".join, zip(cells.numbers(steps.draws), written, strict=True)))
    return list(map(bytes.__add__, leads, starts)) if leads else starts


def saved_draws(batches: Iterable[Batch], outcomes: Outcomes) -> Iterator[bytes]:
    """Draws as --data reads them: a line a step."""

    def line(text: str) -> bytes:
        return guard(" ".join(text.splitlines())).encode() + b"\n"

    for batch in batches:
        for some in blocks_of(len(batch), 1):
            yield b"".join(cells.written(batch[some], outcomes, line))


class LongWriter:
    """A row for each hypothesis at each step."""

    def __init__(self, request: Request, exact: bool, file: BinaryIO) -> None:
        self._request, self._exact, self._file = request, exact, file
        self._names = cells.encoded_names(request.hypotheses, text_cells)
        self._templates = _Templates(request.hypotheses, self._names)

    def start(self, lead: bytes = b"") -> None:
        write_chunks([lead + b"draw,outcome,hypothesis,prior,likelihood,numerator,posterior\n"], self._file)

    def add(self, steps: Steps, leads: Sequence[bytes] = ()) -> None:
        """`leads` has the text that goes before the rows of each step."""
        batch = steps.batch
        repeats = self._request.hypotheses.urns.fixed and len(batch) > 4 * len(batch.outcomes)
        if repeats and isinstance(batch, Draws) and not (self._exact or leads):
            write_chunks(self._templates.filled(steps, batch), self._file)
            return
        starts = np.array(_starts(steps, leads), object)
        most = cells.ROWS // (len(starts[0]) // 500 + 1) + 1  # a tally can be long
        for rows in cells.exact_rows(steps) if self._exact else cells.float_rows(steps, self._request.final, most):
            lines = zip(starts[rows.steps].tolist(), self._names[rows.hypotheses].tolist(), *rows.columns, strict=True)
            write_chunks([b"\n".join(map(b",".join, lines)) + b"\n"], self._file)

    def finish(self, result: Result) -> None:
        pass


class _Templates:
    """The quick way for fixed urns: a step's rows for each outcome, with gaps for the numbers that change.

    A likelihood then depends on the outcome alone. So does a whole row, once its posterior has settled at 0 or 1.
    """

    def __init__(self, hypotheses: Hypotheses, names: np.ndarray) -> None:
        self._hypotheses, self._names = hypotheses, names
        self._fixed: tuple[bytes, ...] = ()  # the settled posteriors that the templates were made for
        self._templates: dict[int, list[bytes]] = {}

    def filled(self, steps: Steps, batch: Draws) -> Iterator[bytes]:
        prior = steps.before.posterior.value
        settled = (steps.posterior.value == prior).all(axis=0)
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
                    cells.numbers(v.value[rows].take(moving, 1)) for v in (steps.numerator, steps.posterior)
                )
                text %= cells.interleaved([last + posterior[: -len(last)], numerator, posterior])
                last = posterior[-len(last) :]
            yield text

    def _template(self, outcome: int, prior: np.ndarray, settled: np.ndarray) -> list[bytes]:
        """The pieces between which the number of the draw goes."""
        likelihood = self._hypotheses.urns.first_chance(outcome).floats()
        label, percent = cell(self._hypotheses.outcomes.label(outcome)), b"%" if settled.all() else b"%%"
        known = (np.where(settled, np.array(cells.numbers(v), object), b"%b") for v in (prior, prior * likelihood))
        rows = zip(self._names, cells.numbers(likelihood), *known, strict=True)
        return [b""] + [
            b",%b,%b,%b,%b,%b\n" % ((label + b"," + name).replace(b"%", percent), before, chance, numerator, before)
            for name, chance, before, numerator in rows
        ]


class WideWriter:
    """A row for the prior and one for each step, with a column for each hypothesis and each group."""

    def __init__(self, request: Request, exact: bool, file: BinaryIO) -> None:
        self._request, self._exact, self._file = request, exact, file

    def header(self) -> bytes:
        names = text_cells(self._request.hypotheses.all_names + [group.condition for group in self._request.ask])
        return b"draw,outcome," + b",".join(names) + b"\n"

    def prior_line(self) -> bytes:
        [prior] = self._rows(self._request.prior.as_beliefs())
        return b"0,," + prior + b"\n"

    def lines(self, steps: Steps) -> Iterator[bytes]:
        return map(b",".join, zip(_starts(steps), self._rows(steps.beliefs), strict=True))

    def start(self) -> None:
        write_chunks([self.header() + self.prior_line()], self._file)

    def add(self, steps: Steps) -> None:
        lines = self.lines(steps)
        write_chunks((line + b"\n" for line in (lines if self._exact else [b"\n".join(lines)])), self._file)

    def finish(self, result: Result) -> None:
        pass

    def _rows(self, beliefs: Beliefs) -> Iterable[bytes]:
        if self._exact:
            return (self._exact_row(exact_belief(beliefs.at(row), limits.EXACT_DIGITS)) for row in range(len(beliefs)))
        columns = [beliefs.posterior, *(group.weigh(beliefs.seen, beliefs.posterior)[0] for group in self._request.ask)]
        values = np.column_stack([column.value for column in columns])
        if self._request.final:
            texts, width = cells.with_exponents(values, np.column_stack([c.log2 for c in columns])), values.shape[1]
            return [b",".join(texts[start : start + width]) for start in range(0, len(texts), width)]
        return cells.dumped(values)[2:-2].split(b"],[")

    def _exact_row(self, belief: Belief) -> bytes:
        columns = belief.posterior.each()
        columns += [group_probability(belief, group, limits.EXACT_DIGITS)[0] for group in self._request.ask]
        return ",".join(repr(p.value) if p.exact is None else fraction_text(p.exact) for p in columns).encode()


def study_csv(study: "Study") -> bytes:
    count = len(study.drawing)
    columns = [cells.numbers(study.draws), *map(cells.numbers, study.curves)]
    if not study.has_truth:
        columns[2:] = [[b""] * count] * 2
    return b"draw,decided,right,wrong\n" + b"%b,%b,%b,%b\n" * count % cells.interleaved(columns)


def curve_csv(chance: np.ndarray, decided: np.ndarray) -> bytes:
    rows = b"%b,%b\n" * len(chance) % cells.interleaved([cells.numbers(chance), cells.numbers(decided)])
    return b"chance,decided\n" + rows
