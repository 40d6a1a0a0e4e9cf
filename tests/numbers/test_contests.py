"""Comparisons between unknown chances, against exact sums and mpmath."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import bayesdraw
from bayesdraw.numbers import contests

SAME = {"same": {"unknown": ["yes", "no"]}}


def arms(*weights):
    urns = {name: {"unknown": {"yes": a, "no": b}} for name, (a, b) in zip("ABC", weights, strict=False)}
    return {"rates": {"urns": urns}}


def asked(hypotheses, condition, **keywords):
    summary = bayesdraw.run({"hypotheses": hypotheses}, ask=condition, **keywords or {"draws": 0}).summary
    return summary.asked[0]


def beta(a, b):
    return Fraction(math.factorial(a - 1) * math.factorial(b - 1), math.factorial(a + b - 1))


def b_above_a(a, b, c, d):
    """A finite sum, since the tail of a Beta with whole weights is one."""
    return sum(math.comb(c + d - 1, k) * beta(a + k, b + c + d - 1 - k) for k in range(c)) / beta(a, b)


@given(st.lists(st.integers(1, 12) | st.integers(1, 400), min_size=4, max_size=4))
def test_two_arms_against_an_exact_sum(weights):
    wanted, found = b_above_a(*weights), asked(arms(weights[:2], weights[2:]), "P(B/yes) > P(A/yes)")
    assert found.posterior == pytest.approx(float(wanted), rel=1e-9, abs=1e-300)


def test_both_tails_keep_their_digits():
    found = asked(arms((1, 1), (1, 1)), "P(B/yes) > P(A/yes)", observed="A/yes=3,A/no=900,B/yes=900,B/no=5")
    wanted = b_above_a(4, 901, 901, 6)
    odds = wanted / (1 - wanted)
    assert found.log10_bayes_factor == pytest.approx(
        math.log10(odds.numerator) - math.log10(odds.denominator), abs=1e-9
    )


def integral(weights, windows, low=0, high=1):
    """Of the first chance's density, times the probability that it less each other one lies in that one's window."""

    def height(x):
        (a, b), *others = weights
        value = x ** (a - 1) * (1 - x) ** (b - 1) / mpmath.beta(a, b)
        for (c, d), (least, most) in zip(others, windows, strict=True):
            value *= mpmath.betainc(c, d, min(max(x - most, 0), 1), min(max(x - least, 0), 1), regularized=True)
        return value

    kinks = {end + shift for window in windows for end in window for shift in (0, 1)}
    with mpmath.workdps(30):
        return float(mpmath.quad(height, sorted({low, high, *(x for x in {*kinks, 0.5} if low < x < high)})))


@settings(max_examples=settings().max_examples // 10)
@given(st.lists(st.tuples(*[st.sampled_from([0.5, 1, 2.5, 9])] * 2), min_size=3, max_size=3), st.integers(1, 30))
@example([(0.5, 0.5), (1, 0.5), (0.5, 0.5)], 27)
def test_margins_and_three_arms_against_mpmath(weights, percent):
    gap = percent / 100
    for condition, wanted in {
        f"P(A/yes) > P(B/yes) + {gap} and P(C/yes) < P(A/yes)": integral(weights, [(gap, 1), (0, 1)]),
        f"-{gap} < P(A/yes) - P(B/yes) < {gap} and P(A/yes) > 0.2": integral(weights[:2], [(-gap, gap)], 0.2),
        f"not P(B/yes) - {gap} >= P(A/yes)": 1 - integral(weights[:2], [(-1, -gap)]),
    }.items():
        assert asked(arms(*weights), condition).posterior == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("draws", [10**4, 10**9])
def test_a_sharp_chance_against_a_vague_one(draws):
    """A flat chance is below another with the probability of that one's mean."""
    for condition in ("P(A/yes) > P(B/yes)", "P(B/no) > P(A/no)", "not P(A/yes) < P(B/yes)"):
        for weights, wanted in ((((draws, 3 * draws), (1, 1)), 0.25), (((1, 1), (draws, 3 * draws)), 0.75)):
            assert asked(arms(*weights), condition).posterior == pytest.approx(wanted, abs=1e-10)
    assert asked(arms((draws, 7), (draws, 7)), "P(A/yes) > P(B/yes)").posterior == pytest.approx(0.5, abs=1e-10)
    assert asked(arms((0.05, draws), (0.05, draws)), "P(A/yes) > P(B/yes)").posterior == pytest.approx(0.5, abs=1e-10)


