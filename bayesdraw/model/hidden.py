"""The hidden urn as the observer sees it: a line of balls, in the order that the file gives them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from . import whole
from .hypotheses import Hypotheses
from .labels import listing, suggestion
from .outcomes import range_text, without
from .urn import Urn
from .urns import Urns, renamed_numbers


class Stretch(NamedTuple):
    """`amount` each of `length` balls. The first is seen as these outcomes, and the others as those that follow."""

    seen: dict[int, Fraction]
    length: int
    amount: int


class Hidden(NamedTuple):
    urn: Urn
    line: tuple[Stretch, ...]
    hypothesis: int | None  # the one that it was named or picked as

    @classmethod
    def of(cls, urn: Urn, urns: Urns, hypothesis: int | None = None) -> Hidden:
        line, strays = [], []
        for ball, stretch in _stretches(urn, urns):
            if stretch:
                line.append(stretch)
            else:
                strays.append(ball)
        if strays:
            raise _stray(strays, urn, urns)
        return cls(urn, tuple(line), hypothesis)

    def profile(self, scale: int = 1) -> list[tuple[int, Fraction]]:
        """The amount of each outcome, over `scale`, as the outcomes at which it changes and by how much."""
        changes: dict[int, Fraction] = defaultdict(Fraction)
        for seen, length, amount in self.line:
            for outcome, chance in seen.items():
                changes[outcome] += chance * amount
                changes[outcome + length] -= chance * amount
        return sorted((outcome, change / scale) for outcome, change in changes.items() if change)

    def amounts(self, outcomes: np.ndarray, scale: int = 1) -> np.ndarray:
        """Of these outcomes, as Fractions."""
        starts, changes = zip(*self.profile(scale), strict=True)
        return np.array([Fraction(0), *changes]).cumsum()[np.searchsorted(starts, outcomes, "right")]

    def truth(self, hypotheses: Hypotheses) -> int | None:
        """The hypothesis that gives every sequence of outcomes the same chance as this urn."""
        if self.hypothesis is not None:
            return self.hypothesis
        urns, total = hypotheses.urns, self.urn.total
        profile = self.profile(total)
        alike = np.ones(urns.size, bool) if hypotheses.replacement else urns.total == total
        sides = {edge for outcome, _ in profile[:8] for edge in (outcome - 1, outcome)}
        edges = np.array(sorted(sides - {-1, urns.outcomes.size}))
        for edge, share in zip(edges, self.amounts(edges, total), strict=True):
            top, bottom = whole.column([share.numerator]), whole.column([share.denominator])
            alike &= whole.times(urns.amounts(edge[None])[0], bottom) == whole.times(urns.total, top)
        rows = np.flatnonzero(alike)
        for row in map(
            int, rows[np.argsort(urns.total[rows] != total, kind="stable")]
        ):  # of twins, the same size first
            urn = hypotheses.urn(row)
            if Hidden.of(urn, urns).profile(urn.total) == profile:
                return row
        return None


def _stretches(urn: Urn, urns: Urns) -> Iterator[tuple[str, Stretch | None]]:
    """Each ball or range of the urn, with its stretch if some hypothesis allows it."""
    outcomes = urns.outcomes
    renamed = renamed_numbers(outcomes.seen_as)
    for key, amount in urn.balls:
        for part in [key] if isinstance(key, str) else without(key, renamed):
            if isinstance(part, range):
                for numbers, first in outcomes.locate(part):
                    stretch = None if first is None else Stretch({first: Fraction(1)}, len(numbers), amount)
                    yield range_text(numbers), stretch
                continue
            labels = outcomes.seen_as.get(str(part), {str(part): Fraction(1)})
            seen = {o: chance for label, chance in labels.items() if (o := outcomes.index(label)) is not None}
            allowed = len(seen) == len(labels) and all(map(urns.allows, seen))
            yield str(part), Stretch(seen, 1, amount) if allowed else None


def _stray(balls: list[str], urn: Urn, urns: Urns) -> InputError:
    outcomes = urns.outcomes
    cause = f"the urn holds {listing(balls)}, which no hypothesis allows"
    if seen := outcomes.seen_as.get(balls[0]):
        cause = f"the urn holds {balls[0]}, seen as {' or '.join(seen)}, which no hypothesis allows"
        return InputError(cause, f"The outcomes are {outcomes}.")
    held = {key for key, _ in urn.balls}
    others = [label for label in outcomes.labels(20) if label not in held] or outcomes.labels(20)
    pairs = ", ".join(f"{ball}: {others[-1]}" for ball in balls[:20])
    add = f"add to seen_as:  {pairs}" if outcomes.seen_as else f"add:  seen_as: {{{pairs}}}"
    hint = f'If {"they count" if len(balls) > 1 else "it counts"} as "{others[-1]}", {add}'
    return InputError(cause, f"{suggestion(balls[0], others)} {hint}".lstrip())
