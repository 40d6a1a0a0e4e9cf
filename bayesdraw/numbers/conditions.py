"""Conditions in which some names stand for unknown chances. Each comparison is brought to the form X - Y + 0.1 > 0."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .formulas import Formula, Parameters
from .rationals import Rationals

Unknowns = Mapping[str, str]  # for each name of an unknown chance, the one name that stands for that chance


class Comparison(NamedTuple):
    """The left side less the right: some unknown chances, each added or taken away, and a number."""

    signs: dict[str, int]
    number: Rationals
    operator: ast.cmpop

    @property
    def direction(self) -> int:
        """1 if it asks for that to be above 0, -1 for below, and 0 for = and !=."""
        return isinstance(self.operator, ast.Gt | ast.GtE) - isinstance(self.operator, ast.Lt | ast.LtE)


class Conjunction(NamedTuple):
    """A condition whose parts are all joined by `and`, or the negation of one."""

    comparisons: list[Comparison]  # each asks for above or below
    rest: np.ndarray  # whether the parts that leave no doubt all hold
    negated: bool


class Condition(Formula):
    def __init__(self, text: str) -> None:
        super().__init__(text, lenient=True)

    def comparisons(self, unknowns: Unknowns, parameters: Parameters) -> Iterator[Comparison]:
        """All those that depend on an unknown chance, however they are joined."""
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Compare) and self._names_in(node) <= {*unknowns, *parameters}:
                yield from (each for each in self._links(node, unknowns, parameters) if each.signs)

    def conjunction(self, unknowns: Unknowns, parameters: Parameters, size: int) -> Conjunction:
        tree, negated = self._tree, False
        while isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not):
            tree, negated = tree.operand, not negated
        comparisons, rest = [], np.ones(size, bool)
        for part in _joined_by_and(tree):
            names = self._names_in(part)
            if not names & set(unknowns):
                rest &= self._holds(part, parameters, size)
            elif not isinstance(part, ast.Compare):
                cause = "comparisons between unknown chances can only be joined by `and`"
                raise self._fault(cause, "Ask for each part on its own, or put `not` before the whole condition.")
            elif not names <= {*unknowns, *parameters}:
                rest[:] = False
            else:
                for link in self._links(part, unknowns, parameters):
                    if link.signs and link.direction:
                        comparisons.append(link)
                    else:  # an unknown chance is never exactly equal to anything else
                        difference = np.ones(1) if link.signs else link.number.top
                        rest &= self._compared(link.operator, difference, np.zeros(1, int))
        return Conjunction(comparisons, rest, negated)

    def _links(self, node: ast.Compare, unknowns: Unknowns, parameters: Parameters) -> Iterator[Comparison]:
        """0.4 < p < 0.6 has two."""
        for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            signs, number = Counter[str](), Rationals.of(0)
            for sign, term in (*_terms(left, 1), *_terms(right, -1)):
                names = self._names_in(term) & set(unknowns)
                if not names:
                    number += Rationals.of(sign) * self._value(term, parameters)
                elif isinstance(term, ast.Name):
                    signs[unknowns[names.pop()]] += sign
                else:
                    raise self._not_a_comparison(min(names))
            used = {name: sign for name, sign in signs.items() if sign}
            if sorted(used.values()) not in ([], [1], [-1], [-1, 1]):
                raise self._not_a_comparison(min(used))
            yield Comparison(used, number, operator)

    def _not_a_comparison(self, name: str) -> InputError:
        cause = f"{name} is an unknown chance, so it can only be compared with a number"
        if len(self.parameters) > 1:
            hint = f"Write it as {name} > 0.4, or as {name} > {min(self.parameters - {name})} + 0.01."
            return self._fault(f"{cause}, or with another urn's chance plus or minus a number", hint)
        return self._fault(cause, f"Write it as {name} > 0.4 and {name} < 0.6, or use a grid in place of `unknown`.")


def _joined_by_and(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            yield from _joined_by_and(part)
    else:
        yield node


def _terms(node: ast.expr, sign: int) -> Iterator[tuple[int, ast.expr]]:
    """What a sum is made of, each with its sign."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from _terms(node.left, sign)
        yield from _terms(node.right, sign if isinstance(node.op, ast.Add) else -sign)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.UAdd | ast.USub):
        yield from _terms(node.operand, sign if isinstance(node.op, ast.UAdd) else -sign)
    else:
        yield sign, node
