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
    from .api.functions import load, plan, prob, run, study
    from .api.trace import Trace, Traces
    from .model.scenario import Scenario
    from .render.answers import Answer
    from .render.plan_records import PlanResult
    from .render.records import StudyResult, Summary

    __version__: str
else:  # hidden from type checkers, which would otherwise accept any misspelt name

    def __getattr__(name: str) -> object:
        """numpy and the rest are imported on first use."""
        if name == "__version__":
            return import_module("importlib.metadata").version("bayesdraw")
        homes = {"Summary": ".render.records", "Answer": ".render.answers", "PlanResult": ".render.plan_records"}
        if name in __all__:
            return getattr(import_module(homes.get(name, ".api.functions"), __name__), name)
        raise AttributeError(f"module 'bayesdraw' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
