"""Urns of unknown contents, against a fine grid, high-precision integrals and published answers."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw

INTEGRAL_ERROR = 1e-9 if np.lib.NumpyVersion(scipy.__version__) >= "1.17.0" else 1e-7


def beta(first, second):
    return {"hypotheses": {"any": {"unknown": {"H": first, "T": second}}}}


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 30), st.integers(0, 30), st.integers(1, 19))
def test_an_unknown_matches_a_fine_grid(first, second, heads, tails, twentieths):
    fair, prior = {"name": "fair", "share": 1, "urn": {"H": 1, "T": 1}}, f"p^{first - 1} * (1 - p)^{second - 1}"
    grid = {"share": 1, "for": {"p": "1/4000..1 step 1/2000"}, "prior": prior, "urn": {"H": "p", "T": "1 - p"}}
    unknown = {"name": "any", "share": 1, "unknown": {"H": first, "T": second}}
    options = {"observed": {"H": heads, "T": tails}, "ask": ["fair", f"p > 0.2 and not p > {twentieths}/20 or p > 0.9"]}
    rough, exact = (bayesdraw.run({"hypotheses": [fair, other]}, **options).summary for other in (grid, unknown))
    assert exact.log10_evidence == pytest.approx(rough.log10_evidence, abs=1e-4)
    assert exact.next == pytest.approx(rough.next, abs=1e-4)
    assert [each.posterior for each in exact.asked] == pytest.approx([each.posterior for each in rough.asked], abs=1e-4)
    one, other = ([p.mean, p.sd, p.median, *p.interval] for p in (exact.parameters["p"], rough.parameters["p"]))
    assert one == pytest.approx(other, abs=1e-3)
    assert exact.chances["T"].mean == pytest.approx(1 - exact.chances["H"].mean)


def log_mass(a, b, low, high):
    """Of Beta(a, b), by quadrature at 40 digits, on pieces that are scaled to where the density falls off."""
    with mpmath.workdps(40):
        a, b, low, high = (mpmath.mpf(Fraction(v).numerator) / Fraction(v).denominator for v in (a, b, low, high))

        def log_density(x):
            return (a - 1) * mpmath.log(x) + (b - 1) * mpmath.log1p(-x)

        peak = min(max((a - 1) / (a + b - 2), low), high)
        slope, sd = abs((a - 1) / peak - (b - 1) / (1 - peak)), mpmath.sqrt(a * b / (a + b) ** 3)
        points = {min(max(peak + k / (slope + 1 / sd), low), high) for k in (-90, -20, -5, 0, 5, 20, 90)}
        area = mpmath.quad(lambda x: mpmath.exp(log_density(x) - log_density(peak)), sorted(points))
        return mpmath.log(area) + log_density(peak) - mpmath.log(mpmath.beta(a, b))


@pytest.mark.parametrize(("heads", "tails"), [(3, 9), (178_079, 172_678), (3 * 10**8, 7 * 10**8), (10**9, 4)])
@pytest.mark.parametrize("mass", [Fraction(95, 100), 1 - Fraction(1, 10**12)])
def test_intervals_against_high_precision(heads, tails, mass):
    chances = bayesdraw.run(beta(1.5, 2), observed={"H": heads, "T": tails}, mass=mass).summary.chances
    a, b, tail = heads + Fraction(3, 2), tails + 2, math.log((1 - mass) / 2)
    low, high = chances["T"].interval
    assert log_mass(b, a, 0, low * (1 - 1e-12)) < tail < log_mass(b, a, 0, low * (1 + 1e-12))
    assert log_mass(b, a, high * (1 + 1e-12), 1) < tail < log_mass(b, a, high * (1 - 1e-12), 1)


@pytest.mark.parametrize(
    ("heads", "tails", "low", "high"),
    [
        (140, 110, "0.4", "0.6"),
        (1900, 100, "0", "0.5"),
        (30, 5000, "0.9", "1"),
        (10**6, 10**6, "0.51", "0.52"),
        (5 * 10**8, 5 * 10**8, "0.50002", "1"),
        (5 * 10**8, 5 * 10**8, "0", "0.499"),
        (10**9, 3, "0.5", "0.99999"),
        (7, 3, "0.3", "0.300000000000001"),
    ],
)
def test_conditions_against_high_precision(heads, tails, low, high):
    [asked] = bayesdraw.run(beta(1, 1), observed={"H": heads, "T": tails}, ask=f"{low} < p < {high}").summary.asked
    wanted, width = log_mass(heads + 1, tails + 1, low, high), Fraction(high) - Fraction(low)
    assert asked.posterior == pytest.approx(float(mpmath.exp(wanted)), rel=INTEGRAL_ERROR, abs=1e-320)
    odds = (wanted - mpmath.log(-mpmath.expm1(wanted)) - math.log(width / (1 - width))) / math.log(10)
    assert asked.log10_bayes_factor == pytest.approx(float(odds), rel=1e-11, abs=INTEGRAL_ERROR)


@pytest.mark.parametrize(("draws", "promised"), [(10**6, 1e-9), (10**9, 1e-6)])
def test_the_posterior_beside_a_known_urn_keeps_its_precision(draws, promised):
    heads = draws // 2 + 2 * math.isqrt(draws)
    with mpmath.workdps(40):
        wanted = 1 / (1 + mpmath.beta(heads + 1, draws - heads + 1) * mpmath.mpf(2) ** draws)
    found = bayesdraw.run("fair-coin", observed={"heads": heads, "tails": draws - heads}).summary.posterior["fair"]
    assert found == pytest.approx(float(wanted), rel=promised)


def test_published_answers():
    def factor(name, observed, ask):
        return bayesdraw.run(name, observed=observed, ask=ask).summary.asked[0].log10_bayes_factor

    assert 10 ** factor("fair-coin", None, "biased") == pytest.approx(0.48, abs=0.005)  # MacKay, chapter 3
    assert factor("fair-coin", "heads=1900,tails=100", "biased") == pytest.approx(427.7189, abs=1e-4)
    artists = bayesdraw.run(beta(4, 6), observed="H=14,T=86", ask="P(H) < 0.2")  # Johnson, Ott and Dogucu, Bayes Rules!
    assert artists.summary.asked[0].posterior == pytest.approx(0.8489856, abs=1e-7)
    assert bayesdraw.run("lions-tigers-bears", exact=True).summary.next["bear"] == Fraction(2, 9)  # Downey, Think Bayes


def test_fractions():
    summary = bayesdraw.run("coin", observed="heads*3", ask="p > 0.5", exact=True).summary
    assert (summary.next["heads"], summary.chances["heads"].mean) == (Fraction(4, 5), Fraction(4, 5))
    assert (summary.asked[0].prior, summary.asked[0].posterior) == (Fraction(1, 2), Fraction(15, 16))
    jeffreys = bayesdraw.run(beta(0.5, 0.5), observed="H", ask="p > 0.5", exact=True).summary
    assert jeffreys.next["H"] == Fraction(3, 4)
    assert jeffreys.asked[0].posterior == pytest.approx(0.5 + 1 / math.pi)
    long = bayesdraw.run("coin", observed={"heads": 10**9, "tails": 2}, exact=True).summary
    assert long.next["tails"] == Fraction(3, 10**9 + 4)


def test_merged_balls_add_their_weights_and_a_missing_outcome_cannot_occur():
    merged = scenario("seen_as: {b: c}\nhypotheses: {three: {unknown: [a, b, c]}, wide: {a: 1, c: 1, d: 2}}")
    summary = bayesdraw.run(merged, observed="c", ask="p > 0.5", exact=True).summary
    assert summary.posterior["three"] == Fraction(8, 11)
    assert summary.asked[0].posterior == Fraction(8, 11) * Fraction(1, 8)
    assert (summary.chances["d"].mean, summary.chances["d"].interval) == (Fraction(3, 22), [0, 0.5])
    assert bayesdraw.run(merged, observed="d").summary.posterior["three"] == 0


def test_the_whole_mass_spans_all_that_is_possible():
    assert bayesdraw.run("fair-coin", mass=1).summary.chances["heads"].interval == [0, 1]


def test_chances_are_left_out_without_an_unknown_or_past_a_thousand_outcomes():
    assert bayesdraw.run("polya", seed=1).summary.chances is None
    wide = bayesdraw.run(scenario("hypotheses: {a: {unknown: {1..1e9: 1}}}"), observed="5,5", ask="P(5) > 1e-9")
    assert wide.summary.chances is None
    assert wide.summary.asked[0].posterior == pytest.approx(2.5 / math.e, rel=1e-6)


def test_until_a_condition_is_settled_exactly():
    assert bayesdraw.run("coin", observed="heads*9", until="p > 0.5=15/16").summary.draws == 3
    assert (
        bayesdraw.run(
            "coin", observed="heads*9", until={"p > 0.5": Fraction(15, 16) + Fraction(1, 10**30)}
        ).summary.draws
        == 4
    )
    assert bayesdraw.run("coin", observed="heads*2000", until="p > 0.5=1").summary.draws == 2000
    assert bayesdraw.run("dice", observed="2,5,7", until="n >= 6=1").summary.draws == 2


def test_a_hypothesis_name_wins_over_a_condition(bd):
    assert '"n=60" reached 1%' in bd("run tanks --observe 60 --until n=60=0.01").words
    assert '"n = 60" reached 1%' in bd("run tanks --observe 60 --until", "n = 60=0.01").words


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("p > 0.4 and p < 0.6", "1/2"),  # "fair" and p=0.45
        ("P(heads) = 1/2", "1/3"),
        ("P(TAILS) > 0.6", "1/6"),
        ("k = 1", "1/3"),
        ("not k = 1", "2/3"),
        ("k = 1 or p < 0.5", "2/3"),
        ("p > k / 2", "1/3"),  # p is 0.9 where k is 1
    ],
)
def test_conditions_over_hypotheses_with_different_parameters(condition, wanted):
    mixed = scenario(
        "hypotheses:\n- {name: fair, share: 1, urn: {heads: 1, tails: 1}}\n"
        "- {share: 1, for: {p: [0.25, 0.45]}, urn: {heads: p, tails: 1 - p}}\n"
        "- {share: 1, for: {k: [1]}, urn: {heads: 9, tails: k}}"
    )
    assert bayesdraw.run(mixed, draws=0, ask=condition, exact=True).summary.asked[0].prior == Fraction(wanted)


def test_a_bound_may_use_the_parameters_of_its_unknown():
    family = scenario("hypotheses: [{for: {w: [1, 2]}, unknown: {H: w, T: 1}}]")
    asked = bayesdraw.run(family, draws=0, ask="p < 1 / (w + 1) or p > 7", exact=True).summary.asked
    assert asked[0].prior == (Fraction(1, 2) + Fraction(1, 9)) / 2


def test_a_study_of_a_condition():
    options = {"until": ["p > 0.5=3/4", "p < 0.5=3/4"], "draws": 5}
    result = bayesdraw.study("coin", **options)  # the first toss decides, with a posterior of 3/4
    assert result.decided == pytest.approx({"any bias": 0, "p > 0.5": 0.5, "p < 0.5": 0.5})
    assert (result.right, result.stopping.mean) == pytest.approx((0.75, 1))
    assert bayesdraw.study("coin", truth="heads=0.6,tails=0.4", **options).right == pytest.approx(0.6)
    assert bayesdraw.study(
        "coin-grid", truth="heads=0.61,tails=0.39", until="p > 0.5=0.7", draws=1
    ).right == pytest.approx(0.61)
    assert bayesdraw.study("dice", truth="1..5=1", until="n > 4=0.9", draws=3).right is None


def test_every_unknown_that_could_hold_the_urn_is_right():
    urns = scenario(
        "hypotheses: {fair: [a, b], narrow: {unknown: [a, c]}, flat: {unknown: [a, b]}, firm: {unknown: {a: 9, b: 1}}}"
    )
    assert bayesdraw.run(urns, truth="a=3,b=1").truth == "flat"
    assert bayesdraw.run(urns, truth="a=1,b=1").truth == "fair"
    result = bayesdraw.study(urns, truth="a=3,b=1", final=True, draws=9)
    assert result.decided["flat"] * result.decided["firm"] > 0
    assert result.right == pytest.approx(result.decided["flat"] + result.decided["firm"])


def test_prob_draws_as_from_polyas_urn(bd):
    assert bayesdraw.prob("coin", "heads then heads then tails").probability == Fraction(1, 12)
    assert bayesdraw.prob("fair-coin", "biased given heads then heads").probability == Fraction(4, 7)
    assert "1/2 x 2/3 x 1/4 = 1/12" in bd("prob polya red then red then blue").out


def test_simulated_biases_are_spread_as_the_prior_says():
    shares = [bayesdraw.run("coin", draws=3, seed=seed).outcomes.count("heads") for seed in range(400)]
    assert sum((count - 100) ** 2 / 100 for count in np.bincount(shares)) < 16.3  # the 99.9th percentile of chi-square
