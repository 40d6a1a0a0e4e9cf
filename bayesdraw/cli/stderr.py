"""What goes to standard error: messages, notes and the progress bar."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from ..labels import printable
from .endings import outlasting

if TYPE_CHECKING:
    from ..model.draws import Batch

_T = TypeVar("_T")


def say(message: str) -> None:
    with outlasting(sys.stderr):
        sys.stderr.write("".join(printable(line.replace("\t", "    ")) + "\n" for line in message.split("\n")))
        sys.stderr.flush()


def note(message: str) -> None:
    say(f"Note: {message}")


class Progress:
    """A bar that shows only on a terminal, and only once the work has taken a second."""

    def __init__(self) -> None:
        self._done: float | None = None
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()

    def show(self, done: float) -> None:
        self._done = done

    def counting(self, batches: Iterable[Batch], total: int | None) -> Iterator[Batch]:
        drawn = 0
        for batch in batches:
            yield batch
            if total:
                drawn += len(batch)
                self.show(drawn / total)

    def until(self, parts: Iterable[_T], kind: type) -> Iterator[_T]:
        """Stop the bar at the first part of this kind."""
        for part in parts:
            if isinstance(part, kind):
                self.stop()
            yield part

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
