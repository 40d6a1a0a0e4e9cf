"""A progress bar on standard error: only on a terminal, and only once the work has taken a second."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Iterator


class Progress:
    def __init__(self) -> None:
        self.read: Callable[[], tuple[float, float | None]] = lambda: (0, None)  # done, and out of how much
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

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

    def until_first(self, output: Iterable) -> Iterator:
        """For output that goes to the same screen: the bar makes way for it."""
        for part in output:
            self.stop()
            yield part

    def _show(self) -> None:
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
                done, total = self.read()
                bar.update(task, completed=done, total=total, refresh=True)
