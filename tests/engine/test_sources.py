"""Several sources of draws, against following each urn on its own."""

import json
import math
from collections import Counter
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np
import plain
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import bayesdraw

SOURCES = "XY"


class Problem(NamedTuple):
    """A hypothesis is an urn for each source, or one for both. An urn is its balls and its rule."""

    hypotheses: list

    @property
    def scenario(self):
        def entry(urns):
            rule = urns[0][1]
            key, add = ("unknown", {}) if rule == "unknown" else ("urn", {"add": rule})
            if len(urns) == 1:
                return {key: urns[0][0]} | add
            return {"urns": {source: {key: balls} for source, (balls, _) in zip(SOURCES, urns, strict=True)}} | add

        return {"hypotheses": {f"h{place}": entry(urns) for place, urns in enumerate(self.hypotheses)}}

    def chance(self, urns, drawn):
        held, chance = [Counter(balls) for balls, _ in urns], Fraction(1)
        for source, ball in (draw.split("/") for draw in drawn):
            urn = held[SOURCES.index(source) % len(urns)]
            if urn[ball] <= 0:
                return Fraction(0)
            chance *= Fraction(urn[ball], urn.total())
            urn[ball] += 1 if urns[0][1] == "unknown" else urns[0][1]
        return chance

    def chances(self, drawn):
        return [self.chance(urns, drawn) for urns in self.hypotheses]

    def posterior(self, drawn):
        chances = self.chances(drawn)
        return [chance / sum(chances) for chance in chances] if any(chances) else None


@st.composite
def problems(draw):
    def urns(count):
        rule = draw(st.sampled_from([-1, 0, 0, 2, "unknown"]))
        return [(draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=4)), rule) for _ in range(count)]

    return Problem([urns(2), *(urns(draw(st.integers(1, 2))) for _ in range(draw(st.integers(1, 2))))])


@st.composite
def problems_with_draws(draw):
    problem, drawn = draw(problems()), []
    for _ in range(draw(st.integers(1, 5))):
        outcomes = map("/".join, product(SOURCES, "abc"))
        if possible := [outcome for outcome in outcomes if problem.posterior([*drawn, outcome])]:
            drawn.append(draw(st.sampled_from(possible)))
    return problem, drawn


@given(problems_with_draws())
def test_each_draw_is_weighed_by_its_own_urn(case):
    problem, drawn = case
    trace = bayesdraw.run(problem.scenario, observed=drawn, exact=True)
    for step in range(len(drawn)):
        assert trace.posterior[step] == pytest.approx(problem.posterior(drawn[: step + 1]))
        before, after = problem.chances(drawn[:step]), problem.chances(drawn[: step + 1])
        assert trace.evidence[step] == pytest.approx(sum(after) / sum(before))
    assert list(trace.summary.posterior.values()) == problem.posterior(drawn)
    for outcome, chance in (trace.summary.next or {}).items():
        some = sum(sum(problem.chances([*drawn, f"{outcome[0]}/{ball}"])) for ball in "abc")
        assert chance == sum(problem.chances([*drawn, outcome])) / some


@given(problems_with_draws())
def test_a_tally_counts_its_orders_within_each_source(bd, write, case):
    problem, (first, *rest) = case
    assume(rest)
    orders = math.prod(math.factorial(count) for count in Counter(draw[0] for draw in rest).values())
    orders //= math.prod(map(math.factorial, Counter(rest).values()))
    before, after = problem.chances([first]), problem.chances([first, *rest])
    wanted = {row: orders * after[row] / before[row] for row in range(len(before)) if before[row]}
    trace = bayesdraw.run(problem.scenario, observed=[first, Counter(rest)])
    assert {row: trace.likelihood[1, row] for row in wanted} == pytest.approx(wanted)
    tally = ",".join(f"{outcome}={count}" for outcome, count in Counter(rest).items())
    done = bd("run", write(json.dumps(problem.scenario)), "--observe", first, "--observe", tally, "--exact", "--csv")
    rows = done.rows[len(before) :]
    assert {row: Fraction(rows[row]["likelihood"]) for row in wanted} == wanted


