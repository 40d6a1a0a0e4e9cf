"""The same experiment over and over: how many draws it takes, and how often it ends wrong."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from ..bayes import Belief
from ..errors import CallError
from ..numbers.probabilities import across
from ..numbers.randomness import Purpose, stream
from .comparing import compare
from .judging import Judge
from .methods import Exact, Method, Simulated
from .neutral import Telling
from .request import Request
from .skipping import Calm
from .states import States
from .stopping import decide, target_reached, verdict_groups

_LEVELS = ("0.25", "0.5", "0.75", "0.9", "0.99")
_MOST_TRIALS, _FEWEST_TRIALS = 10_000, 100  # when the number is left to us
_MOST_AMOUNTS = 10**7  # outcomes times hypotheses

# Work is counted in cells, not seconds, so that every machine chooses alike. A cell takes about 15 ns.
_EXACT_WORK, _SIMULATED_WORK = 3e8, 2.5e8
_WORK_A_DRAW = 12_000  # however few the states
_MOST_CELLS = 2**22  # at one draw; this bounds the memory
_PATIENCE = 10  # a study is refused if the fewest trials would take this many times the usual work


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What became of the experiments. Everything is a share of them all."""

    request: Request
    trials: int | None  # None if it was computed
    has_truth: bool  # whether its verdicts can be called right or wrong
    decided: np.ndarray  # for each verdict
    draws: np.ndarray  # 1, 2, 3 and so on; just 0 if the draws already made have decided it
    drawing: np.ndarray  # at each of those draws, those that make it
    curves: np.ndarray  # decided, right and wrong by each draw; with no target, had they all ended at that draw
    capped: float  # still running after the last draw allowed
    hopeless: float  # ended by a draw that rules out every hypothesis

    @property
    def verdicts(self) -> list[str]:
        return self.request.hypotheses.all_names + [group.condition for group in verdict_groups(self.request.until)]

    def _at_end(self, curve: int) -> float:
        ended = len(self.drawing) and (self.request.until or len(self.drawing) == self.request.draws)
        return float(self.curves[curve, -1]) if ended else 0.0

    @property
    def undecided(self) -> float:
        """This includes what was dropped as negligible. If that and rounding are all there is, it is 0."""
        rest = 1 - self._at_end(0)
        return rest if rest > 1e-11 or self.capped else 0.0

    @property
    def right(self) -> float | None:
        return self._at_end(1) if self.has_truth else None

    @property
    def wrong(self) -> float | None:
        return self._at_end(2) if self.has_truth else None

    @property
    def mean(self) -> float:
        return round(float(self.drawing.sum()), 10)

    @property
    def quantiles(self) -> dict[str, int | None]:
        decided = self.curves[0] if self.request.until else np.array([self._at_end(0)])
        start = int(self.draws[:1].sum()) if self.request.until else len(self.drawing)
        places = decided.searchsorted(np.array(_LEVELS, float) - 1e-11).tolist()
        return {level: start + at if at < len(decided) else None for level, at in zip(_LEVELS, places, strict=True)}

    def error(self, share: float) -> float:
        """The standard error of a share. What never happened, or always did, gets that of happening once."""
        return math.sqrt(max(share * (1 - share), 1 / self.trials) / self.trials) if self.trials else 0.0

    @property
    def standard_errors(self) -> dict[str, float]:
        shares = {"right": self.right, "wrong": self.wrong, "undecided": self.undecided}
        errors = {name: self.error(share) for name, share in shares.items() if share is not None}
        variance = self.drawing @ (2 * np.arange(len(self.drawing)) + 1) - self.mean**2
        return errors | {"mean": math.sqrt(max(variance, 0) / self.trials) if self.trials else 0.0}


class _Progress(NamedTuple):
    draws: int
    states: int
    running: float  # the share of the experiments
    work: float  # of this draw, beyond _WORK_A_DRAW


