from fractions import Fraction

import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import problems, scenario

import bayesdraw

levels = st.sampled_from([None, Fraction(1, 2), Fraction(2, 3), Fraction(4, 5), Fraction(1)])


@given(problems(), levels, st.integers(1, 4), st.booleans(), st.data())
def test_the_exact_method_matches_following_every_sequence(problem, level, cap, fixed, data):
    balls = sorted({ball for urn in problem.urns for ball in urn})
    fixed = fixed and not problem.rules
    hidden = data.draw(st.lists(st.sampled_from(balls), min_size=1, max_size=4)) if fixed else None
    truth = hidden and {ball: hidden.count(ball) for ball in hidden}
    result = bayesdraw.study(problem.scenario, until=level, final=not level, draws=cap, truth=truth)
    decided, right, mean = plain.study(problem, level, cap, hidden)
    assert result.method == "exact"
    assert [*result.decided.values(), result.undecided] == pytest.approx([*decided, 1 - sum(decided)], abs=1e-10)
    assert result.stopping["mean"] == pytest.approx(mean, abs=1e-10)
    if not fixed:
        assert [result.right, result.wrong] == pytest.approx([right, sum(decided) - right], abs=1e-10)


@given(problems(8))
def test_a_decision_at_95_percent_is_right_95_percent_of_the_time(problem):
    result = bayesdraw.study(problem.scenario, draws=25)
    assert result.right >= 0.95 * (result.right + result.wrong) - 1e-12


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("urn", {"draws": 90}),
        ("inspection", {"until": 0.99}),
        ("witness", {}),
        ("dice", {"draws": 12, "prior": "5,1,1"}),
        ("cookies", {"truth": "vanilla=25,chocolate=12"}),
        ("loaded-d20", {"final": True, "draws": 3}),
        ("polya", {"draws": 40}),
        ("fair-coin", {"draws": 40, "until": ["p > 0.6=0.8", "fair=0.7"]}),
        ("coin", {"draws": 30, "until": ["p > 0.5=0.9", "p < 0.5=0.9"], "truth": "heads=3,tails=2"}),
    ],
)
def test_simulation_agrees_within_its_standard_error(name, options, seed):
    computed, simulated = bayesdraw.study(name, **options), bayesdraw.study(name, trials=5000, seed=seed, **options)
    assert (computed.method, simulated.method, simulated.seed) == ("exact", "simulated", seed)
    for key, error in simulated.standard_errors.items():
        one, other = (result.stopping[key] if key == "mean" else result[key] for result in (computed, simulated))
        assert abs(one - other) <= 4 * error + 1e-3


def test_six_balls(bd):
    result = bd("study urn --draws 200 --format json").json
    assert (result["method"], round(result["wrong"], 5), round(result["undecided"], 5)) == ("exact", 0.05446, 0.01118)
    assert result["stopping"]["quantiles"]["0.99"] is None
    screen = bd("study urn --draws 200").words
    assert "wrong 5.446% undecided 1.118%" in screen
    assert "at least 85.61 draws" in screen
    last = bd("study urn --draws 200 --csv").rows[-1]
    assert list(last) == ["draw", "decided", "right", "wrong"]
    assert (last["draw"], float(last["wrong"])) == ("200", result["wrong"])


def test_golden_trials():
    """Seeds are a promise: never change these."""
    assert bayesdraw.study("urn", draws=200, trials=1000, seed=1).stopping["mean"] == 85.722
    assert bayesdraw.study("inspection", until=0.99, trials=1000, seed=1).stopping["mean"] == 31.622


def test_a_truth_that_is_no_hypothesis_has_no_right_or_wrong(bd):
    result = bd("study beads --truth red=1,blue=1 --format json").json
    assert (result["right"], result["wrong"]) == (None, None)
    assert list(result["decided"].values()) == pytest.approx([0.5, 0.5])
    assert bd("study beads --truth red=1,blue=1 --csv").rows[0]["right"] == ""


def test_too_many_counts_are_simulated(bd):
    done = bd("study loaded-d20 --draws 20 --seed 1 --format json")
    assert (done.json["method"], done.json["trials"]) == ("simulated", 10_000)
    assert "Standard errors" in done.err


def test_too_many_outcomes_are_refused_before_any_are_listed():
    with pytest.raises(bayesdraw.CallError, match="limit of 10,000,000"):
        bayesdraw.study(scenario("hypotheses: {a: {1..1e12: 1}}"))


def test_a_hopeless_study_says_what_to_change():
    with pytest.raises(bayesdraw.CallError, match="Lower --draws"):
        bayesdraw.study("urn", final=True, draws=10**9)
    with pytest.raises(bayesdraw.CallError, match="Lower --draws"):
        bayesdraw.study(scenario("hypotheses: [{for: {p: 0..1 step 1e-5}, urn: {H: p, T: 1 - p}}]"), draws=10**6)
