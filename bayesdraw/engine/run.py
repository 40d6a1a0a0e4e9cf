"""A run: draws -> stop -> group -> steps -> result."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import cast

import numpy as np

from ..bayes import Belief, Steps
from ..model.draws import NOTHING, Batch, Tally
from ..numbers.randomness import Purpose, stream
from .comparing import first_reaching
from .grouping import History, grouped
from .request import Request
from .result import Result
from .skipping import up_to_target
from .stopping import possible_draws, updates


def run_steps(
    request: Request, batches: Iterable[Batch], start: Belief | None = None, detail: int = 0
) -> Iterator[Steps | Result]:
    """Yield the steps as they become known, and last the result.

    `start` is a belief to go on from, in place of the prior. `detail` is how closely the history follows the draws.
    """
    belief, history = start or request.prior, History(detail)
    draws = possible_draws(belief, batches)
    blocks = updates(belief, draws, request.until)
    if request.every > 1:
        if request.until:  # the targets are checked after every draw, though only whole groups are shown
            draws = up_to_target(belief, draws, request.until)
        blocks = updates(belief, grouped(map(history.add, draws), request.every))
    for steps in blocks:
        if request.every == 1:
            history.add(steps.batch)
        belief = steps.after
        yield steps
        del steps  # with a million hypotheses, its columns would take room from the summary
    yield Result(request, belief, history.tallies(), history.in_order)


def finish(parts: Iterable[Steps | Result]) -> tuple[list[Steps], Result]:
    """All that a run yields."""
    *steps, result = parts
    return cast(list[Steps], steps), cast(Result, result)


def with_hidden_urn(request: Request) -> Request:
    """If none was named, the seed picks a hypothesis by the file's prior, whatever prior the call gives."""
    return request if request.hidden else with_picked_urn(request, NOTHING)


def with_picked_urn(request: Request, seen: Tally) -> Request:
    """Picked by the posterior after these draws, from the file's prior if that allows them."""
    written = request.scenario.require_hypotheses()
    belief = request.prior if written is request.hypotheses and not seen.total else Belief.of(written, seen)
    if not belief.posterior.possible.any():
        belief = Belief.of(request.hypotheses, seen)
    key = (Purpose.TRUTH, seen.total) if seen.total else (Purpose.TRUTH,)
    rows, word = np.flatnonzero(belief.posterior.possible), int(stream(request.seed, *key).random_raw())
    return request.hiding(int(rows[first_reaching(belief, rows, Fraction(2 * word + 1, 2**65))]))
