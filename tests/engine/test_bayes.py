import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from benchmarks.accuracy import worst_error
from hypothesis import given
from hypothesis import strategies as st
from plain import Problem, problems_with_draws, scenario

import bayesdraw
from bayesdraw.bayes import Belief, bayes_rule
from bayesdraw.engine.exact import exact_tables
from bayesdraw.engine.stopping import updates
from bayesdraw.numbers.logs import Logs
from bayesdraw.numbers.rationals import Rationals
from bayesdraw.reading.arguments import read_observed

COINS = "hypotheses: {low: {H: 1/4, T: 3/4}, high: {H: 3/4, T: 1/4}}"


def exact_steps(problem, observe):
    hypotheses = problem.scenario.hypotheses
    batches = read_observed(observe, hypotheses.outcomes, typed=False)
    return [table for steps in updates(Belief.of(hypotheses), batches) for table in exact_tables(steps, 999)]


def test_the_names_in_the_rule_mean_what_they_do_in_the_table():
    prior, likelihood = Rationals.of(Fraction(1, 2), Fraction(1, 2)), Rationals.of(Fraction(3, 4), Fraction(1, 2))
    evidence, posterior = bayes_rule(Logs.of(prior), Logs.of(likelihood))
    assert 2**evidence.log2 == pytest.approx([5 / 8])
    assert posterior.value == pytest.approx([3 / 5, 2 / 5])


@given(problems_with_draws())
def test_fractions_match_enumerating_labelled_balls(case):
    problem, drawn = case
    for count, step in enumerate(exact_steps(problem, drawn), 1):
        before, after = ([problem.enumerated(urn, drawn[:n]) for urn in problem.urns] for n in (count - 1, count))
        weights = [prior * chance for prior, chance in zip(problem.priors, after, strict=True)]
        for row, weight in enumerate(weights):
            assert (
                step.posterior.exact.at(row)
                == weight / sum(weights)
                == step.numerator.exact.at(row) / step.evidence.exact
            )
            assert step.numerator.exact.at(row) == step.prior.exact.at(row) * step.likelihood.exact.at(row)
            if before[row] or problem.add(problem.urns[row]):
                assert step.likelihood.exact.at(row) == (after[row] / before[row] if before[row] else 0)


@given(problems_with_draws(40, 40), st.integers(1, 5))
def test_floats_match_fractions(case, size):
    problem, drawn = case
    tallies = [{k: str(n) for k, n in Counter(drawn[i : i + size]).items()} for i in range(0, len(drawn), size)]
    trace = bayesdraw.run(problem.scenario, observed=drawn, every=size)
    steps = exact_steps(problem, drawn if size == 1 else tallies)
    for column in ("prior", "likelihood", "numerator", "posterior"):
        wanted = [[float(getattr(step, column).exact.at(row)) for row in range(len(problem.urns))] for step in steps]
        np.testing.assert_allclose(getattr(trace, column), wanted, rtol=1e-12)
    assert steps[-1].posterior.exact.at(0) == problem.posterior(drawn)[0]


@given(problems_with_draws(40, 40), st.randoms(), st.integers(2, 7))
def test_order_and_grouping_change_no_posterior(case, random, every):
    problem, drawn = case
    first = bayesdraw.run(problem.scenario, observed=drawn)
    random.shuffle(drawn)
    for options in ({}, {"every": every}, {"final": True}):
        other = bayesdraw.run(problem.scenario, observed=drawn, **options)
        np.testing.assert_allclose(
            other.posterior[-1], first.posterior[-1], rtol=0 if problem.replacement and not problem.rules else 1e-12
        )
        assert other.summary.log10_evidence == pytest.approx(first.summary.log10_evidence, abs=1e-12)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=9), st.booleans(), st.booleans(), st.booleans())
def test_ranges_match_the_balls_spelt_out(rolls, replacement, final, overlap):
    rolls = list(map(str, rolls if replacement else dict.fromkeys(rolls)))
    urn = "{1..n: 2, $n: 1}" if overlap else "{1..n: 2}"
    family = scenario(f"hypotheses: [{{for: {{n: 1..12}}, urn: {urn}}}]")
    urns = [[str(i) for i in [*range(1, n + 1)] * 2 + [n] * overlap] for n in range(1, 13)]
    trace = bayesdraw.run(family, observed=rolls, replacement=replacement, final=final, exact=True)
    wanted = Problem(urns, [1] * 12, replacement, {}).posterior(rolls)
    assert list(trace.summary.posterior.values()) == wanted
    assert trace.posterior[-1] == pytest.approx(wanted, rel=1e-12)


def test_a_tally_has_the_textbook_likelihood():
    trace = bayesdraw.run("cookies", observed={"vanilla": 3, "chocolate": 2})
    assert trace.likelihood[0, 0] == pytest.approx(math.comb(30, 3) * math.comb(10, 2) / math.comb(40, 5), rel=1e-13)
    trace = bayesdraw.run("cookies", observed={"vanilla": 3, "chocolate": 2}, replacement=True)
    assert trace.likelihood[0, 0] == pytest.approx(10 * 0.75**3 * 0.25**2, rel=1e-13)


def test_a_hypothesis_comes_back_from_below_the_smallest_float():
    trace = bayesdraw.run(scenario(COINS), observed="H*50000,T*50000")
    assert trace.posterior[49_999].tolist() == [0, 1]
    assert trace.posterior[-1].tolist() == [0.5, 0.5]


def test_an_urn_that_runs_short_stays_at_zero():
    trace = bayesdraw.run("cookies", observed="vanilla*21,chocolate,vanilla")
    assert trace.likelihood[19, 1] > 0
    assert trace.likelihood[20:, 1].tolist() == trace.posterior[20:, 1].tolist() == [0, 0, 0]


def test_a_trillion_balls():
    urns = scenario("replacement: no\nhypotheses: {a: {R: 5e11, B: 5e11}, b: {R: 5.005e11, B: 4.995e11}}")
    ways = [math.perm(r, 620) * math.perm(10**12 - r, 380) for r in (500 * 10**9, 5005 * 10**8)]
    for observed in ("R=620,B=380", "R*620,B*380"):
        assert bayesdraw.run(urns, observed=observed).posterior[-1, 0] == pytest.approx(
            Fraction(ways[0], sum(ways)), 1e-12
        )


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("dice", {"observed": "4,9"}, r"draw 2 \(9\) is impossible: no hypothesis allows it"),
        ("dice", {"observed": "4,7", "prior": "1,1,0"}, r"draw 2 \(7\).*prior of 0"),
        ("tanks", {"observed": "5,6,5,7", "final": True}, r"draw 3 \(5\).*enough of it left"),
        ("cookies", {"observed": ["vanilla", {"chocolate": 21}], "every": 9}, "tally of draws 2 to 22"),
    ],
)
def test_an_impossible_draw_is_named(name, options, message):
    with pytest.raises(bayesdraw.ImpossibleDraw, match=message):
        bayesdraw.run(name, **options)


def test_grouping_never_splits_a_tally():
    observed = ["red", {"red": 3, "green": 2}, "red*40", "blue"]
    assert bayesdraw.run("urn", observed=observed, every=2).draws.tolist() == [*range(6, 47, 2), 47]


@pytest.mark.parametrize(("draws", "promised"), [(10**6, 1e-9), (10**9, 1e-6)])
@pytest.mark.parametrize("replacement", [True, False])
def test_the_promised_precision(draws, promised, replacement):
    worst = max(worst_error(seed, draws, replacement, one_by_one=False) for seed in range(8))
    assert worst < promised * (1 if replacement else 100)
