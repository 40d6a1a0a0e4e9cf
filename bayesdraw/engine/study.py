"""The same experiment over and over: how many draws it takes, and how often it ends wrong."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import CallError
from . import logs
from .bayes import Belief
from .crowds import Crowd, Probability, Trials, World
from .states import States
from .stopping import Rule

LEVELS = ("0.25", "0.5", "0.75", "0.9", "0.99")
TRIALS, FEWEST_TRIALS = 10_000, 100  # when the number is left to us

# Work is counted in cells, not seconds, so that every machine chooses alike. A cell takes about 15 ns.
_EXACT_WORK, _SIMULATED_WORK = 3e8, 2.5e8
_WORK_A_DRAW = 12_000
_MOST_CELLS = 2**22  # at one draw; this bounds the memory
_PATIENCE = 10  # how many times over the fewest trials may run, before the study is refused


class Design(NamedTuple):
    first: Belief
    world: World
    rule: Rule | None  # None if every experiment takes all its draws
    cap: int


class Study:
    """The totals of some experiments. Its properties are shares of them all."""

    def __init__(self, design: Design, trials: int | None = None, seed: int | None = None) -> None:
        self.design, self.trials, self.seed = design, trials, seed
        self.judged = design.world.hidden is None or design.world.truth is not None  # whether there is a truth
        self.totals = np.zeros(len(design.first.hypotheses))  # decided for each hypothesis
        self.by_draw = np.zeros((3, 0))  # at each draw: making it, deciding, and deciding rightly
        self.capped = self.hopeless = 0.0

    def add(self, by_draw: list[tuple[float, float, float]]) -> None:
        rows = np.array(by_draw).reshape(-1, 3).T
        self.by_draw = np.pad(self.by_draw, [(0, 0), (0, max(rows.shape[1] - self.by_draw.shape[1], 0))])
        self.by_draw[:, : rows.shape[1]] += rows

    def share(self, total: np.ndarray | float) -> np.ndarray:
        return np.clip(np.divide(total, self.trials or 1), 0, 1)

    @cached_property
    def curves(self) -> np.ndarray:
        """Decided, right and wrong by each draw; without a rule, had it ended at that draw."""
        decided, right = self.by_draw[1:].cumsum(axis=1) if self.design.rule else self.by_draw[1:]
        return self.share(np.array([decided, right, decided - right]))

    def _at_end(self, curve: int) -> float:
        ended = self.curves.shape[1] and (self.design.rule or self.curves.shape[1] == self.design.cap)
        return float(self.curves[curve, -1]) if ended else 0.0

    @property
    def decided(self) -> np.ndarray:
        return self.share(self.totals)

    @property
    def undecided(self) -> float:
        """What was dropped as negligible counts here. Below that allowance, so does rounding, and it is 0."""
        return rest if (rest := 1 - self._at_end(0)) > 1e-11 or self.capped else 0.0

    @property
    def right(self) -> float | None:
        return self._at_end(1) if self.judged else None

    @property
    def wrong(self) -> float | None:
        return self._at_end(2) if self.judged else None

    @property
    def mean(self) -> float:
        return round(float(self.by_draw[0].sum()) / (self.trials or 1), 10)

    @property
    def quantiles(self) -> dict[str, int | None]:
        decided = self.curves[0] if self.design.rule else np.array([self._at_end(0)])
        start = 1 if self.design.rule else self.design.cap
        places = decided.searchsorted(np.array(LEVELS, float) - 1e-11).tolist()
        return {level: start + at if at < len(decided) else None for level, at in zip(LEVELS, places, strict=True)}

    def error(self, share: float) -> float:
        """The standard error of a share. What never happened, or always, gets that of happening once."""
        return math.sqrt(max(share * (1 - share), 1 / self.trials) / self.trials) if self.trials else 0.0

    @property
    def mean_error(self) -> float:
        making = self.share(self.by_draw[0])
        square = making @ (2 * np.arange(len(making)) + 1)
        return math.sqrt(max(square - self.mean**2, 0) / self.trials) if self.trials else 0.0


class _TooMuch(Exception):
    pass


# Told the states after each draw, the share of experiments still running, and the work of that draw.
Watcher = Callable[[States, float, float], None]


def _follow(study: Study, crowd: Crowd, watch: Watcher) -> None:
    """Take a crowd through the draws, adding what becomes of it to the study."""
    first, world, rule, cap = study.design
    hypotheses, states, size = first.hypotheses, States.at_first(first), crowd.mass.sum()
    urns = hypotheses.urns
    log_chances = logs.of_ratio(urns.amounts(world.outcomes), urns.total) if hypotheses.replacement else None
    by_draw = []
    while states.draws < cap and len((pairs := crowd.draw(states))[0]):
        states, child = states.after(*pairs, log_chances)
        crowd.move(child, len(states))
        making, (deciding, shares), ended = crowd.mass.sum(), states.verdicts(rule), states.hopeless()
        decided = crowd.mass[deciding] @ shares
        if world.hidden:
            right = 0.0 if world.truth is None else decided[world.truth]
        else:
            right = crowd.right(states, deciding, shares) if len(deciding) else 0.0
        by_draw.append((making, decided.sum(), right))
        study.hopeless += crowd.mass.sum(where=ended)
        if rule or states.draws == cap:
            study.totals += decided
            ended[deciding] = True
        if ended.any():
            crowd.stop(ended)
        work = _WORK_A_DRAW + len(states) * (len(hypotheses) * (1 + (log_chances is None)) + len(world.outcomes))
        watch(states, crowd.mass.sum() / size, work + 5 * len(child) + making / 2)
    study.capped += crowd.mass.sum() if states.draws == cap else 0
    study.add(by_draw)


class Researcher:
    """Carries out a study. `progress` is the share of it that is done, roughly."""

    def __init__(self, design: Design) -> None:
        self.design, self.progress = design, 0.0
        self._hypotheses, self._outcomes = len(design.first.hypotheses), design.first.hypotheses.urns.outcomes.size

    def _ahead(self, states: States, many_running: bool) -> int:
        """A guess at the draws still to come, so as to give up before the whole budget is spent."""
        _, world, rule, cap = self.design
        last = cap if world.replacement else min(cap, int(world.total.max()))
        return min(last - states.draws, 4 * states.draws * many_running) if rule else last - states.draws

    def computed(self) -> Study | None:
        """None if it would take too long."""
        world, cap, spent = self.design.world, self.design.cap, 0.0
        width = self._outcomes * (self._outcomes + self._hypotheses)

        def watch(states: States, running: float, work: float) -> None:
            nonlocal spent
            work += 0 if world.replacement else len(states) * self._outcomes * len(world.total) / 3
            spent += work
            ahead = self._ahead(states, running > 0.01)
            if spent + work * ahead > _EXACT_WORK or np.count_nonzero(crowd.mass) * width > 3 * _MOST_CELLS:
                raise _TooMuch
            self.progress = max(states.draws / cap, spent / _EXACT_WORK)

        study, crowd = Study(self.design), Probability(world, 1e-12 / max(cap, 1))
        try:
            _follow(study, crowd, watch)
        except _TooMuch:
            return None
        return study

    def simulated(self, trials: int | None, seed: int) -> Study:
        """Without a number of trials, as many as a few seconds allow."""
        from .streams import Purpose, stream

        study, done, spent, batch = Study(self.design, None, seed), 0, 0.0, 0
        most = min(max(_MOST_CELLS // 4 // (self._hypotheses + self._outcomes), 1), 2**17)
        wanted = trials or FEWEST_TRIALS

        def watch(states: States, running: float, work: float) -> None:
            nonlocal spent
            spent += work - _WORK_A_DRAW  # which more trials would share
            part = size * max(1 - running, states.draws / self.design.cap)
            self.progress = (done + part) / trials if trials else max(spent / _SIMULATED_WORK, (done + part) / TRIALS)
            if not trials and done < FEWEST_TRIALS:
                ahead = self._ahead(states, running > 0.5)
                expected = (spent + (work - _WORK_A_DRAW) * ahead) * wanted / (done + size)
                if expected + (states.draws + ahead) * _WORK_A_DRAW > _PATIENCE * _SIMULATED_WORK:
                    hint = "Lower --draws, use fewer hypotheses, or insist with --trials 100."
                    raise CallError("this study would take a long time", hint)

        while done < wanted:
            size = min(most, wanted - done)
            _follow(study, Trials(self.design.world, size, stream(seed, Purpose.STUDY, batch)), watch)
            done, batch = done + size, batch + 1
            if not trials and done == wanted:
                # Trials share their states, so a larger batch costs no more a trial than those so far.
                affordable = min(int(done * _SIMULATED_WORK / spent), TRIALS) // 100 * 100 if spent else TRIALS
                wanted = affordable if affordable >= min(1.5 * done, TRIALS) else done
        study.trials = done
        return study
