"""Users' labels: when two are the same or nearly so, and how to write them safely."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice

from .errors import clip

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}|-?10{15}")
_DECIMAL = re.compile(r"\+?(-?)([0-9]+)(?:\.([0-9]*))?")
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]+e[+-][0-9]{2}")
_HARMLESS = re.compile(r"[+-]|[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# Control characters, and those that reorder or break a line.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """Users' text with each control character spelt out."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def loose(text: str) -> str:
    """What is left of a label once letter case, spacing and the spelling of a number are set aside."""
    text = " ".join(normal(text).casefold().split())
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text):f}"
    if match := _DECIMAL.fullmatch(text):
        return f"{match[1]}{match[2].lstrip('0') or 0}.{match[3] or ''}".rstrip("0").rstrip(".")
    return text


def number_of(label: str) -> int | None:
    """The whole number that a range would write as this label."""
    return int(label) if _WHOLE.fullmatch(label) else None


def guard(label: str) -> str:
    """The label as a CSV cell that no spreadsheet runs as a formula."""
    bare = label.lstrip("'")
    runs = bare.startswith(("\t", "\r")) or bare.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{label}" if runs and not _HARMLESS.fullmatch(bare) else label


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def quoted(text: str, separators: str) -> str:
    """In double quotes if it holds one, or any of these separators."""
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in separators + '"\n\r') else text


def for_shell(argument: str) -> str:
    """As it is typed in a command. Double quotes serve sh, cmd.exe and PowerShell alike, wherever they can."""
    if re.fullmatch(r"[\w./][\w./=+-]*", argument):
        return argument
    if sys.platform != "win32":
        return shlex.quote(argument) if re.search(r'["$`!\\]', argument) else f'"{argument}"'
    if re.search("[$`]", argument):  # PowerShell would expand these, and no quoting serves cmd.exe too
        return "'" + argument.replace("'", "''") + "'"
    return '"' + argument.replace('"', '""') + '"'


def slips(typed: str, meant: str, most: int) -> bool:
    """Whether so many slips of the finger (a letter added, dropped, changed, or two swapped) explain the difference."""
    if abs(len(typed) - len(meant)) > most:
        return False
    start = next((i for i, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), None)
    if start is None:
        return True
    typed, meant = typed[start:], meant[start:]
    rests = [(typed[1:], meant[1:]), (typed[1:], meant), (typed, meant[1:])]
    if typed[:2] == meant[1::-1]:
        rests.append((typed[2:], meant[2:]))
    return most > 0 and any(slips(*rest, most - 1) for rest in rests)


def nearest(text: str, labels: Iterable[str]) -> str | None:
    """The label that the text is most likely a slip for."""
    text, known = loose(text), [(loose(label), label) for label in islice(labels, 5000)]
    for most in range(3 if len(text) > 5 else 2):
        for key, label in known:
            if slips(text, key, most):
                return label
    return None


def suggestion(text: str, labels: Iterable[str]) -> str:
    near = nearest(text, labels) if len(text) > 1 else None
    return f"Did you mean '{near}'?" if near else ""


def listing(items: Sequence[str], most: int = 8, total: int | None = None) -> str:
    """a, b and c."""
    shown = [clip(item) for item in items[:most]]
    more = (total or len(items)) - len(shown)
    if more:
        shown.append(f"{more:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
