"""Separate runs for many groups of draws, as for --by. Each starts from the same prior."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import limits
from ..bayes import Beliefs, Steps
from ..errors import ImpossibleDraw, InputError, Place, clip
from ..model.draws import NOTHING, Batch, Draws, SeparateTallies, blocks_of
from ..numbers.probabilities import Probabilities
from .fit import poor_fits
from .request import Request
from .result import Result
from .run import run_steps
from .stopping import possible_draws, updates

Part = tuple[Batch, np.ndarray]  # some steps, and the group of each


class FinalSteps(Steps):
    """A row for each group: the one step from the prior to all of its draws."""

    batch: SeparateTallies

    @cached_property
    def prior(self) -> Probabilities:
        return self.before.posterior[None][np.zeros(len(self), int)]

    def of_group(self, row: int) -> Steps:
        one = slice(row, row + 1)
        return Steps(self.before, self.batch[one], self.likelihood_in_order[one], self.beliefs[one])


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    request: Request
    names: Sequence[str]
    totals: SeparateTallies  # a row for each group
    draws: Sequence[Sequence[Batch]] | None  # each group's steps, if their order matters

    @classmethod
    def of(cls, request: Request, parts: Iterable[Part], names: Iterable[str], with_steps: bool) -> Cohort:
        """`names` is read once the parts have ended. Raises an error if any group's draws are impossible."""
        counter, kept = _Counts(), []
        in_order = bool(request.until) or (with_steps and not request.final)
        for batch, groups in parts:
            if in_order:
                kept.append((batch, groups.astype(np.int32)))
            if not request.until:
                counter.add(batch, groups)
        names = list(names)
        draws = _sorted_out(kept, len(names)) if in_order else None
        for group, batches in enumerate(draws if draws and request.until else ()):
            with _in_group(names[group]):
                for steps in updates(request.prior, possible_draws(request.prior, batches), request.until):
                    counter.add(steps.batch, np.full(len(steps), group))
        cohort = cls(request, names, counter.totals(len(names)), draws)
        cohort._check_possible()
        return cohort

    def _check_possible(self) -> None:
        for names, steps in self.ends():
            for row in np.flatnonzero(~steps.posterior.possible.any(axis=1))[:1].tolist():
                group = self.names.index(names[row])
                with _in_group(names[row]):
                    batches = self.draws[group] if self.draws else [self.totals[group : group + 1]]
                    list(possible_draws(self.request.prior, batches))

    def ends(self) -> Iterator[tuple[Sequence[str], FinalSteps]]:
        """Where the groups end up. They are worked out together, a block of them at a time."""
        hypotheses = self.request.hypotheses
        for some in blocks_of(len(self.names), len(hypotheses)):
            tallies = self.totals[some]
            likelihood = hypotheses.urns.likelihood(NOTHING, tallies)
            beliefs = Beliefs.of(hypotheses, tallies, likelihood)
            yield self.names[some], FinalSteps(self.request.prior, tallies, likelihood, beliefs)

    @cached_property
    def poor_fits(self) -> np.ndarray:
        """For each group, whether no hypothesis fits its draws."""
        return np.concatenate([poor_fits(steps.beliefs, steps.batch) for _, steps in self.ends()])

    def runs(self, detail: int = 0) -> Iterator[tuple[str, Iterable[Steps | Result]]]:
        """Each group as `run_steps` gives a run."""
        if self.draws is not None:
            for name, batches in zip(self.names, self.draws, strict=True):
                yield name, run_steps(self.request, batches, detail=detail)
            return
        for names, steps in self.ends():
            for row, name in enumerate(names):
                belief = steps.beliefs.at(row)
                result = Result(self.request, belief, (belief.seen,) if detail else (), in_order=False)
                yield name, [steps.of_group(row), result] if belief.seen.total else [result]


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
    """Each group's steps, in their order. Single draws are joined first, so that a group gets few batches."""
    found: list[list[Batch]] = [[] for _ in range(size)]
    for batch, groups in _joined(parts):
        order = groups.argsort(kind="stable")
        present, starts = np.unique(groups[order], return_index=True)
        for group, steps in zip(present.tolist(), np.split(order, starts[1:]), strict=True):
            found[group].append(batch[steps])
    return found


def _joined(parts: Sequence[Part]) -> Sequence[Part]:
    singles = [batch for batch, _ in parts if isinstance(batch, Draws)]
    if not parts or len(singles) < len(parts):
        return parts
    drawn = np.concatenate([batch.outcomes[batch.codes] for batch in singles])
    return [(Draws.of(drawn), np.concatenate([groups for _, groups in parts]))]
