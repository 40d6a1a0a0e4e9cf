"""Comparing posteriors with each other and with thresholds. Every leader, top row, stop and quantile is decided here.

Floats decide wherever they differ by more than their rounding error, and exact weights decide the rest. Where those
weights would be too long to work out, values within the rounding error count as equal.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from .. import limits
from ..bayes import Belief, Beliefs
from ..errors import TooLong
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..numbers.probabilities import across, log2_of, log2_of_sum
from ..numbers.rationals import Rationals
from .exact import exact_weights

_TIE_DIGITS = 5_000_000  # for all the hypotheses in a tie together
_TIE_GROUP_DIGITS = 10_000  # for the integral of an unknown chance
_TIE_ROWS = 100_000
_SHORT_BITS = 16


def _settle(belief: Belief, rows: np.ndarray) -> np.ndarray | None:
    """The exact weights of these possible rows, or None if they are out of reach."""
    with suppress(TooLong):
        if len(rows) <= _TIE_ROWS:
            return exact_weights(belief, rows, min(limits.EXACT_DIGITS, _TIE_DIGITS / len(rows)))
    return None


def compare(beliefs: Beliefs, place: int = 1, among: np.ndarray | None = None) -> np.ndarray:
    """Set each hypothesis against the one in this place, counted from the most probable: 1 above, 0 tied, -1 below."""
    hypotheses = beliefs.hypotheses
    log2 = beliefs.posterior.log2 if among is None else np.where(among, beliefs.posterior.log2, -np.inf)
    edge = across(np.maximum, log2) if place == 1 else np.partition(log2, -place)[:, -place, None]
    error = 2 * hypotheses.urns.rounding(beliefs.seen.most_draws)
    side: np.ndarray = (log2 > edge + error).view(np.int8) - (log2 < edge - error).view(np.int8)
    near = (side == 0) & (edge > -np.inf)
    doubtful = across(np.add, near.astype(np.int32))[:, 0] > 1
    if len(beliefs) > 1 and doubtful.any() and _written_short(hypotheses):
        doubtful &= (near & (log2 != edge)).any(axis=1)
    for index in np.flatnonzero(doubtful).tolist():
        rows = np.flatnonzero(near[index])
        if (weights := _settle(beliefs.at(index), rows)) is not None:
            above = np.count_nonzero(side[index] > 0)
            side[index, rows] = np.sign(weights - np.sort(weights)[above - place])
    return side


def _written_short(hypotheses: Hypotheses) -> bool:
    """With numbers this short, logs that agree to the last bit are a tie. That spares working out thousands of ties."""
    return max(hypotheses.prior.bits, hypotheses.urns.bits) <= _SHORT_BITS


def leaders(belief: Belief, among: np.ndarray | None = None) -> np.ndarray:
    """The rows that are tied for first."""
    return np.flatnonzero(compare(belief.as_beliefs(), 1, among)[0] == 0)


def top_rows(beliefs: Beliefs, count: int) -> np.ndarray:
    """For each belief, the rows of the most probable so many, in the file's order. Of equals, the earlier are taken."""
    size = len(beliefs.hypotheses)
    if size <= count:
        return np.broadcast_to(np.arange(size), (len(beliefs), size))
    return np.sort(np.argsort(-compare(beliefs, count), kind="stable")[:, :count])


def reach(beliefs: Beliefs, members: np.ndarray, level: Fraction) -> np.ndarray:
    """For each belief and its row of members: whether together they have a posterior of at least this level."""
    error = beliefs.hypotheses.urns.rounding(beliefs.seen.most_draws)
    share = across(np.add, beliefs.posterior.value * members)[:, 0]
    reached = share >= float(level) * (1 - error)
    close = np.flatnonzero(reached & (share <= float(level) * (1 + error)))
    if len(close):
        some, members = beliefs[close], members[close]
        inside, outside = (log2_of_sum(np.where(side, some.posterior.log2, -np.inf)) for side in (members, ~members))
        reached[close] = _odds_reach(some, inside, outside, level, lambda index, exact: exact[members[index]].sum())
    return reached


