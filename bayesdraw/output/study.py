"""A study's report."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.study import Study
from ..model.labels import counted
from . import cells
from .blocks import Block, Chart, Paragraph, Series, Table
from .curves import LONG
from .numbers import Style, percent
from .story import manner, masthead
from .tables import top_rows


def record(study: Study) -> dict[str, Any]:
    return {
        "method": "simulated" if study.trials else "exact",
        "trials": study.trials,
        "seed": study.seed,
        "decided": dict(zip(study.design.first.hypotheses.all_names, study.decided.tolist(), strict=True)),
        "undecided": study.undecided,
        "right": study.right,
        "wrong": study.wrong,
        "stopping": {"mean": study.mean, "quantiles": study.quantiles},
    }


def errors(study: Study) -> dict[str, float]:
    """Standard errors; all 0 for the exact method."""
    shares = {"right": study.right, "wrong": study.wrong, "undecided": study.undecided}
    return {name: study.error(share) for name, share in shares.items() if share is not None} | {
        "mean": study.mean_error
    }


def csv(study: Study) -> Iterator[bytes]:
    yield b"draw,decided,right,wrong\n"
    count = study.curves.shape[1]
    columns = [cells.numbers(np.arange(1, count + 1)), *map(cells.numbers, study.curves)]
    if not study.judged:
        columns[2:] = [[b""] * count] * 2
    yield b"%b,%b,%b,%b\n" * count % cells.interleaved(columns)


def method(study: Study) -> str:
    if study.trials:
        return f"Simulated: {counted(study.trials, 'experiment')}, seed {study.seed}."
    return "Computed exactly, over all possible experiments."


def curve_names(study: Study) -> tuple[str, ...]:
    return ("decided", "right", "wrong") if study.judged else ("decided",)


def lines(study: Study) -> list[Series]:
    """Up to the draw after which nothing more can be seen to change."""
    curves = np.pad(study.curves, [(0, 0), (1, 0)])
    start, stop = int(not study.design.rule and curves.shape[1] > 1), curves.shape[1]
    if study.design.rule and curves[0, -1] > 0.999:
        stop = min(int(curves[0].searchsorted(curves[0, -1] - 0.001) * 1.1) + 2, stop)
    return [
        Series(name, np.arange(start, stop), y[start:stop]) for name, y in zip(curve_names(study), curves, strict=False)
    ]


def subtitle(study: Study) -> str:
    return "Share of experiments " + ("decided by each draw" if study.design.rule else "had they ended at each draw")


def report(study: Study, title: str, description: str, style: Style) -> Iterator[Block]:
    def share(value: float) -> str:
        if value in (0, 1) or (value > 1 - 1e-11 and not study.trials):
            return f"{value:.0%}"
        if value < 1e-9:
            return "<1e-7%"  # the exact method's accuracy
        text = style.number(100 * value)
        return f">{100 - 10.0 ** min(2 - style.figures, 0):.{style.figures}g}%" if text == "100" else f"{text}%"

    def row(name: str, value: float) -> list[str]:
        return [name, share(value), *[f"{100 * study.error(value):.2g}%"] * bool(study.trials)]

    yield from masthead(title, description, _design(study))
    yield Paragraph([method(study)])
    columns = ("Share", *["Standard error"] * bool(study.trials))
    rows = [row("undecided", study.undecided)]
    if study.right is not None and study.wrong is not None:
        rows = [row("right", study.right), row("wrong", study.wrong), *rows]
    else:
        rows = [row("decided", 1 - study.undecided), *rows]
    yield Table("How the experiments end", ("Verdict", *columns), rows)
    if reasons := [f"{share(value)} {why}" for value, why in _undecided(study) if value > 1e-9]:
        yield Paragraph([f"Undecided: {'; '.join(reasons)}."])

    hypotheses, decided = study.design.first.hypotheses, study.decided
    shown = top_rows(decided, style.top + (len(decided) == style.top + 1))
    if len(shown) < len(decided):
        shown = shown[decided[shown] > 0]
    rows = [row(hypotheses.name(i) + " (truth)" * (i == study.design.world.truth), decided[i]) for i in shown.tolist()]
    if len(shown) < len(decided):
        rows.append(row(f"({counted(len(decided) - len(shown), 'other')})", float(np.delete(decided, shown).sum())))
    yield Table("What they decide for", ("Hypothesis", *columns), rows)

    if study.design.rule:
        rows = [[f"{float(level):.0%}", f"{at:,}" if at else "not reached"] for level, at in study.quantiles.items()]
        yield Table("How many draws they take", ("Share decided", "By draw"), rows)
        least = "at least " if study.share(study.capped) > 0.01 else ""
        error = f" (standard error {study.mean_error:.2g})" if study.trials else ""
        cut = f", as the cap cuts off {share(float(study.share(study.capped)))} of them" if least else ""
        yield Paragraph(
            [f"On average an experiment takes {least}{style.number(study.mean, math.inf)} draws{error}{cut}."]
        )
    if study.curves.shape[1] > 1:
        series = lines(study)
        if series[0].x[-1] > LONG:
            series = [Series(name, x[x > 0], y[x > 0]) for name, x, y in series]
        yield Chart(
            subtitle(study) + " (log scale)" * int(series[0].x[-1] > LONG), series, log_x=series[0].x[-1] > LONG
        )


def _design(study: Study) -> str:
    first, world, rule, cap = study.design
    hypotheses, how = first.hypotheses, manner(first.hypotheses.replacement)
    if not world.hidden:
        source = "an urn that it picks by the file's prior"
    elif world.truth is None:
        source = f"an urn of {world.hidden.urn}, which is none of the hypotheses"
    else:
        source = f'an urn that matches "{hypotheses.name(world.truth)}"'
    if not rule:
        return f"Each experiment makes {counted(cap, 'draw')} {how} from {source}, and decides for the leader."
    goals = " or ".join(
        ("any hypothesis" if row is None else f'"{hypotheses.name(row)}"') + f" reaches {percent(level)}"
        for row, level in rule.targets
    )
    return f"Each experiment draws {how} from {source}. It stops when {goals}, or after {counted(cap, 'draw')}."


def _undecided(study: Study) -> list[tuple[float, str]]:
    capped, hopeless = float(study.share(study.capped)), float(study.share(study.hopeless))
    empty = "empty the urn" if study.design.rule else "empty the urn first (lower --draws)"
    return [
        (capped, "reach the cap on draws"),
        (hopeless, "make a draw that rules out every hypothesis"),
        (study.undecided - capped - hopeless, empty),
    ]
