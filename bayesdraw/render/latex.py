"""Blocks as a LaTeX document. It needs only the packages that every installation has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..labels import printable
from ..report.blocks import BLANK, Branch, Heading, NewPage, Paragraph, Table, Tree
from .markup import NUMBER, Markup, Printed, grid_of, is_left, mixed, tex_maths

_PREAMBLE = r"""\documentclass[11pt]{article}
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
\setcounter{LTchunksize}{200}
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
_LEAF, _BEND, _PAGE = 10, 8, 190  # in a tree: from one leaf to the next; the curve of a branch; the most height


@lru_cache(maxsize=1000)
def _text(text: str) -> str:
    text = printable(text).translate(_ESCAPES).replace(r"\_" * len(BLANK), r"\blank{}")
    text = _FOREIGN.sub(lambda match: rf"\glyph{{{ord(match[0]):04X}}}{{{match[0]}}}", text)
    return re.sub(r'(^|(?<=[ (]))"', "``", text).replace('"', "''")


def _maths(text: str) -> str:
    """A fraction too long for a line is written with a slash, and may break anywhere."""
    if len(text) > _LONG_NUMBER and re.search("[0-9]{16}", text):
        return "$" + re.sub("[0-9]{5}|/", r"\g<0>\\allowbreak ", text).replace(" x ", r" \times ") + "$"
    return f"${{}}{tex_maths(text)}$" if text.startswith("=") else f"${tex_maths(text)}$"


def _number(text: str) -> str:
    if not NUMBER.fullmatch(text):
        return _text(text)
    return (
        rf"\parbox[t]{{0.12\linewidth}}{{\raggedright\tiny {_maths(text)}\strut}}"
        if len(text) > _LONG_NUMBER
        else _maths(text)
    )


def _cell(text: str) -> str:
    return (
        rf"\parbox[t]{{0.5\linewidth}}{{\raggedright {_text(text)}\strut}}" if len(text) > _LONG_TEXT else _text(text)
    )


def _table(table: Table) -> tuple[list[str], bool]:
    """Its lines, and whether it fits on a page."""
    grid = grid_of(table, _cell, _number, _maths)
    columns = "".join("l" if is_left(table, column) else "r" for column in range(len(grid[0])))
    header, *rows = (" & ".join(row) + r" \\" for row in grid)
    if table.footer:
        rows.insert(-1, r"\hline")
    body = [r"\hline", header, r"\hline", *rows, r"\hline"]
    if sum(max(map(len, row)) // _LONG_TEXT + 1 for row in table.body) <= _MOST_ROWS:
        return [rf"\fitted{{\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}}"], True
    later_pages = [r"\endfirsthead", *body[:3], r"\endhead"]
    return [rf"\begin{{longtable}}[l]{{{columns}}}", *later_pages, *body, r"\end{longtable}"], False


def _leaves(branch: Branch) -> int:
    return sum(map(_leaves, branch.branches)) or 1


class _Level(NamedTuple):
    """Of a tree: where its branches start, how long they are, and the room for their labels."""

    start: float
    length: float
    label: float


def _levels(branches: Sequence[Branch], start: float = 0) -> list[_Level]:
    """The last has no branches, and starts where the products stand."""
    if not branches:
        return [_Level(start, 0, 0)]
    length = max(16, 2 * max(len(branch.chance) for branch in branches) + 4)
    label = 2 * max(len(branch.label) for branch in branches) + 4
    twigs = [twig for branch in branches for twig in branch.branches]
    return [_Level(start, length, label), *_levels(twigs, start + _BEND + length + label)]


def _drawn(branches: Sequence[Branch], levels: Sequence[_Level], top: float) -> Iterator[str]:
    (x, length, _), fork = levels[0], top - _LEAF * sum(map(_leaves, branches)) / 2
    for branch in branches:
        y, bend = top - _LEAF * _leaves(branch) / 2, x + _BEND
        name = rf"\textbf{{{_text(branch.label)}}}" if branch.taken else _text(branch.label)
        yield rf"\qbezier({x},{fork})({x + 2},{y})({bend},{y})\put({bend},{y}){{\line(1,0){{{length}}}}}"
        if branch.chance != BLANK:  # the branch itself is the line to write on
            yield rf"\put({bend + length / 2},{y + 1}){{\makebox(0,0)[b]{{{_number(branch.chance)}}}}}"
        yield rf"\put({bend + length + 1},{y}){{\makebox(0,0)[l]{{{name}}}}}"
        if branch.product:
            product = rf"\fbox{{{_number(branch.product)}}}" if branch.taken else f"~{_number(branch.product)}"
            yield rf"\put({levels[-1].start},{y}){{\makebox(0,0)[l]{{{product}}}}}"
        yield from _drawn(branch.branches, levels[1:], top) if branch.branches else ()
        top -= _LEAF * _leaves(branch)


def _tree(branches: Sequence[Branch]) -> list[str]:
    """From left to right, as a `picture`. A unit is half a letter wide. A tall tree is shrunk to fit a page."""
    levels, height = _levels(branches), _LEAF * sum(map(_leaves, branches))
    return [
        rf"\setlength{{\unitlength}}{{2.9pt}}\fitted{{\scalebox{{{min(1, _PAGE / height):.3f}}}{{%",
        rf"\begin{{picture}}({levels[-1].start + 25},{height + 3})",
        *_drawn(branches, levels, height),
        r"\end{picture}}}",
    ]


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
        lines.append(rf"\par\smallskip{{\small {mixed(block.caption, _text, _maths)}}}")
    if on_one_page:
        lines = [r"\begin{minipage}{\linewidth}", *lines, r"\end{minipage}\medskip"]
    return "\n".join(lines) + "\n\n"


LATEX = Markup(_block, lambda title: _PREAMBLE, "\\end{document}\n")
