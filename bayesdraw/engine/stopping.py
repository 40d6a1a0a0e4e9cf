"""Where a run of draws ends: at a draw that nothing allows, or when a hypothesis reaches its threshold."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from ..errors import ImpossibleDraw, clip
from ..model.draws import NOTHING, Batch, Tally
from ..model.hypotheses import Hypotheses
from . import compare, logs
from .bayes import Belief, Steps, update
from .likelihood import CELLS, allows


def vetted(belief: Belief, batches: Iterable[Batch]) -> Iterator[Batch]:
    """The draws up to one that every hypothesis rules out, and then an error that names it."""
    hypotheses, seen, possible = belief.hypotheses, belief.seen, belief.possible
    for batch in batches:
        now = seen + batch.tally
        if not hypotheses.replacement or len(now.outcomes) > len(seen.outcomes):
            still = possible & allows(hypotheses, seen, batch.tally)
            if not still.any():
                step = _first_impossible(hypotheses, seen, possible, batch)
                if step:
                    yield batch[:step]
                raise _impossible(hypotheses, seen + batch[:step].tally, batch[step : step + 1].tally)
            possible = still
        seen = now
        yield batch


def _first_impossible(hypotheses: Hypotheses, seen: Tally, possible: np.ndarray, batch: Batch) -> int:
    def hopeless(step: int) -> bool:
        return not (possible & allows(hypotheses, seen, batch[: step + 1].tally)).any()

    return bisect_left(range(len(batch)), True, key=hopeless)


def _impossible(hypotheses: Hypotheses, seen: Tally, tally: Tally) -> ImpossibleDraw:
    label = hypotheses.urns.outcomes.label
    if tally.total == 1:
        what = f"draw {seen.total + 1:,} ({clip(label(int(tally.outcomes[0])))})"
    else:
        counts = ", ".join(f"{label(outcome)}={count}" for outcome, count in tally.items())
        what = f"the tally of draws {seen.total + 1:,} to {seen.total + tally.total:,} ({clip(counts)})"
    if not allows(hypotheses, NOTHING, tally).any():
        why = "no hypothesis allows it"
    elif allows(hypotheses, NOTHING, seen + tally).any():
        why = "only hypotheses with a prior of 0 allow it"
    elif hypotheses.replacement:
        why = "the earlier draws ruled out every hypothesis that allows it"
    else:
        why = "after the earlier draws, no urn that is still possible has enough of it left"
    return ImpossibleDraw(f"{what} is impossible: {why}", "Check the draws, or add a hypothesis that allows them.")


class Rule:
    """Thresholds, each for one hypothesis or (None) for any."""

    def __init__(self, hypotheses: Hypotheses, targets: Sequence[tuple[int | None, Fraction]]) -> None:
        self.hypotheses, self.targets = hypotheses, sorted(targets, key=lambda target: -target[1])
        self._target = np.full(len(hypotheses), -1)  # the lowest that applies; the last of the floats is none
        for position, (row, _) in enumerate(self.targets):
            self._target[slice(None) if row is None else row] = position
        self._floats = np.array([*(float(level) for _, level in self.targets), np.inf])[self._target]

    def level(self, row: int) -> Fraction:
        return self.targets[self._target[row]][1]

    def reached(
        self, posterior: np.ndarray, log_posterior: np.ndarray, draws: int, seen: Callable[[int], Tally]
    ) -> np.ndarray:
        """Which cells of these beliefs, a row each, reach their thresholds. `seen` gives a row's draws."""
        error = compare.rounding(self.hypotheses, draws)
        reached = posterior >= self._floats * (1 - error)
        if reached.any():
            close = reached & (posterior <= self._floats * (1 + error))
            if close.any():
                beliefs, rows = np.nonzero(close)
                for position in set(self._target[rows].tolist()):
                    some = self._target[rows] == position
                    cells = beliefs[some], rows[some]
                    reached[cells] = self._close_calls(log_posterior, cells, self.targets[position][1], error, seen)
        return reached

    def _close_calls(
        self, log_posterior: np.ndarray, cells: tuple, level: Fraction, error: float, seen: Callable[[int], Tally]
    ) -> np.ndarray:
        beliefs, rows = cells
        if level <= 0.5:
            margin = log_posterior[cells] - compare.log2(level)
        else:  # by what the others hold, where a float can tell a posterior from 1
            others = log_posterior[beliefs]
            others[np.arange(len(rows)), rows] = -np.inf
            if level == 1:
                return logs.total(others) == -np.inf
            margin = compare.log2(1 - level) - logs.total(others)
        reached, tied = margin >= -2 * error, abs(margin) <= 2 * error
        for belief in set(beliefs[tied].tolist()):
            possible = np.flatnonzero(log_posterior[belief] > -np.inf)
            weights = compare.settle(self.hypotheses, seen(belief), possible)
            if weights is not None:
                some = tied & (beliefs == belief)
                reached[some] = weights[possible.searchsorted(rows[some])] >= level * weights.sum()
        return reached

    def first(self, steps: Steps) -> tuple[int, int] | None:
        """The first step at which a hypothesis reaches its threshold, and the most probable that does."""

        def seen(step: int) -> Tally:
            return steps.before.seen + steps.batch[: step + 1].tally

        reached = self.reached(steps.posterior, steps.log_posterior, steps.after.seen.total, seen)
        if not reached.any():
            return None
        step = int(reached.any(axis=1).argmax())
        return step, int(np.where(reached[step], steps.log_posterior[step], -np.inf).argmax())


def until(belief: Belief, batches: Iterable[Batch], rule: Rule, stopped: Callable[[int], None]) -> Iterator[Batch]:
    """The draws up to the first step that meets the rule. `stopped` is told which hypothesis did."""
    size, most = 32, max(CELLS // len(belief.hypotheses), 1)
    for batch in batches:
        start = 0
        while start < len(batch):
            size = min(2 * size, most)  # short at first: most runs stop early
            steps = update(belief, batch[start : start + size])
            if first := rule.first(steps):
                stopped(first[1])
                yield steps.batch[: first[0] + 1]
                return
            belief, start = steps.after, start + size
            yield steps.batch
