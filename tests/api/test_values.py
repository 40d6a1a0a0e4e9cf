"""Mappings, pandas objects and plain Python values as arguments."""

import dataclasses
import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import bayesdraw

COINS = {"hypotheses": {"fair": {"heads": 0.5, "tails": Fraction(1, 2)}, "trick": ["heads"]}}


def test_a_mapping_is_a_scenario():
    assert bayesdraw.run(COINS, observed="heads", exact=True).summary.posterior["trick"] == Fraction(2, 3)
    assert bayesdraw.prob(COINS, "heads").probability == Fraction(3, 4)
    assert bayesdraw.study(COINS, final=True, draws=1).right == pytest.approx(3 / 4)


def test_a_mapping_may_hold_ranges_arrays_and_booleans():
    entry = {"for": {"n": range(2, 7, 2)}, "prior": np.array([1, 1, 2]), "urn": {"1..n": 1}}
    loaded = bayesdraw.load({"hypotheses": [entry], "replacement": False, "observed": [3, {1: 1}]})
    posterior = bayesdraw.run(loaded, exact=True).summary.posterior
    assert posterior == {"n=2": 0, "n=4": Fraction(5, 9), "n=6": Fraction(4, 9)}


def nested_in_itself():
    mapping = {}
    mapping["urn"] = mapping
    return mapping


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ({"hypothesis": {}}, "Did you mean 'hypotheses'?"),
        ({"hypotheses": {"a": {"x": -1}}}, "scenario['hypotheses']['a']['x']: hypothesis 'a': the amount of 'x' is -1"),
        ({"hypotheses": {"a": {1: 1, "1": 2}}}, "'1' is given twice"),
        ({"hypotheses": None}, "None is not a value"),
        (nested_in_itself(), "50 levels"),
        (7, "a path, a name or a mapping, not int"),
    ],
    ids=range(6),
)
def test_a_fault_in_a_mapping_names_its_place(scenario, words):
    with pytest.raises(bayesdraw.BayesdrawError) as caught:
        bayesdraw.run(scenario)
    assert words in str(caught.value)


def test_values_are_not_read_as_text():
    odd = {"hypotheses": {"a=1": {"x,y": 1, 'say "z"': 1}, "b": {"x,y": 1}}}
    trace = bayesdraw.run(odd, truth={"x,y": 2, 'say "z"': 2}, until={"a=1": 1}, seed=1)
    assert (trace.truth, trace.outcomes[-1]) == ("a=1", 'say "z"')
    tiny = bayesdraw.run(odd, draws=0, prior=[Fraction(1, 10**12_000), 1], exact=True).summary.posterior["a=1"]
    assert tiny == Fraction(1, 10**12_000 + 1)


@pytest.mark.parametrize(
    "prior",
    [
        pd.Series({"well": 0.99, "ill": 0.01}),
        pd.Series([0.01, 0.99]),
        pd.DataFrame({"hypothesis": ["well", "ill"], "prior": [0.99, 0.01]}),
    ],
    ids=["labels", "order", "table"],
)
def test_a_prior_from_pandas(prior):
    assert bayesdraw.run("medical-test", prior=prior, exact=True).summary.posterior["ill"] == Fraction(19, 118)


@pytest.mark.parametrize(
    ("observed", "steps"),
    [
        (pd.Series([4, 2, 2, 5]), ["4", "2", "2", "5"]),
        (pd.Series([4, None, 5]), ["4", "5"]),
        (pd.Series([4] * 20 + [2] * 9).value_counts(), ["2=9;4=20"]),
        (pd.DataFrame({"face": [4, 2], "count": [3, 1]}), ["2=1;4=3"]),
        (pd.DataFrame({"who": ["Ann", "Bo", "Ann"], "roll": [4, 2, 4]}), ["4", "2", "4"]),
    ],
    ids=range(5),
)
def test_draws_from_pandas(observed, steps):
    assert bayesdraw.run("dice", observed=observed).outcomes == steps


@pytest.mark.parametrize("rolls", [[4, 4, 2], [4, 4, 99]])
def test_a_series_with_two_readings_says_which_call_to_make(rolls):
    with pytest.raises(bayesdraw.CallError, match=r"series\.to_dict\(\).*series\.tolist\(\)"):
        bayesdraw.run("dice", observed=pd.Series(rolls).value_counts())


def test_results_are_dataclasses_and_open_by_the_keys_of_json(bd):
    trace, document = bayesdraw.run("dice", draws=3, seed=1), bd("run dice -n 3 --seed 1 --format json").json
    assert {key: trace[key] for key in document} == document
    assert json.loads(json.dumps(trace.summary)) == document["summary"]
    study, answer = bayesdraw.study("beads"), bayesdraw.prob("dice", "3")
    assert study == bd("study beads --format json").json
    assert dict(answer) == {"probability": Fraction(13, 72)}
    assert all(map(dataclasses.is_dataclass, (trace, trace.summary, study, answer)))
    with pytest.raises(dataclasses.FrozenInstanceError):
        trace.summary.draws = 4


def test_columns_are_the_csv(bd):
    bd("run urn -n 5 --seed 1 --output run.csv")
    written = pd.read_csv("run.csv")
    pd.testing.assert_frame_equal(pd.DataFrame(bayesdraw.run("urn", draws=5, seed=1).columns()), written, rtol=1e-12)
