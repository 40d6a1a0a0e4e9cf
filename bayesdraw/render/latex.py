"""Blocks as a LaTeX document. It needs only the packages that every installation has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..labels import printable
from ..report.blocks import BLANK, Branch, Heading, NewPage, Paragraph, Table, Tree
from .markup import NUMBER, Markup, Printed, grid_of, is_left, mixed, tex_maths

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,longtable}
\ifdefined\pdftexversion
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \newcommand{\glyph}[2]{\texttt{[U+#1]}}
\else % XeLaTeX and LuaLaTeX can print any character, given a font that has it
  \newcommand{\glyph}[2]{#2}
\fi
\newcommand{\blank}{\rule[-0.6ex]{4.5em}{0.4pt}\rule{0pt}{3.2ex}}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\renewcommand{\arraystretch}{1.4}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\raggedright
\begin{document}

"""
_SYMBOLS = dict(
    zip(
        "≥≤≠≈∞√→←♥♦♣♠αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "geq leq neq approx infty surd rightarrow leftarrow heartsuit diamondsuit clubsuit spadesuit alpha beta gamma "
        "delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega "
        "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {symbol: f"$\\{name}$" for symbol, name in _SYMBOLS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "-": "-{}"}
)
# What pdfLaTeX cannot print: all but most Latin letters, and the commoner dashes, quotes and signs.
_FOREIGN = re.compile(
    "[^\x20-\x7e\xa0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0218-\u021b"
    "\u2013\u2014\u2018-\u201a\u201c-\u201e\u2020-\u2022\u2026\u2030\u2039\u203a\u20ac\u2122]"
)
_LONG_NUMBER, _LONG_TEXT = 30, 45  # characters, past which a cell is folded
_MOST_ROWS = 25  # on one page


@lru_cache(maxsize=1000)
def _text(text: str) -> str:
    text = printable(text).translate(_ESCAPES).replace(r"\_" * len(BLANK), r"\blank{}")
    text = _FOREIGN.sub(lambda match: rf"\glyph{{{ord(match[0]):04X}}}{{{match[0]}}}", text)
    return re.sub(r'(^|(?<=[ (]))"', "``", text).replace('"', "''")


def _maths(text: str) -> str:
    """A fraction too long for a line is written with a slash, and may break anywhere."""
    if len(text) > _LONG_NUMBER and re.search("[0-9]{16}", text):
        return "$" + re.sub("[0-9]{5}|/", r"\g<0>\\allowbreak ", text).replace(" x ", r" \times ") + "$"
    return f"${tex_maths(text)}$"


def _number(text: str) -> str:
    if not NUMBER.fullmatch(text):
        return _text(text)
    return (
        rf"\parbox[t]{{0.15\linewidth}}{{\raggedright\tiny {_maths(text)}\strut}}"
        if len(text) > _LONG_NUMBER
        else _maths(text)
    )


def _cell(text: str) -> str:
    return (
        rf"\parbox[t]{{0.5\linewidth}}{{\raggedright {_text(text)}\strut}}" if len(text) > _LONG_TEXT else _text(text)
    )


def _table(table: Table) -> tuple[list[str], bool]:
    """Its lines, and whether it fits on a page."""
    grid = grid_of(table, _cell, _number)
    columns = "".join("l" if is_left(table, column) else "r" for column in range(len(grid[0])))
    header, *rows = (" & ".join(row) + r" \\" for row in grid)
    height = sum(max(map(len, row)) // 45 + 1 for row in table.body)
    if table.footer:
        rows.insert(-1, r"\hline")
    if height <= _MOST_ROWS:
        return [
            rf"\fitted{{\begin{{tabular}}{{{columns}}}",
            r"\hline",
            header,
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}}",
        ], True
    return [
        rf"\begin{{longtable}}[l]{{{columns}}}",
        r"\hline",
        header,
        r"\hline\endhead",
        *rows,
        r"\hline",
        r"\end{longtable}",
    ], False


def _leaves(branch: Branch) -> int:
    return sum(map(_leaves, branch.branches)) or 1


def _tree(branches: Sequence[Branch]) -> list[str]:
    """From left to right, as a `picture`. Its unit is a tenth of the distance between two leaves."""
    levels, widths = [list(branches)], []
    while levels[-1]:
        widths.append(
            (max(20, 2 * max(len(b.chance) for b in levels[-1])), 2 * max(len(b.label) for b in levels[-1]) + 3)
        )
        levels.append([twig for branch in levels[-1] for twig in branch.branches])
    height, right = 10 * sum(map(_leaves, branches)), sum(map(sum, widths)) + 10 * len(widths)

    def drawn(branches: Sequence[Branch], level: int, x: float, top: float) -> Iterator[str]:
        middle, (length, label) = top - 5 * sum(map(_leaves, branches)), widths[level]
        for branch in branches:
            y, bend, end = top - 5 * _leaves(branch), x + 8, x + 8 + length
            name = rf"\textbf{{{_text(branch.label)}}}" if branch.taken else _text(branch.label)
            yield rf"\qbezier({x},{middle})({x + 2},{y})({bend},{y})\put({bend},{y}){{\line(1,0){{{length}}}}}"
            yield rf"\put({bend + length / 2},{y + 1.2}){{\makebox(0,0)[b]{{{_number(branch.chance)}}}}}"
            yield rf"\put({end + 1},{y}){{\makebox(0,0)[l]{{{name}}}}}"
            if branch.product:
                product = rf"\fbox{{{_number(branch.product)}}}" if branch.taken else _number(branch.product)
                yield rf"\put({right},{y}){{\makebox(0,0)[l]{{{product}}}}}"
            yield from drawn(branch.branches, level + 1, end + label + 2, top) if branch.branches else ()
            top -= 10 * _leaves(branch)

    unit = min(2.6, 640 / height)  # in points, so that it fits a page
    start = rf"\setlength{{\unitlength}}{{2.6pt}}\fitted{{\scalebox{{{unit / 2.6:.3f}}}{{\begin{{picture}}({right + 25},{height + 2})"
    return [start, *drawn(branches, 0, 0, height), r"\end{picture}}}"]


def _block(block: Printed) -> str:
    if isinstance(block, NewPage):
        return "\\clearpage\\setcounter{page}{1}\n\n"
    if isinstance(block, Heading):
        return f"\\{'section' if block.main else 'subsection'}*{{{_text(block.text)}}}\n\n"
    if isinstance(block, Paragraph):
        return "".join(f"{mixed(line, _text, _maths)}\n\n" for line in block.lines)
    lines, on_one_page = (_tree(block.branches), True) if isinstance(block, Tree) else _table(block)
    if block.title:
        lines.insert(0, rf"\textbf{{{_text(block.title)}}}\par\nopagebreak\smallskip")
    if block.caption:
        lines.append(rf"\par\smallskip{{\small {_text(block.caption)}}}")
    if on_one_page:
        lines = [r"\begin{minipage}{\linewidth}", *lines, r"\end{minipage}\medskip"]
    return "\n".join(lines) + "\n\n"


LATEX = Markup(_block, lambda title: _PREAMBLE, "\\end{document}\n")
