"""Messages and notes, which go to standard error."""

import sys

from ..labels import printable
from .endings import outlasting


def say(message: str) -> None:
    with outlasting(sys.stderr):
        sys.stderr.write("".join(printable(line.replace("\t", "    ")) + "\n" for line in message.split("\n")))
        sys.stderr.flush()


def note(message: str) -> None:
    say(f"Note: {message}")
