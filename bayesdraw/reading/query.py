"""The questions of `prob`.

query    = draws [("given" | "|") draws]  |  trait "by" trait
draws    = either ("then" either)*
either   = both ("or" both)*
both     = single (("and" | ",") single)*
single   = "not" single | "(" either ")" | "any" | value | trait ("=" | "!=") (value | "any")
"""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import InputError, clip
from ..labels import listing, loose, normal, number_of, suggestion
from ..model.events import ANY, Event, Query, Trait

_KEYWORDS = ("given", "|", "then", "or", "and", ",", "not", "(", ")", "any", "=", "!=", "by")
_PIECE = re.compile(r"""\"[^"]*"|'[^']*'(?!\w)|!=|[|,()=]|[^\s|,()=!]+|!""")
_RANGE = re.compile(r"(-?[0-9]{1,15})\.\.(-?[0-9]{1,15})")
_MOST_PIECES, _MOST_DEPTH = 1000, 50


class _Token(NamedTuple):
    text: str
    keyword: str = ""


def read_query(text: str, traits: dict[str, Trait]) -> Query:
    return _Parser(normal(text).strip(), traits).query()


class _Parser:
    def __init__(self, text: str, traits: dict[str, Trait]) -> None:
        self.traits, self.depth = traits, 0
        self.mentioned: list[str] = []  # the trait of each value so far
        self.trait_names = {loose(name): name for name in traits}
        wrapped = re.fullmatch(r"P\s*\((.*)\)", text)
        self.tokens = [_Token(text)] if self.values(text) else self.split(wrapped[1] if wrapped else text)
        self.tokens.reverse()

    @cached_property
    def spellings(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for name, trait in self.traits.items():
            for code, value in enumerate(trait.values):
                found.setdefault(loose(value), []).append((name, code))
        return found

    def values(self, text: str, trait: str | None = None) -> list[tuple[str, int]]:
        """The traits and codes that this text fits best."""
        traits = self.traits
        fits = [(name, code) for name, code in self.spellings.get(loose(text), []) if trait in (None, name)]
        fits = [(name, code) for name, code in fits if traits[name].values[code] == text] or fits
        return [(name, code) for name, code in fits if traits[name].rank == min(traits[n].rank for n, _ in fits)]

    def split(self, text: str) -> list[_Token]:
        """The longest run of pieces that is a value or a trait is one token, so a label may hold keywords."""
        pieces, tokens, start = list(_PIECE.finditer(text)), [], 0
        if len(pieces) > _MOST_PIECES:
            raise InputError(f"the query is past the limit of {_MOST_PIECES:,} words")
        while start < len(pieces):
            word, length = pieces[start][0], 1
            for count in range(min(len(pieces) - start, 12), 1, -1):
                phrase = text[pieces[start].start() : pieces[start + count - 1].end()]
                if loose(phrase) in self.spellings or loose(phrase) in self.trait_names:
                    word, length = phrase, count
                    break
            if length == 1 and len(word) > 1 and word[0] == word[-1] and word[0] in "\"'":
                tokens.append(_Token(word[1:-1]))
            else:
                tokens.append(_Token(word, word.lower() if word.lower() in _KEYWORDS else ""))
            start += length
        return tokens

    def take(self, *keywords: str) -> bool:
        found = bool(self.tokens) and self.tokens[-1].keyword in keywords
        if found:
            self.tokens.pop()
        return found

    def bare_trait(self) -> str | None:
        """The name of a trait, if one comes next with no value."""
        name = self.trait_names.get(loose(self.tokens[-1].text)) if self.tokens else None
        following = self.tokens[-2].keyword if len(self.tokens) > 1 else "given"
        if name is None or following not in ("given", "|", "then", "by"):
            return None
        if following != "by" and self.values(self.tokens[-1].text):
            return None
        self.tokens.pop()
        return name

    def query(self) -> Query:
        asked: list[Event | str] = [self.bare_trait() or self.either()]
        if self.take("by"):
            other = self.trait_names.get(loose(self.tokens.pop().text)) if self.tokens else None
            if not isinstance(asked[0], str) or other in (None, asked[0]) or self.tokens:
                raise InputError(
                    "`by` stands between two traits, and alone", f"The traits are {listing(list(self.traits))}."
                )
            return Query(asked, [], other)
        while self.take("then"):
            asked.append(self.bare_trait() or self.later_draw())
        if sum(isinstance(event, str) for event in asked) > 1:
            raise InputError("a table can be over one trait only", "For two traits of one ball, use `by`.")
        given = [self.either()] if self.take("given", "|") else []
        while given and self.take("then"):
            given.append(self.later_draw())
        if self.tokens:
            raise InputError(
                f"did not expect '{clip(self.tokens[-1].text)}' here", "Join the parts with and, or, then, given."
            )
        return Query(asked, given)

    def later_draw(self) -> Event:
        """Between two of `then`, a bare `or` could also part two whole sequences."""
        first = self.both()
        if not self.take("or"):
            return first
        others = self.either()
        if self.take("then"):
            left, right = clip(first.text), clip(others.text)
            raise InputError(
                "`or` between two of `then` could join values of one draw, or two whole sequences",
                f"For one draw, write ... then ({left} or {right}) then ...\n"
                f"For (... then {left}) or ({right} then ...), ask for each sequence on its own.",
            )
        return first | others

    def either(self) -> Event:
        event = self.both()
        while self.take("or"):
            event |= self.both()
        return event

    def both(self) -> Event:
        """A comma between values of one trait could also part two draws."""
        start = len(self.mentioned)
        event = self.single()
        while (comma := self.take(",")) or self.take("and"):
            middle = len(self.mentioned)
            other = self.single()
            if comma and set(self.mentioned[start:middle]) & set(self.mentioned[middle:]):
                left, right = clip(event.text), clip(other.text)
                hint = f"For two draws, write {left} then {right}. For one, join them with `and` or `or`."
                raise InputError(f"'{left}, {right}' could be one draw or two", hint)
            event &= other
        return event

    def single(self) -> Event:
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            raise InputError(f"the query is nested past the limit of {_MOST_DEPTH} levels")
        if self.take("not"):
            inner = self.single()
            event = Event(
                f"not ({inner.text})" if re.search(" (and|or) ", inner.text) else f"not {inner.text}", ~inner.holds
            )
        elif self.take("("):
            event = self.either()
            if not self.take(")"):
                raise InputError(
                    "a bracket is not closed", "Brackets group words about one draw; `then` stands outside."
                )
        else:
            event = ANY if self.take("any") else self.value()
        self.depth -= 1
        return event

    def word(self) -> str:
        if not self.tokens or self.tokens[-1].keyword:
            where = f"before '{self.tokens[-1].text}'" if self.tokens else "at the end"
            raise InputError(f"a value is missing {where}", "Ask like this: blue, blue given triangle, blue then red.")
        return self.tokens.pop().text

    def value(self) -> Event:
        text = self.word()
        if not self.tokens or (sign := self.tokens[-1].keyword) not in ("=", "!="):
            return self.event(text, None)
        self.tokens.pop()
        trait = self.trait_names.get(loose(text))
        if trait is None:
            hint = suggestion(text, self.traits) or f"The traits are {listing(list(self.traits))}."
            raise InputError(f"'{clip(text)}' is not a trait", hint)
        if sign == "=" and self.take("any"):
            return ANY
        event = self.event(self.word(), trait)
        return Event(f"{trait}{sign}{event.text}", event.holds if sign == "=" else ~event.holds)

    def event(self, text: str, within: str | None) -> Event:
        traits = self.traits
        fits = self.values(text, within)
        if len(fits) == 1:
            name, code = fits[0]
            self.mentioned.append(name)
            return Event(traits[name].values[code], traits[name].codes == code)
        if fits:
            options = " or ".join(f"{name}={traits[name].values[code]}" for name, code in fits)
            raise InputError(f"'{clip(text)}' could mean more than one thing", f"Write {options}.")
        if match := _RANGE.fullmatch(text):
            numbers = {
                name: list(map(number_of, trait.values)) for name, trait in traits.items() if within in (None, name)
            }
            named = [name for name, values in numbers.items() if values.count(None) < len(values)]
            if named and sum(traits[name].rank == traits[named[0]].rank for name in named) == 1:
                inside = [n is not None and int(match[1]) <= n <= int(match[2]) for n in numbers[named[0]]]
                self.mentioned.append(named[0])
                return Event(text, np.array(inside)[traits[named[0]].codes])
        if loose(text) in self.trait_names:
            raise InputError(f"'{clip(text)}' is a trait, and a value is needed here", f"Write {text}=VALUE.")
        known = list(dict.fromkeys(v for name, t in traits.items() if within in (None, name) for v in t.values[:1000]))
        raise InputError(
            f"no ball is '{clip(text)}'", suggestion(text, known) or f"The values are {listing(known, 12)}."
        )
