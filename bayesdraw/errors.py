"""The errors that users see. Each carries its cause, and where it can, its place and what to write instead."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


def clip(text: str, width: int = 60) -> str:
    """Users' text at a length that fits in a message."""
    return text if len(text) <= width else text[: width - 3] + "..."


class Place(NamedTuple):
    """A file or a flag; in a file, also the line's number and its text."""

    source: str
    line: int | None = None
    text: str = ""

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class BayesdrawError(Exception):
    """The base of every error that bayesdraw raises on purpose."""

    def __init__(self, cause: str, hint: str = "", place: Place | None = None, earlier: Place | None = None) -> None:
        super().__init__(cause)
        self.cause, self.hint, self.place, self.earlier = cause, hint, place, earlier

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.cause}" if self.place else self.cause]
        shown = dict.fromkeys(place for place in (self.earlier, self.place) if place and place.text)
        lines += [f"{place.line:>5} | {clip(place.text, 200)}" for place in shown]
        return "\n".join([*lines, self.hint] if self.hint else lines)


class InputError(BayesdrawError):
    """A fault in a file or in the data."""


class CallError(BayesdrawError):
    """A wrong call: an option's value is bad, or two options clash."""


class ImpossibleDraw(InputError):
    """A draw that every hypothesis rules out."""


class TooLong(InputError):
    """Exact arithmetic would need more digits than it was allowed."""


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give this place to any error inside that has none."""
    try:
        yield
    except BayesdrawError as error:
        error.place = error.place or place
        raise


@contextmanager
def option(flag: str) -> Iterator[None]:
    """Turn any error inside into a wrong call of this flag."""
    try:
        yield
    except BayesdrawError as error:
        raise CallError(error.cause, error.hint, Place(flag)) from None
