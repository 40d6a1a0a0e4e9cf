"""The conversation of `step`."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TextIO, cast

from ..api.options import CHART_DETAIL, PLOT_DETAIL, Source
from ..api.session import Session
from ..bayes import Steps
from ..engine.stopping import target_reached
from ..errors import BayesdrawError, InputError, Place
from ..labels import counted, for_shell, listing, suggestion
from ..model.sourced import SourcedOutcomes
from ..numbers.numerals import NUMBER, read_count, read_number, read_odds
from ..reading.arguments import read_source
from ..reading.data.datafile import holds_only_draws
from ..reading.observations import Observations
from ..render.csv import saved_draws
from ..render.files import destination, write_chunks
from ..render.terminal import Terminal
from ..report.blocks import Block, Paragraph, Table, Tree
from ..report.chance_tables import has_ranges
from ..report.charts import charts
from ..report.problem import problem
from ..report.quiz import Guess, Question, question, quiz_report
from ..report.run_report import RANGES_NOTE, reveal
from ..report.style import Style
from ..report.summary import summary
from ..report.views import Views
from ..report.words import manner, masthead, target_words
from .endings import ignore_signals, outlasting
from .output import plotting, protect
from .progress import Progress
from .stderr import say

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
    def __init__(
        self, session: Session, style: Style, screen: TextIO, inputs: Sequence[str], quiz: bool, keeps: bool
    ) -> None:
        """`keeps` says that the draws are written somewhere at the end, so they must outlast the screen."""
        self._keeps = keeps
        self._session, self._screen, self._inputs, self._quiz = session, screen, inputs, quiz
        self._terminal, self._views = Terminal(screen), Views(session.request.hypotheses, style, session.request.mass)
        self._outcomes = session.request.hypotheses.outcomes
        self._typing, self._over = sys.stdin.isatty(), False
        self.guesses: list[Guess] = []  # about the draws that stand
        self._earlier: list[
            tuple[bool, list[Guess]]
        ] = []  # before each entry: whether fractions showed, and the guesses
        if hasattr(sys.stdin, "reconfigure"):
            with suppress(OSError):  # --prior - or --data - has begun to read it
                sys.stdin.reconfigure(encoding=None if self._typing else "utf-8", errors="replace")
        if self._typing:
            self._edit_lines()

    def _show(self, blocks: Iterable[Block]) -> None:
        with outlasting(self._screen, self._keeps):
            self._terminal.show(blocks)

    def converse(self, given: Source | None) -> BaseException | None:
        """Gives what cut it short, such as Ctrl-C or a hang-up, if there are draws to be kept first."""
        try:
            try:
                self._converse(given)
            finally:  # a hang-up shows as a failed read or write too, and its signal may come at any moment after
                ignore_signals()
        except (KeyboardInterrupt, OSError) as end:
            if self._keeps and self._session.belief.seen.total:
                return end
            raise
        return None

    def _converse(self, given: Source | None) -> None:
        session, request = self._session, self._session.request
        line = f"Draws {manner(request.hypotheses.urns)}: real if typed, simulated if from the hidden urn."
        blocks = masthead(request.scenario, f"{line} Seed {request.seed}.", described=not self._quiz)
        if has_ranges(request.hypotheses):
            blocks.append(Paragraph([RANGES_NOTE]))
        blocks += problem(request.prior, self._views.style) if self._quiz else [self._views.prior(request.prior)]
        if given:
            with Progress():
                blocks += self._entered(session.observe(given.batches), "real", quiz=False)
            given.report(session.belief.seen.total)
        self._show([*blocks, self._advice()] if self._typing else blocks)
        while not self._over:
            kind = "the file's next draw" if session.scripted else "draw"
            if (typed := self._read(f"[Enter: {kind} | an outcome | undo | help | quit] ")) is not None:
                try:
                    with Progress(wanted=not self._quiz):  # a quiz waits for estimates
                        blocks = list(self._obey(typed))
                    self._show(blocks)
                except BayesdrawError as error:
                    say(str(error))
        self._show([*self._summary(), *quiz_report(self.guesses), *(self._reveal() if session.simulated else ())])

    def _advice(self) -> Block:
        action = "play the file's next observed draw" if self._session.scripted else "draw from the hidden urn"
        return Paragraph(
            [f"Press Enter to {action}, or type what was really drawn. The outcomes are {self._outcomes}."]
        )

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
            self._screen.write("\n" if self._typing else "")
            self._screen.flush()
            self._over = True
            if isinstance(end, KeyboardInterrupt):
                raise
            return None

    def _obey(self, line: str) -> Iterable[Block]:
        if self._outcomes.match(line) is not None:
            return self._observe(line)
        if isinstance(self._outcomes, SourcedOutcomes) and (source := self._outcomes.match_source(line)) is not None:
            return self._drawn(1, source)
        word, _, rest = (line or "draw").removeprefix("/").replace("\t", " ").partition(" ")
        name, rest = {"exit": "quit", "q": "quit", "?": "help"}.get(word.lower(), word.lower()), rest.strip()
        if name in ("draw", "plot", "save"):
            return {"draw": self._draw, "plot": self._plot, "save": self._save}[name](rest)
        if name in _NAMES and rest:
            raise InputError(f"{name} takes nothing after it")
        if name in _NAMES:
            return cast(Iterable[Block], getattr(self, f"_{name}")())
        try:
            return self._observe(line)
        except InputError as error:
            if self._outcomes.match(word) is None and not error.hint.startswith("Did you"):
                error.hint = suggestion(word, _NAMES) or f"{error.hint} Type help for the commands.".lstrip()
            raise

    def _observe(self, text: str) -> list[Block]:
        found = Observations(self._outcomes, self._session.belief.seen.total)
        found.add_item(text)
        if not (batches := found.take()):
            raise InputError("there are no draws in that")
        return self._entered(self._session.observe(batches), "real", self._quiz)

    def _entered(self, entry: list[Steps], kind: str, quiz: bool) -> list[Block]:
        """The tables of an entry. In a quiz, each waits for an estimate."""
        self._earlier.append((self._views.fractions, list(self.guesses)))
        blocks: list[Block] = []
        for steps in entry:
            for step, (first, *more) in enumerate(self._views.shown(steps)):
                if quiz and (asked := question(steps[step : step + 1])):
                    self._show(blocks)
                    blocks = self._ask(asked)
                assert isinstance(first, Table | Tree)
                blocks += [first._replace(title=f"{first.title} ({kind})"), *more]
        belief = self._session.belief
        if target := target_reached(belief, self._session.request.until):
            blocks.append(Paragraph([f"{target_words(belief.hypotheses, target, 'reached')}."]))
        return blocks

    def _draw(self, written: str) -> Iterator[Block]:
        """`draw 5`, or with sources, `draw 5 A`."""
        number, _, name = written.partition(" ") if self._outcomes.sources else (written, "", "")
        if self._outcomes.sources and not NUMBER.fullmatch(number):
            number, name = "", written
        if not (count := read_count(number or "1")):
            raise InputError("draw takes a number above 0")
        return self._drawn(count, read_source(name, self._outcomes) if name else None)

    def _drawn(self, count: int, source: int | None) -> Iterator[Block]:
        session, before = self._session, self._session.belief.seen.total
        scripted = session.scripted if source is None else 0
        yield from self._entered(session.draw(count, source), "real" if scripted else "simulated", self._quiz)
        short = session.belief.seen.total < before + count and not target_reached(session.belief, session.request.until)
        if count > scripted > 0:
            yield Paragraph(["That was the last of the file's draws."])
        elif short and not scripted:
            yield Paragraph(["The hidden urn is empty; that is not used as evidence."])

    def _undo(self) -> Iterator[Block]:
        self._session.undo()
        self._views.fractions, self.guesses = self._earlier.pop()
        yield Paragraph([f"Undone. That leaves {counted(self._session.belief.seen.total, 'draw')}."])

    def _reset(self) -> Iterator[Block]:
        self._session.reset()
        self._earlier.append((self._views.fractions, list(self.guesses)))
        self._views.fractions, self.guesses = self._earlier[0][0], []
        yield self._views.prior(self._session.belief)

    def _summary(self) -> Iterator[Block]:
        return summary(self._session.result(), self._views)

    def _reveal(self) -> Iterator[Block]:
        yield from reveal(self._session.request, self._views.style)
        if strays := self._session.strays:
            labels = listing(list(map(self._outcomes.label, strays[:8])), total=len(strays))
            yield Paragraph([f"It could not have given the real draws of {labels}."])

    def _path(self, written: str) -> str:
        path = os.path.expanduser(written.strip("\"'"))
        if path in ("", "-"):
            raise InputError("save needs the name of a file", "Type, for example:  save draws.txt")
        protect(path, self._inputs)
        return path

    def _save(self, written: str) -> Iterator[Block]:
        path, session = self._path(written), self._session
        if not session.belief.seen.total:
            raise InputError("there are no draws to save yet")
        if os.path.isfile(path) and not holds_only_draws(path, self._outcomes):
            cause = "this file holds more than saved draws, which would be lost"
            raise InputError(cause, "Pick another name.", Place(path))
        with destination(path) as file:
            write_chunks(saved_draws(session.batches(), self._outcomes), file)
        how = f"pass --data {for_shell(path)}"
        if session.simulated and not session.mixes:
            how += ". They then count as real, and so must the next"
        elif session.simulated and session.resumes_alike:
            how += f" --seed {session.request.seed}, for the same hidden urn"
        yield Paragraph([f"Saved {counted(session.belief.seen.total, 'draw')}. To go on from there, {how}."])

    def _plot(self, written: str) -> list[Block]:
        if not written:
            return list(charts(self._session.result(CHART_DETAIL))) or [Paragraph(["There are no draws to chart yet."])]
        with plotting(self._path(written)) as plot:
            plot(self._session.result(PLOT_DETAIL, secret=True))  # a marked truth would give the urn away
        return [Paragraph([f"Saved the plot to {written}."])]

    def _help(self) -> list[Block]:
        first, last = self._outcomes.label(0), self._outcomes.label(self._outcomes.size - 1)
        rows = [
            ("Enter", "the file's next observed draw, or else a simulated one"),
            (first, "a real draw"),
            (f"{first}=3,{last}=2", "a tally of real draws"),
            *(
                (name, f"a simulated draw from that source; for five, draw 5 {name}")
                for name in self._outcomes.sources[:1]
            ),
            *COMMANDS.items(),
        ]
        caption = "Where an outcome has a command's name, /undo is the command."
        return [Table("", ("Type", "For"), rows, caption=caption, texts=[1]), self._advice()]

    def _quit(self) -> list[Block]:
        self._over = True
        return []

    def _ask(self, asked: Question) -> list[Block]:
        """Gives the reply to the estimate, if there is one."""
        if not self._over:
            self._show([Paragraph([f"{asked.step}. {asked.words}"])])
        while not self._over and (line := self._read("[like 83%, 0.83, 5/6 or 5:1 | Enter: skip] ")):
            if (estimate := _estimate_in(line)) is not None:
                self.guesses.append(Guess(asked, estimate))
                return [Paragraph([self.guesses[-1].reply])]
            self._over = line.lower().removeprefix("/") == "quit"
            if not self._over:
                say("Give a probability from 0 to 1, like 83%, 0.83 or 5/6, or odds like 5:1. Press Enter to skip.")
        return []

    def _edit_lines(self) -> None:
        with suppress(ImportError):
            import readline

            words = [*self._outcomes.labels(1000), *self._outcomes.sources, *_NAMES, *(f"/{name}" for name in _NAMES)]
            readline.set_completer(lambda start, index: [*(w for w in words if w.startswith(start)), None][index])
            readline.set_completer_delims(",;")
            readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")


def _estimate_in(text: str) -> float | None:
    with suppress(InputError, ZeroDivisionError):
        odds = [read_number(part) for part in read_odds(text) or ()]
        estimate = odds[0] / sum(odds) if len(odds) == 2 and min(odds) >= 0 else read_number(text)
        if 0 <= estimate <= 1:
            return float(estimate)
    return None
