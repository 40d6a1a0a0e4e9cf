"""What a piece of a data file could be: draws, nearly an outcome, a number, or nothing."""

import re
from collections.abc import Sequence
from itertools import pairwise, permutations

from ...errors import InputError
from ...labels import loose, nearest, slips
from ...model.outcomes import Outcomes
from ...numbers.numerals import NUMBER
from ..observations import Observations
from .sheets import MERGED
from .table import BLANK

TRUTHS = ("false", "true")  # as counts, 0 and 1
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "[]")
_GROUPED = re.compile(r"[-+]?[0-9]+(?:[.,'\s][0-9]{2,3})*(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]+| ?%)?")
_DATE_OR_TIME = re.compile(r"[0-9]+[-.:/][-+0-9.,:/ T]*[0-9]\.?Z?( ?[AP]M)?|[0-9]+( ?[AP]M|T[0-9]+Z?)")


class Meanings(Observations):
    """Besides collecting draws, it can say what a text would be, without adding it."""

    def is_outcome(self, text: str) -> bool:
        return self.match(text) is not None

    def is_missing(self, cell: str) -> bool:
        empty = BLANK.fullmatch(cell) or cell.startswith(MERGED) or cell.strip(' \t,;"').lower() in _MISSING
        return bool(empty) and not self.is_outcome(cell)

    def has_no_outcome(self, cell: str) -> bool:
        """Unlike a count, an outcome in a merged cell holds for each of its rows."""
        return self.is_missing(cell.removeprefix(MERGED))

    def error_in(self, text: str) -> InputError | None:
        """Why this is not a draw, a sequence or a tally. Of a long text, only the start is read."""
        try:
            Observations(self.outcomes).add(text if len(text) < 2000 else re.sub(r"[,; \t][^,; \t]*$", "", text[:2000]))
        except InputError as error:
            return error
        return None

    def holds_draws(self, cell: str) -> bool:
        """A number such as 425 is not taken for three draws here."""
        return self.is_outcome(cell) or not (is_number(cell) or self.is_missing(cell) or self.error_in(cell))

    def is_nearly_outcome(self, text: str) -> bool:
        """An outcome, a number, or one slip of the finger away from an outcome."""
        text, outcomes = re.sub(r"[=*][0-9]+$", "", text[:200]), self.outcomes
        if self.is_outcome(text) or NUMBER.fullmatch(text):
            return True
        if outcomes.single_characters and "/" not in text and 2 * sum(map(self.is_outcome, text)) > len(text):
            return True
        return slip_for(text, outcomes) is not None


def slip_for(text: str, outcomes: Outcomes) -> str | None:
    """The label that this is a slip for. A word is never a slip for a single letter."""
    near = nearest(text, outcomes.spellings) if text else None
    if near is None or (len(near) == 1) != (len(text) == 1):
        return None
    return near if len(near) > 6 or slips(loose(text), loose(near), 1) else None


def words_of(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line[:2000])


def is_number(cell: str) -> bool:
    """In any country's spelling."""
    return bool(NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_count(cell: str) -> bool:
    return is_number(cell) or cell.lower() in TRUTHS


def is_figure(cell: str) -> bool:
    """A number, a date or a time."""
    return is_number(cell) or bool(_DATE_OR_TIME.fullmatch(cell))


def numbers_rows(cells: Sequence[str]) -> bool:
    """Whether they count up by one from 0 or 1. After three rows or more they may start again, as trials do."""
    plain = list(map(loose, cells))
    if plain[:1] not in (["0"], ["1"]) or not all(cell.isdecimal() and len(cell) < 16 for cell in plain):
        return False
    first = int(plain[0])
    return all(new == old + 1 or (new == first and old >= first + 2) for old, new in pairwise(map(int, plain)))


def runs_backwards(cells: Sequence[str]) -> bool:
    """Whether they count down to 1, or are names or dates with the latest first, such as Week 3 or 17.1.2024."""
    numbers = [[int(part) for part in re.findall("[0-9]{1,9}", cell)[:3]] for cell in cells]
    if any(map(NUMBER.fullmatch, cells)) or len(set(map(len, numbers))) > 1:
        return numbers_rows(cells[::-1])
    readings = (
        [[each[place] for place in order] for each in numbers] for order in permutations(range(len(numbers[0])))
    )
    return any(dates[0] > dates[-1] and dates == sorted(dates, reverse=True) for dates in readings)


def has_repeat(values: Sequence[object]) -> bool:
    return len(set(values)) < len(values)
