"""What Markdown, LaTeX and HTML have in common. Each escapes users' text, and typesets the arithmetic."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..report.blocks import MATHS, Block, Chart, Heading, NewPage, Paragraph, Table, Tree

Printed = Heading | Paragraph | Table | Tree | NewPage
Setter = Callable[[str], str]
NUMBER = re.compile(r"[-+0-9.,/e<>() ]+")
_OVER = re.compile(r"\(([^()]+)\) / \(([^()]+)\)")
_TIMES = re.compile(r"(?<=[0-9.])x(?=[0-9.])")
_CHOOSE = re.compile(r"C\(([0-9]+),([0-9]+)\)")
_WORDS = re.compile(r"(?<![0-9])[A-Za-z]{2,}(?: [A-Za-z]{2,})*")


class Markup(NamedTuple):
    block: Callable[[Printed], str]
    start: Setter = lambda title: ""
    end: str = ""

    def render(self, blocks: Iterable[Block]) -> str:
        return "".join(self.block(block) for block in blocks if not isinstance(block, Chart))


def mixed(line: str, text: Setter, maths: Setter) -> str:
    """A line whose words and whose marked arithmetic are each set in their own way."""
    return "".join((maths if place % 2 else text)(piece) for place, piece in enumerate(MATHS.split(line)))


def grid_of(table: Table, text: Setter, number: Setter, maths: Setter) -> list[list[str]]:
    """The header, the rows and any footer, with the remarks as a last column."""

    def cell(line: str) -> str:
        return text(line) if line.isascii() else mixed(line, text, maths)

    setters = [cell if table.is_text(column) else number for column in range(len(table.header))]
    grid = [list(map(text, table.header))]
    grid += [[setter(cell) for setter, cell in zip(setters, row, strict=True)] for row in table.body]
    if any(table.remarks):
        for row, remark in zip(grid, ["", *table.remarks, ""], strict=False):
            row.append(text(remark))
    return grid


def is_left(table: Table, column: int) -> bool:
    return table.is_text(column) or column == len(table.header)


def tex_maths(text: str) -> str:
    """3/5 x 2/4 as TeX writes it, without the dollar signs."""
    if " " in text:
        text = _WORDS.sub(r"\\text{\g<0>}", _TIMES.sub(" x ", text)).replace(" x ", r" \times ")
        text = _OVER.sub(r"\\dfrac{\1}{\2}", text)
        text = re.sub(r"(?<=[0-9]) \(", r"\\ (", text)
    if "^" in text or "C" in text or ".." in text:
        text = _CHOOSE.sub(r"\\tbinom{\1}{\2}", re.sub(r"\^([0-9]+)", r"^{\1}", text)).replace("...", r"\cdots ")
    if "/" in text:
        text = re.sub(r"(?<![0-9.])([0-9]+)/([0-9]+)(?![0-9!])", r"\\frac{\1}{\2}", text)
    if "e" in text:
        text = re.sub(r"(?<=[0-9])e(-?[0-9]+)", r" \\times 10^{\1}", text)
    return text.replace(",", "{,}").replace(">", "{>}").replace("<", "{<}")
