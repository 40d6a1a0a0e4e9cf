"""What `prob` can ask about a ball or about the urn that it came from: its color, its number, the hypothesis."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from ..errors import InputError, clip
from ..labels import loose, number_of
from ..numbers.numerals import NUMBER, read_number
from ..numbers.rationals import Rationals

_PARTS_OF_NUMBERS = re.compile(r"[-+0-9./e\s]")


class Trait:
    """It has a value for each kind of ball."""

    of_urn = False
    rank = 0  # where a word is a value of several traits, it means the one of lowest rank

    def __init__(self, each: Sequence[str], rank: int = 0) -> None:
        self._each, self.rank = each, rank

    def first(self, most: int | None) -> Sequence[str]:
        """The values of the first so many kinds, or of all."""
        return self._each[:most]

    @cached_property
    def _coded(self) -> tuple[list[str], np.ndarray]:
        each = self.first(None)
        codes = {value: code for code, value in enumerate(dict.fromkeys(each))}
        return list(codes), np.array(list(map(codes.__getitem__, each)))

    @property
    def values(self) -> list[str]:
        return self._coded[0]

    @property
    def codes(self) -> np.ndarray:
        """Into the values. It broadcasts to kinds x urns."""
        return self.spread(self._coded[1])

    def spread(self, each: np.ndarray) -> np.ndarray:
        return each[None] if self.of_urn else each[:, None]

    def may_have(self, text: str) -> bool:
        return True

    def fitting(self, text: str) -> list[int]:
        """The codes of the values that this text fits loosely."""
        return self._spellings.get(loose(text), []) if self.may_have(text) else []

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for code, value in enumerate(self.values):
            found.setdefault(loose(value), []).append(code)
        return found

    @cached_property
    def is_numbered(self) -> bool:
        return self.may_have("0") and all(map(NUMBER.fullmatch, self.values))

    def numbers(self) -> Rationals:
        """For each kind."""
        if not self.is_numbered:
            word = next(value for value in self.values if not NUMBER.fullmatch(value))
            raise InputError(f"'{clip(word)}' is not a number")
        return Rationals.of(*(number_of(value) or read_number(value) for value in self.values))[self._coded[1]]


class UrnTrait(Trait):
    """It has a value for each urn. There may be millions, so they are written out only for a word that could be one."""

    of_urn = True

    def __init__(
        self, texts: Callable[[int | None], list[str]], patterns: Iterable[str], rank: int, numbers: Rationals | None
    ) -> None:
        """`texts` writes the first so many values. Each is one of the `patterns` with numbers put in."""
        self._texts, self._skeletons = texts, set(map(_skeleton, patterns))
        self.rank, self._numbers = rank, numbers

    def first(self, most: int | None) -> Sequence[str]:
        return self._texts(most)

    def may_have(self, text: str) -> bool:
        return _skeleton(text) in self._skeletons

    def numbers(self) -> Rationals:
        return super().numbers() if self._numbers is None else self._numbers


def _skeleton(text: str) -> str:
    return _PARTS_OF_NUMBERS.sub("", loose(text))
