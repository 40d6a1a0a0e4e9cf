"""Slow and obvious ways to the same answers, for the clever ones to be held against."""

import json
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from bayesdraw.reading.scenario.document import read_scenario

ROOT = Path(__file__).parent.parent
COMMAND = [str(Path(sys.executable).with_name("bayesdraw"))]


def scenario(text):
    return read_scenario(text, "s.yaml")


class Problem(NamedTuple):
    """Each urn is a list of balls. Each of any `rules` is an urn's `add`, or "unknown"."""

    urns: list
    priors: list
    replacement: bool
    seen_as: dict
    rules: tuple = ()

    @property
    def scenario(self):
        entries = [
            {"name": f"h{i}", "prior": p, "urn": u} for i, (u, p) in enumerate(zip(self.urns, self.priors, strict=True))
        ]
        for entry, rule in zip(entries, self.rules, strict=False):
            entry.update({"unknown": entry.pop("urn")} if rule == "unknown" else {"add": rule})
        return scenario(json.dumps({"replacement": self.replacement, "seen_as": self.seen_as, "hypotheses": entries}))

    def seen(self, ball):
        seen = self.seen_as.get(ball, ball)
        return {seen: 1} if isinstance(seen, str) else {label: Fraction(p) for label, p in seen.items()}

    @property
    def outcomes(self):
        return list(dict.fromkeys(label for urn in self.urns for ball in urn for label in self.seen(ball)))

    def add(self, urn):
        """An urn is told from an equal one by its identity."""
        rule = next((rule for own, rule in zip(self.urns, self.rules, strict=False) if own is urn), None)
        return (0 if self.replacement else -1) if rule is None else 1 if rule == "unknown" else rule

    def enumerated(self, urn, drawn):
        """The chance of a sequence, by following every ball that each draw could pick."""

        def follow(balls, drawn):
            if not drawn:
                return Fraction(1)
            chance = Fraction(0)
            for place, ball in enumerate(balls):
                if seen := self.seen(ball).get(drawn[0], 0):
                    after = balls[:place] + balls[place + 1 :] + [ball] * (1 + self.add(urn))
                    chance += Fraction(seen) / len(balls) * follow(after, drawn[1:])
            return chance

        return follow(urn, drawn)

    def alike(self, one, other):
        """Whether two urns give every sequence the same chance. Short ones are enough to tell."""
        short = [list(drawn) for length in (1, 2) for drawn in product(self.outcomes, repeat=length)]
        same_rule = Fraction(self.add(one), len(one)) == Fraction(self.add(other), len(other))
        return same_rule and all(self.chance(one, drawn) == self.chance(other, drawn) for drawn in short)

    def chance(self, urn, drawn):
        """The same, a draw at a time."""
        held, size, chance = Counter(), len(urn), Fraction(1)
        for ball in urn:
            held.update(self.seen(ball))
        for outcome in drawn:
            if held[outcome] <= 0:
                return Fraction(0)
            chance *= Fraction(held[outcome]) / size
            held[outcome] += self.add(urn)
            size += self.add(urn)
        return chance

    def posterior(self, drawn):
        weights = [prior * self.chance(urn, drawn) for urn, prior in zip(self.urns, self.priors, strict=True)]
        return [weight / sum(weights) for weight in weights] if any(weights) else None


@st.composite
def problems(draw, most_balls=5):
    replacement = draw(st.booleans())
    urns = draw(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=most_balls), min_size=1, max_size=4))
    priors = draw(st.lists(st.integers(0, 4), min_size=len(urns), max_size=len(urns)).filter(any))
    observers = [{}, {}, {"c": "b"}, *[{"a": {"a": "3/4", "b": "1/4"}}] * replacement]
    urns, seen_as, rules = list(map(list, urns)), draw(st.sampled_from(observers)), ()
    if replacement and "a" not in seen_as and draw(st.booleans()):
        rules = tuple(draw(st.sampled_from([-1, 0, 1, 3, "unknown"])) for _ in urns)
    return Problem(urns, priors, replacement, seen_as, () if rules == ("unknown",) else rules)


@st.composite
def problems_with_draws(draw, most_draws=4, most_balls=5):
    """The draws are possible."""
    problem, drawn = draw(problems(most_balls)), []
    for _ in range(draw(st.integers(1, most_draws))):
        if possible := [outcome for outcome in problem.outcomes if problem.posterior([*drawn, outcome])]:
            drawn.append(draw(st.sampled_from(possible)))
    return problem, drawn


def words(seed, purpose, count, key=()):
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(purpose, *key))).random_raw(count).tolist()


def draws(line, add, seed, count, key=()):
    """The manual's rule, for a line of (label, amount)."""
    line, drawn = [list(pair) for pair in line], []
    for word in words(seed, 0, count, key):
        size = sum(amount for _, amount in line)
        if not size:
            break
        position = word * size >> 64
        for kind in line:
            if position < kind[1]:
                break
            position -= kind[1]
        drawn.append(kind[0])
        kind[1] += add
    return drawn


def study(problem, level, cap, hidden=None):
    """By following every sequence. Gives each hypothesis's share, the share that is right, and the mean draws."""
    decided, right, mean = [0] * len(problem.urns), 0, 0
    worlds = (
        [(hidden, 1)]
        if hidden
        else [(u, Fraction(p, sum(problem.priors))) for u, p in zip(problem.urns, problem.priors, strict=True)]
    )
    running = [[]]
    while running:
        drawn = running.pop()
        masses = [weight * problem.chance(urn, drawn) for urn, weight in worlds]
        mean += sum(masses) * bool(drawn)
        posterior = problem.posterior(drawn)
        if not posterior or not any(masses):
            continue
        if drawn and (max(posterior) >= level if level else len(drawn) == cap):
            best = [row for row, p in enumerate(posterior) if p == max(posterior)]
            for row in best:
                decided[row] += sum(masses) / len(best)
                twins = (
                    mass for (urn, _), mass in zip(worlds, masses, strict=True) if problem.alike(urn, problem.urns[row])
                )
                right += 0 if hidden else sum(twins) / len(best)
        elif len(drawn) < cap:
            running += [[*drawn, outcome] for outcome in problem.outcomes]
    return decided, right, mean
