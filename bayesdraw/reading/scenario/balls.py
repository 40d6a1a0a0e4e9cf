"""An urn as written: its keys, its amounts, and whether those are counts or probabilities."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, clip
from ...model.contents import Balls, Contents, Numbered
from ...model.family import REFERENCE
from ...numbers import integers
from ...numbers.formulas import Formula, Parameters
from ...numbers.numerals import read_count, rounding_of, value_text
from ...numbers.operations import RowError, bounded, refuse
from ...numbers.rationals import Rationals
from .nodes import Node

RANGE = re.compile(r"(.*?[^.])\.\.([^.].*)", re.DOTALL)
EXAMPLE = "Write it as {red: 3, blue: 1} or [red, red, red, blue]."
_SEVERAL = re.compile(r"[0-9]+ [^\W\d].*|.+(?: ?[*=] ?| x ?)[0-9]+")
_MOST_GAP = Fraction(2, 100)
_IRRATIONAL_GAP = Fraction(1, 10**13)  # what keeping 16 digits can leave
_ONE = Rationals.of(1)


class Scope(NamedTuple):
    """The members of a family that an urn is being read for."""

    parameters: Parameters
    size: int
    describe: Callable[[int], str]  # such as "hypothesis '3 red'"

    @classmethod
    def of_one(cls, what: str) -> Scope:
        """For an urn that belongs to no family."""
        return cls({}, 1, lambda _: what)

    @contextmanager
    def blamed(self, node: Node) -> Iterator[None]:
        """Errors inside are at this node's line, and name the member that they concern."""
        with node.blamed():
            try:
                yield
            except RowError as error:
                raise InputError(f"{self.describe(error.row)}: {error.cause}", error.hint) from None

    def value(self, node: Node, what: str) -> Rationals:
        with self.blamed(node):
            return Formula(node.text(what, "Write a number or a formula.")).value(self.parameters)


class _Term(NamedTuple):
    key: str | Numbered
    amount: Rationals
    text: str

    @property
    def balls(self) -> Rationals:
        return _ONE if isinstance(self.key, str) else Rationals(np.maximum(self.key.last - self.key.first + 1, 0))


def read_contents(node: Node, scope: Scope, notes: list[str]) -> Contents:
    terms = _terms(node, scope, notes, _check_amount)
    with scope.blamed(node):
        return _known(terms, scope, node, notes)


def read_weights(node: Node, scope: Scope, notes: list[str]) -> tuple[Contents, np.ndarray]:
    """The weights of an `unknown`, scaled up until they are whole; and by how much."""
    if isinstance(node.value, str):
        raise node.fault("`unknown` needs its outcomes", "Write it as [heads, tails] or {heads: 2, tails: 2}.")
    terms = _terms(node, scope, notes, _check_weight)
    with scope.blamed(node):
        total = _total(terms)
        refuse(total.floor() > limits.BALLS, f"the weights total more than the limit of {limits.BALLS:,}")
        scale = _common_bottom(terms, total)
        refuse(scale > 10**100, "the weights need more than the limit of 100 digits", "Round them.")
        return _scaled(terms, total, scale, np.array([False]), scope, unknown=True), scale


def _check_amount(label: str, amount: Rationals) -> None:
    if (row := _first(amount.top < 0)) is not None:
        hint = "An amount cannot be negative: change it, or narrow the parameter's range."
        raise RowError(f"the amount of '{label}' is {value_text(amount.at(row))}", row, hint)


def _check_weight(label: str, weight: Rationals) -> None:
    if (row := _first(weight.top <= 0)) is not None:
        hint = "A weight must be above 0. Write 1 for a flat prior, or leave out an outcome that cannot occur."
        raise RowError(f"the weight of '{label}' is {value_text(weight.at(row))}", row, hint)


def _terms(node: Node, scope: Scope, notes: list[str], check: Callable[[str, Rationals], None]) -> list[_Term]:
    written = _written(node, notes)
    terms: list[_Term] = []
    ranged = any(RANGE.fullmatch(str(key.value)) or REFERENCE.fullmatch(str(key.value)) for key, _ in written)
    for key, value in written:
        amount = scope.value(value, f"the amount of '{clip(str(key.value))}'")
        with scope.blamed(value):
            check(clip(str(key.value)), amount)
        with scope.blamed(key):
            terms += [_Term(k, amount * applies, str(value.value)) for k, applies in _keys(key, scope, ranged)]
            if len(terms) * scope.size > limits.AMOUNTS:
                raise InputError(f"hypotheses times keys is past the limit of {limits.AMOUNTS:,} amounts")
    return terms


