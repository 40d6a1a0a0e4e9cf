from collections import Counter

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw
from bayesdraw.model.sampler import simulate

amounts = st.integers(1, 6) | st.integers(1, 10**9)
adds = st.sampled_from([-1, -1, 0, 1, 3, 10**9, 10**20])
keys = st.integers(1, 60).map(lambda n: (n, n)) | st.sampled_from([(1, 5), (3, 70), (1, 5000)])


@given(st.dictionaries(keys, amounts, min_size=1, max_size=5), adds, st.integers(0, 99), st.integers(1, 130))
def test_any_block_size_gives_the_draws_of_the_plain_rule(urn, add, seed, block):
    urn = {(a, b): amount if b < 100 else min(amount, 9) for (a, b), amount in urn.items()}
    text = ", ".join(f"{a}..{b}: {amount}" for (a, b), amount in urn.items())
    hypotheses = scenario(f"hypotheses: {{only: {{{text}}}}}").hypotheses
    hidden, label = hypotheses.urns.contents.urn(0), hypotheses.outcomes.label
    wanted = plain.draws([(str(n), m) for (a, b), m in urn.items() for n in range(a, b + 1)], add, seed, 120)
    for start in (0, 17):
        batches = simulate(hidden, add, seed, 120, start, block=block)
        assert [label(outcome) for batch in batches for outcome in batch.outcomes[batch.codes]] == wanted[start:]


def test_a_long_run_without_replacement_follows_the_plain_rule():
    urns = scenario("replacement: no\nhypotheses: {only: {a: 400000, b: 100000, c: 300000}}")
    wanted = plain.draws([("a", 400_000), ("b", 100_000), ("c", 300_000)], -1, 5, 70_000)
    assert bayesdraw.run(urns, draws=70_000, seed=5).outcomes == wanted


def test_a_long_run_from_an_unknown_follows_the_plain_rule():
    urns = scenario("hypotheses: {only: {unknown: {a: 1/2, b: 3/2, c: 1}}}")
    assert bayesdraw.run(urns, draws=70_000, seed=5).outcomes == plain.draws(
        [("a", 1), ("b", 3), ("c", 2)], 2, 5, 70_000
    )


def test_probabilities_of_any_length_follow_the_plain_rule():
    urns = scenario("hypotheses: {only: {1..5000: 1e-4 - 1e-40, x: 0.5 + 5e-37}}")
    line = [*((str(n), 10**36 - 1) for n in range(1, 5001)), ("x", 5 * 10**39 + 5000)]
    assert bayesdraw.run(urns, draws=30, seed=2).outcomes == plain.draws(line, 0, 2, 30)


GOLDEN = {
    ("urn", 0): "3 red: n r n r r n r n r n n r",
    ("urn", 2**70): "3 red: r r r r n r r r r n r r",
    ("cookies", 1): "bowl 1: v v v v v c v c v v v v",
    ("dice", 7): "6 sides: 5 1 4 6 5 2 1 5 1 2 4 6",
    ("tanks", 3): "n=21: 12 8 20 14 5 9 6 13 16 19 18 3",
    ("witness", 4): "green taxi: b g g g g g g g g g g g",
    ("loaded-d20", 5): "fair: 9 16 1 1 3 12 3 7 10 3 9 18",
    ("coin-grid", 6): "p=0.7: t h t h t t h h h h h h",
    ("coin", 6): "any bias: t h t h t t t h h h h h",
    ("polya", 1): "growing: b r b r r b r b r r r r",
    ("lions-tigers-bears", 2): "any mix: b l t t t b l b b b b l",
    ("loaded-d20", 11): "uneven 1: 18 18 15 6 15 7 2 19 7 17 17 19",
}


@pytest.mark.parametrize(("name", "seed"), GOLDEN)
def test_golden_draws(name, seed):
    """Seeds are a promise: never change these."""
    for prior in (None, "random"):
        trace = bayesdraw.run(name, draws=12, seed=seed, prior=prior)
        assert f"{trace.truth}: {' '.join(o if o.isdigit() else o[0] for o in trace.outcomes)}" == GOLDEN[name, seed]


def test_golden_random_prior():
    points = sorted(word >> 3 for word in plain.words(1, 3, 2))
    gaps = np.diff([0, *points, 2**61])
    assert bayesdraw.run("dice", draws=1, seed=1, prior="random").prior[0] == pytest.approx(gaps / 2**61, rel=1e-14)


def test_of_twins_the_truth_is_the_one_with_the_same_contents():
    assert bayesdraw.run(scenario("hypotheses: {small: [a, b], large: [a, a, b, b]}"), truth="a=2,b=2").truth == "large"


def chi_square(counts, chances):
    total = sum(counts.values())
    assert set(counts) == set(chances)
    return sum((counts[key] - total * p) ** 2 / (total * p) for key, p in chances.items())


def test_frequencies_fit():
    # The limits are the 99.9th percentiles of chi-square.
    rolls = Counter(bayesdraw.run("loaded-d20", truth="loaded 7", draws=50_000, seed=1).outcomes)
    assert chi_square(rolls, {str(face): (1 + (face == 7)) / 21 for face in range(1, 21)}) < 43.8
    reports = Counter(bayesdraw.run("witness", truth="blue=1,green=3", draws=50_000, seed=1).outcomes)
    assert chi_square(reports, {"blue": 0.35, "green": 0.65}) < 10.8
    urn, coins = scenario("replacement: no\nhypotheses: {only: [a, a, b]}"), bayesdraw.load("trick-coin")
    orders = Counter("".join(bayesdraw.run(urn, seed=seed).outcomes) for seed in range(400))
    assert chi_square(orders, dict.fromkeys(["aab", "aba", "baa"], 1 / 3)) < 13.8
    truths = Counter(bayesdraw.run(coins, draws=0, seed=seed).truth for seed in range(400))
    assert chi_square(truths, {"regular": 2 / 3, "trick": 1 / 3}) < 10.8


@pytest.mark.parametrize(
    ("truth", "replacement", "name"),
    [
        ("vanilla=3,chocolate=1", True, "bowl 1"),
        ("vanilla=3,chocolate=1", False, None),
        ("Chocolate=20,vanilla=20", False, "bowl 2"),
        ("vanilla=2,chocolate=1", True, None),
    ],
)
def test_the_truth_gives_every_sequence_the_same_chance(truth, replacement, name):
    assert bayesdraw.run("cookies", truth=truth, replacement=replacement, draws=0).truth == name
