"""Python values as arguments: numbers, and pandas or polars objects, which are recognised without an import."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Rational
from typing import Any

from ..errors import CallError, InputError, clip
from ..labels import normal
from ..model.outcomes import Outcomes
from ..numbers.numerals import countable, fraction_text, read_count, read_number


def to_fraction(value: object) -> Fraction:
    """Text is read as a number. A float counts as it prints, so 0.1 is one tenth."""
    return (
        Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, Rational)
        else read_number(str(value))
    )


def to_count(value: object) -> int:
    return countable(value) if isinstance(value, int) and value >= 0 else read_count(str(value))


def is_series(value: object) -> bool:
    return hasattr(value, "index") and hasattr(value, "to_dict") and not is_frame(value)


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and (hasattr(value, "to_csv") or hasattr(value, "write_csv"))


def by_label(value: Any) -> dict[str, Any] | None:
    """The items of a mapping or a Series, and None for anything else."""
    if not (isinstance(value, Mapping) or is_series(value)):
        return None
    items: dict[str, Any] = {}
    for key, item in value.items():
        label = normal(label_text(key))
        if label in items:
            raise InputError(f"'{clip(label)}' is given twice", "Keep one of them.")
        items[label] = item
    return items


def label_text(value: object) -> str:
    """range(1, 7) is written 1..6. The key ("A", "yes") of a grouped Series is written A/yes."""
    if isinstance(value, tuple):
        return "/".join(map(label_text, value))
    if isinstance(value, range):
        step = "" if value.step == 1 else f" step {value.step}"
        return f"{value.start}..{value.stop - 1}{step}"
    is_number = isinstance(value, int | Fraction) and not isinstance(value, bool)
    return fraction_text(to_fraction(value)) if is_number else str(value)


def as_list(value: Any) -> list[Any]:
    """Several values, or one."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]


def series_as_draws(series: Any, outcomes: Outcomes) -> list[Any]:
    """Its values as single draws, or its labels and counts as one tally."""

    def are_outcomes(values: Any) -> bool:
        return all(outcomes.match(label_text(value)) is not None for value in values.unique())

    series = series.dropna()
    could_be_draws, index = are_outcomes(series.astype(str)), series.index
    keys = range(index.nlevels) if index.nlevels > 1 else ()  # as after a groupby on several columns
    levels = [level for level in keys if are_outcomes(index.get_level_values(level))]
    labelled = series.name == "count" or (index.is_unique and (bool(levels) or are_outcomes(index)))
    could_be_counts = series.dtype.kind in "iuf" and labelled
    if could_be_draws and could_be_counts and len(series):
        summed = f".groupby(level={levels[-1]}).sum()" if levels and not are_outcomes(index) else ""
        hint = f"For counts, pass observed=series{summed}.to_dict(). For draws, pass observed=series.tolist()."
        raise CallError("this Series could be the counts of its labels, or a list of draws", hint)
    named = series.dtype.kind in "iuf" and series.index.dtype.kind == "O"
    return [series] if could_be_counts or (named and not could_be_draws) else as_list(series)
