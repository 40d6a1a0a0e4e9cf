"""Textbook problems. Each names the source of its figure; the others were worked out by hand."""

from fractions import Fraction

import pytest
from plain import scenario

import bayesdraw
from bayesdraw.reading.scenario.bundled import paths


@pytest.mark.parametrize(
    ("name", "observed", "expected"),
    [
        ("urn", "green,red", "0 1/7 8/35 9/35 8/35 1/7 0"),
        ("dice", "4,2,5", "0 64/91 27/91"),
        ("bags", "black", "5/6 1/6"),
        ("bags", "black,black", "25/26 1/26"),
        ("bags", "black,black,green", "0 1"),
        ("trick-coin", "heads", "1/2 1/2"),
        ("trick-coin", None, "1/3 2/3"),
        ("cookies", "vanilla,chocolate", "3/7 4/7"),  # Downey, Think Bayes
        ("medical-test", None, "19/118 99/118"),  # Downey, Bite Size Bayes
        ("witness", None, "12/29 17/29"),
        ("beads", "red,red", "289/298 9/298"),
    ],
)
def test_posteriors(name, observed, expected):
    trace = bayesdraw.run(name, observed=observed, exact=True)
    assert list(trace.summary.posterior.values()) == list(map(Fraction, expected.split()))
    assert trace.posterior[-1] == pytest.approx(list(map(Fraction, expected.split())), rel=1e-14)


def test_evidence_of_the_six_balls():
    assert bayesdraw.run("urn", observed="green,red").evidence == pytest.approx([1 / 2, 5 / 18])


@pytest.mark.parametrize("prior", [None, "random"])
@pytest.mark.parametrize("seed", range(3))
def test_long_runs_find_the_truth(prior, seed):
    trace = bayesdraw.run("urn", draws=2000, seed=seed, prior=prior, final=True)
    assert trace.truth == "3 red"
    assert trace.summary.posterior["3 red"] > 0.999999


def test_grizzly_bears():  # Downey, Think Bayes
    summary = bayesdraw.run("recapture", mass=0.9).summary
    assert summary.leaders == ["n=109"]
    assert summary.parameters["n"].mean == pytest.approx(173.79880627085805)
    assert summary.parameters["n"].interval == [77, 363]


def test_locomotives():  # Downey, Think Bayes
    trains = scenario("hypotheses: [{for: {n: 1..1000}, urn: {1..n: 1}}]")
    for observed in ("30,60,90", "30=1,60=1,90=1"):
        assert bayesdraw.run(trains, observed=observed).summary.parameters["n"].mean == pytest.approx(164.305586)


def test_a_share_keeps_fair_from_drowning_among_loaded_dice():
    loaded = {"name": "loaded $f", "share": 1, "for": {"f": "1..20"}, "urn": {"1..20": 1, "$f": 1}}
    dice = {"hypotheses": [{"name": "fair", "share": 1, "urn": {"1..20": 1}}, loaded]}
    summary = bayesdraw.run(dice, observed="20,20,3,20", ask="f > 0", exact=True).summary
    assert summary.posterior["fair"] == Fraction(27783, 59783)
    assert summary.asked[0].prior == Fraction(1, 2)


def test_ballot_audit():  # the BRAVO stopping quantiles, as recomputed by the GW audit group
    result = bayesdraw.study("audit", until={"reported": "10/11"}, draws=900)
    assert list(result.stopping["quantiles"].values()) == [49, 84, 149, 244, 538]


@pytest.mark.parametrize("name", paths())
def test_every_bundled_scenario_is_clean_and_described(name, bd):
    loaded = bayesdraw.load(paths()[name])
    assert loaded.description
    assert loaded.notes == ()
    assert bd(f"check {name}").status == 0
    assert f"{name}.yaml" in bd("list").out
    assert loaded.title in bd(f"show {name}").out
    if loaded.hypotheses and not loaded.hypotheses.lone_unknown:
        assert "Most probable" in bd(f"run {name} --seed 1").out
        result = bd(f"study {name} --seed 1 --draws 30 --format json").json
        decided = sum(result["decided"].values())
        assert [result["right"] + result["wrong"], 1 - result["undecided"]] == pytest.approx([decided] * 2, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("beads", Fraction(9, 298)),  # a lead of two for the wrong colour: 3^2 to 17^2
        ("bags", Fraction(1, 2) / 5**2),  # two black marbles from the mixed bag
        ("trick-coin", Fraction(2, 3) / 2**6),  # six heads from a regular coin
    ],
)
def test_how_often_a_decision_at_95_percent_is_wrong(name, wrong):
    assert bayesdraw.study(name).wrong == pytest.approx(wrong)


@pytest.mark.parametrize("name", [name for name, path in paths().items() if bayesdraw.load(path).hypotheses])
def test_after_many_draws_a_bundled_scenario_finds_its_hidden_urn(name):
    """Or if it cannot, because the urn has run out, it keeps that urn among the credible ones."""
    trace = bayesdraw.run(name, draws=200_000, seed=2, final=True)
    assert trace.truth in trace.summary.credible_set.hypotheses
    assert not (trace.summary.fit and trace.summary.fit.poor)


@pytest.mark.parametrize(
    ("name", "observed", "ask", "posterior"),
    [
        ("coin", "heads=2600,tails=2400", "p > 0.5", 0.9977),
        ("fair-coin", "heads=178079,tails=172678", "biased", 1),
        ("fair-coin", "heads=140,tails=110", "p > 0.4 and p < 0.6", 0.9687),
        ("loaded-d20", ",".join(f"{face}={400 + 8 * face}" for face in range(1, 21)), "w > 0", 1),
    ],
)
def test_real_draws_that_lie_between_the_usual_hypotheses(name, observed, ask, posterior):
    [asked] = bayesdraw.run(name, observed=observed, ask=ask).summary.asked
    assert asked.posterior == pytest.approx(posterior, abs=1e-4)


def test_the_list_of_scenarios_fits_80_columns(bd):
    assert max(map(len, bd("list").out.splitlines())) <= 80