def _written(node: Node, notes: list[str]) -> list[tuple[Node, Node]]:
    if not isinstance(node.value, list):
        pairs = node.pairs("an urn", EXAMPLE)
        if any(key.value == "unknown" and not isinstance(value.value, str) for key, value in pairs):
            hint = "It stands in place of a hypothesis's `urn`. For the hidden urn, give that hypothesis's name."
            raise node.fault("`unknown` cannot stand inside an urn", hint)
        return pairs
    counts = Counter(ball.text("a ball in a list", EXAMPLE) for ball in node.value)
    if match := next(filter(None, map(_SEVERAL.fullmatch, counts)), None):
        notes.append(f"{node.place}: '{clip(match[0])}' in a list is one ball. For several, write {{label: count}}.")
    firsts = {str(ball.value): ball for ball in reversed(node.value)}
    return [(firsts[label], Node(str(count), node.place)) for label, count in counts.items()]


def _first(faulty: np.ndarray) -> int | None:
    return int(faulty.argmax()) if faulty.any() else None


def _keys(node: Node, scope: Scope, ranged: bool) -> list[tuple[str | Numbered, Rationals]]:
    """What a key stands for, each with 1 for the members that it applies to."""
    text, parameters = str(node.value), scope.parameters
    if match := RANGE.fullmatch(text):
        return [(Numbered(*(ball_numbers(Formula(end).value(parameters)) for end in match.groups())), _ONE)]
    for match in REFERENCE.finditer(text):
        if (values := parameters.get(match[1] or match[2])) is None:
            continue
        if match[0] != text:
            raise InputError(f"the key '{clip(text)}' mixes text with a parameter", f"Write {match[0]} alone.")
        if values.is_whole().all():
            return [(Numbered(ball_numbers(values), ball_numbers(values)), _ONE)]
        if scope.size**2 > limits.AMOUNTS / 10:
            raise InputError(f"{text} has too many values that are not whole numbers", "Number the balls 1, 2, 3...")
        labels = np.array(values.texts(scope.size))
        return [(label, Rationals((labels == label).astype(np.int64))) for label in dict.fromkeys(labels.tolist())]
    if not node.quoted:
        _check_label(text, parameters, ranged)
    return [(text, _ONE)]


def _check_label(text: str, parameters: Parameters, ranged: bool) -> None:
    """Refuse a label that was probably meant as a range or a parameter."""
    if parameters and REFERENCE.fullmatch(text):
        raise InputError(f"{clip(text)} is not a parameter", f"The parameters here are {', '.join(parameters)}.")
    if match := re.fullmatch(r"([0-9]+) ?(?:\.\.\.|\N{HORIZONTAL ELLIPSIS}) ?(\w+)", text):
        raise InputError(f"'{clip(text)}' looks like a range", f"Write it with two dots: {match[1]}..{match[2]}")
    if ranged and text in parameters:
        hint = f'For the value of {text}, write ${text}. For the label, write "{text}" in quotes.'
        raise InputError(f"'{text}' here is a label, not the parameter", hint)
    match = re.fullmatch(r"([0-9]{1,15}) ?[-\N{EN DASH}] ?(\w{1,15})", text)
    if match and (match[2] in parameters or (match[2].isdecimal() and int(match[1]) < int(match[2]))):
        hint = f'For a ball of each number, write {match[1]}..{match[2]}. For one label, write "{text}" in quotes.'
        raise InputError(f"'{text}' looks like a range", hint)


def ball_numbers(values: Rationals) -> np.ndarray:
    refuse(~values.is_whole(), "the ends of a range of balls must be whole numbers")
    refuse(abs(values.floor()) > limits.COUNT, f"a ball's number is past the limit of {limits.COUNT:,}")
    return values.floor()


