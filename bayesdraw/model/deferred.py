"""A prior whose exact weights are put off until they are needed.

Over a million hypotheses, `exp` and powers take seconds in fractions and a moment in logs. A run needs the fractions
only for the few hypotheses that nearly tie.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..numbers.formulas import Formula, Parameters
from ..numbers.rationals import Rationals
from .prior import Prior

_MANY = 100_000  # hypotheses. From here on, `Urns.rounding` allows for the error of a formula that is worked in logs


class DeferredPrior:
    """It answers what `Prior` does."""

    bits = 64  # its logs are never so exact that equal ones prove a tie

    def __init__(self, formula: Formula, parameters: Parameters, size: int) -> None:
        self._formula, self._parameters, self.size = formula, parameters, size
        weights = formula.magnitude(parameters)
        self.signs = Rationals(weights.sign.astype(np.int8))  # of the weights, for checking them
        self.logs = weights.as_logs().repeated(size).normalised()

    @cached_property
    def in_full(self) -> Prior:
        return Prior.from_formula(self._formula, self._parameters, self.size)

    @property
    def rounded(self) -> bool:
        return self.in_full.rounded

    def exact(self, rows: np.ndarray, digits: float) -> Rationals:
        return self.in_full.exact(rows, digits)

    def unrounded(self, rows: np.ndarray, digits: float) -> Rationals:
        if len(rows) > self.size / 2:
            return self.in_full.unrounded(rows, digits)
        parameters = {name: values[rows] for name, values in self._parameters.items()}
        return Prior.from_formula(self._formula, parameters, len(rows)).unrounded(np.arange(len(rows)), digits)


AnyPrior = Prior | DeferredPrior


def prior_of(formula: Formula, parameters: Parameters, size: int) -> AnyPrior:
    if size >= _MANY and formula.is_slow:
        with suppress(InputError):  # the fractions meet the same fault, and say more about it
            return DeferredPrior(formula, parameters, size)
    return Prior.from_formula(formula, parameters, size)
