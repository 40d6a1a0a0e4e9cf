"""Whether any hypothesis fits the draws. A posterior cannot tell: it only ranks the hypotheses that were listed."""

import math
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Beliefs
from ..model.draws import NOTHING, SeparateTallies, Tallies, Tally
from ..model.sources import AnyUrns
from ..model.urns import Urns
from ..numbers.probabilities import log2_of_sum

WEIGHTS = (1, 10, 100, 1000)
_POOR = math.log2(1000)  # by Ville's inequality, a true hypothesis is this far behind in at most 1 run of 1,000
_MOST_OUTCOMES = 10**6  # beyond this, only those that came up are searched for surprises


class Surprise(NamedTuple):
    outcome: int
    seen: int
    expected: float


class Fit(NamedTuple):
    log2_ratio: float  # the chance of the draws under urns of unknown contents, over that under the best hypothesis
    best_weight: int  # of those urns, the one that fits best

    @property
    def poor(self) -> bool:
        return self.log2_ratio >= _POOR


def check_fit(belief: Belief) -> Fit | None:
    """None with no draws, or where an `unknown` is listed."""
    if not belief.seen.total or belief.hypotheses.has_unknown:
        return None
    log2_ratios, rivals = _against_rivals(belief.as_beliefs(), belief.seen.as_step())
    return Fit(float(log2_ratios[0]), WEIGHTS[rivals[0].argmax()])


def poor_fits(beliefs: Beliefs, seen: SeparateTallies) -> np.ndarray:
    """`check_fit` for the ends of many runs at once: whether each is poor."""
    if beliefs.hypotheses.has_unknown:
        return np.zeros(len(beliefs), bool)
    return _against_rivals(beliefs, seen)[0] >= _POOR


def _against_rivals(beliefs: Beliefs, seen: Tallies) -> tuple[np.ndarray, np.ndarray]:
    """For each belief and its draws: the log of the ratio, and that of each rival urn's likelihood."""
    hypotheses = beliefs.hypotheses
    rivals = np.zeros((len(seen), len(WEIGHTS)))
    for own in hypotheses.outcomes.by_source:
        some = slice(*seen.outcomes.searchsorted([own.start, own.stop]))
        part = type(seen)(seen.outcomes[some] - own.start, seen.counts[:, some])
        rivals += Urns.of_unknown_contents(len(own), WEIGHTS).likelihood(NOTHING, part).log2
    best = beliefs.likelihood_so_far.log2.max(axis=1, where=hypotheses.prior.logs.positive, initial=-np.inf)
    return log2_of_sum(rivals) - math.log2(len(WEIGHTS)) - best, rivals


def surprises(urn: AnyUrns, seen: Tally, most: int) -> list[Surprise]:
    """The outcomes whose counts lie furthest from what this urn expects, in standard deviations."""
    few = urn.outcomes.size <= _MOST_OUTCOMES
    parts = list(map(np.array, urn.outcomes.by_source)) if few else [seen.outcomes]
    outcomes = np.concatenate(parts)
    counts = seen.count(outcomes)
    expected = np.concatenate([seen.count(own).sum() * urn.holding(own).chances.floats()[:, 0] for own in parts])
    distance = abs(counts - expected) / np.sqrt(np.maximum(expected, 1e-300))
    furthest = np.argsort(-distance, kind="stable")[:most]
    return [
        Surprise(int(outcomes[i]), int(counts[i]), expected[i]) for i in furthest if distance[i] >= distance.max() / 2
    ]
