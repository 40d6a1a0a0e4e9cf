"""Blocks as Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..labels import printable
from ..report.blocks import BLANK, Branch, Heading, NewPage, Paragraph, Tree
from .markup import Markup, Printed, grid_of, is_left, mixed, tex_maths


@lru_cache(maxsize=1000)
def _text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=\w+:|//)|(?<!\w):(?=[\w+-]+:)", r"\\\g<0>", printable(text))
    return re.sub(r"^([-+=](?=[-+= ]|$))|^([0-9]+)([.)] )", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", text)


def _number(text: str) -> str:
    return _text(text) if text == BLANK else text


def _maths(text: str) -> str:
    """A lone number stays as it is, which reads well even where mathematics is not typeset."""
    return f"${tex_maths(text).strip()}$" if re.search(r" [x=/+-] |\^", text) else text


def _items(branches: Sequence[Branch], indent: str = "") -> Iterator[str]:
    for branch in branches:
        line = _text(branch.label) + (f": {_number(branch.chance)}" if branch.chance else "")
        line += f" → {_number(branch.product)}" if branch.product else ""
        yield f"{indent}- **{line}**\n" if branch.taken else f"{indent}- {line}\n"
        yield from _items(branch.branches, indent + "  ")


def _block(block: Printed) -> str:
    if isinstance(block, NewPage):
        return '<div style="break-before: page"></div>\n\n'
    if isinstance(block, Heading):
        return f"{'#' if block.main else '##'} {_text(block.text)}\n\n"
    if isinstance(block, Paragraph):
        return "".join(f"{mixed(line, _text, _maths)}\n\n" for line in block.lines)
    if isinstance(block, Tree):
        body = "".join(_items(block.branches))
    else:
        grid = grid_of(block, _text, _number, _maths)
        grid.insert(1, [":---" if is_left(block, column) else "---:" for column in range(len(grid[0]))])
        body = "".join(f"| {' | '.join(row)} |\n" for row in grid)
    title = f"### {_text(block.title)}\n\n" if block.title else ""
    caption = f"{mixed(block.caption, _text, _maths)}\n\n" if block.caption else ""
    return f"{title}{body}\n{caption}"


MARKDOWN = Markup(_block)