def group_reaches(beliefs: Beliefs, group: Group, level: Fraction) -> np.ndarray:
    """For each belief: whether the group reaches the level."""
    least, most = group.bounds(beliefs.seen, beliefs.posterior.value)
    reached: np.ndarray = least > float(level)
    if len(close := np.flatnonzero(~reached & (most >= float(level)))):
        some = beliefs[close]

        def exactly(index: int, posterior: Rationals) -> Fraction | None:
            return group.exact(some.seen.at(index), posterior, _TIE_GROUP_DIGITS)

        inside, outside = group.weigh(some.seen, some.posterior)
        reached[close] = _odds_reach(some, inside.log2, outside.log2, level, exactly)
    return reached


def _odds_reach(
    beliefs: Beliefs,
    inside: np.ndarray,
    outside: np.ndarray,
    level: Fraction,
    exactly: Callable[[int, Rationals], Fraction | None],
) -> np.ndarray:
    """In odds, a float can tell a posterior from 1. `exactly` gives a belief's share from its exact posterior."""
    if level == 1:
        return np.asarray((outside == -np.inf) & (inside > -np.inf))
    error = 4 * beliefs.hypotheses.urns.rounding(beliefs.seen.most_draws)
    margin = inside - np.maximum(outside, -1e300) - log2_of(level / (1 - level))
    reached: np.ndarray = margin >= -error
    for index in np.flatnonzero(abs(margin) <= error).tolist():
        belief = beliefs.at(index)
        rows = np.flatnonzero(belief.posterior.possible)
        if (weights := _settle(belief, rows)) is not None:
            posterior = Rationals(weights, weights.sum(keepdims=True)).scattered(rows, len(beliefs.hypotheses))
            with suppress(TooLong):
                if (share := exactly(index, posterior)) is not None:
                    reached[index] = share >= level
    return reached


def first_reaching(belief: Belief, order: np.ndarray, level: Fraction) -> int:
    """Add up the posteriors in this order of all possible rows. Gives the place at which they reach the level."""
    if level in (0, 1):
        return int(level) * (len(order) - 1)
    error = belief.hypotheses.urns.rounding(belief.seen.total)
    posterior = belief.posterior.value[order]
    if level <= 0.5:
        earliest, latest = posterior.cumsum().searchsorted(float(level) * np.array([1 - error, 1 + error]))
    else:  # from the far end, where a float can tell a level from 1
        beyond = posterior[:0:-1].cumsum().searchsorted(float(1 - level) * np.array([1 + error, 1 - error]), "right")
        earliest, latest = len(order) - 1 - beyond
    weights = _settle(belief, order) if earliest < latest else None
    if weights is None:
        return int(earliest)
    return int((weights.cumsum() >= level * weights.sum()).argmax())


def credible_set(belief: Belief, mass: Fraction) -> np.ndarray:
    """The rows from the most probable down until they hold this mass, with all that tie with the last of them."""
    log2, possible = belief.posterior.log2, belief.posterior.possible
    matters = log2 > log2_of(1 - mass) - 100  # the others cannot add up to anything, so they need no sorting
    order = np.flatnonzero(matters)
    order = order[np.argsort(-log2[order], kind="stable")]
    order = np.concatenate([order, np.flatnonzero(possible & ~matters)])
    if mass == 1:
        return order
    last = first_reaching(belief, order, mass)
    near = np.flatnonzero(
        abs(log2[order] - log2[order[last]]) <= 2 * belief.hypotheses.urns.rounding(belief.seen.total)
    )
    weights = _settle(belief, order[near]) if len(near) > 1 else None
    if weights is None:
        return order[: near[-1] + 1]
    ranks = np.argsort(-weights, kind="stable")
    order[near], weights = order[near][ranks], weights[ranks]
    if weights[0] != weights[-1]:  # the floats may have had them in the wrong order
        last = int(np.clip(first_reaching(belief, order, mass), near[0], near[-1]))
    return order[: near[0] + np.count_nonzero(weights >= weights[last - near[0]])]
