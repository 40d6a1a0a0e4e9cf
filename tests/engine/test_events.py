"""`prob` over several draws, held against a list of every sequence."""

import json
import math
import random
from collections import Counter
from fractions import Fraction

import pytest
from plain import scenario

import bayesdraw
from bayesdraw.engine import weighing
from bayesdraw.engine.branches import NoTree, paths_of
from bayesdraw.model.draws import NOTHING
from bayesdraw.model.space import SampleSpace
from bayesdraw.model.ways import power
from bayesdraw.reading.query import read_query

SIGNS = {"=": "__eq__", "!=": "__ne__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}
NUMBERS = ["-1", "0", "1", "2", "3", "5", "0.5"]


class World:
    """A random scenario. A draw is a dict of its traits, with the name of its hypothesis."""

    def __init__(self, rng):
        self.rng, self.labels = rng, rng.sample(NUMBERS, rng.randint(2, 4))
        self.seen_as, self.urns = {}, []
        style = rng.choice(["traits", "urn", "hypotheses", "hypotheses", "erring", "blind"])
        self.add = 0 if style == "erring" else rng.choice([0, 0, -1, -1, 1, 3])
        self.file = {"add": self.add} if self.add > 0 else {"replacement": self.add == 0}
        if style == "traits":
            balls = [(label, rng.choice(["red", "blue"])) for label in self.labels * 2]
            self.file["urn"] = [{"number": number, "color": color} for number, color in balls]
            self.urns = [("", 1, Counter(balls), self.add)]
            self.values = {"number": self.labels, "color": sorted({color for _, color in balls})}
            return
        first, second = self.labels[:2]
        if style in ("erring", "blind"):
            self.seen_as = {
                first: {first: Fraction(1, 4), second: Fraction(3, 4)} if style == "erring" else {second: 1}
            }
            self.file["seen_as"] = {first: {label: str(chance) for label, chance in self.seen_as[first].items()}}
        self.values = {"outcome": self.labels[style == "blind" :]} | ({"ball": self.labels} if self.seen_as else {})
        self.add_urns(style)

    def add_urns(self, style):
        rng, entries = self.rng, []
        for name in ["a"] if style == "urn" else "abc"[: rng.randint(1, 3)]:
            amounts = {label: rng.randint(name == "a", 3) for label in self.labels} | {self.labels[-1]: 1}
            entry, add = {"name": name, "prior": rng.randint(name == "a", 3), "urn": amounts}, self.add
            if style == "hypotheses" and add == 0 and rng.random() < 0.4:
                amounts, add = {label: Fraction(amount, 2) for label, amount in amounts.items() if amount}, 1
                entry["unknown"] = {label: str(amount) for label, amount in amounts.items()}
                del entry["urn"]
            entries.append(entry)
            self.urns.append((name, entry["prior"], Counter(amounts), add))
        self.file |= {"urn": entries[0]["urn"]} if style == "urn" else {"hypotheses": entries}
        if style != "urn":
            self.values["hypothesis"] = [entry["name"] for entry in entries]

    def sequences(self, length, observed=()):
        """Every sequence that starts with what was observed, without that start, and its chance."""

        def go_on(name, balls, add, drawn, chance):
            if len(drawn) == len(observed) + length:
                yield drawn[len(observed) :], chance
                return
            for ball, amount in (+balls).items():
                after = Counter(balls)
                after[ball] += add
                for seen, weight in self.seen_as.get(ball, {ball: 1}).items():
                    if len(drawn) >= len(observed) or seen == observed[len(drawn)]:
                        draw = {"ball": ball, "outcome": seen, "hypothesis": name}
                        draw |= {"number": ball[0], "color": ball[1]} if isinstance(ball, tuple) else {}
                        share = Fraction(amount) / balls.total() * weight
                        yield from go_on(name, after, add, [*drawn, draw], chance * share)

        return [each for name, prior, balls, add in self.urns for each in go_on(name, balls, add, [], Fraction(prior))]

    @property
    def numbered(self):
        return next(iter(self.values))

    def event(self, depth=1):
        """Its text, and a test of one draw."""
        rng, form = self.rng, self.rng.randrange(6 if depth else 3)
        if form < 2:
            trait = rng.choice(list(self.values))
            value = rng.choice(self.values[trait])
            return f"{trait}={value}", lambda draw: draw[trait] == value
        if form == 2:
            sign, number = rng.choice(["<", "<=", ">", ">="]), Fraction(rng.randint(0, 4), 2)
            return f"{self.numbered} {sign} {number}", lambda d: compare(Fraction(d[self.numbered]), sign, number)
        return self.joined(lambda: self.event(depth - 1))

    def joined(self, make):
        (one, first), (other, second) = make(), make()
        return self.rng.choice(
            [
                (f"(not {one})", lambda x: not first(x)),
                (f"({one} and {other})", lambda x: first(x) and second(x)),
                (f"({one} or {other})", lambda x: first(x) or second(x)),
            ]
        )

    def total(self):
        if self.rng.random() < 0.5:
            return "sum", lambda draws: sum(Fraction(draw[self.numbered]) for draw in draws)
        text, test = self.event()
        return f"count ({text})", lambda draws: sum(map(test, draws))

    def statement(self, length, depth=2):
        """Its text, and a test of a sequence."""
        rng, form = self.rng, self.rng.randrange(9 if depth else 6)
        (text, test), number = self.event(), rng.randint(0, length)
        if form == 0:
            events = [rng.choice([self.event(), ("any", lambda _: True)]) for _ in range(max(number, 1))]
            text = " then ".join(text for text, _ in events)
            return f"({text})", lambda draws: all(test(draw) for (_, test), draw in zip(events, draws, strict=False))
        if form == 1:
            words, sign = rng.choice([("at least", ">="), ("at most", "<="), ("exactly", "=")])
            return f"({words} {number} of {text})", lambda draws: compare(sum(map(test, draws)), sign, number)
        if form == 2:
            return f"(all {text})", lambda draws: all(map(test, draws))
        if form == 3:
            trait = rng.choice([trait for trait in self.values if trait != "hypothesis"])
            text, trait = rng.choice([("same", "outcome"), (f"same {trait}", trait)])
            return text, lambda draws: len({draw[trait] for draw in draws}) == 1
        if form < 6:
            (text, total), sign, number = self.total(), rng.choice(list(SIGNS)), rng.randint(-1, 2 * length)
            return f"{text} {sign} {number}", lambda draws: compare(total(draws), sign, number)
        return self.joined(lambda: self.statement(length, depth - 1))


def compare(value, sign, number):
    return getattr(Fraction(value), SIGNS[sign])(number)


@pytest.mark.parametrize("seed", range(300))
def test_random_queries_agree_with_every_sequence(seed, monkeypatch):
    rng = random.Random(seed)
    world, length, observed = World(rng), rng.randint(1, 4), []
    if seed % 3 == 0:
        monkeypatch.setattr(weighing, "_BLOCK_BITS", 1)  # one urn at a time
    if "outcome" in world.values and rng.random() < 0.5:
        start = rng.choice([draws for draws, chance in world.sequences(rng.randint(1, 2)) if chance])
        observed = [draw["outcome"] for draw in start]
        if world.seen_as and world.add:
            del world.values["ball"]
    loaded, every = scenario(json.dumps(world.file)), world.sequences(length, observed)
    for _ in range(3):
        text, asked = world.total() if rng.random() < 0.2 else world.statement(length)
        is_table = text == "sum" or (text.startswith("count") and text.endswith(")"))
        kept, evidence = every, sum(chance for _, chance in world.sequences(0, observed))
        if rng.random() < 0.5:
            known, given = world.statement(length, 1)
            text, kept = f"{text} given {known}", [(draws, chance) for draws, chance in every if given(draws)]
            evidence = sum(chance for _, chance in kept)
        try:
            answer = bayesdraw.prob(loaded, text, draws=length, observed=observed or None)
        except bayesdraw.InputError as error:
            assert ("too few" in str(error) and not every) or ("cannot happen" in str(error) and not evidence), text
            continue
        wanted = Counter()
        for draws, chance in kept:
            wanted[asked(draws)] += chance / evidence
        if is_table:
            assert {Fraction(value): chance for value, chance in answer.probability.items() if chance} == +wanted, text
        else:
            assert answer.probability == wanted[True], text
        assert "P(" in repr(answer) or not +wanted


@pytest.mark.parametrize("seed", range(60))
def test_the_paths_of_a_tree_add_up_to_the_answer(seed):
    rng = random.Random(seed)
    world, length = World(rng), rng.randint(1, 2)
    world.values.pop("hypothesis", None)
    loaded, (text, asked), (known, given) = scenario(json.dumps(world.file)), *map(world.statement, [length] * 2)
    space = SampleSpace.of(loaded, loaded.hypotheses, NOTHING, None)
    paths = paths_of(space, read_query(f"{text} given {known}", space.traits, length))
    wanted, found, whole = Counter(), Counter(), sum(prior for _, prior, _, _ in world.urns)
    for draws, chance in world.sequences(length):
        wanted[asked(draws), given(draws)] += chance / whole
    for path in paths:
        found[path.asked, path.given] += math.prod(branch.chance for branch in path.branches)
    assert found == +wanted
    assert len({tuple(branch.event.text for branch in path.branches) for path in paths}) == len(paths)


def test_a_tree_merges_the_kinds_that_a_query_cannot_tell_apart():
    space = SampleSpace.of(bayesdraw.load("deck"), None, NOTHING, None)
    paths = paths_of(space, read_query("at least 1 ace", space.traits, 2))
    assert [([(each.event.text, each.balls) for each in path.branches], path.asked) for path in paths] == [
        ([("ace", (4, 52)), ("ace", (3, 51))], True),
        ([("ace", (4, 52)), ("not ace", (48, 51))], True),
        ([("not ace", (48, 52)), ("ace", (4, 51))], True),
        ([("not ace", (48, 52)), ("not ace", (47, 51))], False),
    ]
    with pytest.raises(NoTree, match="64 paths"):
        paths_of(space, read_query("at least 1 ace", space.traits, 7))


@pytest.mark.parametrize("seed", range(20))
def test_a_power_agrees_with_multiplying_out(seed):
    rng = random.Random(seed)
    polynomial, times = {exponent: rng.randint(0, 3) for exponent in rng.sample(range(9), 4)}, rng.randint(1, 7)
    wanted = Counter({0: 1})
    for _ in range(times):
        before, wanted = wanted, Counter()
        for exponent, amount in polynomial.items():
            wanted.update({exponent + other: amount * ways for other, ways in before.items()})
    assert +Counter(dict(power(polynomial, times))) == +wanted


def test_a_sum_and_a_count_of_many_rolls_of_several_dice():
    """Enough draws for the shortcut of powers, with two totals and three urns."""
    wanted = 0
    for sides in (4, 6, 8):
        ways = Counter({(0, 0): 1})
        for _ in range(25):
            before, ways = ways, Counter()
            for roll in range(1, sides + 1):
                ways.update({(total + roll, ones + (roll == 1)): n for (total, ones), n in before.items()})
        wanted += Fraction(sum(n for (total, ones), n in ways.items() if total >= 80 and ones <= 4), 3 * sides**25)
    assert bayesdraw.prob("dice", "sum >= 80 and at most 4 of 1", draws=25).probability == wanted
