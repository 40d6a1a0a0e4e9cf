"""The answers of `prob`, with the working that a teacher would put on the board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from ..engine import probability
from ..errors import InputError
from ..model.balls import ANY, Balls, Event, Query
from ..model.labels import counted
from ..model.numbers import fraction_text
from .blocks import Block, Paragraph, Table
from .numbers import Style
from .tables import HEADER

_MOST_CELLS = 5000  # in a table over traits


class Answer(NamedTuple):
    record: dict[str, Any]
    blocks: list[Block]


def _text(events: Sequence[Event]) -> str:
    return " then ".join(event.text for event in events)


class Board:
    def __init__(self, balls: Balls, replacement: bool, style: Style) -> None:
        self._balls, self._replacement, self._style = balls, replacement, style
        self._size = int(balls.amount(ANY.holds).max())

    def _chance(self, events: Sequence[Event]) -> Fraction:
        return probability.chance(self._balls, events, self._replacement)

    def _number(self, value: Fraction) -> str:
        return fraction_text(value) if self._as_fraction(value) else self._style.rounded(value)

    def _as_fraction(self, value: Fraction) -> bool:
        return self._style.exact or (not self._style.decimal and value.denominator < 10**20)

    def _result(self, value: Fraction, *working: str) -> str:
        steps = dict.fromkeys([*working, self._number(value)])
        return " = ".join(steps) + (
            "" if not self._as_fraction(value) or value in (0, 1) else f" ({self._style.rounded(value)})"
        )

    def answer(self, query: Query) -> Answer:
        draws = max(len(query.asked), len(query.given))
        if not self._replacement and draws > self._size:
            raise InputError(
                f"the urn has {counted(self._size, 'ball')}, too few for {draws} draws without replacement"
            )
        evidence = self._chance(query.given)
        if not evidence:
            raise InputError(f"'{_text(query.given)}' cannot happen, so nothing has a probability given it")
        trait = next((event for event in query.asked if isinstance(event, str)), None)
        if trait is None:
            return self._probability(
                [event for event in query.asked if isinstance(event, Event)], query.given, evidence
            )
        return self._joint_table(trait, query.by) if query.by else self._bayes_table(trait, query, evidence)

    def _probability(self, asked: list[Event], given: list[Event], evidence: Fraction) -> Answer:
        both = probability.together(asked, given)
        joint = self._chance(both)
        blocks = list(self._working(both, joint))
        if not given:
            return Answer({"probability": joint}, blocks)
        division = f"({self._number(joint)}) / ({self._number(evidence)})"
        rule = f"P({_text(asked)} | {_text(given)}) = P({_text(both)}) / P({_text(given)})"
        blocks += [
            *self._working(given, evidence),
            Paragraph([rule, f"  = {self._result(joint / evidence, division)}"]),
        ]
        return Answer({"probability": joint / evidence}, blocks)

    def _working(self, events: list[Event], value: Fraction) -> Iterator[Block]:
        name, balls = f"P({_text(events)})", self._balls
        if len(balls.weights) > 1:
            yield from self._averaged(name, events, value)
            return
        factors, so_far, rows = [], Fraction(1), []
        for draw, event in enumerate(events):
            now = self._chance(events[: draw + 1]) if draw + 1 < len(events) else value
            left = self._size - (0 if self._replacement else draw)
            count = now / so_far * left
            whole = balls.counted and count.denominator == 1 and not self._style.decimal
            factors.append(f"{count}/{left}" if whole else self._number(now / so_far))
            rows.append((str(draw + 1), event.text, factors[-1], self._number(now)))
            if not (so_far := now):
                break
        if len(events) > 1:
            yield Table("", ("Draw", "Event", "Chance after those before", "Product so far"), rows, texts=[1])
        counts = (
            [f"{events[0].text}: {factors[0].replace('/', ' of the ')} balls."] if len(events) == 1 and whole else []
        )
        yield Paragraph([*counts, f"{name} = {self._result(value, ' x '.join(factors))}"])

    def _averaged(self, name: str, events: list[Event], value: Fraction) -> Iterator[Block]:
        weights, names = self._balls.weights, self._balls.traits["hypothesis"].values
        if len(names) <= self._style.top:
            chances = probability.in_each_urn(self._balls, events, self._replacement)
            pairs = [(Fraction(weight, weights.sum()), chances.at(row)) for row, weight in enumerate(weights)]
            rows = [(label, *map(self._number, (p, c, p * c))) for label, (p, c) in zip(names, pairs, strict=True)]
            yield Table("", ("Hypothesis", "Prior", "Chance", "Product"), rows, ("Total", "1", "", self._number(value)))
        yield Paragraph([f"{name} = sum of prior x chance = {self._result(value)}"])

    def _values(self, *names: str) -> list[list[Event]]:
        traits = [self._balls.traits[name] for name in names]
        if len(traits[0].values) * (len(traits[-1].values) if len(names) > 1 else 1) > _MOST_CELLS:
            raise InputError(f"the table would be past the limit of {_MOST_CELLS:,} cells")
        return [[Event(value, trait.codes == code) for code, value in enumerate(trait.values)] for trait in traits]

    def _bayes_table(self, trait: str, query: Query, evidence: Fraction) -> Answer:
        given = query.given
        cases = {
            value.text: [value if isinstance(event, str) else event for event in query.asked]
            for value in self._values(trait)[0]
        }
        priors = {name: self._chance(events) for name, events in cases.items()}
        asked = " then ".join(event if isinstance(event, str) else event.text for event in query.asked)
        total = self._number(sum(priors.values(), Fraction(0)))
        if not given:
            table = Table(
                f"P({asked})",
                (trait, "Probability"),
                [(n, self._number(p)) for n, p in priors.items()],
                ("Total", total),
            )
            return Answer({"trait": trait, "probability": priors}, [table])
        records = []
        for name, events in cases.items():
            numerator = self._chance(probability.together(events, given))
            likelihood = numerator / priors[name] if priors[name] else None
            records.append((name, priors[name], likelihood, numerator, numerator / evidence))
        joint = sum((record[3] for record in records), Fraction(0))
        table = Table(
            f"P({asked} | {_text(query.given)})",
            (trait, *HEADER[1:]),
            [(name, *("" if value is None else self._number(value) for value in values)) for name, *values in records],
            ("Total", total, "", self._number(joint), self._number(joint / evidence)),
            remarks=[self._style.rounded(record[4]) * (not self._style.decimal) for record in records],
            bars=[float(record[4]) for record in records],
        )
        keys = "name", "prior", "likelihood", "numerator", "posterior"
        rows = [dict(zip(keys, record, strict=True)) for record in records]
        posteriors = {record[0]: record[4] for record in records}
        return Answer({"trait": trait, "probability": posteriors, "evidence": evidence, "rows": rows}, [table])

    def _joint_table(self, down: str, across: str) -> Answer:
        rows, columns = self._values(down, across)
        joint = {row.text: {column.text: self._chance([row & column]) for column in columns} for row in rows}
        sides, feet = ({event.text: self._chance([event]) for event in events} for events in (rows, columns))
        cells = [(row, *map(self._number, [*joint[row].values(), sides[row]])) for row in joint]
        table = Table(
            f"{down} by {across}", (down, *feet, "Total"), cells, ("Total", *map(self._number, feet.values()), "1")
        )
        breach = next(((r, c) for r, c in product(sides, feet) if joint[r][c] != sides[r] * feet[c]), None)
        verdict = f"{down} and {across} are independent: every cell is the product of its margins."
        if breach:
            row, column = breach
            margins = (
                f"{self._number(sides[row])} x {self._number(feet[column])} = {self._number(sides[row] * feet[column])}"
            )
            verdict = (
                f"{down} and {across} are not independent: P({row} and {column}) = {self._number(joint[row][column])}, "
                f"but P({row}) x P({column}) = {margins}."
            )
        record = {"traits": [down, across], "probability": joint, "margins": [sides, feet], "independent": not breach}
        return Answer(record, [table, Paragraph([verdict])])
