import math
from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import problems_with_draws, scenario

import bayesdraw
from bayesdraw.bayes import update
from bayesdraw.engine import stopping

levels = st.sampled_from([Fraction(n, 12) for n in range(1, 13)] + [Fraction(4, 5), Fraction(9, 10)])


@given(problems_with_draws(6), levels)
def test_summary_matches_plain_fractions(case, mass):
    problem, drawn = case
    posterior = {f"h{row}": p for row, p in enumerate(problem.posterior(drawn))}
    ranked = sorted(posterior.values(), reverse=True)
    edge = next(p for p, total in zip(ranked, accumulate(ranked), strict=True) if total >= mass)

    def evidence(sequence):
        return sum(p * problem.chance(u, sequence) for u, p in zip(problem.urns, problem.priors, strict=True))

    following = {outcome: evidence([*drawn, outcome]) for outcome in problem.outcomes}
    remains = sum(following.values())
    for exact in (False, True):
        summary = bayesdraw.run(problem.scenario, observed=drawn, mass=mass, exact=exact).summary
        assert summary.leaders == [name for name, p in posterior.items() if p == ranked[0]]
        assert set(summary.credible_set.hypotheses) == {name for name, p in posterior.items() if p >= edge}
        assert summary.credible_set.mass == pytest.approx(sum(p for p in ranked if p >= edge))
        assert summary.next == (pytest.approx({o: p / remains for o, p in following.items()}) if remains else None)
        assert summary.log10_evidence == pytest.approx(math.log10(evidence(drawn) / sum(problem.priors)), abs=1e-12)


@given(problems_with_draws(8), levels)
def test_until_stops_where_exact_arithmetic_does(case, level):
    problem, drawn = case
    stops = [n for n in range(1, len(drawn) + 1) if max(problem.posterior(drawn[:n])) >= level]
    assert (
        bayesdraw.run(problem.scenario, observed=drawn, until=level, final=True).summary.draws
        == [*stops, len(drawn)][0]
    )


@given(st.lists(st.integers(0, 3), min_size=2, max_size=10).filter(any), levels, st.randoms())
def test_quantiles_are_the_lowest_possible_values_that_reach_their_levels(weights, mass, random):
    values = random.sample(range(-5, 20), len(weights))
    family = scenario(f"hypotheses: [{{for: {{k: {values}}}, prior: {weights}, urn: [a]}}]")
    pairs = sorted((v, Fraction(w, sum(weights))) for v, w in zip(values, weights, strict=True) if w)

    def quantile(level):
        return next(v for v, _ in pairs if sum(p for u, p in pairs if u <= v) >= level)

    estimate, mean = bayesdraw.run(family, draws=0, mass=mass).summary.parameters["k"], sum(v * p for v, p in pairs)
    assert [estimate.median, *estimate.interval] == list(map(quantile, [0.5, (1 - mass) / 2, (1 + mass) / 2]))
    assert [estimate.mean, estimate.sd**2] == pytest.approx(
        [mean, sum((v - mean) ** 2 * p for v, p in pairs)], abs=1e-12
    )


def test_differences_that_no_float_can_hold():
    twins = scenario("hypotheses: [{name: a, prior: 1, urn: [x]}, {name: b, prior: 1 + 1e-30, urn: [x]}]")
    summary = bayesdraw.run(twins, observed="x,x,x", until={"a": 0.5}, mass=0.5).summary
    assert (summary.leaders, summary.credible_set.hypotheses, summary.draws) == (["b"], ["b"], 3)


def test_only_certainty_reaches_1():
    assert bayesdraw.run("trick-coin", observed="heads*1100,tails,heads", until=1).summary.draws == 1101
    assert bayesdraw.run("trick-coin", observed="heads*200", until=f"0.{'9' * 30}").summary.draws == 101


def test_ask():
    first, second = bayesdraw.run("dice", observed="4,2,5", ask=["n > 6", "n < 6"], exact=True).summary.asked
    assert (first.prior, first.posterior) == (Fraction(1, 3), Fraction(27, 91))
    assert first.log10_bayes_factor == pytest.approx(math.log10(27 / 32))
    assert (second.posterior, second.log10_bayes_factor) == (0, None)


def test_no_prediction_past_a_thousand_outcomes():
    assert bayesdraw.run(scenario("hypotheses: {a: {1..1e12: 1}}"), observed="5").summary.next is None


@pytest.mark.parametrize("gap", ["1e-13", "1e-30"])
def test_one_comparison_serves_the_stop_the_leader_the_top_row_and_a_study(bd, write, gap):
    write(
        f"hypotheses: [{{name: a, prior: 1, urn: [x, y]}}, {{name: b, prior: 1 + {gap}, urn: [x, y]}}, "
        "{name: c, prior: 0, urn: [x]}]"
    )
    screen = bd("run s.yaml --observe x,x --until 0.4 --top 1").words
    assert 'Stopped after 1 draw: "b" reached 40%. Most probable: "b"' in screen
    assert "b 0.5000 0.5000 0.2500 0.5000" in screen
    assert "a 0.5000" not in bd("run s.yaml --observe x,x --top 1").words
    assert bd("study s.yaml --final -n 2 --format json").json["decided"] == {"a": 0, "b": 1, "c": 0}


def test_until_updates_each_draw_once(monkeypatch):
    updated = []
    monkeypatch.setattr(stopping, "update", lambda belief, batch: updated.append(len(batch)) or update(belief, batch))
    assert len(bayesdraw.run("urn", draws=500, until=1, seed=1)) == sum(updated) == 500
