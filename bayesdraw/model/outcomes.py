"""What can be written down after a draw. An outcome is its index, in the order that the file first gives it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..errors import ImpossibleDraw, InputError, clip
from ..labels import listing, loose, nearest, normal, number_of, quoted, unguard

NO_NUMBER = -(2**62)


class Observer:
    """Looks at a ball and writes down an outcome. `seen_as` gives the chance of each outcome for a ball."""

    def __init__(self, seen_as: Mapping[str, Mapping[str, Fraction]]) -> None:
        self.seen_as = seen_as
        self.renamed = sorted(number for ball in seen_as if (number := number_of(ball)) is not None)
        # Multiplying by this makes every chance whole. It is 1 unless the observer errs.
        self.scale = math.lcm(*(chance.denominator for seen in seen_as.values() for chance in seen.values()))

    def weights(self, ball: str) -> dict[str, int]:
        """What this ball is seen as, with whole weights that total `scale`."""
        return {label: int(chance * self.scale) for label, chance in self.seen_as.get(ball, {ball: 1}).items()}

    def cut(self, numbers: range) -> Iterator[str | range]:
        """The numbers in order: each renamed one as a label, and the ranges between them."""
        start = numbers.start
        for number in self.renamed[bisect_left(self.renamed, start) : bisect_left(self.renamed, numbers.stop)]:
            if number > start:
                yield range(start, number)
            yield str(number)
            start = number + 1
        if start < numbers.stop:
            yield range(start, numbers.stop)


class Outcomes:
    """Consecutive numbers are kept as a range, so 1..1000000000 costs no more than `red`."""

    sources: tuple[str, ...] = ()  # their names, if there are several; see SourcedOutcomes

    def __init__(self, items: Iterable[str | range], observer: Observer) -> None:
        self.observer = observer
        self.size = 0
        self.stretches: list[str | range] = []
        self._starts: list[int] = []
        self._words: dict[str, int] = {}
        self._numbers: list[tuple[int, int, int]] = []  # first, stop, and the first's index; sorted
        for item in items:
            if isinstance(item, range):
                self._include(item)
            elif (number := number_of(item)) is not None:
                self._include(range(number, number + 1))
            elif item not in self._words:
                self._words[item] = self.size
                self._add(item, 1)

    def _include(self, numbers: range) -> None:
        for gap in [part for part, index in self.locate(numbers) if index is None]:
            self._add_numbers(gap)

    def _add_numbers(self, numbers: range) -> None:
        place, last = bisect_left(self._numbers, (numbers.start,)), self.stretches[-1] if self.stretches else ""
        if isinstance(last, range) and last.stop == numbers.start:
            self.stretches[-1] = range(last.start, numbers.stop)
            self._numbers[place - 1] = last.start, numbers.stop, self._starts[-1]
            self.size += len(numbers)
        else:
            self._numbers.insert(place, (numbers.start, numbers.stop, self.size))
            self._add(numbers, len(numbers))

    def _add(self, stretch: str | range, length: int) -> None:
        self.stretches.append(stretch)
        self._starts.append(self.size)
        self.size += length

    def locate(self, numbers: range) -> Iterator[tuple[range, int | None]]:
        """The numbers in parts, each with the outcome that it starts at, or None if they are not outcomes."""
        start = numbers.start
        for position in range(max(bisect_left(self._numbers, (start,)) - 1, 0), len(self._numbers)):
            first, stop, index = self._numbers[position]
            if first >= numbers.stop:
                break
            if first > start:
                yield range(start, first), None
                start = first
            if stop > start:
                yield range(start, min(stop, numbers.stop)), index + start - first
                start = stop
        if start < numbers.stop:
            yield range(start, numbers.stop), None

    def index(self, label: str) -> int | None:
        """The outcome with exactly this label."""
        number = number_of(label)
        return self._words.get(label) if number is None else next(self.locate(range(number, number + 1)))[1]

    def label(self, outcome: int) -> str:
        position = bisect_right(self._starts, outcome) - 1
        stretch = self.stretches[position]
        return stretch if isinstance(stretch, str) else str(stretch[outcome - self._starts[position]])

    def labels(self, most: int) -> list[str]:
        return [self.label(outcome) for outcome in range(min(most, self.size))]

    @cached_property
    def by_source(self) -> list[range]:
        """The outcomes of each source."""
        return [range(self.size)]

    def bare(self, text: str) -> str:
        """A label without the name of its source."""
        return text

    def elsewhere(self, outcome: int) -> list[int]:
        """The same outcome from each other source that has it."""
        return []

    def tally_text(self, counts: Iterable[tuple[int, int]]) -> str:
        """heads=140;tails=110, as --observe and --data read it back."""
        return ";".join([quoted(f"{self.label(outcome)}={count}", ",;\t") for outcome, count in counts if count])

    def numbers(self, outcomes: np.ndarray) -> np.ndarray:
        """The number that each outcome is, or NO_NUMBER."""
        starts, firsts = self._columns
        position = starts.searchsorted(outcomes, "right") - 1
        return np.asarray(firsts[position] + outcomes - starts[position])

    @cached_property
    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        firsts = [NO_NUMBER if isinstance(stretch, str) else stretch.start for stretch in self.stretches]
        return np.array(self._starts), np.array(firsts)

    def __str__(self) -> str:
        if self.size <= 8:
            return listing(self.labels(8))
        return listing([s if isinstance(s, str) else range_text(s) for s in self.stretches])

    @cached_property
    def spellings(self) -> dict[str, int]:
        """The words that data may hold: outcomes, and the balls that are always seen as one outcome."""
        seen_as = self.observer.seen_as
        codes = {ball: self.index(next(iter(seen))) for ball, seen in seen_as.items() if len(seen) == 1}
        balls = {ball: code for ball, code in codes.items() if code is not None and self.index(ball) is None}
        return self._words | balls

    @cached_property
    def _loosely(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for label, outcome in self.spellings.items():
            found.setdefault(loose(label), set()).add(outcome)
        return found

    @cached_property
    def single_characters(self) -> bool:
        """Whether HHTH can stand for four draws."""
        codes = {outcome for label, outcome in self.spellings.items() if len(label) == 1}
        return self.size <= 100 and all(len(self.label(o)) == 1 or o in codes for o in range(self.size))

    def _fits(self, text: str) -> set[int]:
        for label in (normal(text), normal(unguard(text.strip()))):
            if (outcome := self.index(label)) is not None:
                return {outcome}
            if label in self.spellings:
                return {self.spellings[label]}
        key = loose(label)
        if label.isdigit() and label[0] == "0" and self.index("0") is not None and self.single_characters:
            return set()  # 001 is three draws
        outcome = self.index(key)
        return self._loosely.get(key, set()) | (set() if outcome is None else {outcome})

    def match(self, text: str) -> int | None:
        """The outcome that a label in real data stands for, if exactly one fits."""
        fits = self._fits(text)
        return fits.pop() if len(fits) == 1 else None

    def find(self, text: str) -> int:
        outcome = self.match(text)
        if outcome is None:
            raise self.mismatch(text)
        return outcome

    def mismatch(self, text: str) -> InputError:
        """Why `match` found nothing."""
        text, hint = text.strip(), f"The outcomes are {self}."
        if fits := self._fits(text):
            options = listing([self.label(outcome) for outcome in sorted(fits)])
            return InputError(f"'{clip(text)}' fits both {options}", "Write it exactly as the scenario does.")
        if self._numbers and number_of(loose(text)) is not None:
            return ImpossibleDraw(f"{text} is impossible: no hypothesis allows it", hint)
        if len(self.observer.seen_as.get(text, ())) > 1:
            return InputError(f"'{clip(text)}' is a ball, not what the observer wrote down", hint)
        near = nearest(text, self.spellings) if len(text) > 1 else None
        return InputError(f"'{clip(text)}' is not an outcome", f"Did you mean '{near}'?" if near else hint)


def range_text(numbers: range) -> str:
    return str(numbers.start) if len(numbers) == 1 else f"{numbers.start}..{numbers[-1]}"


NO_OUTCOMES = Outcomes((), Observer({}))
