"""Which format goes where."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ..engine.grouping import History
from ..engine.run import Run
from ..errors import CallError, Place
from ..output import files
from ..output.numbers import Style
from .options import Note, exclusive

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EXTENSIONS = {"": "table", ".txt": "table", ".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}
_PICTURES = (".png", ".svg", ".pdf")
PAGES = ("table", "markdown", "latex")
# How many early draws a history keeps one by one.
CHART_DETAIL, PLOT_DETAIL = 16, 100

Ready = Callable[[Iterable], Iterable]  # passes on what is about to be written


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
            hint = "End it in .csv, .json, .md, .tex or .txt, or give --format. For a picture, use --plot."
            raise CallError(f"no format goes with {extension}", hint, Place("--output"))
        return self.format or _EXTENSIONS[extension]

    def check(self, inputs: Sequence[str | None]) -> None:
        exclusive(exact=self.style.exact, decimal=self.style.decimal)
        if self.format not in (None, self.form):
            raise CallError(f"--{'wide' if self.wide else 'csv'} and --format {self.format} cannot be used together")
        if self.plot is not None:
            picture_form(self.plot)
        for path in filter(None, (self.output, self.plot)):
            protect(path, inputs)
        if self.output and self.plot and os.path.realpath(self.output) == os.path.realpath(self.plot):
            raise CallError("--output and --plot name the same file")

    @contextmanager
    def opened(self, figure: Callable[[], Figure], note: Note) -> Iterator[BinaryIO]:
        """The output's file. Both files are opened first, so that a bad path is known before any work is done."""
        with (
            files.destination(self.output) as file,
            nullcontext() if self.plot is None else plotting(figure, self.plot, note),
        ):
            yield file


@contextmanager
def plotting(figure: Callable[[], Figure], path: str, note: Note) -> Iterator[None]:
    """Saves the figure once the work inside is done."""
    form = picture_form(path)
    with files.destination(path) as file:
        yield
        from ..output import plot

        plot.save(figure(), form, file, note)


def _extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def picture_form(path: str) -> str:
    if _extension(path) not in _PICTURES:
        raise CallError("a plot is a .png, .svg or .pdf file", place=Place(path))
    return _extension(path)[1:]


def protect(path: str, inputs: Sequence[str | None]) -> None:
    for source in filter(None, inputs):
        if os.path.isfile(path) and os.path.isfile(source) and os.path.samefile(path, source):
            raise CallError(
                "this file is an input, and writing to it would destroy it", "Pick another name.", Place(path)
            )


def run_figure(run: Run) -> Figure:
    from ..output import plot

    return plot.of_run(run)


def write_run(run: Run, output: Output, note: Note, ready: Ready = iter) -> None:
    if output.plot:
        run.history = History(PLOT_DETAIL)
    with output.opened(lambda: run_figure(run), note) as file:
        write_form(run, output, file, ready)
    if output.form not in PAGES and (run.emptied or run.setting.rule):
        from ..output.story import ending

        note(ending(run))


def write_form(run: Run, output: Output, file: BinaryIO, ready: Ready = iter) -> None:
    """Each writer is imported only when it is used: a short run takes about as long as its imports."""
    if output.form in PAGES:
        from ..output import story

        if output.form == "table":
            run.history = run.history or History(CHART_DETAIL)
        pages = story.pages(run, output.style)
        files.write_pages(ready([list(page) for page in pages] if run.final else pages), output.form, file)
    elif output.form == "json":
        from ..output import json

        files.write_chunks(ready(files.all_or_nothing(json.document(run, output.style.exact))), file)
    else:
        from ..output import csv

        files.write_chunks(ready((csv.wide if output.wide else csv.long)(run, output.style.exact)), file)
