"""What a page is made of. The terminal, Markdown, LaTeX and HTML all print these same blocks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Okabe and Ito's palette for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
BLANK = "_" * 8  # for a student to fill in
MATHS = re.compile("\ufdd0([-+=/:.,()<>^! 0-9a-zA-Z]*)\ufdd1")  # Unicode keeps these two marks for a program's own use


def maths(*equal: str) -> str:
    """Marks arithmetic within a line, such as 3/5 x 2/4 = 3/10, so that a handout can typeset it.

    `x` is times, (a) / (b) is a fraction of fractions, and C(n,k) is n choose k. The parts are joined by =,
    without any that repeats.
    """
    return "\ufdd0" + " = ".join(dict.fromkeys(equal)) + "\ufdd1"


class Heading(NamedTuple):
    text: str
    main: bool = False
    aside: str = ""  # for the terminal alone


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


class Branch(NamedTuple):
    label: str
    chance: str
    branches: Sequence[Branch] = ()
    product: str = ""  # at the end of a path: of the chances along it
    taken: bool = False  # whether that path counts


class Tree(NamedTuple):
    title: str
    branches: Sequence[Branch]
    caption: str = ""


class NewPage(NamedTuple):
    pass


class Series(NamedTuple):
    name: str
    x: np.ndarray
    y: np.ndarray
    joined: bool = True  # or else only its points are known


class Chart(NamedTuple):
    """For the terminal alone."""

    title: str
    series: Sequence[Series]
    filled: bool = False  # a distribution, scaled to its peak; or else lines between 0 and 1
    log_x: bool = False
    scaled: bool = False  # several distributions as lines, each named at its side


Block = Heading | Paragraph | Table | Tree | Chart | NewPage
Line = list[tuple[str, str]]  # on a terminal: pieces of text, each with its Rich style