class _Totals:
    """Adds up what becomes of experiments, a batch at a time."""

    def __init__(self, request: Request, telling: Telling | None = None) -> None:
        """With `telling`, the draws that it follows are only those of these outcomes."""
        hypotheses = request.hypotheses
        if len(hypotheses) * hypotheses.outcomes.size > _MOST_AMOUNTS:
            cause = f"hypotheses times outcomes is past a study's limit of {_MOST_AMOUNTS:,}"
            raise CallError(cause, "Use fewer hypotheses, or merge outcomes with seen_as.")
        self._request, self.cap = request, request.draws
        self._judge = Judge(request)
        self._start = Belief.of(hypotheses, request.so_far) if request.so_far.total else request.prior
        self.already_decided = target_reached(self._start, request.until) is not None
        self._decided = np.zeros(len(hypotheses) + len(self._judge.groups))
        self._by_draw: list[np.ndarray] = []  # at each draw: making it, deciding, and deciding rightly
        self._capped = self._hopeless = 0.0
        self._telling = telling
        self._endings: list[np.ndarray] = []  # at each telling draw: the hopeless, and then each verdict

    def follow(self, method: Method, calm: Calm | None = None) -> Iterator[_Progress]:
        """Take the experiments through their draws. With `calm`, states far from every target are not weighed."""
        request, hypotheses, size = self._request, self._request.hypotheses, method.mass.sum()
        states = States.at_start(self._start)
        if self.already_decided:
            self._record(method, states, 1)
            return
        turns = cycle(np.array(hypotheses.outcomes.by_source[turn]) for turn in request.turns(request.first_turn))
        cells_a_state = len(hypotheses) * hypotheses.urns.cost + hypotheses.outcomes.size
        cells_a_state += sum(group.cost for group in self._judge.groups)
        cells_a_state *= 3 if calm else 1  # its belief is made afresh, and then tested for calm
        for draws in range(1, self.cap + 1):
            state, outcome = method.draw(next(turns), states)
            if not len(state):
                return
            states, child = states.after(state, outcome, calm)
            method.move(child, len(states.counts))
            drawing = method.mass.sum()
            verdicts = self._record(method, states, draws)
            work = len(states.weighed) * cells_a_state + 5 * len(child) + drawing / 2 + verdicts * self._judge.cost
            yield _Progress(draws, len(states.counts), method.mass.sum() / size, work)
        self._capped += method.mass.sum()

    def _record(self, method: Method, states: States, draws: int) -> int:
        """Gives the number of states that decide."""
        if draws > len(self._by_draw):
            self._by_draw.append(np.zeros(3))
        self._by_draw[draws - 1][0] += method.mass.sum()
        if not len(states.weighed):
            return 0
        request, beliefs, ended = self._request, states.beliefs, np.zeros(len(states.counts), bool)
        ended[states.weighed] = ~across(np.logical_or, beliefs.posterior.possible)[:, 0]
        if request.until:
            rows, winners = decide(beliefs, request.until)
        else:
            rows = np.flatnonzero(~ended)
            winners = (compare(beliefs) == 0)[rows]
        deciding, verdicts = states.weighed[rows], winners / winners.sum(axis=1, keepdims=True)  # a tie is split evenly
        decided, right = method.mass[deciding] @ verdicts, 0.0
        if len(deciding) and self._judge.has_truth:
            right = method.right(beliefs, deciding, self._judge.credit(beliefs.seen[rows], verdicts))
        self._by_draw[draws - 1][1:] += decided.sum(), right
        self._hopeless += (hopeless := method.mass.sum(where=ended))
        if self._telling:
            self._endings.append(np.append(hopeless, decided))
        if request.until or draws == self.cap:
            self._decided += decided
            ended[deciding] = True
        if ended.any():
            method.stop(ended)
        return len(deciding)

    def draws_ahead(self, draws: int, many_running: bool) -> int:
        """A guess at the draws still to come, so as to give up before all the work is spent."""
        urns = self._request.hidden or self._request.hypotheses.urns
        left = min(self.cap, urns.most_draws - self._request.so_far.total) - draws
        if not self._request.until:
            return left
        return min(left, 4 * draws) if many_running else 0

    def _put_back_neutral_draws(self, telling: Telling) -> None:
        drawing, decided, right = np.transpose(self._by_draw)
        so_far = [np.r_[drawing, self._capped], np.r_[0, decided.cumsum()], np.r_[0, right.cumsum()]]
        averages, told = telling.spread(np.column_stack(so_far), self.cap)
        running, decided, right = averages.T
        self._by_draw, self._capped = (
            list(np.column_stack([running[:-1], np.diff(decided), np.diff(right)])),
            running[-1],
        )
        before_cap = 1 - told.cumsum()[:-1]  # the chance that each telling draw comes in time
        endings = before_cap @ self._endings
        self._hopeless, self._decided = endings[0], endings[1:]

    def study(self, trials: int | None) -> Study:
        def share(total: Any) -> np.ndarray:
            return np.asarray(np.clip(np.divide(total, trials or 1), 0, 1))

        if self._telling:
            self._put_back_neutral_draws(self._telling)
        drawing, decided, right = np.reshape(self._by_draw, (-1, 3)).T
        if self._request.until:
            decided, right = decided.cumsum(), right.cumsum()
        curves = share([decided, right, decided - right])
        capped, hopeless = share([self._capped, self._hopeless]).tolist()
        draws = np.zeros(1, int) if self.already_decided else np.arange(1, len(drawing) + 1)
        decided, drawing = share(self._decided), share(drawing * (draws > 0))
        return Study(self._request, trials, self._judge.has_truth, decided, draws, drawing, curves, capped, hopeless)


