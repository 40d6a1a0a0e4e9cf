"""A learner's estimates beside Bayes' answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..bayes import Belief
from ..engine.comparing import leaders
from .blocks import Block, Paragraph, Table


class Guess(NamedTuple):
    step: str
    hypothesis: str
    prior: float
    estimate: float
    posterior: float

    @property
    def verdict(self) -> str:
        moved, due = self.estimate - self.prior, self.posterior - self.prior
        # Near 0 and 1 a small difference is a large one, down to what a rounded estimate can say.
        if abs(moved - due) <= min(0.025, 0.005 + min(self.posterior, 1 - self.posterior) / 4):
            return "about right"
        if moved * due < 0 and min(abs(moved), abs(due)) > 0.005:
            return "wrong way"
        return "too little" if abs(moved) < abs(due) else "too much"


_LESSONS = {
    "about right": "Mostly your estimates were close to Bayes' answers.",
    "too little": "Mostly you moved too little: the draws said more than you gave them credit for.",
    "too much": "Mostly you moved too much: the draws said less than you thought, or the prior counted for more.",
    "wrong way": "Mostly you moved the wrong way: a hypothesis gains if its likelihood is above the evidence.",
}


def _percent(value: float) -> str:
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def quiz_report(guesses: Sequence[Guess]) -> Iterator[Block]:
    if not guesses:
        return
    rows = [(g.step, g.hypothesis, *map(_percent, (g.prior, g.estimate, g.posterior)), g.verdict) for g in guesses]
    yield Table("Your estimates", ("Step", "Hypothesis", "Prior", "You", "Bayes", "You moved"), rows, texts=[1, 5])
    gap = sum(abs(guess.estimate - guess.posterior) for guess in guesses) / len(guesses)
    (verdict, most), *others = Counter(guess.verdict for guess in guesses).most_common()
    lesson = _LESSONS[verdict] if not others or others[0][1] < most else "Your misses show no one pattern."
    yield Paragraph([f"On average you were {100 * gap:.1f} percentage points from Bayes. {lesson}"])


def quiz_subject(before: Belief, after: Belief) -> tuple[str, float, float]:
    """What to ask about, and its probability before and after a step.

    Of two hypotheses it is always the first, so that the estimates tell one story. Of more, it is the leader so far.
    With a lone `unknown`, it is the next draw.
    """
    hypotheses = before.hypotheses
    if hypotheses.lone_unknown:
        prior, posterior = (hypotheses.urns.holding(np.array([0]), b.seen).chances.floats() for b in (before, after))
        return f"{hypotheses.outcomes.label(0)} next", prior.item(), posterior.item()
    tied = leaders(before)
    row = 0 if len(hypotheses) == 2 else int(tied[len(tied) // 2])
    return hypotheses.name(row), before.posterior.value[row], after.posterior.value[row]
