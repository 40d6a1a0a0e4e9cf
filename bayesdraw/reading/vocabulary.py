"""The words of a query: which are keywords, and which name the traits of a sample space and their values."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..errors import InputError, clip
from ..labels import listing, loose, number_of, suggestion
from ..model.events import Event
from ..model.traits import Trait
from ..numbers.numerals import NUMBER
from ..numbers.rationals import Rationals

# These win over labels. Words such as `same` and `sum` are not among them: the parser looks for a label first.
_KEYWORDS = ("given", "|", "then", "or", "and", ",", "not", "(", ")", "any", "=", "!=", "by")
_PIECE = re.compile(r"""\"[^"]*"|'[^']*'(?!\w)|[!<>]=|[|,()=<>]|[^\s|,()=!<>]+|!""")
_RANGE = re.compile(r"(-?[0-9]{1,15})\.\.(-?[0-9]{1,15})")
_MOST_PIECES, _LONGEST_LABEL = 1000, 24
ORDERS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


class Token(NamedTuple):
    text: str
    start: int  # in the query
    stop: int
    keyword: str = ""
    quoted: bool = False

    @property
    def word(self) -> str:
        """To compare with a keyword. Nothing in quotes is one."""
        return "" if self.quoted else self.text.lower()


class Vocabulary:
    def __init__(self, traits: Mapping[str, Trait]) -> None:
        self.traits = dict(sorted(traits.items(), key=lambda item: item[1].rank))
        self._names = {loose(name): name for name in traits}

    def trait(self, text: str) -> str | None:
        return self._names.get(loose(text))

    def require_trait(self, text: str) -> str:
        if (name := self.trait(text)) is None:
            raise InputError(f"'{clip(text)}' is not a trait", suggestion(text, self.traits) or self.traits_hint)
        return name

    @property
    def traits_hint(self) -> str:
        return f"The traits are {listing(list(self.traits))}."

    @property
    def whole_ball(self) -> tuple[str, ...]:
        """The traits in which two draws must agree to be the same."""
        return tuple(name for name, trait in self.traits.items() if trait.rank == 0)

    def numbered_trait(self) -> str:
        """What a bare `sum` adds up."""
        names = [name for name in self.whole_ball if self.traits[name].is_numbered] or self.whole_ball[:1]
        if len(names) > 1:
            options = " or ".join(f"sum of {name}" for name in names)
            raise InputError("`sum` could add up more than one trait", f"Write {options}.")
        return names[0]

    def _by_rank(self, within: str | None) -> list[list[str]]:
        names = (name for name in self.traits if within in (None, name))
        return [list(equals) for _, equals in groupby(names, lambda name: self.traits[name].rank)]

    def values(self, text: str, within: str | None = None) -> list[tuple[str, int]]:
        """The traits and codes that this text fits best: exactly before loosely, and then by rank."""
        loosely: list[tuple[str, int]] = []
        for names in self._by_rank(within):
            fits = [(name, code) for name in names for code in self.traits[name].fitting(text)]
            if exactly := [(name, code) for name, code in fits if self.traits[name].values[code] == text]:
                return exactly
            loosely = loosely or fits
        return loosely

    def split(self, text: str) -> list[Token]:
        """The longest run of pieces that is a value or a trait is one token, so a label may hold keywords."""
        pieces, start = list(_PIECE.finditer(text)), 0
        if len(pieces) > _MOST_PIECES:
            raise InputError(f"the query is past the limit of {_MOST_PIECES:,} words")
        tokens: list[Token] = []
        while start < len(pieces):
            word, first = pieces[start][0], pieces[start].start()
            # In `exactly 2 red`, the 2 is a number even if a hypothesis is named "2 red".
            is_number = bool(tokens) and tokens[-1].word in ("least", "most", "exactly") and NUMBER.fullmatch(word)
            lengths = () if is_number else range(min(len(pieces) - start, _LONGEST_LABEL), 1, -1)
            length = next((n for n in lengths if self._is_label(text[first : pieces[start + n - 1].end()])), 1)
            stop = pieces[start + length - 1].end()
            if length == 1 and len(word) > 1 and word[0] == word[-1] and word[0] in "\"'":
                tokens.append(Token(word[1:-1], first, stop, quoted=True))
            else:
                word = text[first:stop]
                tokens.append(Token(word, first, stop, word.lower() if word.lower() in _KEYWORDS else ""))
            start += length
        return tokens

    def _is_label(self, text: str) -> bool:
        return self.trait(text) is not None or any(trait.fitting(text) for trait in self.traits.values())

    def event(self, text: str, within: str | None) -> tuple[str, Event]:
        """A value or a range of whole numbers, and the trait that it is about."""
        traits, fits = self.traits, self.values(text, within)
        if len(fits) == 1:
            name, code = fits[0]
            return name, Event(traits[name].values[code], traits[name].codes == code)
        if fits:
            options = " or ".join(f"{name}={traits[name].values[code]}" for name, code in fits)
            raise InputError(f"'{clip(text)}' could mean more than one thing", f"Write {options}.")
        if (match := _RANGE.fullmatch(text)) and (name := self._with_whole_numbers(within)):
            numbers = map(number_of, traits[name].values)
            inside = [number is not None and int(match[1]) <= number <= int(match[2]) for number in numbers]
            return name, Event(text, np.array(inside)[traits[name].codes])
        if self.trait(text):
            raise InputError(f"'{clip(text)}' is a trait, and a value is needed here", f"Write {text}=VALUE.")
        each = (value for names in self._by_rank(within) for name in names for value in traits[name].first(1000))
        known = list(dict.fromkeys(each))
        raise InputError(
            f"no ball is '{clip(text)}'", suggestion(text, known) or f"The values are {listing(known, 12)}."
        )

    def _with_whole_numbers(self, within: str | None) -> str:
        """The trait that a range is about, or "" if that is not clear."""
        for names in self._by_rank(within):
            traits = {name: self.traits[name] for name in names if self.traits[name].may_have("0")}
            found = [name for name, trait in traits.items() if any(number_of(v) is not None for v in trait.values)]
            if found:
                return found[0] if len(found) == 1 else ""
        return ""

    def numbers(self, name: str, use: str, hint: str = "") -> Rationals:
        try:
            return self.traits[name].numbers()
        except InputError as error:
            raise InputError(f"{use} needs a number for every {clip(name)}, and {error.cause}", hint) from None

    def comparison(self, name: str, sign: str, number: Fraction, written: str) -> Event:
        """outcome > 4"""
        numbers = self.numbers(name, f"`{sign}`", "Join the values with `or`, or give a range such as 5..10.")
        holds = ORDERS[sign]((numbers - Rationals.of(number)).top, 0).astype(bool)
        return Event(f"{name} {sign} {written}", self.traits[name].spread(holds))
