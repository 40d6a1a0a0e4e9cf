"""`step`: a run that grows an entry at a time, and can take entries back."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..engine import compare
from ..engine.bayes import Belief, Steps, fold
from ..engine.grouping import ALL, History, grouped
from ..engine.run import Run
from ..engine.sampling import simulate
from ..engine.stopping import until, vetted
from ..errors import InputError, Place
from ..model.draws import NOTHING, Batch, Tally, pieces
from ..model.labels import counted, listing
from ..model.scenario import Scenario
from ..output import csv, files, story
from ..output.blocks import Block, Paragraph
from ..output.curves import charts
from ..output.numbers import Style, percent
from ..output.quiz import Guess, results
from ..output.tables import Tables, step_title
from ..reading.data import holds_only_draws
from ..reading.observations import Observations
from .options import Note, Options, Plan
from .running import real_draws, set_aside

MOST_TABLES = 20  # an entry of more steps than this gets one table for them all
MOST_DRAWS = 10**8  # in one entry; every draw is kept, for undo and save

# Shows the tables that are due, then for a step's title and a hypothesis gets the learner's estimate, if there is one.
Examiner = Callable[[list[Block], str, str], float | None]


class State(NamedTuple):
    belief: Belief
    fractions: bool
    earlier: State | None = None  # what undo goes back to
    batches: tuple[Batch, ...] = ()  # what this entry added
    restarts: bool = False  # whether it dropped the draws before it
    played: int = 0  # steps of the file's `observed`
    real: Tally = NOTHING
    guesses: tuple[Guess, ...] = ()

    @property
    def simulated(self) -> bool:
        return self.belief.seen.total > self.real.total


class Session:
    def __init__(self, scenario: Scenario, options: Options, style: Style, note: Note) -> None:
        self._plan = plan = Plan(scenario, options, note, simulating=not options.given)
        self._hidden = plan.hidden()
        self.setting = plan.setting(self._hidden)
        self._tables = Tables(plan.hypotheses, style)
        self.state = self._start = State(self.setting.first, self._tables.fractions)
        self.examiner: Examiner | None = None
        self._script: list[Batch] = []
        if options.truth is not None:
            set_aside(scenario, note)
        elif not options.given:
            self._script = list(scenario.observed or ())

    @property
    def scripted(self) -> int:
        """How many of the file's `observed` steps are still to be played."""
        return sum(map(len, self._script)) - self.state.played

    def opening(self) -> Iterator[Block]:
        setting, how = self.setting, story.manner(self.setting.hypotheses.replacement)
        line = f"Draws {how}: real if typed, simulated if from the hidden urn. Seed {setting.seed}."
        yield from story.masthead(setting.title, setting.description, line)
        yield self._tables.prior(setting.first)

    def given(self) -> list[Block]:
        """Enter the draws of --observe or --data."""
        batches, report = real_draws(self._plan)
        blocks = self._enter(list(batches), quiz=False)
        report(self.state.belief.seen.total)
        return blocks

    def observe(self, text: str) -> list[Block]:
        observations = Observations(self.setting.hypotheses.urns.outcomes, self.state.belief.seen.total)
        observations.add(text, pairs_run_on=False)
        if not (batches := observations.take()):
            raise InputError("there are no draws in that")
        return self._enter(batches)

    def draw(self, count: int) -> list[Block]:
        """The file's next observed steps while there are any, and else draws from the hidden urn."""
        if self.scripted:
            short = [Paragraph(["That was the last of the file's draws."])] * (count > self.scripted)
            return self._enter(list(_cut(self._script, self.state.played, count)), scripted=True) + short
        if count > MOST_DRAWS:
            raise InputError(f"one entry is limited to {MOST_DRAWS:,} draws", "`bayesdraw run --final` has no limit.")
        self._check_mix(self.state.real)
        start, replacement = self.state.belief.seen.total, self.setting.hypotheses.replacement
        if not replacement and start >= self._hidden.urn.total:
            raise InputError("the hidden urn is empty", "Type reset to put the balls back, or quit.")
        blocks = self._enter(
            list(simulate(self._hidden, replacement, self._plan.seed, start + count, start)), real=False
        )
        if not replacement and start + count > self._hidden.urn.total == self.state.belief.seen.total:
            blocks.append(Paragraph(["The hidden urn is empty; that is not used as evidence."]))
        return blocks

    def _check_mix(self, real: Tally) -> None:
        """Whether simulated draws can stand beside these real ones."""
        if real.total and not self.setting.hypotheses.replacement:
            raise InputError(
                "without replacement, real and simulated draws cannot mix", "Keep to one kind, or type reset."
            )
        if len(strays := real.outcomes[self._hidden.amounts(real.outcomes) == 0]):
            labels = listing(list(map(self.setting.hypotheses.urns.outcomes.label, strays[:8].tolist())))
            cause = f"the hidden urn could not have given {labels}, so its draws cannot mix with these real ones"
            raise InputError(cause, "Keep to one kind, or type reset.")

    def _enter(self, batches: list[Batch], real: bool = True, scripted: bool = False, quiz: bool = True) -> list[Block]:
        state, rule, reached = self.state, self.setting.rule, list[int]()
        checked = vetted(state.belief, batches)
        if rule and (scripted or not real):
            checked = until(state.belief, checked, rule, reached.append)
        batches = list(checked)
        if rule and real and not scripted:  # typed draws all count, even past a threshold
            list(until(state.belief, batches, rule, reached.append))
        all_real = sum((batch.tally for batch in batches if real), state.real)
        if real and state.simulated:
            self._check_mix(all_real)
        count = sum(map(len, batches))
        shown = grouped(batches, ALL) if count > MOST_TABLES else (step for b in batches for step in pieces(b, 1))
        blocks: list[Block] = []
        belief, guesses, self._tables.fractions = state.belief, state.guesses, state.fractions
        for steps in fold(belief, shown):
            belief = steps.after
            table = next(self._tables.of(steps))
            blocks.append(table._replace(title=f"{table.title} ({'real' if real else 'simulated'})"))
            if quiz and self.examiner:
                guesses += self._examine(self.examiner, steps, blocks[:-1])
                del blocks[:-1]
        if rule and reached:
            blocks.append(
                Paragraph([f'"{belief.hypotheses.name(reached[0])}" reached {percent(rule.level(reached[0]))}.'])
            )
        played = state.played + count * scripted
        self.state = State(belief, self._tables.fractions, state, tuple(batches), False, played, all_real, guesses)
        return blocks

    def _examine(self, examiner: Examiner, steps: Steps, due: list[Block]) -> tuple[Guess, ...]:
        """Of two hypotheses always the first, so that the estimates tell one story. Of more, the leader so far."""
        before, hypotheses = steps.before, steps.before.hypotheses
        leaders = compare.best(hypotheses, before.seen, before.log_posterior)
        row = 0 if len(hypotheses) == 2 else int(leaders[len(leaders) // 2])
        title, name, prior = step_title(steps, 0), hypotheses.name(row), float(before.posterior[row])
        estimate = examiner(due, title, name)
        return () if estimate is None else (Guess(title, name, prior, estimate, float(steps.posterior[0, row])),)

    def undo(self) -> list[Block]:
        if self.state.earlier is None:
            raise InputError("there is nothing to undo")
        self.state = self.state.earlier
        return [Paragraph([f"Undone. That leaves {counted(self.state.belief.seen.total, 'draw')}."])]

    def reset(self) -> list[Block]:
        self.state = self._start._replace(earlier=self.state, restarts=True, guesses=self.state.guesses)
        self._tables.fractions = self.state.fractions
        return [self._tables.prior(self.setting.first)]

    def batches(self) -> list[Batch]:
        entries: list[tuple[Batch, ...]] = []
        state = self.state
        while state.earlier and not state.restarts:
            entries.append(state.batches)
            state = state.earlier
        return [batch for entry in reversed(entries) for batch in entry]

    def replay(self) -> Run:
        """The draws so far as a run that has not started."""
        state = self.state
        setting = self.setting._replace(rule=None, hidden=self._hidden if state.simulated else None)
        if not state.simulated and self._plan.options.prior != "random":
            setting = setting._replace(seed=None)
        return Run(setting, self.batches(), real=state.real.total)

    def so_far(self, detail: int = 0) -> Run:
        """The draws so far as a run that has ended."""
        run = self.replay()
        run.belief, run.drawn = self.state.belief, self.state.belief.seen.total
        if detail:
            run.history = History(detail)
            for batch in self.batches():
                run.history.add(batch)
        return run

    def summary(self) -> list[Block]:
        self._tables.fractions = self.state.fractions
        return list(story.summary(self.so_far(), self._tables))

    def chart(self, detail: int) -> list[Block]:
        return list(charts(self.so_far(detail))) or [Paragraph(["There are no draws to chart yet."])]

    def reveal(self) -> list[Block]:
        return list(story.reveal(Run(self.setting, ())))

    def closing(self) -> list[Block]:
        return [*self.summary(), *results(self.state.guesses), *(self.reveal() if self.state.simulated else [])]

    def save(self, path: str) -> list[Block]:
        outcomes = self.setting.hypotheses.urns.outcomes
        if os.path.isfile(path) and not holds_only_draws(path, outcomes):
            raise InputError(
                "this file holds more than saved draws, which would be lost", "Pick another name.", Place(path)
            )
        with files.destination(path) as file:
            files.write_chunks(csv.saved(self.batches(), outcomes), file)
        how = f"pass --data {shlex.quote(path)}"
        if self.state.simulated:
            same = f" --seed {self._plan.seed}, for the same hidden urn"
            how += same if self.setting.hypotheses.replacement else ". They then count as real, and so must the next"
        return [Paragraph([f"Saved {counted(self.state.belief.seen.total, 'draw')}. To go on from there, {how}."])]


def _cut(batches: Iterable[Batch], start: int, count: int) -> Iterator[Batch]:
    """So many steps, from this one on."""
    for batch in batches:
        if count > 0 and start < len(batch):
            yield batch[start : start + count]
            count -= len(batch) - start
        start = max(start - len(batch), 0)
