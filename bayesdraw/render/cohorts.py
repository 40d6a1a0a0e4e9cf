"""The groups of --by as CSV and as JSON."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np

from ..bayes import Steps
from ..engine.cohort import Cohort
from ..engine.result import Result
from .csv import LongWriter, WideWriter, text_cells
from .files import write_chunks
from .json import JsonWriter, dumps

_FIRST_COLUMN = b"group,"


def _leads(names: Sequence[str]) -> list[bytes]:
    return [name + b"," for name in text_cells(list(names))]


def write_long(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    writer = LongWriter(cohort.request, exact, file)
    writer.start(_FIRST_COLUMN)
    if not exact and (blocks := cohort.blocks()):
        for names, sizes, steps in blocks:
            if steps:
                writer.add(steps, np.array(_leads(names), object).repeat(sizes).tolist())
        return
    for name, parts in cohort.runs():
        for part in parts:
            if isinstance(part, Steps):
                writer.add(part, _leads([name]) * len(part))


def write_wide(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    """Each group has its own row for the prior."""
    writer = WideWriter(cohort.request, exact, file)
    prior = writer.prior_line()

    def text(lead: bytes, lines: Iterable[bytes]) -> bytes:
        return b"".join(lead + line + b"\n" for line in lines)

    write_chunks([_FIRST_COLUMN + writer.header()], file)
    if blocks := cohort.blocks():
        for names, sizes, steps in blocks:
            lines = writer.lines(steps) if steps else iter(())
            groups = zip(_leads(names), sizes, strict=True)
            write_chunks([b"".join(lead + prior + text(lead, islice(lines, size)) for lead, size in groups)], file)
        return
    for name, parts in cohort.runs():
        [lead] = _leads([name])
        write_chunks([lead + prior], file)
        write_chunks((text(lead, writer.lines(part)) for part in parts if isinstance(part, Steps)), file)


def write_json(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    writer = JsonWriter(cohort.request, exact, file)
    writer.write(b'{"groups":{')
    for number, (name, parts) in enumerate(cohort.runs()):
        writer.write((b"," if number else b"") + dumps(name) + b":")
        writer.start()
        for part in parts:
            if isinstance(part, Result):
                writer.end_run(part)
            else:
                writer.add(part)
    writer.write(b"}}\n")
    writer.release()
