"""How much work a question of `prob` takes. It is counted and not timed, so the limit is the same on every machine."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from ..errors import InputError

MOST_STEPS = 40_000_000  # a step is about one product of short numbers

_T = TypeVar("_T")


class Effort:
    def __init__(self, show: Callable[[float], None] = lambda done: None) -> None:
        """`show` is told the share of the work that is done."""
        self._show, self._spent = show, 0.0
        self._done, self._share = 0.0, 1.0  # of the whole: what is finished, and the part in hand
        self._repeats = 1  # how many parts like the one in hand are still to do

    def parts(self, items: Sequence[_T], alike: bool = True) -> Iterator[_T]:
        """Go through these. If they are `alike`, each is expected to take at least as long as the one before."""
        done, share, repeats = self._done, self._share, self._repeats
        try:
            for place, item in enumerate(items):
                self._done, self._share = done + share * place / len(items), share / len(items)
                self._repeats = repeats * len(items) - place if alike else repeats
                self._show(self._done)
                yield item
        finally:
            self._done, self._share, self._repeats = done, share, repeats

    def spend(self, steps: float) -> None:
        """Call this before the work. It refuses as soon as the parts to come would pass the limit."""
        if self._spent + min(steps, MOST_STEPS + 1) * self._repeats > MOST_STEPS:
            raise TooMuch(f"{MOST_STEPS:,} steps")
        self._spent += steps


class TooMuch(InputError):
    def __init__(self, limit: str) -> None:
        super().__init__(
            f"working this out exactly would pass the limit of {limit}",
            "Ask about fewer draws, fewer counts and sums at once, or fewer hypotheses.",
        )
