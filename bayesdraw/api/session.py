"""`step`: a run that grows an entry at a time, and can take entries back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..bayes import Belief, Steps
from ..engine.request import ALL, Request
from ..engine.result import Result
from ..engine.run import finish, run_steps, with_hidden_urn, with_picked_urn
from ..engine.skipping import up_to_target
from ..engine.stopping import possible_draws
from ..errors import InputError
from ..model.draws import NOTHING, Batch, Draws, Tally, total_of
from ..model.scenario import Scenario
from ..model.sourced import SourcedOutcomes
from ..reading.arguments import Note
from .options import Options, make_request, set_aside

MOST_TABLES = 20  # an entry of more steps than this gets one table for them all
_MOST_DRAWS = 10**8  # in one entry; every draw is kept, for undo and save


class Entry(NamedTuple):
    """Where things stand after an entry. A belief is not kept, since the counts give it back."""

    request: Request  # with the hidden urn
    batches: tuple[Batch, ...] = ()  # what this entry added; none for a reset
    seen: Tally = NOTHING
    real: Tally = NOTHING
    given: Tally = NOTHING  # the draws up to the last real one that the hidden urn would not have made itself
    played: int = 0  # steps of the file's `observed`


class Session:
    def __init__(self, scenario: Scenario, options: Options, note: Note) -> None:
        options._replace(from_=None).check_one_kind()
        request = make_request(scenario, options, note, simulating=not options.has_draws)
        self._named = request.hidden is not None
        self.belief, self._entries = request.prior, [Entry(with_hidden_urn(request))]
        self._script = () if options.truth is not None or options.has_draws else scenario.observed or ()
        if options.truth is not None:
            set_aside(scenario, note)

    @property
    def request(self) -> Request:
        return self._entries[-1].request

    @property
    def mixes(self) -> bool:
        """Whether real and simulated draws can stand side by side. That must not depend on which urn is hidden."""
        return not (self.request.hypotheses.urns.removes or self.request.scenario.add < 0)

    @property
    def resumes_alike(self) -> bool:
        """Whether these draws, given back with this seed, lead to the same hidden urn."""
        return self._named or not self._entries[-1].given.total

    @property
    def strays(self) -> list[int]:
        """The outcomes of real draws that the hidden urn could not have given."""
        real, hidden = self._entries[-1].real.outcomes.tolist(), self.request.hidden_urn
        return [outcome for outcome in real[:1000] if not hidden.first_chance(outcome).top.any()]

    @property
    def scripted(self) -> int:
        """How many of the file's `observed` steps are still to be played."""
        return sum(map(len, self._script)) - self._entries[-1].played

    @property
    def simulated(self) -> bool:
        return self.belief.seen.total > self._entries[-1].real.total

    def observe(self, batches: Iterable[Batch]) -> list[Steps]:
        """Enter real draws. They all count, even past a target."""
        return self._enter(list(batches), real=True)

    def draw(self, count: int, source: int | None = None) -> list[Steps]:
        """Enter the file's next observed steps while there are any, and else draws from the hidden urn."""
        if self.scripted and source is None:
            batches = self._up_to_target(_cut(self._script, self._entries[-1].played, count))
            return self._enter(batches, real=True, played=sum(map(len, batches)))
        if count > _MOST_DRAWS:
            raise InputError(f"one entry is limited to {_MOST_DRAWS:,} draws", "`bayesdraw run --final` has no limit.")
        if self._entries[-1].real.total:
            self._check_mix()
        turns = self.request.turns(self.belief.seen.total) if source is None else np.array([source])
        if not (batches := self._up_to_target(self._simulate(count, turns))):
            raise InputError("the hidden urn is empty", "Type reset to put the balls back, or quit.")
        return self._enter(batches, real=False)

    def _up_to_target(self, batches: Iterable[Batch]) -> list[Batch]:
        if not self.request.until:
            return list(batches)
        return list(up_to_target(self.belief, possible_draws(self.belief, batches), self.request.until))

    def _check_mix(self) -> None:
        if not self.mixes:
            raise InputError(
                "without replacement, real and simulated draws cannot mix", "Keep to one kind, or type reset."
            )

    def _simulate(self, count: int, turns: np.ndarray) -> Iterator[Draws]:
        request = self.request
        return request.hidden_urn.simulate(request.seed, count, self.belief.seen, self._entries[-1].given, turns)

    def _are_its_own(self, batches: list[Batch]) -> bool:
        """Whether the hidden urn would have made these draws next, as it does for a saved lesson."""
        tally, singles = total_of(batches), [batch for batch in batches if isinstance(batch, Draws)]
        if (
            len(singles) < len(batches)
            or tally.total > _MOST_DRAWS
            or (self._entries[-1].given.total and not self.mixes)
        ):
            return False
        outcomes, turns = self.request.hypotheses.outcomes, np.zeros(1, int)
        if isinstance(outcomes, SourcedOutcomes) and singles:
            turns = np.concatenate([outcomes.source_of[draws.outcomes].take(draws.codes) for draws in singles])
        return list(total_of(self._simulate(tally.total, turns)).items()) == list(tally.items())

    def _enter(self, batches: list[Batch], real: bool, played: int = 0) -> list[Steps]:
        every = ALL if sum(map(len, batches)) > MOST_TABLES else 1
        steps, result = finish(run_steps(replace(self.request, every=every, until=()), batches, self.belief))
        last, seen = self._entries[-1], result.belief.seen
        entry = last._replace(batches=tuple(batches), seen=seen, played=last.played + played)
        if real:
            if self.simulated:
                self._check_mix()
            entry = entry._replace(real=last.real + total_of(batches))
            if not self._are_its_own(batches):  # then they are evidence about the urn, so it is picked again
                entry = entry._replace(
                    given=seen, request=last.request if self._named else with_picked_urn(last.request, seen)
                )
        self.belief = result.belief
        self._entries.append(entry)
        return steps

    def undo(self) -> None:
        if len(self._entries) == 1:
            raise InputError("there is nothing to undo")
        self._entries.pop()
        self.belief = Belief.of(self.request.hypotheses, self._entries[-1].seen)

    def reset(self) -> None:
        self._entries.append(self._entries[0])
        self.belief = self.request.prior

    def batches(self) -> list[Batch]:
        """The draws that stand."""
        start = max(place for place, entry in enumerate(self._entries) if not entry.batches)
        return [batch for entry in self._entries[start:] for batch in entry.batches]

    def so_far(self, secret: bool = False) -> Request:
        """The request of which those draws would be the run. With `secret`, it leaves out the hidden urn."""
        request = replace(self.request, until=(), real_draws=self._entries[-1].real.total)
        return request if self.simulated and not secret else request.without_urn()

    def result(self, detail: int = 0, secret: bool = False) -> Result:
        """With a `detail`, it has a history for charts."""
        return Result(self.so_far(secret), self.belief).with_history(self.batches() if detail else (), detail)


def _cut(batches: Iterable[Batch], start: int, count: int) -> Iterator[Batch]:
    """So many steps, from this one on."""
    for batch in batches:
        if count > 0 and start < len(batch):
            yield batch[start : start + count]
            count -= len(batch) - start
        start = max(start - len(batch), 0)
