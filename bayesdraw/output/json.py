"""A run as one strict JSON document."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import orjson

from ..engine.bayes import Steps
from ..engine.run import Run
from ..engine.summary import Chance, Summary
from ..model import limits
from ..model.numbers import fraction_text
from . import cells
from .blocks import printable


def dumps(value: Any) -> bytes:
    """Fractions become strings, and what is infinite or undefined becomes null."""
    return orjson.dumps(value, default=fraction_text)


def seed_number(seed: int | None) -> orjson.Fragment | None:
    """orjson alone stops at 64 bits."""
    return None if seed is None else orjson.Fragment(str(seed))


def document(run: Run, in_fractions: bool) -> Iterator[bytes]:
    setting, fractions = run.setting, cells.Fractions()
    truth = None if run.truth is None else setting.hypotheses.name(run.truth)
    head = {"title": printable(setting.title), "seed": seed_number(setting.seed), "truth": truth}
    yield dumps(head)[:-1] + b',"steps":['
    slot = b'"%b"' if in_fractions else b"%b"
    row = b',"prior":%b,"likelihood":%b,"numerator":%b,"posterior":%b}'.replace(b"%b", slot)
    names = (dumps(name).replace(b"%", b"%%") for name in setting.hypotheses.all_names)
    rows = b',"hypotheses":[{"name":' + (row + b',{"name":').join(names) + row + b"]}"
    comma = b"\n"
    for steps in run:
        for starts, columns in _exact(steps, fractions) if in_fractions else _floats(steps):
            heads = map(b'{"draw":%b,"outcome":%b,"evidence":%b'.__mod__, starts)
            yield (comma + (rows + b",\n").join(heads) + rows) % cells.interleaved(columns)
            comma = b",\n"
    result = summary(run.summary(limits.EXACT_DIGITS if in_fractions else None))
    yield b'],\n"summary":' + dumps(result) + b"}\n"


def _outcomes(steps: Steps) -> list[bytes]:
    return cells.outcomes(
        steps.batch, steps.before.hypotheses.urns.outcomes, lambda text: dumps(text).replace(b"%", b"%%")
    )


def _floats(steps: Steps) -> Iterator[tuple[Any, list[list[bytes]]]]:
    yield (
        zip(cells.numbers(steps.draws), _outcomes(steps), cells.numbers(steps.evidence), strict=True),
        cells.table(steps),
    )


def _exact(steps: Steps, fractions: cells.Fractions) -> Iterator[tuple[Any, list[list[bytes]]]]:
    for draw, outcome, step in zip(cells.numbers(steps.draws), _outcomes(steps), fractions.steps(steps), strict=True):
        yield [(draw, outcome, dumps(step.evidence))], fractions.table(step)


def summary(result: Summary) -> dict[str, Any]:
    """With Fractions if the summary is exact, else floats."""
    belief, weights = result.belief, result.weights
    hypotheses, label = belief.hypotheses, belief.hypotheses.urns.outcomes.label
    number = float if weights is None else Fraction

    def value(chance: Chance) -> float | Fraction:
        return chance.value if chance.exact is None else chance.exact

    def log10(log2: float) -> float | None:
        return log2 * math.log10(2) if math.isfinite(log2) else None

    posterior = (
        belief.posterior if weights is None else np.frompyfunc(Fraction, 2, 1)(weights, weights.sum(keepdims=True))
    )
    return {
        "draws": belief.seen.total,
        "leaders": hypotheses.names(result.leaders),
        "posterior": dict(zip(hypotheses.all_names, posterior.tolist(), strict=True)),
        "next": result.next and {label(outcome): value(chance) for outcome, chance in result.next.items()},
        "log10_evidence": log10(belief.log_evidence),
        "credible_set": {
            "mass": value(result.chance(result.credible)),
            "hypotheses": hypotheses.names(result.credible),
        },
        "parameters": {
            name: {"mean": mean, "sd": sd, "median": number(median), "interval": list(map(number, interval))}
            for name, (mean, sd, median, interval) in result.parameters.items()
        },
        "asked": [
            {"condition": text, "prior": value(prior), "posterior": value(after), "log10_bayes_factor": log10(factor)}
            for text, prior, after, factor in result.asked
        ],
    }
