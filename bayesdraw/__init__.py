"""Bayes' rule, one draw at a time.

>>> import bayesdraw
>>> bayesdraw.run(bayesdraw.load("urn.yaml"), observed=["green", "red"]).summary.leaders
['3 red']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import BayesdrawError, CallError, ImpossibleDraw, InputError

__all__ = [
    "Answer",
    "BayesdrawError",
    "CallError",
    "ImpossibleDraw",
    "InputError",
    "PlanResult",
    "Scenario",
    "StudyResult",
    "Summary",
    "Trace",
    "Traces",
    "load",
    "plan",
    "prob",
    "run",
    "study",
]

if TYPE_CHECKING:
    from .api.functions import load, prob, run, study
    from .api.plan_function import PlanResult, plan
    from .api.trace import Trace
    from .api.traces import Traces
    from .model.scenario import Scenario
    from .render.records import Answer, StudyResult, Summary

    __version__: str
else:  # hidden from type checkers, which would otherwise accept any misspelt name

    def __getattr__(name: str) -> object:
        """numpy and the rest are imported on first use."""
        if name == "__version__":
            return import_module("importlib.metadata").version("bayesdraw")
        if name in ("plan", "PlanResult"):
            return getattr(import_module(".api.plan_function", __name__), name)
        if name in __all__:
            return getattr(import_module(".render.records" if name == "Summary" else ".api.functions", __name__), name)
        raise AttributeError(f"module 'bayesdraw' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
