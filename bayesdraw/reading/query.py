"""The questions of `prob`.

query  = (draws | total) [("given" | "|") draws]  |  trait "by" trait
draws  = either ("then" either)*
either = both ("or" both)*
both   = single (("and" | ",") single)*
single = "not" single | "(" draws ")" | "any" | value | trait ("=" | "!=") (value | "any") | trait order number
       | ("at least" number | "at most" number | "exactly" number | "all") ["of"] single
       | "same" [trait] | total sign number
total  = "sum" ["of"] [trait] | "count" ["of"] single
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from ..errors import InputError, clip
from ..labels import normal
from ..model.events import ANY, ByTraits, Event, InTurn, Joined, OverTrait, Query, Same, Statement, Total, together
from ..model.traits import Trait
from ..numbers.numerals import read_count, read_number
from .cursor import Cursor
from .vocabulary import ORDERS, Token, Vocabulary

_MOST_DEPTH, _MOST_DRAWS = 50, 100_000
_SIGNS = ("=", "!=", *ORDERS)
_COUNTS = {("at", "least"): ">=", ("at", "most"): "<=", ("exactly",): "="}
_BY = "`by` stands between two traits, and alone"
_NO_COUNT = (0, 0, -1)
_Part = Event | Statement


def read_query(text: str, traits: Mapping[str, Trait], draws: int | None = None) -> Query:
    """Without `draws`, there are as many as the longest sequence has."""
    if draws is not None and not 1 <= draws <= _MOST_DRAWS:
        raise InputError(f"it can be about 1 to {_MOST_DRAWS:,} draws, not {draws:,}")
    text, words = normal(text).strip(), Vocabulary(traits)
    if words.values(text):
        tokens = [Token(text, 0, len(text), quoted=True)]
    else:
        text = wrapped[1] if (wrapped := re.fullmatch(r"P\s*\((.*)\)", text)) else text
        tokens = words.split(text)
    parser = _Parser(text, tokens, words, draws or 1)
    asked, given = parser.query()
    if draws and parser.longest > draws:
        raise InputError(f"it has a sequence of {parser.longest} draws, but --draws is {draws}")
    if not draws and parser.about_all:
        if parser.longest == 1:
            raise InputError(f"`{parser.about_all[0]}` needs the number of draws", "Give it, as in --draws 5.")
        asked, given = _Parser(text, tokens, words, parser.longest).query()
    return Query(asked, given, draws or parser.longest, draws or 0)


def _statement(part: _Part) -> Statement:
    """Beside a statement, an event is about the first draw."""
    return InTurn.of([part]) if isinstance(part, Event) else part


def _events_of(part: _Part | str, is_about_all: bool) -> Sequence[Event | str]:
    """Of one part of a sequence. `is_about_all` says that the sequence holds a word such as `all`."""
    if isinstance(part, Event | str):
        return [part]
    if isinstance(part, InTurn) and not is_about_all:
        return part.events
    hint = "Put each sequence in brackets, as in  (red then any) and at least 2 red."
    raise InputError(f"`then` joins single draws, and '{clip(part.text)}' is about several", hint)


def _two_readings(cause: str, readings: Sequence[str]) -> InputError:
    return InputError(cause, "\n".join(["Write one of these:", *(f"  {reading}" for reading in readings)]))


class _Parser(Cursor):
    def __init__(self, text: str, tokens: Sequence[Token], words: Vocabulary, draws: int) -> None:
        super().__init__(text, tokens, words)
        self.draws, self.depth = draws, 0
        self.longest = 1  # of the sequences so far
        self.about_all: list[str] = []  # the words so far that are about all the draws
        self.mentioned: list[str] = []  # the trait of each value so far
        self.totals: dict[object, Total] = {}
        self.counted = _NO_COUNT  # of the last count: the places where it starts, where its event does, and its end
        self.in_count = False

    def query(self) -> tuple[Statement | Total | OverTrait | ByTraits, Statement | None]:
        if self.peek(1).keyword == "by" and (down := self.words.trait(self.peek().text)):
            across = self.words.trait(self.peek(2).text)
            if across is None or across == down or len(self.tokens) != 3:
                raise InputError(_BY, self.words.traits_hint)
            return ByTraits(down, across), None
        asked = self.distribution() or self.sequence(tables=True)
        given = self.sequence() if self.take("given", "|") else None
        if self.take("by"):
            raise InputError(_BY, self.words.traits_hint)
        if self.place < len(self.tokens):
            hint = "Join the parts with and, or, then, given. To count, ask as in  exactly 2 red."
            raise InputError(f"did not expect '{clip(self.peek().text)}' here", hint)
        assert not isinstance(given, OverTrait)
        return asked if isinstance(asked, Total | OverTrait) else _statement(asked), given and _statement(given)

    def distribution(self) -> Total | None:
        """A count or a sum that is not compared with anything."""
        total = self.total()
        if total and total.counted and self.peek().keyword in ("and", "or"):
            self.place = self.counted[1]  # with nothing else to be about, all that follows is counted
            total = self.count_of(self.one_draw(self.either(), "count"))
        if total and self.peek().keyword in ("given", "|", "end"):
            return total
        self.place, self.counted = 0, _NO_COUNT
        return None

    def bare_trait(self) -> str | None:
        """The name of a trait, if one comes next with no value."""
        name = self.words.trait(self.peek().text) if self.peek().keyword != "end" else None
        if not name or self.peek(1).keyword not in ("given", "|", "then", "end") or self.words.values(self.peek().text):
            return None
        self.place += 1
        return name

    def sequence(self, tables: bool = False) -> _Part | OverTrait:
        parts: list[_Part | str] = []
        earlier = len(self.about_all)
        spans, ors = [], []  # the places of each part, and of each `or` in it
        while not parts or self.take("then"):
            start, found = self.place, list[int]()
            parts.append((self.bare_trait() if tables else None) or self.either(found))
            spans.append((start, self.place))
            ors.append(found)
        if len(parts) == 1 and not isinstance(parts[0], str):
            return parts[0]
        if cuts := [place for found in ors[1:-1] for place in found]:
            one_draw = self.bracketed(*(span for span, found in zip(spans, ors, strict=True) if found))
            ends = pairwise([spans[0][0] - 1, *cuts, self.place])
            whole = self.bracketed(*((before + 1, stop) for before, stop in ends))
            cause = "`or` between two of `then` could join values of one draw, or two whole sequences"
            raise _two_readings(cause, [one_draw, whole])
        events = [event for part in parts for event in _events_of(part, len(self.about_all) > earlier)]
        self.longest = max(self.longest, len(events))
        names = [event for event in events if isinstance(event, str)]
        if len(names) > 1:
            raise InputError("a table can be over one trait only", "For two traits of one ball, use `by`.")
        return OverTrait(names[0], events) if names else InTurn.of([e for e in events if isinstance(e, Event)])

    def either(self, ors: list[int] | None = None) -> _Part:
        """The place of each `or` goes into `ors`."""
        part = self.both()
        while self.take("or"):
            if ors is not None:
                ors.append(self.place - 1)
            before = self.counted, self.place
            other = self.clear_of_count(self.both(), *before)
            if isinstance(part, Event) and isinstance(other, Event):
                part |= other
            else:
                part = Joined.of("or", _statement(part), _statement(other))
        return part

    def both(self) -> _Part:
        """A comma between values of one trait could also part two draws."""
        start, first = len(self.mentioned), self.place
        part = self.single()
        while word := self.take(",", "and"):
            middle, before = len(self.mentioned), (self.counted, self.place)
            other = self.clear_of_count(self.single(), *before)
            if not (isinstance(part, Event) and isinstance(other, Event)):
                part = together(_statement(part), _statement(other))
                continue
            if word == "," and set(self.mentioned[start:middle]) & set(self.mentioned[middle:]):
                left, right = self.text[: self.tokens[first].start], self.text[self.tokens[self.place - 1].stop :]
                one, two = (self.source(*span) for span in ((first, before[1] - 1), (before[1], self.place)))
                readings = [f"{left}({one} {joiner} {two}){right}" for joiner in ("then", "and", "or")]
                raise _two_readings(f"'{clip(part.text)}, {clip(other.text)}' could be two draws or one", readings)
            part &= other
        return part

    def clear_of_count(self, part: _Part, count: tuple[int, int, int], place: int) -> _Part:
        """In `at least 1 red or blue`, the part that starts at `place` could belong to the count before it."""
        start, event, stop = count
        if stop == place - 1 and isinstance(part, Event) and len(part.holds) > 1:
            readings = [self.bracketed((event, self.place)), self.bracketed((start, stop))]
            raise _two_readings(f"'{clip(part.text)}' could be counted too, or be about the first draw", readings)
        return part

    def single(self) -> _Part:
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            raise InputError(f"the query is nested past the limit of {_MOST_DEPTH} levels")
        part: _Part | OverTrait
        if self.take("not"):
            inner = self.single()
            part = ~inner if isinstance(inner, Event) else Joined.of("not", inner)
        elif self.take("("):
            part = self.sequence()
            if not self.take(")"):
                raise InputError("a bracket is not closed", "Close each one. `given` stands outside all brackets.")
        else:
            part = ANY if self.take("any") else self.how_many() or self.same() or self.compared() or self.value()
        self.depth -= 1
        assert not isinstance(part, OverTrait)
        return part

    def how_many(self) -> Statement | None:
        """at least 2 ace, all red"""
        start = self.place
        if self.peek().word == "all" and self.starts_event(1):
            self.place += 1
            if same := self.same():
                return same
            event = self.counted_event("all", start)
            return InTurn(f"all {event.as_counted}", [event] * self.draws)
        for words, sign in _COUNTS.items():
            if words == tuple(self.peek(ahead).word for ahead in range(len(words))) and self.starts_event(1):
                self.place += len(words)
                phrase = " ".join(words)
                number = read_count(self.number(phrase))
                event = self.counted_event(phrase, start)
                return self.count_of(event).compared(sign, Fraction(number), f"{phrase} {number} {event.as_counted}")
        return None

    def counted_event(self, word: str, start: int) -> Event:
        self.about_all.append(word)
        self.skip_of()
        first, self.in_count = self.place, word == "count"
        event = self.one_draw(self.single(), word)
        self.counted, self.in_count = (start, first, self.place), False
        return event

    def one_draw(self, part: _Part, word: str) -> Event:
        if not isinstance(part, Event):
            raise InputError(f"`{word}` counts single draws, and '{clip(part.text)}' is about several")
        return part

    def count_of(self, event: Event) -> Total:
        return self.totals.setdefault((event.holds.shape, event.holds.tobytes()), Total.count(event, self.draws))

    def same(self) -> Same | None:
        if self.peek().word != "same" or (self.is_label(self.peek()) and not self.starts_event(1)):
            return None
        self.place += 1
        self.about_all.append("same")
        if self.peek().keyword:
            return Same("same", self.draws, self.words.whole_ball)
        name = self.trait_of_balls("same")
        return Same(f"same {name}", self.draws, (name,))

    def trait_of_balls(self, word: str) -> str:
        name = self.words.require_trait(self.word())
        if self.words.traits[name].of_urn:
            raise InputError(f"`{word}` is about the balls drawn, and '{clip(name)}' belongs to the urn")
        return name

    def total(self) -> Total | None:
        token = self.peek()
        if token.word == "count" and self.starts_event(1):
            self.place += 1
            return self.count_of(self.counted_event("count", self.place - 1))
        is_compared = self.peek(1).word in _SIGNS and not self.words.trait(token.text)
        if token.word != "sum" or (self.is_label(token) and not is_compared and not self.starts_event(1)):
            return None
        self.place += 1
        self.about_all.append("sum")
        self.skip_of()
        name = self.trait_of_balls("sum") if self.starts_event(0) else None
        trait = name or self.words.numbered_trait()
        if trait not in self.totals:
            numbers = self.words.numbers(trait, "`sum`", "To count balls, ask as in  at least 2 red.")
            self.totals[trait] = Total.sum(f"sum of {name}" if name else "sum", numbers, self.draws)
        return self.totals[trait]

    def compared(self) -> Statement | None:
        """sum >= 10"""
        if not (total := self.total()):
            return None
        if not (sign := self.take(*_SIGNS)):
            hint = f"Write {total.text} = 3 or {total.text} >= 3. For its table, ask for it alone or with `given`."
            raise InputError(f"'{clip(total.text)}' needs a comparison here", hint)
        number = self.number(sign)
        return total.compared(sign, read_number(number), f"{total.text} {sign} {number}")

    def value(self) -> Event:
        text, trait = self.word(), None
        # In `count red = 2`, the sign belongs to the count.
        sign = "" if self.in_count and not self.words.trait(text) else self.take(*_SIGNS)
        if sign:
            trait = self.words.require_trait(text)
            if sign in ORDERS:
                number = self.number(sign)
                return self.words.comparison(trait, sign, read_number(number), number)
            if sign == "=" and self.take("any"):
                return ANY
        name, event = self.words.event(self.word() if sign else text, trait)
        self.mentioned.append(name)
        return Event(f"{trait}{sign}{event.text}", event.holds if sign == "=" else ~event.holds) if sign else event
