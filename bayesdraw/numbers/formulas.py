"""Formulas and conditions, worked out exactly for a whole family at once. None is ever run as Python."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np

from ..errors import InputError, TooLong, clip
from ..labels import suggestion
from . import magnitudes, operations
from .magnitudes import Magnitudes
from .numerals import DECIMAL, NUMBER, read_number
from .rationals import Rationals

Parameters = Mapping[str, Rationals]

NAME = r"[^\W\d]\w*"
WORDS = ("and", "or", "not")
_CHANCE = r"""P\s*\((?:"[^"]*"|[^()"])*\)"""
_TOKEN = re.compile(rf"({DECIMAL}(?:\s*%)?)|\$?({_CHANCE}|{NAME})|(\*\*|[<>=!]=|[-+*/^<>=(),])|(\S)")
_MOST_TOKENS = 400
_OPERATORS: dict[type, Callable[[Rationals, Rationals], Rationals]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operations.divide,
    ast.Pow: operations.power,
}
_COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.GtE: operator.ge,
    ast.Gt: operator.gt,
}
# Each with its number of arguments; None for two or more.
FUNCTIONS: dict[str, tuple[Callable[..., Rationals], int | None]] = {
    "abs": (abs, 1),
    "min": (operations.minimum, None),
    "max": (operations.maximum, None),
    "comb": (operations.comb, 2),
    "exp": (operations.exp, 1),
    "sqrt": (operations.sqrt, 1),
}


_IN_LOGS: dict[type | str, Callable[..., Magnitudes]] = {
    ast.Add: magnitudes.add,
    ast.Sub: magnitudes.subtract,
    ast.Mult: magnitudes.multiply,
    ast.Div: magnitudes.divide,
    ast.USub: magnitudes.negative,
    ast.UAdd: lambda value: value,
    "abs": magnitudes.absolute,
    "min": magnitudes.minimum,
    "max": magnitudes.maximum,
    "comb": magnitudes.comb,
    "exp": magnitudes.exp,
    "sqrt": magnitudes.sqrt,
}


def chance_label(name: str) -> str | None:
    """heads, for the name P(heads)."""
    return name[name.index("(") + 1 : -1].strip().strip('"') if name.endswith(")") else None


class Formula:
    """Python's parser finds the structure. Every number and name is first swapped for a stand-in such as _3."""

    def __init__(self, text: str, lenient: bool = False) -> None:
        """If it is `lenient`, a comparison with a parameter that has no value is false, and not an error."""
        self.text, self._lenient = text, lenient
        self._numbers: dict[str, Rationals] = {}
        self._names: dict[str, str] = {}
        if NUMBER.fullmatch(text):
            self._numbers["_"] = Rationals.of(read_number(text))
            self._tree: ast.expr = ast.Name("_")
            return
        tokens = _TOKEN.findall(text)
        if len(tokens) > _MOST_TOKENS:
            raise self._fault(f"it is past the limit of {_MOST_TOKENS} numbers, names and signs")
        source = " ".join(self._stand_in(f"_{index}", *token) for index, token in enumerate(tokens))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._tree = ast.parse(source, mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise self._unreadable() from None

    @cached_property
    def parameters(self) -> set[str]:
        """The names that it needs values for."""
        return self._names_in(self._tree)

    @property
    def is_slow(self) -> bool:
        """Whether it has a power or a function that makes long fractions."""
        return self._is_slow(self._tree)

    def _is_slow(self, tree: ast.expr) -> bool:
        nodes = list(ast.walk(tree))
        names = {self._names.get(node.id) for node in nodes if isinstance(node, ast.Name)}
        return any(isinstance(node, ast.Pow) for node in nodes) or bool(names & {"comb", "exp", "sqrt"})

    def _names_in(self, tree: ast.expr) -> set[str]:
        stand_ins = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
        return {self._names[stand_in] for stand_in in stand_ins if stand_in in self._names} - set(FUNCTIONS)

    def value(self, parameters: Parameters) -> Rationals:
        return self._value(self._tree, parameters)

    def holds(self, parameters: Parameters, size: int) -> np.ndarray:
        return self._holds(self._tree, parameters, size)

    def magnitude(self, parameters: Parameters) -> Magnitudes:
        """The value in logs, for a formula whose exact value is too long or too slow."""
        return self._magnitude(self._tree, parameters)

    def _magnitude(self, node: ast.expr, parameters: Parameters) -> Magnitudes:
        def each(*nodes: ast.expr) -> list[Magnitudes]:
            return [self._magnitude(part, parameters) for part in nodes]

        match node:
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return magnitudes.power(self._magnitude(left, parameters), self._value(right, parameters))
            case ast.BinOp(left=left, op=ast.Mult() | ast.Div(), right=right):
                return _IN_LOGS[type(node.op)](*each(left, right))
            case ast.Call(func=ast.Name(id=name), args=arguments) if self._names.get(name) in ("exp", "comb"):
                self._function(name, len(arguments))
                return _IN_LOGS[self._names[name]](*(self._value(argument, parameters) for argument in arguments))
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if self._names.get(name) == "sqrt":
                return magnitudes.sqrt(*each(argument))
            case ast.BinOp(left=left, op=ast.Add(), right=right) if self._is_slow(node):
                return self._sum_in_logs(node, parameters, *each(left, right))
        with suppress(TooLong):  # a difference is better taken exactly, where that can be done
            return Magnitudes.of(self._value(node, parameters))
        match node:
            case ast.BinOp(left=left, op=sign, right=right):
                return _IN_LOGS[type(sign)](*each(left, right))
            case ast.UnaryOp(op=prefix, operand=operand):
                return _IN_LOGS[type(prefix)](*each(operand))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _IN_LOGS[self._names[name]](*each(*arguments))
        raise self._unreadable()

    def _sum_in_logs(self, node: ast.expr, parameters: Parameters, left: Magnitudes, right: Magnitudes) -> Magnitudes:
        if (left.sign * right.sign < 0).any():  # then it is a difference
            with suppress(TooLong):
                return Magnitudes.of(self._value(node, parameters))
        return magnitudes.add(left, right)

    def _function(self, stand_in: str, arguments: int) -> Callable[..., Rationals]:
        word = self._names[stand_in]
        if word not in FUNCTIONS:
            raise self._fault(f"{clip(word)} is not a function", f"The functions are {', '.join(FUNCTIONS)}.")
        function, needed = FUNCTIONS[word]
        if arguments != (needed or max(arguments, 2)):
            raise self._fault(f"{word} takes {needed or '2 or more'} {'value' if needed == 1 else 'values'}")
        return function

    def _stand_in(self, stand_in: str, number: str, name: str, sign: str, other: str) -> str:
        if other:
            hints = {"%": "% only follows a number, as in 20%.", ":": "For odds of 1:30, give weights of 1 and 30."}
            raise self._fault(f"'{other}' has no meaning in a number or formula", hints.get(other, ""))
        if sign or name in WORDS:
            return {"^": "**", "=": "=="}.get(sign, sign or name)
        if number:
            self._numbers[stand_in] = Rationals.of(read_number(number))
        else:
            self._names[stand_in] = name
        return stand_in

    def _value(self, node: ast.expr, parameters: Parameters) -> Rationals:
        match node:
            case ast.Name(id=name) if name in self._numbers:
                return self._numbers[name]
            case ast.Name(id=name) if self._names[name] in parameters:
                return parameters[self._names[name]]
            case ast.Name(id=name):
                known = f"The parameters here are {', '.join(parameters)}." if parameters else "Write a number."
                word = self._names[name]
                raise self._fault(f"{clip(word)} is not a parameter", suggestion(word, parameters) or known)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                value = self._value(operand, parameters)
                return -value if isinstance(sign, ast.USub) else value
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return self._apply(_OPERATORS[type(sign)], [left, right], parameters)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in self._names:
                return self._apply(self._function(name, len(arguments)), arguments, parameters)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                raise self._fault("a condition stands where a number should")
        raise self._unreadable()

    def _apply(self, function: Callable[..., Rationals], nodes: list[ast.expr], parameters: Parameters) -> Rationals:
        values = [self._value(node, parameters) for node in nodes]
        try:
            return operations.bounded(function(*values))
        except InputError as error:
            error.cause = self._fault(error.cause).cause
            raise

    def _holds(self, node: ast.expr, parameters: Parameters, size: int) -> np.ndarray:
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return ~self._holds(operand, parameters, size)
            case ast.BoolOp(op=word, values=[first, *others]):
                holds = self._holds(first, parameters, size)
                for other in others:
                    # Only the rows still open, so that `n > 0 and k / n < 1` does not divide by zero.
                    rows = np.flatnonzero(holds == isinstance(word, ast.And))
                    if len(rows):
                        holds[rows] = self._holds_in(rows, other, parameters)
                return holds
            case ast.Compare(left=left, ops=signs, comparators=others):
                holds = np.ones(size, bool)
                if self._lenient and not self._names_in(node) <= set(parameters):
                    return ~holds
                values = [self._value(side, parameters) for side in (left, *others)]
                for sign, before, after in zip(signs, values, values[1:], strict=False):
                    holds &= self._compared(sign, *before.aligned(after)[:2])
                return holds
        self._value(node, parameters)
        raise self._fault("a number stands where a condition should", "Compare it with something, as in p > 0.5.")

    def _holds_in(self, rows: np.ndarray, node: ast.expr, parameters: Parameters) -> np.ndarray:
        try:
            return self._holds(node, {name: values[rows] for name, values in parameters.items()}, len(rows))
        except operations.RowError as error:
            error.row = int(rows[error.row])
            raise

    def _compared(self, sign: ast.cmpop, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.asarray(_COMPARISONS[type(sign)](left, right))

    def _fault(self, cause: str, hint: str = "") -> InputError:
        return InputError(f"in '{clip(self.text)}', {cause}", hint)

    def _unreadable(self) -> InputError:
        if self.text.count("(") != self.text.count(")"):
            hint = "Its brackets do not pair up."
        elif re.search(r"[0-9][, ][0-9]", self.text):
            hint = "Write thousands as 1000 or 1_000, and decimals with a point, as in 0.5."
        else:
            hint = "A formula joins numbers and parameters with + - * / ^ and brackets, as in 2 * (n - k)."
        return InputError(f"cannot read '{clip(self.text)}' as a number or formula", hint)
