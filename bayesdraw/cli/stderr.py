"""What goes to standard error: messages, notes and the progress bar."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..labels import printable
from .endings import outlasting

if TYPE_CHECKING:
    from ..bayes import Steps
    from ..engine.result import Result


def say(message: str) -> None:
    with outlasting(sys.stderr):
        sys.stderr.write("".join(printable(line.replace("\t", "    ")) + "\n" for line in message.split("\n")))
        sys.stderr.flush()


def note(message: str) -> None:
    say(f"Note: {message}")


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
    """A bar that shows only on a terminal, and only once the work has taken a second."""

    def __init__(self) -> None:
        self._done: float | None = None
        self._stdout = sys.stdout
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            self._thread.start()
            if sys.stdout.isatty():  # the bar makes way for the output
                sys.stdout = _Announced(sys.stdout, self.stop)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        sys.stdout = self._stdout

    def stop(self) -> None:
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()

    def show(self, done: float) -> None:
        self._done = done

    def counting(self, parts: Iterable[Steps | Result], total: int) -> Iterator[Steps | Result]:
        """A block of steps counts once it is written."""
        for part in parts:
            yield part
            if total and not isinstance(part.draws, int):
                self.show(int(part.draws[-1]) / total)

    def _draw(self) -> None:
        if self._over.wait(1):
            return
        from rich import console, progress

        columns = "Working", progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
        screen = console.Console(file=sys.stderr)
        with progress.Progress(
            *columns, console=screen, transient=True, auto_refresh=False, redirect_stdout=False
        ) as bar:
            task = bar.add_task("", total=None)
            while not self._over.wait(0.1):
                bar.update(task, completed=self._done, total=None if self._done is None else 1, refresh=True)
