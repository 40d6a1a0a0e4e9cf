"""Separate runs for many groups of draws, as for --by. Each starts from the same prior."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple, cast

import numpy as np

from .. import limits
from ..bayes import Steps
from ..errors import ImpossibleDraw, InputError, Place, clip
from ..model.draws import Batch, Draws, SeparateTallies, blocks_of
from ..model.separate import Runs, in_runs
from .fit import poor_fits
from .request import Request
from .result import Result
from .stopping import possible_draws
from .together import SeparateSteps, blocks_of_runs


class Part(NamedTuple):
    """The steps of some groups, one group after another. Those of a long group come in several parts."""

    names: Sequence[str]
    steps: Steps | None  # None if they have none
    sizes: list[int]  # how many steps each group has here

    def apart(self) -> Iterator[Part]:
        """A part for each group."""
        if not isinstance(self.steps, SeparateSteps):
            yield from (Part([name], self.steps, [size]) for name, size in zip(self.names, self.sizes, strict=True))
            return
        for name, size, stop in zip(self.names, self.sizes, accumulate(self.sizes), strict=True):
            yield Part([name], self.steps.of_one_run(slice(stop - size, stop)) if size else None, [size])


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """Each group is one run. They are numbered as they first appear, which is the order of `names`."""

    request: Request
    names: Sequence[str]
    totals: SeparateTallies  # a row for each group
    draws: Runs | None  # every step that counts, if their order matters

    @classmethod
    def of(
        cls, request: Request, batches: Iterable[tuple[Batch, np.ndarray]], names: Collection[str], with_steps: bool
    ) -> Cohort:
        """Each batch comes with the group of each step. `names` is read once they have ended.

        Raises an error if any group's draws are impossible.
        """
        counter, draws = _Counts(), None
        if request.until or (with_steps and not request.final):
            draws = in_runs([(batch, groups.astype(np.int32)) for batch, groups in batches])
            if request.until and len(draws):
                blocks = blocks_of_runs(request.prior, draws, len(names))
                draws = draws[np.concatenate([block.before_targets(request.prior, request.until) for block in blocks])]
            batches = [(draws, draws.runs)] if len(draws) else []
        for batch, groups in batches:
            counter.add(batch, groups)
        cohort = cls(request, list(names), counter.totals(len(names)), draws)
        cohort._check_possible()
        return cohort

    def _check_possible(self) -> None:
        possible = np.concatenate([steps.posterior.possible.any(axis=1) for steps in self._ends()])
        if possible.all():
            return
        group = int(possible.argmin())
        own = self.totals[group : group + 1] if self.draws is None else self.draws[self.draws.runs == group]
        try:
            list(possible_draws(self.request.prior, [own]))
        except ImpossibleDraw as error:
            error.cause = f"in the group '{clip(self.names[group])}', {error.cause}"
            raise

    def _blocks(self) -> Iterator[slice]:
        return blocks_of(len(self.names), len(self.request.hypotheses))

    def _ends(self) -> Iterator[SeparateSteps]:
        """Where the groups end up: a row for each, and a block of them at a time."""
        return (SeparateSteps.of(self.request.prior, self.totals[some]) for some in self._blocks())

    @cached_property
    def poor_fits(self) -> np.ndarray:
        """For each group, whether no hypothesis fits its draws."""
        return np.concatenate([poor_fits(steps.beliefs, cast(SeparateTallies, steps.batch)) for steps in self._ends()])

    def parts(self) -> Iterator[Part]:
        """The steps of every group."""
        prior = self.request.prior
        if self.draws is not None and not self.request.final:
            for block in blocks_of_runs(prior, self.draws, len(self.names)):
                yield from (Part(self.names[block.runs], *each) for each in block.steps(prior, self.request.every))
            return
        for some in self._blocks():
            drew = self.totals[some].drawn() > 0  # a group with no draws has no step
            steps = SeparateSteps.of(prior, self.totals[some][drew]) if drew.any() else None
            yield Part(self.names[some], steps, drew.astype(int).tolist())

    def runs(self) -> Iterator[tuple[str, Iterator[Steps | Result]]]:
        """Each group as `run_steps` gives a run. One must be read to its end before the next."""
        each = (own for part in self.parts() for own in part.apart())
        return ((name, self._run(parts)) for name, parts in groupby(each, lambda part: part.names[0]))

    def _run(self, parts: Iterable[Part]) -> Iterator[Steps | Result]:
        belief = self.request.prior
        for steps in filter(None, (part.steps for part in parts)):
            belief = steps.after
            yield steps
        yield Result(self.request, belief)


class _Counts:
    """A table with a row for each group and a column for each outcome that came up. It grows as they appear."""

    def __init__(self) -> None:
        self._outcomes, self._counts = np.zeros(1, np.int64), np.zeros((1, 1), np.int64)
        self._groups = 0

    def add(self, batch: Batch, groups: np.ndarray) -> None:
        self._make_room(int(groups.max()) + 1, batch.outcomes)
        columns = self._outcomes.searchsorted(batch.outcomes)
        if isinstance(batch, Draws):
            np.add.at(self._counts.reshape(-1), groups * len(self._outcomes) + columns.take(batch.codes), 1)
        else:
            np.add.at(self._counts, (groups[:, None], columns), batch.counts)

    def _make_room(self, groups: int, outcomes: np.ndarray) -> None:
        outcomes, height = np.array(sorted({*self._outcomes.tolist(), *outcomes.tolist()})), len(self._counts)
        self._groups = max(groups, self._groups)
        if groups <= height and len(outcomes) == len(self._outcomes):
            return
        most = limits.GROUP_COUNTS // len(outcomes)
        if self._groups > most:
            cause = f"the groups times their different outcomes are past the limit of {limits.GROUP_COUNTS:,}"
            raise InputError(cause, "Take some of the groups at a time, with --where.", Place("--by"))
        counts = np.zeros((min(max(2 * groups, height), most), len(outcomes)), np.int64)
        counts[:height, outcomes.searchsorted(self._outcomes)] = self._counts[: len(counts)]
        self._outcomes, self._counts = outcomes, counts

    def totals(self, groups: int) -> SeparateTallies:
        self._make_room(groups, self._outcomes)
        return SeparateTallies(self._outcomes, self._counts[:groups])