@given(problems(), st.integers(0, 99))
def test_the_sources_take_turns_and_each_urn_has_its_own_stream(problem, seed):
    row = seed % len(problem.hypotheses)
    urns = problem.hypotheses[row]
    streams = [
        iter(plain.draws(Counter(balls).items(), 1 if rule == "unknown" else rule, seed, 9, (place,)[: len(urns) - 1]))
        for place, (balls, rule) in enumerate(urns)
    ]
    wanted = []
    while len(wanted) < 9 and (ball := next(streams[len(wanted) % len(streams)], None)):
        wanted.append(f"{SOURCES[len(wanted) % 2]}/{ball}")
    assert bayesdraw.run(problem.scenario, truth=f"h{row}", seed=seed, draws=9).outcomes == wanted


@given(problems_with_draws(), st.booleans())
def test_a_study_goes_on_from_the_draws_made(case, going_on):
    problem, made = case
    made = made[: 2 * going_on]
    first = min(range(2), key=lambda source: sum(draw.startswith(SOURCES[source]) for draw in made))
    decided, mean, running = np.zeros(len(problem.hypotheses)), 0, [made]
    while running:
        drawn = running.pop()
        mass, posterior = sum(problem.chances(drawn)) / sum(problem.chances(made)), problem.posterior(drawn)
        mean += mass * (drawn != made)
        if posterior and drawn and max(posterior) >= Fraction(3, 4):
            decided[posterior.index(max(posterior))] += mass
        elif posterior and len(drawn) < len(made) + 4:
            running += [[*drawn, f"{SOURCES[(first + len(drawn) - len(made)) % 2]}/{ball}"] for ball in "abc"]
    keywords = {"until": "3/4", "draws": 4, "observed": made or None}
    study = bayesdraw.study(problem.scenario, **keywords)
    assert [*study.decided.values(), study.stopping.mean] == pytest.approx([*decided, mean], abs=1e-9)
    simulated = bayesdraw.study(problem.scenario, trials=4000, seed=1, **keywords)
    assert [*simulated.decided.values(), simulated.right] == pytest.approx([*decided, study.right], abs=0.04)


def test_a_second_round_starts_from_the_urn_as_the_first_left_it():
    lot = {"replacement": False, "hypotheses": {"one": {"bad": 1, "good": 3}, "two": {"bad": 2, "good": 2}}}
    study = bayesdraw.study(lot, observed="bad,good", truth="two", until=1)
    assert (study.right, study.stopping.mean) == pytest.approx((1, 1.5))
    with pytest.raises(bayesdraw.CallError, match="could not have given"):
        bayesdraw.study(lot, observed="bad,bad", truth="one")


def test_draws_that_have_already_decided_need_no_more(bd):
    call = "study audit --until reported=10/11 --observe winner=40,loser=10"
    assert "no more are needed" in bd(call).words
    found = bd(f"{call} --format json").json
    assert (found["right"], found["stopping"]["mean"], found["stopping"]["quantiles"]["0.99"]) == (1, 0, 0)


SAME = {"same": {"unknown": ["yes", "no"]}, "apart": {"urns": {arm: {"unknown": ["yes", "no"]} for arm in "AB"}}}


@pytest.mark.parametrize(
    ("truth", "name"),
    [
        ("yes=1,no=9", "same"),
        ("A/yes=1,A/no=9,B/yes=0.1,B/no=0.9", "same"),
        ("A/yes=1,A/no=9,B/yes=2,B/no=8", "apart"),
    ],
)
def test_arms_that_are_alike_make_one_rate_true(truth, name):
    assert bayesdraw.run({"hypotheses": SAME}, truth=truth).truth == name


def test_the_check_of_fit_gives_each_source_its_own_urn():
    scenario = {"hypotheses": {"fair": {"urns": {"A": ["h", "t"], "B": ["h", "t"]}}}}
    trace = bayesdraw.run(scenario, observed={"A/h": 30, "B/t": 30})
    rivals = [math.prod((w + i) / (2 * w + i) for i in range(30)) ** 2 for w in (1, 10, 100, 1000)]
    assert trace.summary.fit.log10_ratio == pytest.approx(math.log10(sum(rivals) / 4 * 2**60))
    assert "something else: {urns: {A: {unknown: [h, t]}, B: {unknown: [h, t]}}}" in repr(trace)


