"""Blocks as Markdown, LaTeX and HTML. Users' text is escaped in each."""

import html
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..labels import printable
from ..report.blocks import Block, Chart, Heading, Paragraph, Table


class Markup(NamedTuple):
    block: Callable[[Heading | Paragraph | Table], str]
    start: str = ""
    end: str = ""

    def render(self, blocks: Iterable[Block]) -> str:
        return "".join(self.block(block) for block in blocks if not isinstance(block, Chart))


def _grid(table: Table, text: Callable[[str], str], number: Callable[[str], str]) -> list[list[str]]:
    """The header, the rows and any footer, with the remarks as a last column."""
    grid = [list(map(text, table.header))]
    grid += [[(text if table.is_text(i) else number)(cell) for i, cell in enumerate(row)] for row in table.body]
    if any(table.remarks):
        for row, remark in zip(grid, ["", *table.remarks, ""], strict=False):
            row.append(number(remark))
    return grid


def _is_left(table: Table, column: int) -> bool:
    return table.is_text(column) or column == len(table.header)


def _markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=\w+:|//)|(?<!\w):(?=[\w+-]+:)", r"\\\g<0>", printable(text))
    return re.sub(r"^([-+=](?=[-+= ]|$))|^([0-9]+)([.)] )", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", text)


def _markdown(block: Heading | Paragraph | Table) -> str:
    if isinstance(block, Heading):
        return f"{'#' if block.main else '##'} {_markdown_text(block.text)}\n\n"
    if isinstance(block, Paragraph):
        return "".join(f"{_markdown_text(line)}\n\n" for line in block.lines)
    grid = _grid(block, _markdown_text, str)
    grid.insert(1, [":---" if _is_left(block, column) else "---:" for column in range(len(grid[0]))])
    title = f"### {_markdown_text(block.title)}\n\n" if block.title else ""
    caption = f"{_markdown_text(block.caption)}\n\n" if block.caption else ""
    return title + "".join(f"| {' | '.join(row)} |\n" for row in grid) + "\n" + caption


_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "-{}",
}


_ESCAPES = str.maketrans(_LATEX)
_TIGHT = str.maketrans({">": "{>}", ",": "{,}"})


def _latex_text(text: str) -> str:
    return re.sub(r'(^|(?<=[ (]))"', "``", printable(text).translate(_ESCAPES)).replace('"', "''")


def _latex_number(text: str) -> str:
    if not re.fullmatch(r"[-+0-9.,/e>() ]+", text):
        return _latex_text(text)
    text = re.sub(r"([0-9]+)/([0-9]+)", r"\\frac{\1}{\2}", text)
    return "$" + re.sub(r"e(-?[0-9]+)", r" \\times 10^{\1}", text).replace(" (", r"\ (").translate(_TIGHT) + "$"


def _latex(block: Heading | Paragraph | Table) -> str:
    if isinstance(block, Heading):
        return f"\\{'section' if block.main else 'subsection'}*{{{_latex_text(block.text)}}}\n\n"
    if isinstance(block, Paragraph):
        return "".join(f"{_latex_text(line)}\n\n" for line in block.lines)
    grid = _grid(block, _latex_text, _latex_number)
    columns = "".join("l" if _is_left(block, column) else "r" for column in range(len(grid[0])))
    header, *rows = (" & ".join(row) + r" \\" for row in grid)
    if block.footer:
        rows.insert(-1, r"\hline")
    # A table stays with its title on one page, unless it is longer than a page.
    short = len(rows) < 30
    kind = "tabular" if short else "longtable"
    lines = [rf"\textbf{{{_latex_text(block.title)}}}\par\smallskip"] if block.title else []
    lines += [rf"\begin{{{kind}}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline", rf"\end{{{kind}}}"]
    if block.caption:
        lines.append(rf"\par\smallskip{{\small {_latex_text(block.caption)}}}")
    return "\n".join([r"\begin{minipage}{\linewidth}", *lines, r"\end{minipage}\medskip"] if short else lines) + "\n\n"


def _html_text(text: str) -> str:
    # A notebook would take the text between two dollar signs for mathematics.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def _html(block: Heading | Paragraph | Table) -> str:
    if isinstance(block, Heading):
        return f"<h{4 - block.main}>{_html_text(block.text)}</h{4 - block.main}>\n"
    if isinstance(block, Paragraph):
        return f"<p>{'<br>'.join(map(_html_text, block.lines))}</p>\n"
    lines = [f"<caption>{_html_text(block.title)}</caption>"] if block.title else []
    for index, row in enumerate(_grid(block, _html_text, _html_text)):
        tag, sides = "td" if index else "th", ("left" if _is_left(block, i) else "right" for i in range(len(row)))
        cells = (f'<{tag} style="text-align:{side}">{cell}</{tag}>' for side, cell in zip(sides, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    caption = f"<p>{_html_text(block.caption)}</p>\n" if block.caption else ""
    return "<table>\n" + "\n".join(lines) + "\n</table>\n" + caption


_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\renewcommand{\arraystretch}{1.4}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\begin{document}

"""

MARKDOWN = Markup(_markdown)
LATEX = Markup(_latex, _PREAMBLE, "\\end{document}\n")
HTML = Markup(_html, '<div class="tex2jax_ignore mathjax_ignore">\n', "</div>\n")
