"""The risks of a plan, from text as typed after --wrong, or from Python values."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from .. import limits
from ..errors import InputError, clip
from ..labels import for_shell
from ..model.hypotheses import Hypotheses
from .values import as_list, by_label, label_text, to_fraction

DEFAULT_RISK = Fraction(5, 100)


def read_risks(wrong: Any, hypotheses: Hypotheses) -> list[Fraction]:
    """One for each hypothesis. Each item is P or NAME=P, and a name wins. They may also come as a mapping."""
    risks: dict[int | None, Fraction] = {}
    for row, value in _items(wrong, hypotheses):
        if row in risks:
            whose = "both hypotheses" if row is None else f"'{clip(hypotheses.name(row))}'"
            first, second = for_shell(f"{clip(hypotheses.name(0))}=5%"), for_shell(f"{clip(hypotheses.name(1))}=10%")
            hint = f"Give each its own, as in {first} and {second}."
            raise InputError(f"the risk for {whose} is given twice", hint)
        risks[row] = _risk(value)
    both = [risks.get(row, risks.get(None, DEFAULT_RISK)) for row in range(len(hypotheses))]
    if sum(both) > limits.BOTH_RISKS:
        cause = f"the two risks total more than {limits.BOTH_RISKS:.0%}, and a guess would do about as well"
        raise InputError(cause, "A risk is how often the plan may be wrong, such as 5%.")
    return both


def _items(wrong: Any, hypotheses: Hypotheses) -> Iterator[tuple[int | None, Any]]:
    if (named := by_label(wrong)) is not None:
        yield from ((hypotheses.find(name), value) for name, value in named.items())
        return
    for item in as_list(wrong):
        name, sign, value = item.rpartition("=") if isinstance(item, str) else ("", "", item)
        is_name = isinstance(item, str) and hypotheses.match(item) is not None
        if is_name and (hypotheses.match(name) is None if sign else not item[:1].isdigit()):
            raise InputError(f"'{clip(item)}' is a hypothesis, with no risk", f"Write {for_shell(clip(item) + '=5%')}.")
        yield hypotheses.find(name) if sign else None, value


def _risk(value: object) -> Fraction:
    risk, written = to_fraction(value), clip(label_text(value).strip())
    if not 0 <= risk < 1:
        is_percentage = 1 <= risk < 100 and "%" not in written
        hint = f"For a percentage, write {written}%." if is_percentage else "Write one like 0.05, 5% or 1/20."
        raise InputError(f"{written} is not a risk, which is a probability below 1", hint)
    if 0 < risk < Fraction(str(limits.LEAST_RISK)):
        raise InputError(f"{written} is past the limit of {limits.LEAST_RISK}", "Write a larger risk, or 0 for never.")
    return risk
