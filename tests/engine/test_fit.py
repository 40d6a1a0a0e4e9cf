import math
import re
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from plain import problems_with_draws, scenario

import bayesdraw

D20 = "hypotheses:\n  - {name: fair, share: 2, urn: {1..20: 1}}\n"
D20 += "  - {name: loaded $f, share: 1, for: {f: 1..20}, urn: {1..20: 1, $f: 1}}\n"
NO_ONES = ",".join(f"{face}=100" for face in range(2, 21))


def under_unknown(counts, outcomes, weight):
    def rising(start, length):
        return math.prod(range(start, start + length))

    return Fraction(math.prod(rising(weight, count) for count in counts), rising(weight * outcomes, sum(counts)))


@given(problems_with_draws(12, 12))
def test_the_ratio_matches_plain_fractions(case):
    problem, drawn = case
    fit = bayesdraw.run(problem.scenario, observed=drawn).summary.fit
    if "unknown" in problem.rules:
        assert fit is None
        return
    mean = sum(under_unknown(Counter(drawn).values(), len(problem.outcomes), w) for w in (1, 10, 100, 1000)) / 4
    best = max(problem.chance(urn, drawn) for urn, prior in zip(problem.urns, problem.priors, strict=True) if prior)
    assert fit.log10_ratio == pytest.approx(math.log10(mean / best), abs=1e-11)


@pytest.mark.parametrize(("heads", "tails", "add"), [(1, 1, 0), (1, 9, 0), (20, 25, -1), (9, 9, 1)])
def test_false_alarms_stay_under_one_in_a_thousand_when_watched_at_every_draw(heads, tails, add):
    """Carries the probability of every count that has raised no alarm yet."""
    urn = bayesdraw.load({"add": add, "hypotheses": {"true": {"H": heads, "T": tails}}})
    quiet, alarms = {0: 1.0}, 0.0
    for draws in range(1, 41):
        reached = Counter()
        for before, mass in quiet.items():
            chance = (heads + add * before) / (heads + tails + add * (draws - 1))
            reached.update({before + 1: mass * chance, before: mass * (1 - chance)})
        quiet = {}
        for count, mass in reached.items():
            if mass and bayesdraw.run(urn, observed={"H": count, "T": draws - count}).summary.fit.poor:
                alarms += mass
            elif mass:
                quiet[count] = mass
    assert 0 < alarms < 0.001


def test_there_is_no_fit_without_draws():
    assert bayesdraw.run("urn", draws=0).summary.fit is None


def test_a_poor_fit_is_said_first_and_with_csv_in_a_note(bd, write):
    screen = bd(f"run {write(D20)} --observe {NO_ONES}").words
    assert "Summary after 1,900 draws No hypothesis fits these draws" in screen
    assert "makes them 1.03e22 times as likely" in screen
    assert 'Furthest from what "fair" expects: 1 (0 seen, 95 expected).' in screen
    assert "Note: No hypothesis fits" in bd(f"run s.yaml --observe {NO_ONES} --csv").err
    assert "fits" not in bd(f"run s.yaml --observe 1=100,{NO_ONES}").out


@pytest.mark.parametrize(
    ("text", "observed"),
    [
        (D20, NO_ONES),
        ("hypotheses:\n  even: {'a: b': 1, '1-2': 1, 7: 1}\n", "7=60"),
        ("hypotheses:\n  a: {prior: 1, urn: [x, y]}\n  b: {prior: 2, urn: [x, y, y]}\n", "x=90,y=3"),
    ],
)
def test_the_suggested_line_can_be_pasted_in_and_then_leads(bd, write, text, observed):
    line = re.search("(?m)^  .*unknown.*", bd(f"run {write(text)} --observe {observed}").out)[0]
    assert bayesdraw.run(scenario(text + line), observed=observed).summary.leaders == ["something else"]


@pytest.mark.parametrize("call", ["cookies --observe vanilla=30", "witness --observe blue=300,green=300"])
def test_no_unknown_is_suggested_where_it_would_be_refused(bd, call):
    screen = bd(f"run {call}").words
    assert "No hypothesis fits" in screen
    assert "unknown:" not in screen


def test_a_coarse_grid_is_named_in_place_of_its_interval(bd):
    coarse, fine = (f"run coin-grid --observe heads={n},tails={n}" for n in (50_000, 50))
    assert [bd(f"{call} --format json").json["summary"]["parameters"]["p"]["coarse"] for call in (coarse, fine)] == [
        True,
        False,
    ]
    assert "The grid of p is too coarse" in bd(coarse).words
    assert "unknown: [heads, tails]" in bd(coarse).words
    assert "0.5 to 0.5" not in bd(coarse).words
    assert "too coarse" in bd(f"{coarse} --csv").err
    assert "The grid of" not in bd(fine).words + bd("run urn -n 5000 --final").words


def test_a_die_that_never_shows_a_1_is_not_called_fair():
    summary = bayesdraw.run("loaded-d20", observed=NO_ONES).summary
    assert summary.posterior["fair"] < 1e-20
    assert summary.chances["1"].interval[1] < 0.01


def test_hypotheses_that_no_draws_can_tell_apart_are_all_right(bd, write):
    write("hypotheses: {small: {red: 1, blue: 1}, large: {red: 2, blue: 2}, other: {red: 9, blue: 1}}")
    assert bayesdraw.study("s.yaml", final=True, draws=3, truth="small").right == pytest.approx(7 / 8)
    assert '"small" and "large" give every sequence the same chance' in bd("check s.yaml").words
    write("replacement: no\nhypotheses: {small: {red: 1, blue: 1}, large: {red: 2, blue: 2}}")
    assert "same chance" not in bd("check s.yaml").words


def test_a_hypothesis_beside_the_grid_does_not_make_it_coarse():
    grid = {"share": 1, "for": {"p": "0..1 step 0.01"}, "urn": {"H": "p", "T": "1 - p"}}
    coins = {"hypotheses": [{"name": "fair", "share": 1, "urn": ["H", "T"]}, grid]}
    found = [bayesdraw.run(coins, observed={"H": n, "T": n}).summary.parameters["p"] for n in (500, 50_000)]
    assert found[0].sd < 0.005
    assert [each.coarse for each in found] == [False, True]


def test_the_face_that_makes_a_die_uneven_is_named(bd):
    screen = bd(f"run loaded-d20 --observe {NO_ONES} --top 1").words
    assert "Furthest from what was expected: 1 (0 seen, 95 expected)." in screen
    assert re.search(r"interval ─+ 1 0\.00\d+ .* The 1 of 20 that moved most", screen)
