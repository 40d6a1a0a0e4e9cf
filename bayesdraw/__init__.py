"""Bayes' rule, one draw at a time.

>>> import bayesdraw
>>> bayesdraw.run(bayesdraw.load("urn.yaml"), observed=["green", "red"]).summary.leaders
['3 red']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import BayesdrawError, CallError, ImpossibleDraw, InputError

if TYPE_CHECKING:
    from .api.functions import load, prob, run, study
    from .api.results import Result, StudyResult, Trace
    from .model.scenario import Scenario

__all__ = [
    "BayesdrawError",
    "CallError",
    "ImpossibleDraw",
    "InputError",
    "Result",
    "Scenario",
    "StudyResult",
    "Trace",
    "load",
    "prob",
    "run",
    "study",
]


def __getattr__(name: str) -> Any:
    """numpy and the rest are imported on first use."""
    if name == "__version__":
        return import_module("importlib.metadata").version("bayesdraw")
    if name in __all__:
        return getattr(import_module(".api.functions", __name__), name)
    raise AttributeError(f"module 'bayesdraw' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