def test_the_quick_bounds_hold_the_integral():
    rng = np.random.default_rng(1)
    size = 3000
    x, y, z = (np.exp(rng.uniform(-1, 7, (2, size))) for _ in range(3))
    y[0] = np.maximum(x[0] / x[1] * y[1] * rng.lognormal(0, 0.3, size), 0.3)  # so that most contests are close
    none, zero, gap = np.ones(size), np.zeros(size), rng.uniform(0, 0.1, size)
    first = contests.Chance(*x, -none, none)
    for pivot, others in [
        (first, [contests.Chance(*y, zero, none)]),
        (first, [contests.Chance(*y, -gap, gap)]),
        (first._replace(low=gap), [contests.Chance(*y, -none, gap), contests.Chance(*z, -gap, none)]),
    ]:
        least, most = contests.rough_bounds(pivot, others)
        inside, outside = np.exp2(contests.log2_sides(pivot, others))
        assert inside + outside == pytest.approx(1, abs=1e-12)
        assert ((least <= inside + 1e-9) & (inside - 1e-9 <= most)).all()
        assert (most - least < 0.01).mean() > 0.1


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("P(B/yes) > P(A/yes)", (0 + 1 / 2 + 3 / 4) / 3),
        ("P(B/yes) >= P(A/yes)", (1 + 1 / 2 + 3 / 4) / 3),
        ("P(B/yes) = P(A/yes)", 1 / 3),
        ("P(B/yes) - P(A/yes) > 0.5", (0 + 1 / 8 + 1 / 4) / 3),
        ("P(B/yes) > P(A/yes) + 2", 0),
    ],
)
def test_shared_and_known_urns_take_part(condition, wanted):
    known = {"known": {"urns": {"A": {"yes": 1, "no": 3}, "B": {"unknown": ["yes", "no"]}}}}
    assert asked(SAME | arms((1, 1), (1, 1)) | known, condition).posterior == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("P(B/yes) > 2 * P(A/yes)", "plus or minus a number"),
        ("P(B/yes) + P(A/yes) > 1", "plus or minus a number"),
        ("P(B/yes) > P(A/yes) or P(B/yes) > P(C/yes)", "only be joined by `and`"),
        ("P(A/yes) > 0.1 and P(B/yes) > P(C/yes)", "one unknown chance in common"),
        ("P(A/yes) > P(A/no)", "one chance of an `unknown`"),
        ("P(yes) > 0.5", "A/yes, B/yes or C/yes"),
    ],
)
def test_anything_else_is_refused_by_name(condition, words):
    with pytest.raises(bayesdraw.CallError) as caught:
        asked(arms((1, 1), (1, 1), (1, 1)), condition)
    assert words in str(caught.value)


@pytest.mark.parametrize("seed", range(4))
def test_until_stops_at_the_first_draw_that_reaches_the_level(bd, seed):
    call, condition = f"run ab-test --seed {seed} --wide -n 500 --ask", "P(B/yes) > P(A/yes)"
    posteriors = [float(row[condition]) for row in bd(call, condition).rows]
    first = next((draw for draw, posterior in enumerate(posteriors) if posterior > 0.9 - 1e-12), 500)
    assert bd(call, condition, "--until", f"{condition}=0.9").rows[-1]["draw"] == str(first)
