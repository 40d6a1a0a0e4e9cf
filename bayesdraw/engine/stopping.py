"""Where draws end: at one that no hypothesis allows, or at a target."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from ..bayes import Belief, Beliefs, Steps, update
from ..errors import ImpossibleDraw, clip
from ..model.draws import CELLS, NOTHING, Batch, Tally
from ..model.groups import Group
from ..model.sources import AnyUrns
from ..numbers.probabilities import across
from .comparing import compare, group_reaches, reach
from .request import Target


def possible_draws(belief: Belief, batches: Iterable[Batch]) -> Iterator[Batch]:
    """Pass the draws on. At one that every hypothesis rules out, raise an error that names it."""
    urns, seen, possible = belief.hypotheses.urns, belief.seen, belief.posterior.possible

    def left_by(batch: Batch) -> np.ndarray:
        return np.asarray(possible & urns.could_give(seen, batch.tally))

    def first_impossible(batch: Batch) -> int:
        return bisect_left(range(len(batch)), True, key=lambda step: not left_by(batch[: step + 1]).any())

    for batch in batches:
        left = left_by(batch)
        if not left.any():
            step = first_impossible(batch)
            yield batch[:step]
            raise _impossible(urns, seen + batch[:step].tally, batch.at(step))
        seen, possible = seen + batch.tally, left
        yield batch


def _impossible(urns: AnyUrns, seen: Tally, tally: Tally) -> ImpossibleDraw:
    label = urns.outcomes.label
    if tally.total == 1:
        what = f"draw {seen.total + 1:,} ({clip(label(int(tally.outcomes[0])))})"
    else:
        counts = ", ".join(f"{label(outcome)}={count}" for outcome, count in tally.items())
        what = f"the tally of draws {seen.total + 1:,} to {seen.total + tally.total:,} ({clip(counts)})"
    each_once = Tally((seen + tally).outcomes, np.minimum((seen + tally).counts, 1))
    if not urns.could_give(NOTHING, tally).any():
        why = "no hypothesis allows it"
    elif urns.could_give(NOTHING, seen + tally).any():
        why = "only hypotheses with a prior of 0 allow it"
    elif urns.could_give(NOTHING, each_once).any():
        why = "after the earlier draws, no urn that is still possible has enough of it left"
    else:
        why = "the earlier draws ruled out every hypothesis that allows it"
    return ImpossibleDraw(f"{what} is impossible: {why}", "Check the draws, or add a hypothesis that allows them.")


def verdict_groups(targets: Sequence[Target]) -> list[Group]:
    """A verdict is for a hypothesis or for one of these groups. Their columns follow those of the hypotheses."""
    return list(
        {target.subject.condition: target.subject for target in targets if isinstance(target.subject, Group)}.values()
    )


def decide(beliefs: Beliefs, targets: Sequence[Target]) -> tuple[np.ndarray, np.ndarray]:
    """Which beliefs meet a target, and for each of those, a mask of the most probable verdicts that do."""
    deciding, winners = _decide_hypotheses(beliefs, [t for t in targets if not isinstance(t.subject, Group)])
    if not (groups := verdict_groups(targets)):
        return deciding, winners
    size = len(beliefs.hypotheses)
    reached = np.zeros((size + len(groups), len(beliefs)), bool).T
    reached[deciding, :size] = winners
    for column, group in enumerate(groups, size):
        reached[:, column] = group_reaches(beliefs, group, _lowest_level(targets, group))
    deciding = np.flatnonzero(across(np.logical_or, reached))
    winners = reached[deciding]
    if len(several := np.flatnonzero(winners.sum(axis=1) > 1)):
        some = beliefs[deciding[several]]
        of_groups = (group.weigh(some.seen, some.posterior)[0].value for group in groups)
        scores = np.column_stack([some.posterior.value, *of_groups]) * winners[several]
        error = beliefs.hypotheses.urns.rounding(beliefs.seen.most_draws)
        winners[several] &= scores >= scores.max(axis=1, keepdims=True) - error
    return deciding, winners


def stops(beliefs: Beliefs, targets: Sequence[Target]) -> np.ndarray:
    """Which of these beliefs end a run that has more draws to come."""
    deciding = decide(beliefs, targets)[0]
    for outcomes in (own for target in targets for own in target.awaited):
        deciding = deciding[beliefs.seen.count(np.array(outcomes))[deciding] > 0]
    return deciding


def _lowest_level(targets: Sequence[Target], subject: int | Group) -> Fraction:
    if isinstance(subject, int):
        return min(target.level for target in targets if target.subject in (None, subject))
    return min(t.level for t in targets if isinstance(t.subject, Group) and t.subject.condition == subject.condition)


def _decide_hypotheses(beliefs: Beliefs, targets: Sequence[Target]) -> tuple[np.ndarray, np.ndarray]:
    posterior, rows = beliefs.posterior.value, np.arange(len(beliefs.hypotheses))
    reached = np.zeros_like(posterior, bool)
    for target in targets:
        candidates = posterior >= 0.999 * float(target.level)  # all that rounding leaves a chance
        if target.subject is not None:
            candidates &= rows == target.subject
        if candidates.any():
            near = np.flatnonzero(across(np.logical_or, candidates))
            winners = _most_probable(beliefs, near, candidates[near])
            one_of_them = rows == winners.argmax(axis=1, keepdims=True)
            reached[near] |= winners & reach(beliefs[near], one_of_them, target.level)[:, None]
    deciding = np.flatnonzero(across(np.logical_or, reached))
    return deciding, _most_probable(beliefs, deciding, reached[deciding])


def _most_probable(beliefs: Beliefs, which: np.ndarray, among: np.ndarray) -> np.ndarray:
    return among if np.count_nonzero(among) == len(which) else np.equal(compare(beliefs[which], among=among), 0)


def target_reached(belief: Belief, targets: Sequence[Target]) -> Target | None:
    """The most probable hypothesis or group that meets a target, with the lowest level that was set for it."""
    if not (targets and belief.seen.total):
        return None
    deciding, winners = decide(belief.as_beliefs(), targets)
    if not len(deciding):
        return None
    column, size = int(winners.argmax()), len(belief.hypotheses)
    subject = column if column < size else verdict_groups(targets)[column - size]
    return Target(subject, _lowest_level(targets, subject))


def updates(belief: Belief, batches: Iterable[Batch], targets: Sequence[Target] = ()) -> Iterator[Steps]:
    """`update` for a block of steps at a time, up to the first step that meets a target."""
    most = max(CELLS // len(belief.hypotheses), 1)
    size = min(64, most) if targets else most  # short at first, since most runs stop early
    for batch in batches:
        start = 0
        while start < len(batch):
            steps = update(belief, batch if len(batch) <= size and not start else batch[start : start + size])
            if targets and len(deciding := stops(steps.beliefs, targets)):
                yield steps[: deciding[0] + 1]
                return
            yield steps
            belief, start, size = steps.after, start + size, min(2 * size, most)
