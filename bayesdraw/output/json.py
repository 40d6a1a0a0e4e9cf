"""A run as one strict JSON document."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import orjson

from ..engine.run import Run
from ..engine.summary import Chance, Summary
from ..model import limits
from ..model.numbers import fraction_text
from . import cells


def dumps(value: Any) -> bytes:
    """Fractions become strings, and what is infinite or undefined becomes null."""
    return orjson.dumps(value, default=fraction_text)


def seed_number(seed: int | None) -> orjson.Fragment | None:
    """orjson alone stops at 64 bits."""
    return None if seed is None else orjson.Fragment(str(seed))


def document(run: Run, in_fractions: bool) -> Iterator[bytes]:
    setting, fractions = run.setting, cells.Fractions()
    head = {
        "title": setting.title.encode(errors="replace").decode(),
        "seed": seed_number(setting.seed),
        "truth": run.truth_name,
    }
    yield dumps(head)[:-1] + b',"steps":['
    # orjson gives each result a buffer of kilobytes, so the names go through it together, one a line.
    names = np.array(
        orjson.dumps(setting.hypotheses.all_names, option=orjson.OPT_INDENT_2)[4:-2].split(b",\n  "), object
    )
    row = b'{"name":%b,"prior":%n,"likelihood":%n,"numerator":%n,"posterior":%n}'
    row = b"%b" + row.replace(b"%n", b'"%b"' if in_fractions else b"%b")
    closing = b""  # of the step before
    for steps in run:
        outcomes = cells.outcomes(steps.batch, setting.hypotheses.urns.outcomes, lambda text: dumps(text) + b",")
        draws, evidence = cells.numbers(steps.draws), cells.numbers(steps.evidence)
        for rows in fractions.rows(steps) if in_fractions else cells.rows(steps):
            before = [b","] * len(rows.steps)
            for place in np.flatnonzero(rows.hypotheses == 0).tolist():
                step = rows.steps[place]
                values = closing, draws[step], outcomes[step], dumps(rows.evidence) if in_fractions else evidence[step]
                before[place], closing = b'%b\n{"draw":%b,"outcome":%b"evidence":%b,"hypotheses":[' % values, b"]},"
            yield row * len(before) % cells.interleaved([before, names[rows.hypotheses].tolist(), *rows.columns])
    result = summary(run.summary(limits.EXACT_DIGITS if in_fractions else None))
    yield closing[:-1] + b'],\n"summary":' + dumps(result) + b"}\n"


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
