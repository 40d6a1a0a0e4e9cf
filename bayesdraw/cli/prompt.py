"""The conversation of `step`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import TextIO

from ..api.stepping import Session
from ..api.writing import CHART_DETAIL, PLOT_DETAIL, plotting, protect, run_figure
from ..errors import BayesdrawError, InputError
from ..model.labels import suggestion
from ..model.numbers import read_count, read_number
from ..output.blocks import Block, Paragraph, Table
from ..output.progress import Progress
from ..output.terminal import Terminal
from .shared import note, say

COMMANDS = {
    "draw N": "as N presses of Enter",
    "undo": "take back the last entry",
    "reset": "go back to the prior",
    "summary": "the leader, the next draw, the credible set",
    "plot [FILE]": "chart the posteriors; to a .png, .svg or .pdf if named",
    "reveal": "show the hidden urn",
    "save FILE": "write the draws, for --data to go on from",
    "help": "this list",
    "quit": "end with the summary; so does Ctrl-D",
}
_NAMES = [usage.split()[0] for usage in COMMANDS]


class Prompt:
    def __init__(self, session: Session, screen: TextIO, inputs: Sequence[str], quiz: bool) -> None:
        self._session, self._terminal, self._inputs = session, Terminal(screen), inputs
        self._screen, self._outcomes = screen, session.setting.hypotheses.urns.outcomes
        self._typing, self._over = sys.stdin.isatty(), False
        if quiz:
            session.examiner = self._estimate
        if hasattr(sys.stdin, "reconfigure"):
            with suppress(OSError):  # --prior - or --data - has begun to read it
                sys.stdin.reconfigure(encoding=None if self._typing else "utf-8", errors="replace")
        if self._typing:
            self._edit_lines()

    def converse(self, given: bool) -> None:
        opening = [*self._session.opening(), *(self._session.given() if given else [])]
        self._terminal.show([*opening, *[Paragraph([self._advice()])] * self._typing])
        while not self._over:
            kind = "the file's next draw" if self._session.scripted else "draw"
            if (line := self._read(f"[Enter: {kind} | an outcome | undo | help | quit] ")) is not None:
                try:
                    self._terminal.show(self._obey(line))
                except BayesdrawError as error:
                    say(str(error))
        self._terminal.show(self._session.closing())

    def _advice(self) -> str:
        action = "play the file's next observed draw" if self._session.scripted else "draw from the hidden urn"
        return f"Press Enter to {action}, or type what was really drawn. The outcomes are {self._outcomes}."

    def _read(self, prompt: str) -> str | None:
        """None at the end of input."""
        try:
            if not self._typing:
                return input().lstrip("\ufeff").strip()
            self._screen.write("\n")
            if self._screen is sys.stdout and sys.stdout.isatty():
                return input(self._terminal.text(prompt)).strip()
            sys.stderr.write(self._terminal.text(prompt))
            sys.stderr.flush()
            return input().strip()
        except (EOFError, KeyboardInterrupt) as end:
            self._screen.write("\n" * self._typing)
            self._screen.flush()
            self._over = True
            if isinstance(end, KeyboardInterrupt):
                raise
            return None

    def _obey(self, line: str) -> list[Block]:
        session = self._session
        if not line:
            return session.draw(1)
        if self._outcomes.match(line) is not None:
            return session.observe(line)
        word, _, rest = line.removeprefix("/").replace("\t", " ").partition(" ")
        name, rest = {"exit": "quit", "q": "quit", "?": "help"}.get(word.lower(), word.lower()), rest.strip()
        bare: dict[str, Callable[[], list[Block]]] = {
            "draw": lambda: session.draw(1),
            "undo": session.undo,
            "reset": session.reset,
            "summary": session.summary,
            "plot": lambda: session.chart(CHART_DETAIL),
            "reveal": session.reveal,
            "save": lambda: self._save(""),
            "help": self._help,
            "quit": self._quit,
        }
        taking = {"draw": self._draw, "plot": self._plot, "save": self._save}
        if name in (taking if rest else bare):
            return taking[name](rest) if rest else bare[name]()
        if name in bare:
            raise InputError(f"{name} takes nothing after it")
        try:
            return session.observe(line)
        except InputError as error:
            if self._outcomes.match(word) is None and not error.hint.startswith("Did you"):
                error.hint = suggestion(word, _NAMES) or f"{error.hint} Type help for the commands.".lstrip()
            raise

    def _draw(self, written: str) -> list[Block]:
        if not (count := read_count(written)):
            raise InputError("draw takes a number above 0")
        with nullcontext() if self._session.examiner else Progress():
            return self._session.draw(count)

    def _path(self, written: str) -> str:
        path = os.path.expanduser(written.strip("\"'"))
        if path in ("", "-"):
            raise InputError("save needs the name of a file", "Type, for example:  save draws.txt")
        protect(path, self._inputs)
        return path

    def _save(self, written: str) -> list[Block]:
        return self._session.save(self._path(written))

    def _plot(self, written: str) -> list[Block]:
        with plotting(lambda: run_figure(run), self._path(written), note):
            run = self._session.so_far(PLOT_DETAIL)
            run.setting = run.setting._replace(hidden=None)  # a marked truth would give the urn away
        return [Paragraph([f"Saved the plot to {written}."])]

    def _help(self) -> list[Block]:
        first, last = self._outcomes.label(0), self._outcomes.label(self._outcomes.size - 1)
        rows = [
            ("Enter", "the file's next observed draw, or else a simulated one"),
            (first, "a real draw"),
            (f"{first}=3,{last}=2", "a tally of real draws"),
            *COMMANDS.items(),
        ]
        caption = "Where an outcome has a command's name, /undo is the command."
        return [Table("", ("Type", "For"), rows, caption=caption, texts=[1]), Paragraph([self._advice()])]

    def _quit(self) -> list[Block]:
        self._over = True
        return []

    def _estimate(self, due: list[Block], title: str, name: str) -> float | None:
        question = f'{title}. How probable is "{name}" now?'
        self._terminal.show([*due, *[Paragraph([question])] * (not self._over)])
        while not self._over and (line := self._read("[like 83%, 0.83 or 5/6 | Enter: skip] ")):
            with suppress(InputError):
                if 0 <= (value := read_number(line)) <= 1:
                    return float(value)
            self._over = line.lower().removeprefix("/") == "quit"
            if not self._over:
                say("Give a probability from 0 to 1, like 83%, 0.83 or 5/6, or press Enter to skip.")
        return None

    def _edit_lines(self) -> None:
        with suppress(ImportError):
            import readline

            words = [*self._outcomes.labels(1000), *_NAMES, *(f"/{name}" for name in _NAMES)]
            readline.set_completer(lambda start, index: [*(w for w in words if w.startswith(start)), None][index])
            readline.set_completer_delims(",;")
            readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
