"""Which format goes where."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, Protocol

from ..api.options import Options, exclusive, given_for_data
from ..bayes import Steps
from ..engine.request import Request
from ..engine.result import Result
from ..errors import CallError, Place
from ..model.scenario import Scenario
from ..reading.scenario.document import read_file
from ..render.files import destination
from ..render.pages import Page
from ..report.blocks import Block
from ..report.style import Style
from .endings import outlasting
from .stderr import note

if TYPE_CHECKING:
    from ..engine.operating import Plan
    from ..engine.study import Study

    Subject = Result | Study | Plan  # of a plot

_EXTENSIONS = {"": "table", ".txt": "table", ".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}
_EXTENSIONS |= {".html": "html", ".htm": "html"}
_PICTURES = (".png", ".svg", ".pdf")


class Writer(Protocol):
    """Is handed a run as it goes."""

    def start(self) -> None: ...
    def add(self, steps: Steps) -> None: ...
    def finish(self, result: Result) -> None: ...


class Output(NamedTuple):
    """Each is the flag of the same name, and `style` holds those for numbers."""

    format: str | None = None
    csv: bool = False
    wide: bool = False
    output: str | None = None
    plot: str | None = None
    style: Style = Style()

    @property
    def form(self) -> str:
        if self.csv or self.wide:
            return "csv"
        extension = _extension(self.output or "")
        if self.format is None and extension not in _EXTENSIONS:
            hint = "End it in .csv, .json, .md, .tex, .html or .txt, or give --format. For a picture, use --plot."
            raise CallError(f"no format goes with {extension}", hint, Place("--output"))
        return self.format or _EXTENSIONS[extension]

    @property
    def is_data(self) -> bool:
        return self.form in ("csv", "json")

    def check(self, inputs: Sequence[str | None], copies: int | None) -> None:
        exclusive(exact=self.style.exact, decimal=self.style.decimal)
        if self.format not in (None, self.form):
            raise CallError(f"--{'wide' if self.wide else 'csv'} and --format {self.format} cannot be used together")
        handout = {"view": self.style.view != "table", "worksheet": self.style.worksheet, "copies": bool(copies)}
        if (flag := next(filter(handout.get, handout), None)) and self.is_data:
            raise CallError(f"--{flag} is for the screen and for handouts, not for {self.form.upper()}")
        if self.plot is not None:
            _picture_form(self.plot)
        for path in filter(None, (self.output, self.plot)):
            protect(path, inputs)
        if self.output and self.plot and os.path.realpath(self.output) == os.path.realpath(self.plot):
            raise CallError("--output and --plot name the same file")

    @contextmanager
    def opened(self) -> Iterator[tuple[BinaryIO, Callable[[Subject], None]]]:
        """The output's file, and a function to name what to plot.

        Both files are opened first, so that a bad path costs no work. The plot is drawn last, so that the output is
        safe if it fails, and it is drawn even if nobody reads the output to its end.
        """
        subjects: list[Subject] = []
        with plotting(self.plot) as draw:
            with outlasting(sys.stdout, self.plot is not None), destination(self.output) as file:
                yield file, subjects.append
            for subject in subjects:
                draw(subject)

    def writer(self, request: Request, file: BinaryIO, last: Sequence[Block] = ()) -> Writer:
        """On a page, `last` follows the summary. Each writer is imported only when it is used, to start sooner."""
        if self.form == "json":
            from ..render.json import JsonWriter

            return JsonWriter(request, self.style.exact, file)
        if self.form == "csv":
            from ..render.csv import LongWriter, WideWriter

            return (WideWriter if self.wide else LongWriter)(request, self.style.exact, file)
        if self.form == "html" and not self.style.worksheet:
            from ..render.lesson import LessonWriter

            return LessonWriter(request, self.style, file, last)
        from ..render.run_pages import PageWriter

        return PageWriter(request, self.style, Page(self.form, file), last)


def write_run(parts: Iterator[Steps | Result], writer: Writer, to_the_end: bool = False) -> Result:
    """Nothing is written before the first part is known, so an early error leaves no output.

    With `to_the_end`, the run goes on unwritten if its reader leaves.
    """
    part = next(parts)
    with outlasting(sys.stdout, to_the_end):
        writer.start()
        while isinstance(part, Steps):
            writer.add(part)
            part = next(parts)
        writer.finish(part)
    while isinstance(part, Steps):
        part = next(parts)
    return part


@contextmanager
def plotting(path: str | None) -> Iterator[Callable[[Subject], None]]:
    """Gives a function that draws into this file. With no path, it does nothing."""
    if path is None:
        yield lambda _: None
        return
    from ..render.plot import figure_of, save_figure

    def draw(subject: Subject) -> None:
        save_figure(figure_of(subject), form, file, note)

    form = _picture_form(path)
    with destination(path) as file:
        yield draw


def _extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _picture_form(path: str) -> str:
    if _extension(path) not in _PICTURES:
        raise CallError("a plot is a .png, .svg or .pdf file", place=Place(path))
    return _extension(path)[1:]


def protect(path: str, inputs: Sequence[str | None]) -> None:
    """Refuse to write to a file that is read, by its name or as standard input."""
    for source in filter(None, inputs):
        with suppress(OSError, ValueError):
            read = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            if os.path.isfile(path) and os.path.samestat(os.stat(path), read):
                cause = "this file is an input, and writing to it would destroy it"
                raise CallError(cause, "Pick another name.", Place(path))


def load_scenario(name: str) -> Scenario:
    scenario = read_file(name)
    for message in scenario.notes:
        note(message)
    return scenario


def gather(name: str, flags: dict[str, Any]) -> tuple[Scenario, Options, Output]:
    """The scenario, and a command's flags sorted by what they are for."""
    flags["observe"] = flags.get("observe") or None

    def those(names: tuple[str, ...]) -> dict[str, Any]:
        return {key: value for key, value in flags.items() if key in names}

    options = Options(**those(Options._fields), reading=given_for_data(flags))
    output = Output(**those(Output._fields), style=Style(**those(Style._fields)))
    output.check([name, f"{name}.yaml", *options.data], options.copies)
    output = output._replace(style=output.style._replace(handout=output.form in ("markdown", "latex", "html")))
    scenario = load_scenario(name)
    if scenario.bundled and name.endswith(".yaml") and (output.form != "table" or output.output):
        note(f"this is the bundled {name}.")  # on the screen, the title says so
    return scenario, options, output
