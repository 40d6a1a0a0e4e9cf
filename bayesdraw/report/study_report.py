"""A study in words."""

import math
from collections.abc import Iterator

import numpy as np

from ..engine.request import Request
from ..engine.stopping import verdict_groups
from ..engine.study import Study
from ..labels import counted
from ..model.groups import Group
from .blocks import Block, Paragraph, Series, Table
from .curves import highest, line_chart
from .style import Style
from .words import manner, marked, masthead, matching, tally_words, target_words, turn_words, urn_words


def study_report(study: Study, style: Style, described: bool = False) -> Iterator[Block]:
    yield from masthead(study.request.scenario, _design(study.request), described)
    yield Paragraph([method_words(study)])
    if 0 in study.draws:
        yield Paragraph(["The draws already made reach the threshold, so no more are needed."])
    ends = {"decided": 1 - study.undecided}
    if study.right is not None and study.wrong is not None:
        ends = {"right": study.right, "wrong": study.wrong}
    yield _table(study, style, "How the experiments end", "Verdict", [*ends.items(), ("undecided", study.undecided)])
    if reasons := [f"{_share(study, style, value)} {why}" for why, value in _undecided(study).items() if value > 1e-9]:
        yield Paragraph([f"Undecided: {'; '.join(reasons)}."])
    if study.decided.any():
        heading = "Verdict" if verdict_groups(study.request.until) else "Hypothesis"
        yield _table(study, style, "What they decide for", heading, _decisions(study, style.top))
    if study.request.until:
        rows = [
            [f"{float(level):.0%}", "not reached" if at is None else f"{at:,}"] for level, at in study.quantiles.items()
        ]
        yield Table("How many draws they take", ("Share decided", "By draw"), rows)
        yield Paragraph([_mean(study, style)])
    if len(study.drawing) > 1:
        yield line_chart(*study_lines(study))


def method_words(study: Study) -> str:
    if study.trials:
        return f"Simulated: {counted(study.trials, 'experiment')}, seed {study.request.seed}."
    return "Computed exactly, over all possible experiments."


def study_curves(study: Study) -> dict[str, np.ndarray]:
    names = ("decided", "right", "wrong") if study.has_truth else ("decided",)
    return dict(zip(names, study.curves, strict=False))


def study_lines(study: Study) -> tuple[str, list[Series]]:
    """A title, and the curves up to the draw after which nothing more can be seen to change."""
    curves = {name: np.r_[0, curve] for name, curve in study_curves(study).items()}
    decided, until = curves["decided"], study.request.until
    start, stop = (0 if until or len(decided) == 1 else 1), len(decided)
    if until and decided[-1] > 0.999:
        stop = min(int(decided.searchsorted(decided[-1] - 0.001) * 1.1) + 2, stop)
    title = "Share of experiments " + ("decided by each draw" if until else "had they ended at each draw")
    return title, [Series(name, np.arange(start, stop), curve[start:stop]) for name, curve in curves.items()]


def _share(study: Study, style: Style, value: float) -> str:
    if value in (0, 1) or (value > 1 - 1e-11 and not study.trials):
        return f"{value:.0%}"
    if value < 1e-9:
        return "<1e-7%"  # the exact method's accuracy
    text = style.number(100 * value)
    return f">{100 - 10.0 ** min(2 - style.figures, 0):.{style.figures}g}%" if text == "100" else f"{text}%"


def _table(study: Study, style: Style, title: str, heading: str, shares: list[tuple[str, float]]) -> Table:
    width = 3 if study.trials else 2
    rows = [(name, _share(study, style, value), f"{100 * study.error(value):.2g}%")[:width] for name, value in shares]
    return Table(title, (heading, "Share", "Standard error")[:width], rows)


def _decisions(study: Study, top: int) -> list[tuple[str, float]]:
    request, groups = study.request, verdict_groups(study.request.until)
    decided, of_groups = np.split(study.decided, [len(request.hypotheses)])
    conditions = [(group.condition, share) for group, share in zip(groups, of_groups, strict=True)]
    if request.until and all(isinstance(target.subject, Group) for target in request.until):
        return conditions
    shown = np.arange(len(decided))
    if len(decided) > top + 1:
        shown = highest(decided, top)
        shown = shown[decided[shown] > 0]
    rows = [(marked(request.hypotheses.name(row), row in request.truths), decided[row]) for row in shown.tolist()]
    if others := len(decided) - len(shown):
        rows.append((f"({counted(others, 'other')})", np.delete(decided, shown).sum()))
    return rows + conditions


def _mean(study: Study, style: Style) -> str:
    draws = f"{style.number(study.mean, math.inf)} draws"
    if study.trials:
        draws += f" (standard error {Style(digits=2).number(study.standard_errors['mean'])})"
    if study.capped > 0.01:
        draws = f"at least {draws}, as the cap cuts off {_share(study, style, study.capped)} of them"
    return f"On average an experiment takes {draws}."


def _design(request: Request) -> str:
    sentences = [_experiment(request), turn_words(request)]
    if made := request.so_far.total:
        which = tally_words(request.hypotheses.outcomes, request.so_far)
        sentences.insert(0, f"After {counted(made, 'real draw')} ({which}), this counts the further draws.")
    return " ".join(filter(None, sentences))


def _experiment(request: Request) -> str:
    how, cap = manner(request.hypotheses.urns), counted(request.draws, "draw")
    if not request.hidden:
        source = "an urn that it picks by the file's prior" + (" and those draws" if request.so_far.total else "")
    elif request.truth is None or (request.hypotheses.has_unknown and not request.hidden.unknown[0]):
        source = f"an urn of {urn_words(request.hidden)}, which is {matching(request.hypotheses, request.truth)}"
    else:
        source = f'an urn that matches "{request.truth_name}"'
    if not request.until:
        return f"Each experiment makes {cap} {how} from {source}, and decides for the leader."
    targets = sorted(request.until, key=lambda target: -target.level)
    goals = " or ".join(target_words(request.hypotheses, target, "reaches") for target in targets)
    return f"Each experiment draws {how} from {source}. It stops when {goals}, or after {cap}."


def _undecided(study: Study) -> dict[str, float]:
    empty = "empty the urn" if study.request.until else "empty the urn first (lower --draws)"
    return {
        "reach the cap on draws": study.capped,
        "make a draw that rules out every hypothesis": study.hopeless,
        empty: study.undecided - study.capped - study.hopeless,
    }
