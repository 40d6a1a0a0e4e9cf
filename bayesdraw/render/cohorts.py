"""The groups of --by as CSV and as JSON."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

import numpy as np

from ..bayes import Steps
from ..engine.cohort import Cohort, FinalSteps
from ..engine.result import Result
from .csv import LongWriter, WideWriter, cell
from .files import write_chunks
from .json import JsonWriter, dumps

_FIRST_COLUMN = b"group,"


def _leads(names: Iterable[str]) -> list[bytes]:
    return [cell(name) + b"," for name in names]


def write_long(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    writer = LongWriter(cohort.request, exact, file)
    writer.start(_FIRST_COLUMN)
    if cohort.draws is None and not exact:
        for names, steps in cohort.ends():
            rows = np.flatnonzero(steps.draws)  # a group with no draws has no step
            drawn = FinalSteps(steps.before, steps.batch[rows], steps.likelihood_in_order[rows], steps.beliefs[rows])
            if len(rows):
                writer.add(drawn, _leads(names[row] for row in rows.tolist()))
        return
    for name, parts in cohort.runs():
        for part in parts:
            if isinstance(part, Steps):
                writer.add(part, _leads([name]) * len(part))


def write_wide(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    """Each group has its own row for the prior."""
    writer = WideWriter(cohort.request, exact, file)
    prior = writer.prior_line()
    write_chunks([_FIRST_COLUMN + writer.header()], file)
    if cohort.draws is None:
        for names, steps in cohort.ends():
            rows = zip(_leads(names), writer.lines(steps), steps.draws.tolist(), strict=True)
            lines = (lead + prior + (lead + line + b"\n" if draws else b"") for lead, line, draws in rows)
            write_chunks([b"".join(lines)], file)
        return
    for name, parts in cohort.runs():
        [lead] = _leads([name])
        write_chunks([lead + prior], file)
        blocks = (writer.lines(part) for part in parts if isinstance(part, Steps))
        write_chunks((b"".join(lead + line + b"\n" for line in lines) for lines in blocks), file)


def write_json(cohort: Cohort, exact: bool, file: BinaryIO) -> None:
    """The document is held back until every group has ended without an error."""
    with SpooledTemporaryFile(2**23) as spool:
        spool.write(b'{"groups":{')
        for number, (name, parts) in enumerate(cohort.runs()):
            spool.write((b"," if number else b"") + dumps(name) + b":")
            writer = JsonWriter(cohort.request, exact, cast(BinaryIO, spool))
            writer.start()
            for part in parts:
                if isinstance(part, Result):
                    writer.finish(part)
                else:
                    writer.add(part)
        spool.write(b"}}\n")
        spool.seek(0)
        write_chunks(iter(lambda: spool.read(2**20), b""), file)
