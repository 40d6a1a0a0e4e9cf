"""The Python function `plan`."""

from collections.abc import Iterable, Mapping

from ..render.plan_records import PlanResult
from .functions import Amount, AnyScenario, _flag, _loaded
from .planning import make_plan

__all__ = ["PlanResult", "plan"]


def plan(
    scenario: AnyScenario,
    *,
    wrong: Amount | Mapping[str, Amount] | Iterable[Amount] | None = None,
    sequential: bool = False,
    replacement: bool | None = None,
) -> PlanResult:
    """How many draws to take, and what to decide. `wrong` is the risk under either hypothesis, or each by name."""
    sequential, replacement = bool(_flag("sequential", sequential)), _flag("replacement", replacement)
    loaded, notes = _loaded(scenario)
    made = make_plan(loaded, () if wrong is None else wrong, sequential, replacement, notes.append, lambda done: None)
    return PlanResult.of(made, notes)
