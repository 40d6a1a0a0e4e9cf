"""A place in the tokens of a query, and the ways to read on from it."""

from collections.abc import Sequence

from ..errors import InputError
from ..numbers.numerals import NUMBER
from .vocabulary import ORDERS, Token, Vocabulary


class Cursor:
    def __init__(self, text: str, tokens: Sequence[Token], words: Vocabulary) -> None:
        self.text, self.tokens, self.words = text, tokens, words
        self.place = 0

    def peek(self, ahead: int = 0) -> Token:
        place, end = self.place + ahead, len(self.text)
        return self.tokens[place] if place < len(self.tokens) else Token("", end, end, "end")

    def take(self, *words: str) -> str:
        """The next word if it is one of these, or else nothing."""
        word = self.peek().word
        if word not in words:
            return ""
        self.place += 1
        return word

    def skip_of(self) -> None:
        if self.peek().word == "of" and self.starts_event(1):
            self.place += 1

    def starts_event(self, ahead: int) -> bool:
        """No label can stand before one, so a word that does is a keyword."""
        token = self.peek(ahead)
        return token.keyword in ("", "not", "(", "any") and (token.word not in ORDERS or self.is_label(token))

    def is_label(self, token: Token) -> bool:
        return bool(self.words.trait(token.text) or self.words.values(token.text))

    def number(self, after: str) -> str:
        if self.peek().keyword or not NUMBER.fullmatch(self.peek().text):
            raise InputError(f"a number is missing after `{after}`", "Ask like this: at least 2 red, sum >= 10.")
        return self.word()

    def word(self) -> str:
        if keyword := self.peek().keyword:
            where = "at the end" if keyword == "end" else f"before '{self.peek().text}'"
            raise InputError(f"a value is missing {where}", "Ask like this: blue, blue given triangle, blue then red.")
        self.place += 1
        return self.tokens[self.place - 1].text

    def source(self, start: int, stop: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[stop - 1].stop]

    def bracketed(self, *spans: tuple[int, int]) -> str:
        """The query, with brackets around the tokens of each span of places."""
        marks = [(self.tokens[start].start, "(") for start, _ in spans]
        marks += [(self.tokens[stop - 1].stop, ")") for _, stop in spans]
        text = self.text
        for position, mark in sorted(marks, reverse=True):
            text = text[:position] + mark + text[position:]
        return text
