"""Real draws as people type them: `green,red`, `red*12,blue*3`, `heads=140,tails=110`, `HHTH`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..errors import ImpossibleDraw, InputError, clip
from ..labels import loose, unguard
from ..model.draws import Batch, Draws, Tallies
from ..model.outcomes import Outcomes
from ..numbers.numerals import countable, read_count
from .text import SEPARATORS, split

_SIGN = re.compile(r"(.*\S)\s*([=*])\s*([^=*]+)", re.DOTALL)
_LIST = re.compile(r"\s*\[([^][]+)\]\s*")  # as JSON and Python write one
_IN_APOSTROPHES = re.compile(r"(?<![^,\s])'([^']*)'(?![^,\s])")
_REMEMBERED = 50_000
_LONG = 100_000
_TWO_DIGITS = re.compile(r"(?<![0-9=*])[0-9]{2}(?![0-9])")
_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2},(0[0-9]{2})(?![0-9])")


class Observations:
    """Collects real draws, in their order, and hands them on as batches."""

    def __init__(self, outcomes: Outcomes, before: int = 0) -> None:
        self.outcomes, self.count = outcomes, before
        self.steps = 0
        self._known: dict[str, int | None] = {}
        self._meanings: dict[str, list[int] | Mapping[int, int]] = {}  # of short texts met before
        self._ready: list[Batch] = []
        self._singles: list[int] = []
        self._tallies: list[Mapping[int, int]] = []

    def match(self, text: str) -> int | None:
        if text in self._known:
            return self._known[text]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        outcome = self.outcomes.match(text) if len(text) < _LONG else None
        if len(text) < 200:
            self._known[text] = outcome
        return outcome

    def find(self, text: str) -> int:
        outcome = self.match(text)
        if outcome is None:
            raise self.outcomes.mismatch(text)
        return outcome

    def pair_in(self, text: str) -> str | None:
        """A word such as 12 that `add` would read as a 1 and a 2, though it could be a slip."""
        if not (self.outcomes.single_characters and _TWO_DIGITS.search(text)) or self.match(text) is not None:
            return None
        words = (word for item in split(text) for word in _words(item))
        return next((word for word in words if _TWO_DIGITS.fullmatch(word) and self.match(word) is None), None)

    def add_item(self, text: str) -> None:
        """As `add`, for an item of a list or a cell of a table. There, 12 is one draw."""
        if pair := self.pair_in(text):
            self._next(pair)
        self.add(text)

    def add(self, text: str) -> None:
        """A sequence or one tally."""
        if len(text) > _LONG and "=" not in text and '"' not in text:
            self._add_in_pieces(text)
        elif isinstance(meaning := self._meanings.get(text), list):
            self.add_singles(meaning)
        elif meaning is not None:
            self.add_tally(meaning)
        else:
            self._add_new(text)

    def _add_new(self, text: str) -> None:
        count, singles, batches = self.count, len(self._singles), len(self._ready)
        self._parse(text)
        short = len(text) < 100 and self.count > count and (self._tallies or self.count < count + 100)
        if short and len(self._ready) == batches and len(self._meanings) < _REMEMBERED:
            self._meanings[text] = self._tallies[-1] if self._tallies else self._singles[singles:]

    def _add_in_pieces(self, text: str) -> None:
        """So that a million draws on one line do not become a million strings at once."""
        rest = "[^,;\t]*" if SEPARATORS.search(text) else "[^ ]*" if " " in text.strip() else ""
        for piece in re.finditer(f"(?s).{{1,{_LONG // 2}}}{rest}", text):
            self._parse(piece[0])
            self._close()

    def _parse(self, text: str) -> None:
        if (outcome := self.match(text)) is not None:
            self.add_singles([outcome])
            return
        if listed := _LIST.fullmatch(text):
            text = _IN_APOSTROPHES.sub(r'"\1"', listed[1])
        if (match := _THOUSANDS.search(text)) and match[1] not in self.outcomes.spellings:
            raise InputError(
                f"{match[0]} looks like one number, but a comma parts draws", f"Write {match[0].replace(',', '')}."
            )
        items = split(unguard(text.strip()))
        if self._add_known(items):
            return
        terms = [term for item in items for term in self._terms(item)]
        if any(sign == "=" for _, sign, _ in terms):
            self._add_written_tally(terms)
            return
        for label, sign, times in terms:
            if sign:
                self._add_repeated(self._next(label), read_count(times))
            elif self.match(label) is not None or not self._add_run(label, alone=len(items) == 1):
                self.add_singles([self._next(label)])

    def _add_known(self, items: Iterable[str]) -> bool:
        """The quick way for a line of labels that were all met before."""
        outcomes = list(map(self._known.get, items))
        if None not in outcomes:
            self.add_singles(outcomes)  # type: ignore[arg-type]
        return None not in outcomes

    def _add_run(self, text: str, alone: bool) -> bool:
        """HHTH. Two digits are two draws only if no other item stands beside them."""
        if not self.outcomes.single_characters or (text.isdigit() and len(text) == 2 and not alone):
            return False
        codes = {character: self.match(character) for character in set(text)}
        if None in codes.values():
            return False
        self.add_singles(list(map(codes.get, text)))  # type: ignore[arg-type]
        return True

    def _terms(self, item: str) -> Iterator[tuple[str, str, str]]:
        """Label, sign and count. A whole label wins over a sign, and that over splitting at spaces."""
        signed = _SIGN.fullmatch(item) if self.match(item) is None and ("=" in item or "*" in item) else None
        term = (signed[1], signed[2], signed[3]) if signed else (item, "", "")
        words = [] if self.match(term[0]) is not None and " " not in term[2] else _words(item)
        if len(words) > 1 and any(self._readable(word) for word in words):
            for word in words:
                yield from self._terms(word)
        else:
            yield term

    def _readable(self, word: str) -> bool:
        label = re.split(r"[=*](?=[^=*]*$)", word)[0] or word
        return self.match(label) is not None or (self.outcomes.single_characters and self.match(word[0]) is not None)

    def _next(self, label: str) -> int:
        try:
            return self.find(label)
        except ImpossibleDraw as error:
            error.cause = f"draw {self.count + 1:,} ({clip(label)}) is impossible: no hypothesis allows it"
            raise

    def _add_written_tally(self, terms: list[tuple[str, str, str]]) -> None:
        written: set[tuple[str, int | None]] = set()
        for label, sign, count in terms:
            if sign != "=":
                hint = "Write a tally as heads=3,tails=1, a sequence as heads*3,tails, and a thousand as 1000."
                raise InputError(f"'{clip(label + sign + count)}' stands in a tally but has no =count", hint)
            outcome = self.match(label)
            if (loose(label), outcome) in written:
                raise InputError(f"'{clip(label)}' is twice in one tally", "Give each outcome one count.")
            written.add((loose(label), outcome))
        self.add_counts((label, read_count(count)) for label, _, count in terms)

    def add_counts(self, written: Iterable[tuple[str, int]]) -> None:
        """One tally, from labels and counts."""
        counts: Counter[int] = Counter()
        for label, count in written:
            self.count_in(counts, label, count)
        self.add_tally(counts)

    def count_in(self, tally: Counter[int], label: str, count: int) -> None:
        """A number that no hypothesis allows may be listed, so long as it never came up."""
        try:
            tally[self.find(label)] += count
        except ImpossibleDraw:
            if count:
                raise

    def add_singles(self, outcomes: list[int]) -> None:
        if self._tallies:
            self._close()
        self._singles += outcomes
        self.count += len(outcomes)
        self.steps += len(outcomes)

    def _add_repeated(self, outcome: int, times: int) -> None:
        if times < 200:
            self.add_singles([outcome] * times)
        else:
            self.add_batch(Draws.repeated(outcome, times))

    def add_tally(self, counts: Mapping[int, int]) -> None:
        if total := sum(counts.values()):
            if self._singles or len(self._tallies) >= 256:
                self._close()
            self.count = countable(self.count + total)
            self.steps += 1
            self._tallies.append(counts)

    def add_batch(self, batch: Batch) -> None:
        self._close()
        self.count = countable(self.count + batch.tally.total)
        self.steps += len(batch)
        if len(batch):
            self._ready.append(batch)

    def _close(self) -> None:
        if self._singles:
            self._ready.append(Draws.of(np.array(self._singles)))
        if self._tallies:
            outcomes = sorted(set().union(*self._tallies))
            counts = [[tally.get(outcome, 0) for outcome in outcomes] for tally in self._tallies]
            self._ready.append(Tallies(np.array(outcomes), np.array(counts)))
        self._singles, self._tallies = [], []

    def take(self) -> list[Batch]:
        """What was added since the last time."""
        self._close()
        ready, self._ready = self._ready, []
        return ready


def _words(item: str) -> list[str]:
    return re.sub(r" ?([=*]) ?", r"\1", " ".join(item.split())).split()
