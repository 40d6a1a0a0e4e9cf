"""What a page is made of. The terminal, Markdown, LaTeX and HTML all print these same blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Heading(NamedTuple):
    text: str
    main: bool = False


class Paragraph(NamedTuple):
    lines: Sequence[str]  # one that starts with two spaces is to be copied, and is never folded
    warning: bool = False


class Table(NamedTuple):
    """The first column is text, and so are those in `texts`. The others are numbers, and are never cut."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    footer: Sequence[str] = ()
    caption: str = ""
    texts: Sequence[int] = ()
    least_width: int = 0  # of a column of numbers, so that successive tables line up
    # For each row: a remark and a bar to its right, shown where there is room, and a Rich style.
    remarks: Sequence[str] = ()
    bars: Sequence[float] = ()
    styles: Sequence[str] = ()

    @property
    def body(self) -> list[Sequence[str]]:
        return [*self.rows, self.footer] if self.footer else list(self.rows)

    def is_text(self, column: int) -> bool:
        return column == 0 or column in self.texts


class Series(NamedTuple):
    name: str
    x: np.ndarray
    y: np.ndarray


class Chart(NamedTuple):
    """For the terminal alone."""

    title: str
    series: Sequence[Series]
    filled: bool = False  # a distribution, scaled to its peak; or else lines between 0 and 1
    log_x: bool = False
    scaled: bool = False  # several distributions as lines, each named at its side


Block = Heading | Paragraph | Table | Chart
Line = list[tuple[str, str]]  # on a terminal: pieces of text, each with its Rich style
