"""What a study says. In the beads task, two beads decide if they match, which they do 74.5% of the time."""

import math
import re

import pytest

import bayesdraw


def test_a_tie_is_split_evenly(bd):
    result = bd("study beads --final --draws 2 --format json").json
    assert result["decided"] == pytest.approx({"mostly red": 0.5, "mostly blue": 0.5})
    assert [result["right"], result["wrong"]] == pytest.approx([0.7225 + 0.255 / 2, 0.0225 + 0.255 / 2])


@pytest.mark.parametrize("trials", [None, 200])
@pytest.mark.parametrize("rule", [{"final": True}, {"until": 0.3}])
def test_equal_urns_share_every_decision(write, rule, trials):
    write("hypotheses: {x: [a, b], y: [a, b], z: [a, a, b, b]}")
    result = bayesdraw.study("s.yaml", draws=2, trials=trials, seed=1, **rule)
    assert list(result.decided.values()) == pytest.approx([1 / 3] * 3)


def test_the_report_of_a_named_truth(bd):
    screen = bd("study beads --draws 3 --truth", "mostly blue").words
    assert 'an urn that matches "mostly blue". It stops when any hypothesis reaches 95%, or after 3 draws.' in screen
    assert "right 72.25% wrong 2.25% undecided 25.5%" in screen
    assert "mostly red 2.25% mostly blue (truth) 72.25%" in screen
    assert "Undecided: 25.5% reach the cap on draws." in screen
    assert "at least 2.255 draws, as the cap cuts off 25.5% of them." in screen


def test_the_draws_by_which_each_share_has_decided(bd):
    # 25.5% are left after two draws, 6.5% after four, and 1.7% after six.
    assert "25% 2 50% 2 75% 4 90% 4 99% not reached" in bd("study beads --draws 6").words


def test_without_a_truth_experiments_are_only_decided_or_not(bd):
    line = "study beads --draws 2 --truth red=3,blue=1"
    screen = bd(line).words
    assert "which is none of the hypotheses" in screen
    assert "decided 62.5% undecided 37.5%" in screen  # 9/16 + 1/16
    assert "mostly red 56.25% mostly blue 6.25%" in screen
    assert [float(row["decided"]) for row in bd(f"{line} --csv").rows] == pytest.approx([0, 0.625])


@pytest.mark.parametrize(
    ("flags", "reasons"),
    [
        ("--draws 1", "75% reach the cap on draws; 25% make a draw that rules out every hypothesis."),
        ("--truth a=1,b=1 --no-replacement", "100% empty the urn."),
    ],
)
def test_why_experiments_are_undecided(bd, write, flags, reasons):
    write("urn: {a: 2, b: 1, c: 1}\nhypotheses: {x: [a, a, b], y: [a, b, b], z: [c]}")
    assert f"Undecided: {reasons}" in bd(f"study s.yaml --prior 1,1,0 {flags}").words


def test_the_hypotheses_left_out_are_summed(bd, write):
    write("urn: {a: 4, b: 3, c: 2, d: 1}\nhypotheses: {A: [a], B: [b], C: [c], D: [d]}")
    assert "A 40% B 30% (2 others) 30%" in bd("study s.yaml --top 2").words


@pytest.mark.parametrize(
    ("final", "decided", "right"),
    [(False, [0, 0.745, 0.745], [0, 0.7225, 0.7225]), (True, [1, 1, 1], [0.85, 0.85, 0.85**3 + 3 * 0.85**2 * 0.15])],
)
def test_the_shares_at_each_draw(bd, final, decided, right):
    rows = bd("study beads --draws 3 --csv" + " --final" * final).rows
    curves = bayesdraw.study("beads", draws=3, final=final).curves
    wrong = [d - r for d, r in zip(decided, right, strict=True)]
    for name, values in {"draw": [1, 2, 3], "decided": decided, "right": right, "wrong": wrong}.items():
        assert [float(row[name]) for row in rows] == pytest.approx(values)
        assert curves[name] == pytest.approx(values)


def test_standard_errors(bd):
    result = bayesdraw.study("beads", draws=3, trials=400, seed=1)
    errors = {name: math.sqrt(result[name] * (1 - result[name]) / 400) for name in ("right", "wrong", "undecided")}
    # An experiment takes a third draw just when it ends undecided.
    assert result.standard_errors == pytest.approx(errors | {"mean": errors["undecided"]})
    screen = bd("study beads --draws 3 --trials 400 --seed 1").words
    assert "Simulated: 400 experiments, seed 1." in screen
    shown = re.search(r"right (\S+)% (\S+)%", screen).groups()
    assert list(map(float, shown)) == pytest.approx([100 * result.right, 100 * errors["right"]], abs=0.05)


def test_a_random_prior_has_its_seed_reported(bd):
    done = bd("study beads --draws 3 --prior random --seed 7 --format json")
    assert (done.json["method"], done.json["seed"]) == ("exact", 7)
    assert "the random prior has seed 7" in done.err
    assert bd("study beads --draws 3 --seed 7 --format json").json["seed"] is None


def test_a_study_that_never_decides_lists_no_decisions(bd):
    assert "What they decide for" in bd("study beads --draws 2").words
    assert "What they decide for" not in bd("study beads --draws 1").words


def test_a_large_standard_error_has_no_exponent(bd, write):
    write("hypotheses: {a: {H: 0.5, T: 0.5}, b: {H: 0.52, T: 0.48}}")
    assert re.search(r"draws \(standard error \d{3}\)", bd("study s.yaml --trials 30 --seed 1").words)
