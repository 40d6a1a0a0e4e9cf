"""The progress bar.

It is drawn by a thread, so that it shows whatever the work is. That thread imports nothing: beside long arithmetic,
loading Rich's bar would take seconds.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..bayes import Steps
    from ..engine.result import Result

_QUIET = 1.0  # seconds with no output, after which the bar shows
_LENGTH = 20


class _Announced:
    """A stream that calls a function before anything is written to it, as text or as bytes."""

    def __init__(self, stream: Any, announce: Callable[[], None]) -> None:
        self._stream, self._announce = stream, announce
        if hasattr(stream, "buffer"):
            self.buffer = _Announced(stream.buffer, announce)

    def write(self, content: Any) -> Any:
        self._announce()
        return self._stream.write(content)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Progress:
    """It shows only on a terminal, and makes way for any output there."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._done: float | None = None
        self._stdout, self._stderr = sys.stdout, sys.stderr
        self._start = self._last_output = time.monotonic()
        self._shown = ""
        self._over, self._drawing = threading.Event(), threading.Lock()

    def __enter__(self) -> Progress:
        if self._wanted:
            sys.stderr = _Announced(sys.stderr, self._make_way)
            if sys.stdout.isatty():
                sys.stdout = _Announced(sys.stdout, self._make_way)
            threading.Thread(target=self._keep_drawing, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._make_way()
        sys.stdout, sys.stderr = self._stdout, self._stderr

    def show(self, done: float) -> None:
        self._done = min(done, 1)

    def counting(self, parts: Iterable[Steps | Result], total: int) -> Iterator[Steps | Result]:
        """A block of steps counts once it is written."""
        for part in parts:
            yield part
            if total and not isinstance(part.draws, int):
                self.show(int(part.draws[-1]) / total)

    def _make_way(self) -> None:
        with self._drawing:
            self._last_output = time.monotonic()
            if self._shown:
                self._replace("")

    def _keep_drawing(self) -> None:
        while not self._over.wait(0.1):
            with self._drawing:
                if time.monotonic() - self._last_output > _QUIET and not self._over.is_set():
                    self._replace(self._line())

    def _line(self) -> str:
        line = f"Working for {time.monotonic() - self._start:.0f} s"
        if self._done is None:
            return line
        return f"{line}  [{'#' * int(self._done * _LENGTH):{_LENGTH}}] {self._done:.0%}"

    def _replace(self, line: str) -> None:
        with suppress(OSError):  # the terminal may have hung up
            self._stderr.write(f"\r{line:{len(self._shown)}}\r")
            self._stderr.flush()
        self._shown = line