def compute_study(request: Request, show: Callable[[float], None]) -> Study | None:
    """None if it would take too long. `show` is told the share of the work that is done."""
    if study := _computed(request, None, show):
        return study
    telling = Telling.of(request)
    return _computed(request, telling, show) if telling else None


def _computed(request: Request, telling: Telling | None, show: Callable[[float], None]) -> Study | None:
    totals, spent = _Totals(request, telling), 0.0
    method = Exact(request, 1e-12 / max(totals.cap, 1), telling)
    outcomes, true_urns = request.hypotheses.outcomes.size, request.hidden or request.hypotheses.urns
    for progress in totals.follow(method):
        work = _WORK_A_DRAW + progress.work + (true_urns.cost - 1) * progress.states * outcomes * len(true_urns) / 3
        spent += work
        cells = np.count_nonzero(method.mass) * outcomes * (outcomes + len(request.hypotheses))
        expected = spent + work * totals.draws_ahead(progress.draws, progress.running > 0.01)
        if expected > _EXACT_WORK or cells > 3 * _MOST_CELLS:
            return None
        show(max(progress.draws / totals.cap, spent / _EXACT_WORK))
    return totals.study(None)


def simulate_study(request: Request, trials: int | None, show: Callable[[float], None]) -> Study:
    """Without a number of trials, as many as a few seconds allow."""
    totals, hypotheses = _Totals(request), request.hypotheses
    most = min(max(_MOST_CELLS // 4 // (len(hypotheses) + hypotheses.outcomes.size), 1), 2**17)
    calm = Calm.of(hypotheses, request.until)
    wanted, done, batch = trials or _FEWEST_TRIALS, 0, 0
    spent = usual = 0.0
    while done < wanted:
        size = min(most, wanted - done)
        own_pass = _WORK_A_DRAW if size == most else 0  # past a full batch, further trials repeat the loop too
        for progress in totals.follow(Simulated(request, size, stream(request.seed, Purpose.STUDY, batch)), calm):
            work = progress.work + own_pass
            spent += work
            usual += (work - usual) / 16  # of late: it jumps whenever calm states fall due
            finished = done + size * max(1 - progress.running, progress.draws / totals.cap)
            show(finished / trials if trials else max(spent / _SIMULATED_WORK, finished / _MOST_TRIALS))
            if not trials and done < _FEWEST_TRIALS:
                ahead = totals.draws_ahead(progress.draws, progress.running > 0.5)
                expected = (spent + usual * ahead) * wanted / (done + size)
                if expected + (progress.draws + ahead) * _WORK_A_DRAW > _PATIENCE * _SIMULATED_WORK:
                    hint = "Lower --draws, use fewer hypotheses, or insist with --trials 100."
                    raise CallError("this study would take a long time", hint)
        done, batch = done + size, batch + 1
        if not trials and done == wanted:
            # Trials share their states, so each further one costs no more than those so far.
            affordable = min(int(done * _SIMULATED_WORK / max(spent, 1)), _MOST_TRIALS) // 100 * 100
            wanted = affordable if affordable >= min(1.5 * done, _MOST_TRIALS) else done
    return totals.study(done)
