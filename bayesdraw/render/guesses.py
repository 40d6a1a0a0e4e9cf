"""A quiz's estimates, added to the CSV or the JSON of its run."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from ..report.quiz import Guess
from .files import write_chunks


@contextmanager
def with_estimates(file: BinaryIO, form: str, guesses: Sequence[Guess]) -> Iterator[BinaryIO]:
    """Gives the file to write the run to."""
    if not guesses or form not in ("csv", "json"):
        yield file
        return
    yield (draft := io.BytesIO())
    write_chunks((_in_json if form == "json" else _in_csv)(draft.getvalue(), guesses), file)


def _in_json(document: bytes, guesses: Sequence[Guess]) -> Iterator[bytes]:
    from .json import dumps

    found = [
        {"draw": asked.draw, "asked": asked.subject, "estimate": estimate, "posterior": asked.posterior}
        for asked, estimate in guesses
    ]
    yield document.rstrip()[:-1] + b',"estimates":' + dumps(found) + b"}\n"


def _in_csv(table: bytes, guesses: Sequence[Guess]) -> Iterator[bytes]:
    """Every row of a step gets what was asked about, and the estimate."""
    from .csv import cell

    more = {b"%d" % asked.draw: b"%b,%r" % (cell(asked.subject), estimate) for asked, estimate in guesses}
    more[b"draw"] = b"asked,estimate"
    for row in re.findall(rb'((?:[^"\n]|"[^"]*")*)\n', table):
        yield b"%b,%b\n" % (row, more.get(row.partition(b",")[0], b","))