def _total(terms: list[_Term]) -> Rationals:
    total = Rationals.of(0)
    for term in terms:
        total = bounded(total + (term.amount if isinstance(term.key, str) else term.amount * term.balls))
    refuse(total.top == 0, "the urn has nothing in it", "Give at least one ball an amount above 0.")
    return total


def _known(terms: list[_Term], scope: Scope, node: Node, notes: list[str]) -> Contents:
    total, counted = _total(terms), np.array([not any("%" in term.text for term in terms)])
    for term in terms:
        counted = counted & term.amount.is_whole()
    refuse(counted & (total.floor() > limits.BALLS), f"the urn is past the limit of {limits.BALLS:,} balls")
    integers.check_room(scope.size * integers.bits(total.top) / integers.BITS_PER_DIGIT)
    off = ~counted & (total.top != total.bottom)
    if off.any() and (note := _rounded(terms, total, off)):
        notes.append(f"{node.place}: {scope.describe(int(off.argmax()))}: {note}")
    # Probabilities are scaled up until they are whole. Counts stay as they are.
    scale = _common_bottom(terms, total)
    if counted.any() and integers.bits(scale) > 1:
        scale = np.where(counted, 1, scale)
    return _scaled(terms, total, scale, counted, scope, unknown=False)


def _scaled(
    terms: list[_Term], total: Rationals, scale: np.ndarray, counted: np.ndarray, scope: Scope, unknown: bool
) -> Contents:
    def scaled(amount: Rationals) -> np.ndarray:
        if len(scale) == 1 and np.array_equal(scale, amount.bottom):
            return integers.narrow(amount.top)
        return (amount * Rationals(scale)).floor()

    balls = tuple(Balls(term.key, scaled(term.amount), slice(0, scope.size)) for term in terms)
    totals, counted, unknowns = (np.broadcast_to(column, scope.size) for column in (scaled(total), counted, unknown))
    return Contents(balls, totals, counted, unknowns)


def _common_bottom(terms: list[_Term], total: Rationals) -> np.ndarray:
    common = total.bottom
    for term in terms:
        common = integers.times(common, term.amount.bottom // np.gcd(common, term.amount.bottom))
    return common


def _rounded(terms: list[_Term], total: Rationals, off: np.ndarray) -> str:
    """A note on probabilities that miss 1 by what rounding explains. Any wider gap is an error."""

    def beyond(allowed: Rationals) -> np.ndarray:
        return np.asarray(off & ((abs(total - _ONE) - allowed).top > 0))

    explained = Rationals.of(_IRRATIONAL_GAP if any(re.search(r"exp|sqrt|\^|\*\*", t.text) for t in terms) else 0)
    if not beyond(explained).any():
        return ""
    for term in terms:
        explained += Rationals.of(rounding_of(term.text)) * term.balls
    row = _first(beyond(explained) | beyond(Rationals.of(_MOST_GAP)))
    sum_text = clip(value_text(total.at(int(off.argmax()) if row is None else row)), 24)
    if row is not None:
        hint = "Give every outcome its probability, or write whole numbers of balls."
        raise RowError(f"the probabilities total {sum_text}, not 1", row, hint)
    return f"the probabilities total {sum_text}, so they were scaled to total 1."


def read_traits(node: Node) -> tuple[Contents, dict[str, list[str]]]:
    """An urn whose labels number the kinds of ball, and each trait's value for each kind."""
    hint = "Write each as {color: red, shape: triangle, count: 2}."
    balls = [{str(k.value): v for k, v in ball.pairs("a ball with traits", hint)} for ball in node.items("the urn")]
    values: dict[str, list[str]] = {name: [] for ball in balls for name in ball if name != "count"}
    if not values:
        raise node.fault("the balls have no traits", hint)
    counts = []
    for place, ball in zip(node.items("the urn"), balls, strict=True):
        for name, found in values.items():
            if name not in ball:
                raise place.fault(f"this ball has no {clip(name)}", f"Give every ball each trait, as in {name}: none")
            found.append(ball[name].text(f"the {clip(name)}"))
        with place.blamed():
            counts.append(read_count(ball["count"].text("a count")) if "count" in ball else 1)
    terms = [_Term(f"kind {place}", Rationals.of(count), "") for place, count in enumerate(counts)]
    with node.blamed():
        return _known(terms, Scope.of_one("the urn"), node, []), values
