"""A run: draws -> stop -> group -> steps. Inference never sees the hidden urn; it is here to be revealed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..model.draws import Batch
from ..model.hidden import Hidden
from ..model.hypotheses import Hypotheses
from . import exact
from .bayes import Belief, Steps, fold
from .grouping import ALL, History, grouped
from .stopping import Rule, until, vetted
from .summary import Group, Summary, summarise


class Setting(NamedTuple):
    """All that is settled before the first draw."""

    title: str
    description: str
    first: Belief
    hidden: Hidden | None  # None if the draws are real
    seed: int | None  # None if nothing is random
    rule: Rule | None
    mass: Fraction
    groups: tuple[Group, ...]

    @property
    def hypotheses(self) -> Hypotheses:
        return self.first.hypotheses


class Run:
    """Iterate over it once for its steps. After that, `belief` is the last one."""

    def __init__(
        self,
        setting: Setting,
        batches: Iterable[Batch],
        every: int = 1,
        cap: int | None = None,
        finished: Callable[[int], None] | None = None,
        real: int = 0,
    ) -> None:
        self.real = real  # draws that are real though there is a hidden urn
        self._finished = finished  # told how many draws were used
        self.setting, self.every, self.cap, self._batches = setting, every, cap, batches
        self.belief = setting.first
        self.history: History | None = None  # set it before the run, to have one kept
        self.reached: int | None = None  # the hypothesis that stopped it
        self.drawn = 0

    @property
    def final(self) -> bool:
        return self.every == ALL

    @property
    def emptied(self) -> bool:
        """Whether a simulation ended because the hidden urn had no balls left."""
        return self.cap is not None and self.reached is None and self.drawn < self.cap

    @cached_property
    def truth(self) -> int | None:
        return self.setting.hidden.truth(self.setting.hypotheses) if self.setting.hidden else None

    @property
    def truth_name(self) -> str | None:
        return None if self.truth is None else self.setting.hypotheses.name(self.truth)

    def __iter__(self) -> Iterator[Steps]:
        first, rule = self.setting.first, self.setting.rule
        batches = vetted(first, self._batches)
        if rule:
            batches = until(first, batches, rule, self._stopped)
        batches = self._counted(batches)
        for steps in fold(first, grouped(batches, self.every) if self.every > 1 else batches):
            self.belief = steps.after
            yield steps
        if self._finished:
            self._finished(self.drawn)
        self._batches, self._finished = (), None  # so that the run can be pickled

    def _stopped(self, row: int) -> None:
        self.reached = row

    def _counted(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self.drawn += batch.tally.total
            if self.history:
                self.history.add(batch)
            yield batch

    def summary(self, digits: float | None = None) -> Summary:
        """In fractions of up to so many digits, or in floats."""
        first, mass, groups = self.setting.first, self.setting.mass, self.setting.groups
        if digits is None:
            return summarise(first, self.belief, mass, groups)
        weights = exact.all_weights(first, digits), exact.all_weights(self.belief, digits)
        return summarise(first, self.belief, mass, groups, weights)
