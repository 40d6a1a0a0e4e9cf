"""The keywords of the Python functions: their types, and their checks. click does the same for the commands."""

import operator
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal, TypedDict

from .. import limits
from ..errors import CallError
from ..labels import listing, suggestion
from ..reading.values import as_list, is_frame
from ..report.style import Style
from ..report.views import VIEWS
from .options import Options, given_for_data

Path = str | os.PathLike[str]
Column = str | int  # its name, or its number from 1
Amount = float | Fraction | str
Levels = Amount | Mapping[str, Amount] | Iterable[Amount]


class _ForAll(TypedDict, total=False):
    draws: int | None
    seed: int | None
    from_: str | None
    replacement: bool | None
    prior: Path | Iterable[Any] | None  # in the file's order, or by name in a mapping, a Series or a DataFrame
    observed: str | int | Iterable[Any] | None  # outcomes and tallies, one tally, a Series or a DataFrame
    data: Path | Iterable[Any] | None
    column: Column | Iterable[Column] | None
    count: Column | Mapping[Any, Column] | Iterable[str] | None
    out_of: Column | None
    running: bool | None
    where: str | Mapping[Any, Any] | Iterable[str] | None
    source: Column | None
    sheet: str | None
    encoding: str | None


class _ForExperiments(_ForAll, total=False):
    truth: str | Mapping[Any, Amount] | None
    until: Levels | None
    final: bool


class ForRun(_ForExperiments, total=False):
    every: int | None
    ask: str | Iterable[str]
    mass: Amount
    exact: bool
    view: Literal["table", "tree", "counts", "odds"]
    worksheet: bool


class ForStudy(_ForExperiments, total=False):
    trials: int | None


class ForProb(_ForAll, total=False):
    view: Literal["table", "tree"]


def checked(function: str, keywords: Mapping[str, Any], allowed: Any, *more: str) -> tuple[Options, Style]:
    """`allowed` is one of the classes above. None stands for a keyword that was left out."""
    names = [*allowed.__annotations__, *more]
    for name in keywords.keys() - set(names):
        raise TypeError(f"{function}() has no keyword '{name}'. {suggestion(name, names)}".strip())
    given = {name: value for name, value in keywords.items() if value is not None}
    if is_frame(given.get("observed")) and "data" not in given:
        given["data"] = given.pop("observed")
    if given.get("view", "table") not in tuple(VIEWS):
        raise CallError(f"there is no view {given['view']!r}", f"The views are {listing(list(VIEWS))}.")
    flags = {name: flag(name, given.get(name)) for name in ("replacement", "final", "running", "exact", "worksheet")}
    options = Options(
        draws=_integer("draws", given.get("draws"), 0),
        seed=_integer("seed", given.get("seed"), 0, limits.SEED),
        observe=given.get("observed"),
        typed=isinstance(given.get("observed"), str),
        data=_files(given.get("data")),
        reading=given_for_data(given | flags),
        replacement=flags["replacement"],
        every=_integer("every", given.get("every"), 1),
        final=bool(flags["final"]),
        ask=list(map(str, as_list(given.get("ask", ())))),
        trials=_integer("trials", given.get("trials"), 1),
        copies=_integer("copies", given.get("copies"), 1, limits.COPIES),
        **{name: given[name] for name in ("truth", "from_", "prior", "until", "mass") if name in given},
    )
    return options, Style(bool(flags["exact"]), view=given.get("view", "table"), worksheet=bool(flags["worksheet"]))


def _files(data: Any) -> list[Any]:
    """A path or a DataFrame, or a list of them."""
    if isinstance(data, list | tuple) and not data:
        raise CallError("data is an empty list")
    if isinstance(data, list | tuple):
        return list(data)
    return [] if data is None else [data]


def flag(name: str, value: Any) -> bool | None:
    if value not in (None, True, False):
        raise CallError(f"{name} must be True or False, not {value!r}")
    return None if value is None else bool(value)


def _integer(name: str, value: Any, least: int, most: int = limits.COUNT) -> int | None:
    if value is None:
        return None
    with suppress(TypeError):
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
        if least <= number <= most:
            return number
    raise CallError(f"{name} must be a whole number from {least} to {most:.4g}, not {value!r}")