def test_from_draws_what_that_source_would_have_given_in_turn():
    in_turn = bayesdraw.run("ab-test", seed=3, draws=200).outcomes
    assert bayesdraw.run("ab-test", seed=3, draws=100, from_="b").outcomes == in_turn[1::2]


def test_step_draws_from_a_source_by_its_name_and_goes_on_from_a_saved_lesson(bd):
    done = bd("step two-bags --seed 4 --csv --wide --truth", "left is 1994", stdin="right\ndraw 2 left\n\n")
    assert [row["outcome"].split("/")[0] for row in done.rows] == ["", "right", "left", "left", "right"]
    whole = bd("step ab-test --seed 4 --csv", stdin="B\ndraw 30\nsave d.txt\ndraw 9 A\n").rows
    assert bd("step ab-test --seed 4 --csv --data d.txt", stdin="draw 9 A\n").rows[-9:] == whole[-9:]


@given(problems_with_draws(), st.sampled_from(SOURCES))
def test_prob_is_about_the_draws_to_come_from_one_source(case, source):
    problem, made = case
    pairs = [[f"{source}/{ball}" for ball in pair] for pair in product("abc", repeat=2)]
    chances = [sum(problem.chances(made + pair)) / sum(problem.chances(made)) for pair in pairs]
    assume(any(chances))
    found = bayesdraw.prob(problem.scenario, "same", draws=2, observed=made, from_=source).probability
    assert found == sum(chance for pair, chance in zip(pairs, chances, strict=True) if pair[0] == pair[1])


def test_prob_needs_its_source(bd):
    assert "--from left" in bd("prob two-bags yellow").err
    assert bd("prob two-bags left/yellow --from left --format json").json == {"probability": "17/100"}
    assert bd("prob ab-test yes --from B --observe B/yes=2,B/no=16,A/yes=9 --format json").json == {
        "probability": "3/20"
    }
    assert "this scenario has `urns`" in bd("plan two-tests").err


def test_each_source_has_its_own_prediction(bd, write):
    write("hypotheses: {a: {urns: {x: [1..4], y: [1..8]}}, b: {urns: {x: [1..4], y: [1..9]}}}")
    lines = [line for line in bd("run s.yaml --observe x/1").out.splitlines() if line.startswith("Next draw")]
    assert [("x/" in line, "y/" in line) for line in lines] == [(True, False), (False, True)]


def test_python_takes_amounts_by_source():
    import pandas as pd

    flat = {"A/yes": 1, "A/no": 9, "B/yes": 5, "B/no": 5}
    nested = {"A": {"yes": 1, "no": 9}, "B": {"yes": 5, "no": 5}}
    first, second = (bayesdraw.run("ab-test", truth=truth, draws=40, seed=1).outcomes for truth in (flat, nested))
    assert first == second
    visits = pd.DataFrame({"arm": list("AAB"), "did": ["yes", "no", "no"]})
    assert bayesdraw.run("ab-test", observed=visits.value_counts()).outcomes == ["A/yes=1;A/no=1;B/no=1"]


def test_a_study_from_real_draws_says_when_it_keeps_the_urn_of_the_file(bd):
    assert "the file's own urn" in bd("study urn -n 5 --observe red").err
    assert "the file's own urn" not in bd("study urn -n 5 --observe red --truth red=1,green=1").err


@pytest.mark.parametrize("by", ["", "--by site"])
def test_real_draws_of_one_source_alone_do_not_settle_a_comparison(bd, write, by):
    write("site,variant,visitors,signups\nx,A,2000,80\nx,B,2000,40\n", "d.csv")
    call = f"run ab-test --data d.csv --count yes=signups --out-of visitors --wide {by}"
    last = bd(call, "--until", "P(B/yes) > P(A/yes)=0.95").rows[-1]
    assert last["draw"] == "4000"


@pytest.mark.parametrize(("made", "first"), [("first", "second"), ("second", "first")])
def test_a_study_from_real_draws_starts_with_the_source_that_is_behind(bd, made, first):
    call = f"study two-tests --observe {made}/positive --draws 1 --until ill=0.8"
    assert f"take turns, starting with {first}." in bd(call).words
    assert bd(f"{call} --format json").json == bd(f"{call} --format json --from {first}").json
