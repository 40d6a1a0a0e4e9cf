"""The groups of --by as CSV and as JSON."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import BinaryIO

import numpy as np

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
    for part in cohort.parts():
        for names, steps, sizes in part.apart() if exact else [part]:  # fractions are carried from step to step
            if steps:
                writer.add(steps, np.array(_leads(names), object).repeat(sizes).tolist())


def write_wide(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    """Each group has its own row for the prior."""
    writer = WideWriter(cohort.request, exact, file)
    prior = writer.prior_line().rstrip()
    write_chunks([_FIRST_COLUMN + writer.header()], file)
    for names, steps, sizes in cohort.parts():
        first = [] if steps and steps.before.seen.total else [prior]
        lines, groups = writer.lines(steps) if steps else iter(()), zip(_leads(names), sizes, strict=True)
        rows = (lead + line + b"\n" for lead, size in groups for line in chain(first, islice(lines, size)))
        write_chunks([b"".join(rows)], file)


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
