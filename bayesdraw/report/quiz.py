"""A learner's estimates beside Bayes' answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..bayes import Steps
from ..engine.comparing import leaders
from .blocks import Block, Paragraph, Table
from .figures import step_title


class Question(NamedTuple):
    step: str  # its title
    draw: int
    subject: str
    prior: float
    posterior: float

    @property
    def words(self) -> str:
        return f'How probable is "{self.subject}" now?'


class Guess(NamedTuple):
    asked: Question
    estimate: float

    @property
    def verdict(self) -> str:
        posterior = self.asked.posterior
        moved, due = self.estimate - self.asked.prior, posterior - self.asked.prior
        # Near 0 and 1 a small difference is a large one, down to what a rounded estimate can say.
        if abs(moved - due) <= min(0.025, 0.005 + min(posterior, 1 - posterior) / 4):
            return "about right"
        if moved * due < 0 and min(abs(moved), abs(due)) > 0.005:
            return "wrong way"
        return "too little" if abs(moved) < abs(due) else "too much"

    @property
    def reply(self) -> str:
        prior, estimate, posterior = map(as_percent, (self.asked.prior, self.estimate, self.asked.posterior))
        verdict = {"about right": "That is about right", "wrong way": "You moved the wrong way"}.get(self.verdict)
        return f"You said {estimate}. Bayes goes from {prior} to {posterior}. {verdict or f'You moved {self.verdict}'}."


_LESSONS = {
    "about right": "Mostly your estimates were close to Bayes' answers.",
    "too little": "Mostly you moved too little: the draws said more than you gave them credit for.",
    "too much": "Mostly you moved too much: the draws said less than you thought, or the prior counted for more.",
    "wrong way": "Mostly you moved the wrong way: a hypothesis gains if its likelihood is above the evidence.",
}


def as_percent(value: float) -> str:
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def quiz_report(guesses: Sequence[Guess]) -> Iterator[Block]:
    if not guesses:
        return
    rows = []
    for guess in guesses:
        numbers = map(as_percent, (guess.asked.prior, guess.estimate, guess.asked.posterior))
        rows.append((guess.asked.step, guess.asked.subject, *numbers, guess.verdict))
    yield Table("Your estimates", ("Step", "Hypothesis", "Prior", "You", "Bayes", "You moved"), rows, texts=[1, 5])
    gap = sum(abs(guess.estimate - guess.asked.posterior) for guess in guesses) / len(guesses)
    (verdict, most), *others = Counter(guess.verdict for guess in guesses).most_common()
    lesson = _LESSONS[verdict] if not others or others[0][1] < most else "Your misses show no one pattern."
    yield Paragraph([f"On average you were {100 * gap:.1f} percentage points from Bayes. {lesson}"])


def question(step: Steps) -> Question | None:
    """What to ask after a single step. There is nothing to ask once only one hypothesis is left.

    Of two hypotheses it is the first, so that the estimates tell one story. Of more, it is the leader so far. It is
    never one that is now ruled out. With a lone `unknown`, it is the next draw.
    """
    before, after, hypotheses = step.before, step.after, step.before.hypotheses
    title, draw = step_title(step, 0), int(step.draws[0])
    if hypotheses.lone_unknown:
        first = next(own for own in hypotheses.outcomes.by_source if step.batch.at(0).outcomes[0] < own.stop).start
        chances = (hypotheses.urns.holding(np.array([first]), b.seen).chances.floats().item() for b in (before, after))
        return Question(title, draw, f"{hypotheses.outcomes.label(first)} next", *chances)
    if np.count_nonzero(before.posterior.possible) < 2:
        return None
    tied = leaders(before, after.posterior.possible)
    row = 0 if len(hypotheses) == 2 and after.posterior.possible[0] else int(tied[len(tied) // 2])
    return Question(title, draw, hypotheses.name(row), *(float(b.posterior.value[row]) for b in (before, after)))
