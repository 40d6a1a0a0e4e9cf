"""Blocks as HTML: for a notebook, for a page to print, and for the parts of a lesson."""

import html
import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from ..labels import printable
from ..report.blocks import BLANK, Branch, Heading, NewPage, Paragraph, Table, Tree
from ..report.tables import DECIMAL
from .markup import NUMBER, Markup, Printed, grid_of, mixed

# Without the style sheet, as in a notebook, this still reads 3/5.
_FRACTION = r'<span class="fraction"><span>\1</span><span class="slash">/</span><span>\2</span></span>'


def asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def text(words: str) -> str:
    """For the content of an element. A notebook would take the text between two dollar signs for mathematics."""
    return escaped(words).replace("$", "<span>$</span>").replace(BLANK, '<span class="blank"></span>')


def escaped(words: str) -> str:
    """For an attribute, a title or a picture."""
    return html.escape(printable(words))


def maths(written: str) -> str:
    written = html.escape(written).replace(" x ", " \N{MULTIPLICATION SIGN} ")
    written = re.sub(r"\(([^()]+)\) / \(([^()]+)\)", "\0\\1\1\\2\2", written)
    written = re.sub(r"(?<![0-9])([0-9]{1,20})/([0-9]{1,20})(?![0-9])", _FRACTION, written)
    written = re.sub(r"\^([0-9]+)", r"<sup>\1</sup>", written)
    written = re.sub(r"(?<=[0-9])e(-?[0-9]+)", "\N{MULTIPLICATION SIGN}10<sup>\\1</sup>", written)
    return re.sub("\0(.*?)\1(.*?)\2", _FRACTION, written)


def number(written: str) -> str:
    return maths(written) if NUMBER.fullmatch(written) else text(written)


def line(words: str) -> str:
    return mixed(words, text, maths)


def _table(table: Table) -> str:
    header, *body = grid_of(table._replace(remarks=()), text, number, maths)
    for cells, remark in zip(body, table.remarks, strict=False):  # a column of its own would not fit a phone
        cells[0] += f" <small>({text(remark)})</small>" if remark else ""
    kinds = [
        ' style="text-align:left"' if table.is_text(column) else ' class="decimal"' if heading == DECIMAL else ""
        for column, heading in enumerate(table.header)
    ]

    def row(cells: list[str], tag: str, style: str = "") -> str:
        inside = (f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
        return f'<tr class="{style}">{"".join(inside)}</tr>\n' if style else f"<tr>{''.join(inside)}</tr>\n"

    styles = [*table.styles, *[""] * len(body)]
    rows = "".join(row(cells, "td", style) for cells, style in zip(body[: len(table.rows)], styles, strict=False))
    footer = f"<tfoot>{row(body[-1], 'td')}</tfoot>" if table.footer else ""
    return (
        f'<div class="wide"><table>\n<thead>{row(header, "th")}</thead><tbody>\n{rows}</tbody>{footer}</table></div>\n'
    )


def _branches(branches: Sequence[Branch]) -> str:
    items = []
    for branch in branches:
        parts = [f'<span class="chance"><span>{number(branch.chance)}</span></span>']
        parts += [f' <span class="label">{text(branch.label)}</span>']
        parts += [f' <span class="product">{number(branch.product)}</span>'] if branch.product else []
        parts += [_branches(branch.branches)] if branch.branches else []
        items.append(f'<li class="taken">{"".join(parts)}</li>' if branch.taken else f"<li>{''.join(parts)}</li>")
    return f"<ul>{''.join(items)}</ul>\n"


def _block(block: Printed) -> str:
    if isinstance(block, NewPage):
        return '<hr class="new-page">\n'
    if isinstance(block, Heading):
        return f"<h{2 - block.main}>{text(block.text)}</h{2 - block.main}>\n"
    if isinstance(block, Paragraph):
        kind = ' class="warning"' if block.warning else ""
        return f"<p{kind}>{'<br>'.join(map(line, block.lines))}</p>\n"
    title = f"<h3>{text(block.title)}</h3>\n" if block.title else ""
    body = f'<div class="wide tree">{_branches(block.branches)}</div>' if isinstance(block, Tree) else _table(block)
    caption = f'<p class="caption">{line(block.caption)}</p>\n' if block.caption else ""
    return f'<div class="exhibit">{title}{body}{caption}</div>\n'


def page_start(title: str, style: str = "") -> str:
    return Template(asset("start.html")).substitute(title=escaped(title), style=asset("print.css") + style)


HTML = Markup(_block, page_start, "</main>\n</body>\n</html>\n")
