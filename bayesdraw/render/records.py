"""Results as Python objects. Each is a dataclass, and also a dict with the keys of the JSON output."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..engine.estimates import Estimate
from ..engine.result import Result
from ..engine.study import Study
from ..numbers.probabilities import Probability
from ..report.blocks import Block
from ..report.figures import Figuring
from ..report.study_report import study_curves, study_report
from ..report.style import Style
from ..report.summary import summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Number = float | Fraction  # a Fraction in an exact result


class Record(dict[str, Any]):
    """Its keys are its fields, except for those made with repr=False."""

    def __post_init__(self: Any) -> None:
        self.update((each.name, getattr(self, each.name)) for each in fields(self) if each.repr)


class SparseRecord(Record):
    """A field that is None is not among its keys."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in [key for key, value in self.items() if value is None]:
            del self[key]


@dataclass(frozen=True, eq=False, repr=False)
class Shown:
    """Prints as the command's tables do, in a console and in a notebook."""

    blocks: Callable[[], Iterable[Block]] = field(repr=False)
    notes: list[str] = field(repr=False)  # what the command would have said on standard error

    def __repr__(self) -> str:
        from .terminal import Terminal

        text = io.StringIO()
        Terminal(text).show(self.blocks())
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        from .hypertext import HTML

        return f'<div class="tex2jax_ignore mathjax_ignore">\n{HTML.render(self.blocks())}</div>\n'

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


@dataclass(frozen=True, eq=False, repr=False)
class CredibleSet(Record):
    mass: Number
    hypotheses: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Spread(Record):
    mean: Number
    sd: float
    median: Number
    interval: list[Number]


@dataclass(frozen=True, eq=False, repr=False)
class Parameter(Spread):
    coarse: bool


@dataclass(frozen=True, eq=False, repr=False)
class Goodness(Record):
    poor: bool
    log10_ratio: float


@dataclass(frozen=True, eq=False, repr=False)
class Question(Record):
    condition: str
    prior: Number
    posterior: Number
    log10_bayes_factor: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Shown, Record):
    draws: int
    leaders: list[str]
    posterior: dict[str, Number]
    next: dict[str, Number] | None
    log10_evidence: float | None
    credible_set: CredibleSet
    parameters: dict[str, Parameter]
    asked: list[Question]
    chances: dict[str, Spread] | None
    fit: Goodness | None

    @classmethod
    def of(cls, result: Result, exact: bool, notes: Sequence[str] = (), with_posterior: bool = True) -> Summary:
        result = result.in_fractions(limits.EXACT_DIGITS) if exact else result
        hypotheses, posterior = result.belief.hypotheses, result.belief.posterior
        values = map(posterior.fractions.at, range(len(hypotheses))) if exact else map(float, posterior.value)

        def value(probability: Probability) -> Number:
            return probability.exact if exact and probability.exact is not None else probability.value

        def spread(each: Estimate) -> tuple[Number, float, Number, list[Number]]:
            median, *interval = (number if exact else float(number) for number in (each.median, *each.interval))
            return each.mean, each.sd, median, interval

        return cls(
            partial(summary, result, Figuring(hypotheses, Style(exact))),
            list(notes),
            draws=result.draws,
            leaders=hypotheses.names(result.leaders),
            posterior=dict(zip(hypotheses.all_names, values, strict=True)) if with_posterior else {},
            next={hypotheses.outcomes.label(i): value(chance) for i, chance in result.next.items()} or None,
            log10_evidence=_log10(result.evidence.log2),
            credible_set=CredibleSet(
                value(posterior.share(result.credible_set)), hypotheses.names(result.credible_set)
            ),
            parameters={
                name: Parameter(*spread(each), name in result.coarse) for name, each in result.parameters.items()
            },
            asked=[
                Question(each.condition, value(each.prior), value(each.posterior), _log10(each.log2_factor))
                for each in result.asked
            ],
            chances={hypotheses.outcomes.label(i): Spread(*spread(each)) for i, each in enumerate(result.chances or ())}
            or None,
            fit=Goodness(result.fit.poor, result.fit.log2_ratio * math.log10(2)) if result.fit else None,
        )


def _log10(log2: float) -> float | None:
    return log2 * math.log10(2) if math.isfinite(log2) else None


@dataclass(frozen=True, eq=False, repr=False)
class Stopping(Record):
    mean: float
    quantiles: dict[str, int | None]


@dataclass(frozen=True, eq=False, repr=False)
class StudyResult(Shown, Record):
    method: str
    trials: int | None
    seed: int | None
    decided: dict[str, float]
    undecided: float
    right: float | None
    wrong: float | None
    stopping: Stopping
    standard_errors: dict[str, float] = field(repr=False)
    curves: dict[str, np.ndarray] = field(repr=False)  # the columns of the CSV
    _study: Study = field(repr=False)

    @classmethod
    def of(cls, study: Study, notes: Sequence[str] = ()) -> StudyResult:
        return cls(
            partial(study_report, study, Style()),
            list(notes),
            method="simulated" if study.trials else "exact",
            trials=study.trials,
            seed=study.request.seed if study.trials or study.request.random_prior else None,
            decided=dict(zip(study.verdicts, study.decided.tolist(), strict=True)),
            undecided=study.undecided,
            right=study.right,
            wrong=study.wrong,
            stopping=Stopping(study.mean, study.quantiles),
            standard_errors=study.standard_errors,
            curves=study_curves(study) | {"draw": study.draws},
            _study=study,
        )

    def figure(self) -> Figure:
        """The picture of --plot, as a matplotlib Figure."""
        from .plot import study_figure

        return study_figure(self._study)
