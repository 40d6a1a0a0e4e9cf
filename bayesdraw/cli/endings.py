"""The ways that a command can be cut short: a signal, or a reader who has gone."""

import errno
import os
import signal
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Signalled(KeyboardInterrupt):
    """A kill or a hang-up. It unwinds as Ctrl-C does, so that no half-written file stays."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.status = 128 + number


def unwind_on_signals() -> None:
    def unwind(number: int, frame: object) -> None:
        ignore_signals()
        raise Signalled(number)

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, unwind)


def ignore_signals() -> None:
    """For the last moments of a command. A hang-up often comes twice."""
    for number in _SIGNALS:
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_IGN)


def discard(stream: TextIO) -> None:
    """Send the rest of a stream nowhere. Python would otherwise try to flush it again on its way out."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def reader_has_gone(error: OSError, stream: TextIO) -> bool:
    """Whether a write failed because the pipe is closed. Windows reports that as an invalid argument."""
    if error.errno == errno.EINVAL:
        return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


@contextmanager
def outlasting(stream: TextIO, wanted: bool = True) -> Iterator[None]:
    """Go on if nobody reads this stream any more."""
    try:
        yield
    except OSError as error:
        if not (wanted and reader_has_gone(error, stream)):
            raise
        discard(stream)
