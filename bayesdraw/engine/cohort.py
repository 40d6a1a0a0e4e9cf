"""Separate runs for many groups of draws, as for --by. Each starts from the same prior."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, starmap
from typing import NamedTuple, cast

import numpy as np

from .. import limits
from ..bayes import Belief, Steps
from ..errors import ImpossibleDraw, InputError, Place, clip
from ..model.draws import CELLS, Batch, Draws, SeparateTallies, Tallies, blocks_of
from ..model.separate import DrawsInRuns, Runs, TalliesInRuns
from .fit import poor_fits
from .request import Request
from .result import Result
from .run import run_steps
from .skipping import up_to_target
from .stopping import possible_draws
from .together import SeparateSteps, blocks_of_runs, cells_a_step, up_to_targets

Part = tuple[Batch, np.ndarray]  # some steps, and the group of each


class Block(NamedTuple):
    """The steps of some groups, one group after another."""

    names: Sequence[str]
    sizes: list[int]  # how many steps each has
    steps: SeparateSteps | None  # None if they have none


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    request: Request
    names: Sequence[str]
    totals: SeparateTallies  # a row for each group
    parts: Sequence[Part] | None  # every step that counts, if their order matters

    @classmethod
    def of(cls, request: Request, parts: Iterable[Part], names: Collection[str], with_steps: bool) -> Cohort:
        """`names` is read once the parts have ended. Raises an error if any group's draws are impossible."""
        counter, kept = _Counts(), None
        if request.until or (with_steps and not request.final):
            parts = kept = _joined([(batch, groups.astype(np.int32)) for batch, groups in parts])
        if request.until and kept:
            parts = kept = _cut_at_targets(request, kept, list(names))
        for batch, groups in parts:
            counter.add(batch, groups)
        names = list(names)
        cohort = cls(request, names, counter.totals(len(names)), kept)
        cohort._check_possible()
        return cohort

    def _check_possible(self) -> None:
        for names, steps in self.ends():
            for row in np.flatnonzero(~steps.posterior.possible.any(axis=1))[:1].tolist():
                group = self.names.index(names[row])
                with _in_group(names[row]):
                    batches = self._batches[group] if self.parts else [self.totals[group : group + 1]]
                    list(possible_draws(self.request.prior, batches))

    @cached_property
    def _batches(self) -> list[list[Batch]]:
        return _sorted_out(self.parts or (), len(self.names))

    def ends(self) -> Iterator[tuple[Sequence[str], SeparateSteps]]:
        """Where the groups end up: a row for each. They are worked out together, a block of them at a time."""
        for some in blocks_of(len(self.names), len(self.request.hypotheses)):
            yield self.names[some], SeparateSteps.of(self.request.prior, self.totals[some])

    def blocks(self) -> Iterator[Block] | None:
        """The steps of every group, if they can be worked out together."""
        if self.parts is None or self.request.final:
            return starmap(_final_block, self.ends())
        draws = _short_runs(self.request.prior, self.parts) if self.request.every == 1 else None
        return starmap(self._block, blocks_of_runs(self.request.prior, draws, len(self.names))) if draws else None

    def _block(self, groups: slice, draws: Runs) -> Block:
        steps = SeparateSteps.of(self.request.prior, draws) if len(draws) else None
        sizes = np.bincount(draws.runs - groups.start, minlength=groups.stop - groups.start)
        return Block(self.names[groups], sizes.tolist(), steps)

    @cached_property
    def poor_fits(self) -> np.ndarray:
        """For each group, whether no hypothesis fits its draws."""
        return np.concatenate(
            [poor_fits(steps.beliefs, cast(SeparateTallies, steps.batch)) for _, steps in self.ends()]
        )

    def runs(self, detail: int = 0) -> Iterator[tuple[str, Iterable[Steps | Result]]]:
        """Each group as `run_steps` gives a run."""
        blocks = None if detail and self.parts is not None else self.blocks()
        if blocks is None:
            for name, batches in zip(self.names, self._batches, strict=True):
                yield name, run_steps(self.request, batches, detail=detail)
            return
        for names, sizes, steps in blocks:
            for name, size, stop in zip(names, sizes, accumulate(sizes), strict=True):
                own = [steps.of_one_run(slice(stop - size, stop))] if steps and size else []
                belief = own[0].after if own else self.request.prior
                in_order = self.parts is not None and size == belief.seen.total
                yield name, [*own, Result(self.request, belief, (belief.seen,) if detail else (), in_order)]


def _final_block(names: Sequence[str], steps: SeparateSteps) -> Block:
    drew = steps.draws > 0  # a group with no draws has no step
    return Block(names, drew.astype(int).tolist(), steps.of_runs(drew) if drew.any() else None)


def _short_runs(prior: Belief, parts: Sequence[Part]) -> Runs | None:
    """The steps, if they are all of one kind and the groups are short. A long group is as quick on its own."""
    if len(parts) != 1 or not isinstance(draws := parts[0][0], Runs):
        return None
    cells = np.bincount(draws.runs) * cells_a_step(prior, draws)
    return draws if cells.mean() <= CELLS / 8 and cells.max() <= 8 * CELLS else None


def _cut_at_targets(request: Request, parts: Sequence[Part], names: Sequence[str]) -> Sequence[Part]:
    prior, targets = request.prior, request.until
    if draws := _short_runs(prior, parts):
        draws = up_to_targets(prior, draws, len(names), targets)
        return [(draws, draws.runs)]
    kept: list[Part] = []
    for group, batches in enumerate(_sorted_out(parts, len(names))):
        with _in_group(names[group]):
            taken = up_to_target(prior, possible_draws(prior, batches), targets)
            kept += [(batch, np.full(len(batch), group, np.int32)) for batch in taken]
    return _joined(kept)


@contextmanager
def _in_group(name: str) -> Iterator[None]:
    try:
        yield
    except ImpossibleDraw as error:
        error.cause = f"in the group '{clip(name)}', {error.cause}"
        raise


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


def _sorted_out(parts: Sequence[Part], size: int) -> list[list[Batch]]:
    """Each group's steps, in their order."""
    found: list[list[Batch]] = [[] for _ in range(size)]
    for batch, groups in parts:
        plain, order = batch.as_one_run() if isinstance(batch, Runs) else batch, groups.argsort(kind="stable")
        present, starts = np.unique(groups[order], return_index=True)
        for group, steps in zip(present.tolist(), np.split(order, starts[1:]), strict=True):
            found[group].append(plain[steps])
    return found


def _joined(parts: Sequence[Part]) -> Sequence[Part]:
    """Steps that are all single draws, or all tallies of the same outcomes, become one part, sorted by group."""
    if not parts:
        return parts
    singles = [batch for batch, _ in parts if isinstance(batch, Draws)]
    outcomes = parts[0][0].outcomes
    tallies = [batch for batch, _ in parts if isinstance(batch, Tallies) and np.array_equal(batch.outcomes, outcomes)]
    if len(parts) not in (len(singles), len(tallies)):
        return parts
    groups = np.concatenate([groups for _, groups in parts])
    order = groups.astype(np.min_scalar_type(groups.max())).argsort(kind="stable")  # 16 bits sort ten times as fast
    groups = groups[order]
    if singles:
        draws = Draws.of(np.concatenate([batch.outcomes[batch.codes] for batch in singles]))
        return [(DrawsInRuns(draws[order], groups), groups)]
    counts = np.concatenate([batch.counts for batch in tallies])
    return [(TalliesInRuns(Tallies(outcomes, counts[order]), groups), groups)]
