"""Results as one strict JSON document."""

from collections.abc import Iterator, Mapping
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

import numpy as np
import orjson

from ..bayes import Steps
from ..engine.request import Request
from ..engine.result import Result
from ..model.draws import blocks_of
from ..numbers.numerals import fraction_text
from . import cells
from .files import write_chunks
from .records import Summary

_KEPT_ROWS = 200_000  # in the summaries that are kept, each of which counts for 100 more than its hypotheses


def dumps(value: Any) -> bytes:
    """Fractions become strings, and what is infinite or undefined becomes null."""
    return orjson.dumps(value, default=fraction_text)


def document(record: Mapping[str, Any]) -> bytes:
    seed = record.get("seed")  # orjson alone stops at 64 bits
    return dumps(record if seed is None else {**record, "seed": orjson.Fragment(str(seed))}) + b"\n"


def _strings(texts: list[str]) -> list[bytes]:
    """orjson gives each result a buffer of kilobytes, so the texts go through it together, one a line."""
    return orjson.dumps(texts, option=orjson.OPT_INDENT_2)[4:-2].split(b",\n  ")


class JsonWriter:
    """Holds the document back, on disk if it is long, until the run has ended without an error."""

    def __init__(self, request: Request, exact: bool, file: BinaryIO) -> None:
        self._request, self._exact, self._file = request, exact, file
        self._spool = SpooledTemporaryFile(2**23)  # noqa: SIM115
        self._closing = b""  # of the step before
        self._summaries: dict[bytes, bytes] = {}
        self._names = cells.encoded_names(request.hypotheses, _strings)
        row = b'%b{"name":%b,"prior":%n,"likelihood":%n,"numerator":%n,"posterior":%n}'
        self._row = row.replace(b"%n", b'"%b"' if exact else b"%b")

    def start(self) -> None:
        title = self._request.scenario.title.encode(errors="replace").decode()
        head = document({"title": title, "seed": self._request.seed_used, "truth": self._request.truth_name})
        self.write(head[:-2] + b',"steps":[')

    def add(self, steps: Steps) -> None:
        outcomes = cells.written(steps.batch, self._request.hypotheses.outcomes, lambda text: dumps(text) + b",")
        draws, evidence = cells.numbers(steps.draws), cells.numbers(steps.evidence.value)
        for rows in cells.exact_rows(steps) if self._exact else cells.float_rows(steps):
            before = [b","] * len(rows.steps)
            for place in np.flatnonzero(rows.hypotheses == 0).tolist():
                step = rows.steps[place]
                total = dumps(rows.evidence) if self._exact else evidence[step]
                start = b'\n{"draw":%b,"outcome":%b"evidence":%b,"hypotheses":[' % (draws[step], outcomes[step], total)
                before[place], self._closing = self._closing + start, b"]},"
            names = self._names[rows.hypotheses].tolist()
            self.write(self._row * len(before) % cells.interleaved([before, names, *rows.columns]))

    def finish(self, result: Result) -> None:
        self.end_run(result)
        self.release()

    def end_run(self, result: Result) -> None:
        """Under --by, more runs follow. Those with the same counts have the same summary, so short ones are kept."""
        seen = result.belief.seen
        key = seen.outcomes.tobytes() + seen.counts.tobytes()
        if key not in self._summaries and (len(self._summaries) + 1) * (len(self._names) + 100) < _KEPT_ROWS:
            self._summaries[key] = b"".join(self._summary(result))
        self.write(self._closing[:-1] + b'],\n"summary":')
        for text in [self._summaries[key]] if key in self._summaries else self._summary(result):
            self.write(text)
        self.write(b"}\n")
        self._closing = b""

    def _summary(self, result: Result) -> Iterator[bytes]:
        """A posterior in floats is written a block at a time, since a dict of millions takes a gigabyte."""
        for place, (key, value) in enumerate(Summary.of(result, self._exact, with_posterior=self._exact).items()):
            yield (b"," if place else b"{") + dumps(key) + b":"
            if key != "posterior" or self._exact:
                yield dumps(value)
                continue
            for some in blocks_of(len(self._names), 1):
                pairs = zip(self._names[some].tolist(), cells.numbers(result.belief.posterior.value[some]), strict=True)
                yield (b"," if some.start else b"{") + b",".join(map(b":".join, pairs))
            yield b"}"
        yield b"}"

    def write(self, text: bytes) -> None:
        self._spool.write(text)

    def release(self) -> None:
        with self._spool as spool:
            spool.seek(0)
            write_chunks(iter(lambda: spool.read(2**20), b""), self._file)
