"""The one method behind every answer of `prob`.

A statement needs only a few totals of points over the draws. Kinds of ball that score alike are merged, `Dealer`
counts the ways to each total in each urn, and the ways that meet the statement are averaged over the urns.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, compress, product, zip_longest
from typing import NamedTuple

import numpy as np

from .. import limits
from ..model.effort import Effort
from ..model.events import Between, InTurn, Same, Simple, Statement, Total, simple_parts, truth
from ..model.space import SampleSpace
from ..model.ways import Alike, Bounds, Dealer, Totals, Ways, all_ways, gathered, length_in_bits
from ..numbers import integers
from ..numbers.rationals import Rationals

_NO_POINTS = np.zeros((1, 1), bool)
_BLOCK_BITS = 2**26  # of the ways to one count, over all the counts and the urns that are worked on at once


class Scoring:
    """The totals that decide a statement. A case is a value for each of them, and then 0 or 1 for each `same`."""

    def __init__(self, statement: Statement, in_full: Sequence[Total] = ()) -> None:
        """Every value of the totals `in_full` is told apart, whether or not it matters to the statement."""
        self.statement = statement
        parts = list(simple_parts(statement))
        self.size = len(parts)
        measures = [part.total if isinstance(part, Between) else part for part in parts if not isinstance(part, Same)]
        self.measures: list[Total | InTurn] = list(dict.fromkeys([*in_full, *measures]))
        self.sames = list({part.traits: part for part in parts if isinstance(part, Same)}.values())
        heights = tuple(_height(measure, parts, measure in in_full) for measure in self.measures)
        fatal = [place for place, height in enumerate(heights) if self._truth({place: height}) is False]
        floors = tuple(self._floor(place, parts) for place in range(len(heights)))
        self.bounds = Bounds(heights, [place for place in fatal if heights[place]], floors)

    def _floor(self, place: int, parts: Sequence[Simple]) -> int:
        """The fewest points with which the statement could hold."""
        ranges = [part for part in parts if isinstance(part, Between) and part.total is self.measures[place]]
        edges = sorted({0, *(part.low for part in ranges), *(part.high + 1 for part in ranges)})
        return next((edge for edge in edges if self._truth({place: edge}) is not False), 0)

    def meets(self, case: Totals) -> bool:
        return bool(self._truth(dict(enumerate(case))))

    def _truth(self, known: dict[int, int]) -> bool | None:
        def of_part(part: Simple) -> bool | None:
            if isinstance(part, Same):
                alike = known.get(len(self.measures) + [same.traits for same in self.sames].index(part.traits))
                return None if alike is None else alike == 1
            points = known.get(self.measures.index(part.total if isinstance(part, Between) else part))
            if points is None:
                return None
            return part.low <= points <= part.high if isinstance(part, Between) else points == 0

        return truth(self.statement, of_part)

    def draws_alike(self) -> list[tuple[int, list[np.ndarray]]]:
        """How many draws are scored in each way, with the points for each measure. Their order changes no chance."""
        arrays, numbers = [_NO_POINTS], {(_NO_POINTS.shape, _NO_POINTS.tobytes()): 0}

        def number(points: np.ndarray) -> int:
            found = numbers.setdefault((points.shape, points.tobytes()), len(arrays))
            if found == len(arrays):
                arrays.append(points)
            return found

        def each_draw(measure: Total | InTurn) -> list[int]:
            if isinstance(measure, Total):
                return [number(measure.points)] * measure.draws
            misses = {key: number(~event.holds) for key, event in {id(e): e for e in measure.events}.items()}
            return [misses[id(event)] for event in measure.events]

        all_draws = [0] * max((same.draws for same in self.sames), default=0)
        counts = Counter(zip_longest(*map(each_draw, self.measures), all_draws, fillvalue=0))
        # A draw that may be anything can come last, where it has the chance 1.
        return [(size, [arrays[n] for n in key[:-1]]) for key, size in counts.items() if self.sames or any(key)]


def _height(measure: Total | InTurn, parts: Sequence[Simple], in_full: bool) -> int:
    """From how many points on it makes no difference how many there are."""
    if isinstance(measure, InTurn):
        return 1
    most = measure.most_points
    ranges = [part for part in parts if isinstance(part, Between) and part.total is measure]
    return most + 1 if in_full else max(0, *(part.high + 1 if part.high < most else part.low for part in ranges))


class Weighed(NamedTuple):
    scoring: Scoring
    tops: dict[Totals, int]  # the chance of each case that meets the statement, times `bottom`
    bottom: int
    in_each_urn: dict[int, Fraction]  # if it was asked for; an urn that is left out has no chance

    @property
    def value(self) -> Fraction:
        return self.chance(self.tops)

    def chance(self, cases: Iterable[Totals]) -> Fraction:
        return Fraction(sum(self.tops[case] for case in cases), self.bottom)


def weigh(space: SampleSpace, scoring: Scoring, draws: int, effort: Effort, by_urn: bool = False) -> Weighed:
    """An urn that cannot give so many draws gives the statement no chance."""
    alike, meets = scoring.draws_alike(), cache(scoring.meets)
    scored = sum(size for size, _ in alike)
    bits = length_in_bits(space.urns, space.drawn, scored)
    integers.check_length(bits / integers.SLACK, limits.EXACT_DIGITS)
    width = min(max(int(_BLOCK_BITS / (scored + 1) / (bits + 500)), 1), 2**14)
    possible = (space.total(draws - 1) > 0) & (space.weights.top.astype(bool) | by_urn)
    tops: dict[Totals, int] = {}
    in_each_urn: dict[int, Fraction] = {}
    bottom = 1
    for urns in effort.parts(_urns_alike(alike, possible), alike=False):
        classes, points = _merge_kinds(alike, urns[0], len(space.amounts))
        if not all(any(map(scoring.bounds.allow, each.points)) for each in points):
            continue
        for start in effort.parts(range(0, len(urns), width)):
            block = _Block(space, urns[start : start + width], scoring, classes, points, bits, width, effort)
            ways = block.ways()
            effort.spend(len(ways) * 5 * scoring.size)
            ways = {case: weight for case, weight in ways.items() if meets(case)}
            in_all = all_ways(space.urns, block.urns, space.drawn, scored)
            shares, common = Rationals(space.weights.top[block.urns], in_all).over_one_bottom(limits.EXACT_DIGITS)
            both = math.lcm(bottom, common)
            integers.check_length(both.bit_length(), limits.EXACT_DIGITS * integers.SLACK)
            effort.spend(len(ways) * (4 + len(shares) * (0.1 + bits * int(shares.max()).bit_length() / 500_000)))
            earlier = [(case, top * (both // bottom)) for case, top in tops.items()]
            added = [(case, (shares * weight).sum() * (both // common)) for case, weight in ways.items()]
            tops, bottom = gathered(earlier + added), both
            if by_urn:
                meeting = sum(ways.values(), 0 * in_all)
                in_each_urn |= dict(zip(block.urns.tolist(), map(Fraction, meeting, in_all), strict=True))
    tops = {case: top for case, top in sorted(tops.items()) if top}
    return Weighed(scoring, tops, bottom * int(space.weights.bottom[0]), in_each_urn)


def chance_of(space: SampleSpace, statement: Statement, effort: Effort, least_draws: int = 0) -> Fraction:
    return weigh(space, Scoring(statement), max(statement.draws, least_draws), effort).value


def classes_of(columns: Iterable[np.ndarray], size: int) -> np.ndarray:
    """Numbers from 0 for `size` things, equal only where every column is equal."""
    classes = np.zeros(size, np.int64)
    for column in columns:
        if len(column) > 1:
            codes = column if column.dtype == bool else np.unique(column, return_inverse=True)[1]
            pairs = classes * (int(codes.max()) + 1) + codes
            is_few = pairs.max() < 4 * size  # then counting is quicker than sorting
            classes = (np.cumsum(np.bincount(pairs) > 0) - 1)[pairs] if is_few else np.unique(pairs, False, True)[1]
    return classes


def values_of(space: SampleSpace, traits: Sequence[str]) -> np.ndarray:
    """A number for each kind of ball, equal where they are alike in all these traits."""
    return classes_of((space.traits[name].codes[:, 0] for name in traits), len(space.amounts))


def _urns_alike(alike: Sequence[tuple[int, list[np.ndarray]]], possible: np.ndarray) -> list[np.ndarray]:
    """The possible urns, in sets that score alike. Only an event that names a hypothesis or a parameter parts them."""
    rows = {row.tobytes(): row for _, arrays in alike for points in arrays if points.shape[1] > 1 for row in points}
    classes = classes_of(rows.values(), len(possible))
    sets = (np.flatnonzero(possible & (classes == each)) for each in range(classes.max() + 1))
    return [urns for urns in sets if len(urns)]


def _merge_kinds(alike: Sequence[tuple[int, list[np.ndarray]]], urn: int, kinds: int) -> tuple[np.ndarray, list[Alike]]:
    """The class of each kind, and the points of each class. Those with no points come last, to take what is left."""
    columns = {id(points): points[:, min(urn, points.shape[1] - 1)] for _, arrays in alike for points in arrays}
    classes = classes_of(columns.values(), kinds)
    classes = classes.max() - classes
    examples = np.zeros(classes.max() + 1, np.int64)
    examples[classes] = np.arange(kinds)
    scores = {key: list(map(int, np.broadcast_to(column, kinds)[examples].tolist())) for key, column in columns.items()}
    return classes, [
        Alike(size, list(zip(*(scores[id(points)] for points in arrays), strict=True)) or [()] * len(examples))
        for size, arrays in alike
    ]


class _Block(NamedTuple):
    """As many urns as are worked on at once."""

    space: SampleSpace
    urns: np.ndarray
    scoring: Scoring
    classes: np.ndarray
    draws: list[Alike]
    bits: float
    width: int
    effort: Effort

    def ways(self) -> Ways:
        """The ways that are not alike in a trait are all the ways, less those that are."""
        traits = [same.traits for same in self.scoring.sames]
        self.effort.spend(100 * 3 ** min(len(traits), 20))
        choices = self.effort.parts(list(product((0, 1), repeat=len(traits))), alike=False)
        found = {flags: gathered(self._alike_in(list(chain(*compress(traits, flags))))) for flags in choices}
        for place, flags in product(range(len(traits)), list(found)):
            if not flags[place]:
                alike = found[(*flags[:place], 1, *flags[place + 1 :])]
                found[flags] = gathered([*found[flags].items(), *((case, -ways) for case, ways in alike.items())])
        return {totals + flags: ways for flags, each in found.items() for totals, ways in each.items()}

    def _alike_in(self, traits: list[str]) -> Iterator[tuple[Totals, np.ndarray]]:
        """The ways in which all the draws share a value of these traits. Each value is taken as an urn of its own."""
        values = values_of(self.space, traits)
        size, count, urns = int(self.classes.max()) + 1, int(values.max()) + 1, len(self.urns)
        self.effort.spend((size * count + len(values) / 10) * urns / 10)
        merged = self.space.merged(self.classes * count + values, size * count, self.urns).reshape(size, count, urns)
        step = max(self.width // urns, 1)
        for start in self.effort.parts(range(0, count, step)):
            amounts = merged[:, start : start + step]
            rows = np.tile(self.urns, amounts.shape[1])
            dealer = Dealer(self.space.urns, rows, self.scoring.bounds, self.bits, self.effort)
            for totals, ways in dealer.ways(amounts.reshape(size, -1), self.draws).items():
                yield totals, ways if count == 1 else np.array(ways, object).reshape(-1, urns).sum(axis=0)
