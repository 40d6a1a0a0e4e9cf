"""Logs as pandas and spreadsheets sum them up: grouped counts, merged cells, and a total for each source."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import bayesdraw
from bayesdraw import InputError
from bayesdraw.model import draws
from bayesdraw.reading.data.ledger import Ledger
from bayesdraw.reading.data.totals import _NO_SUMS, _summed

VALUES = {"day": ["Mo", "Tu"], "device": ["pc", "pad"], "land": ["no.", "se."], "arm": "AB", "said": ["yes", "no"]}


def saved(counts, form):
    if form == "frame":
        return counts.reset_index()
    save = counts.to_csv if form == "csv" else counts.to_excel  # which merges the repeated keys
    save(f"d.{form}")
    return f"d.{form}"


@pytest.mark.parametrize("form", ["frame", "csv", "xlsx"])
@pytest.mark.parametrize("seed", range(12))
def test_grouped_counts_are_never_taken_for_single_draws(seed, form):
    rng = random.Random(seed)
    log = pd.DataFrame({name: rng.choices(values, k=600) for name, values in VALUES.items()})
    keys = [*list(VALUES)[: seed % 4], "arm", "said"]
    rng.shuffle(keys)
    data = saved(log.groupby(keys).size().rename("users"), form)
    with pytest.raises(InputError, match="add --count users"):
        bayesdraw.run("ab-test", data=data)
    wanted = bayesdraw.run("ab-test", observed=dict(Counter(log.arm + "/" + log.said)), final=True).outcomes
    assert bayesdraw.run("ab-test", data=data, count="users", final=True).outcomes == wanted


def test_a_rare_outcome_does_not_hide_the_counts(write):
    text = "day,arm,said,users\nMo,A,no,170\nMo,B,no,158\nTu,A,no,120\nTu,B,no,130\nTu,B,yes,4\n"
    with pytest.raises(InputError, match="add --count users"):
        bayesdraw.run("ab-test", data=write(text, "d.csv"))


def test_totals_so_far_are_noticed_under_a_merged_source():
    table = pd.DataFrame(
        {"arm": list("AAABBB"), "day": [1, 2, 3] * 2, "yes": [5, 7, 9, 1, 2, 4], "no": [9, 20, 40] * 2}
    )
    with pytest.raises(InputError, match="totals so far"):
        bayesdraw.run("ab-test", data=saved(table.set_index(["arm", "day"]), "xlsx"))


def test_a_merged_outcome_could_be_one_draw_or_several():
    log = pd.DataFrame({"side": ["heads", "heads", "tails"], "who": ["Ann", "Bo", "Cy"], "hand": list("LRL")})
    with pytest.raises(InputError, match=r"d\.xlsx:3: a merged cell could be one draw"):
        bayesdraw.run("coin", data=saved(log.set_index(["side", "who"]), "xlsx"))


@pytest.mark.parametrize("name", ["", "Week"])
def test_each_source_may_have_its_own_total(write, name):
    rows = f"day,arm,yes,no\nMo,A,11,95\nMo,B,15,93\nTu,A,5,79\nTu,B,7,65\n{name},A,16,174\n{name},B,22,158\n"
    with pytest.raises(InputError, match=r"d\.csv:6: this row is the sum"):
        bayesdraw.run("ab-test", data=write(rows, "d.csv"))
    with pytest.raises(InputError, match=r"d\.csv:6: this row is the sum"):
        bayesdraw.run("ab-test", data=write(rows.replace(f"{name},B,22", f"# {name},B,22"), "d.csv"))


def test_one_source_may_meet_its_sum_by_chance(write):
    rows = "day,arm,yes,no\nMo,A,3,2\nMo,B,1,1\nTu,A,1,4\nTu,B,1,0\nWe,A,2,2\nWe,B,2,1\n"
    assert bayesdraw.run("ab-test", data=write(rows, "d.csv")).summary.draws == 20


def test_one_failure_after_one_other_is_no_total(write):
    data = write("part,failed\n1,0\n2,1\n3,0\n4,0\n5,1\n", "d.csv")
    assert bayesdraw.run("coin", data=data, count="heads=failed", out_of=1, final=True).outcomes == ["heads=2;tails=3"]


@pytest.mark.parametrize("seed", range(20))
def test_the_sums_of_each_owner_agree_with_a_plain_loop(seed):
    rng, sums, found = np.random.default_rng(seed), _NO_SUMS, []
    owners, counts, wanted = rng.integers(0, 8, 60), rng.integers(0, 3, (60, 2)), []
    for row in range(60):
        above = counts[:row][owners[:row] == owners[row]]
        counts[row] = above.sum(axis=0) if row % 5 == 4 else counts[row]
        wanted.append(above.any(axis=1).sum() >= 2 and (above.sum(axis=0) == counts[row]).all())
    for block in np.split(np.arange(60), [1, 9, 40]):
        met, sums = _summed(sums, np.column_stack([counts, counts.any(axis=1)])[block], owners[block])
        found += met.tolist()
    assert found == wanted
    assert any(wanted)


@pytest.mark.parametrize("keys", [["who", "roll"], ["roll", "who"]])
def test_a_series_of_counts_with_two_keys_could_be_rolls(keys):
    counts = pd.DataFrame({"who": list("AAAB"), "roll": [20, 20, 7, 20]}).groupby(keys).size()
    level = keys.index("roll")
    with pytest.raises(bayesdraw.CallError, match=rf"series\.groupby\(level={level}\)\.sum\(\)\.to_dict"):
        bayesdraw.run("loaded-d20", observed=counts)
    assert bayesdraw.run("loaded-d20", observed=counts.groupby(level=level).sum().to_dict()).outcomes == ["7=1;20=3"]


@pytest.mark.parametrize("seed", range(20))
def test_the_ledger_agrees_with_a_plain_loop(seed, monkeypatch):
    monkeypatch.setattr(draws, "CELLS", 8)
    rng, ledger, wanted = np.random.default_rng(seed), Ledger(), {}
    outcomes_of = np.array([[3, -1], [5, 3], [9, 9], [-1, -1]])
    owners, kinds, counts = rng.integers(0, 12, 60), rng.integers(0, 3, 60), rng.integers(1, 9, 60)
    for owner, kind, count in zip(owners.tolist(), kinds, counts, strict=True):
        for outcome in outcomes_of[kind][outcomes_of[kind] >= 0].tolist():
            wanted.setdefault(owner, Counter())[outcome] += count
    for block in np.split(np.arange(60), [1, 9, 12, 40]):
        ledger.add(owners[block], kinds[block], counts[block], block + 1)
    found = [
        (owner, dict(tallies.at(row).items()))
        for tallies, some in ledger.tallies(outcomes_of)
        for row, owner in enumerate(some)
    ]
    assert found == list(wanted.items())
