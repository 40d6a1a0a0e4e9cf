"""Sources, as scenarios and data files write them."""

import json
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw

TWO = "hypotheses:\n  h: {urns: {A: [x, y], B: [x, z]}}\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (TWO + "  g: {urns: {A: [x]}}", 3, "there is no urn for the source B"),
        (TWO + "  g: {urns: {A: [x], B: [x], C: [x]}}", 3, "'C' is not a source elsewhere"),
        (TWO + "  g: {urn: [x], urns: {A: [x], B: [x]}}", 3, "has both"),
        (TWO + "  g: {urns: {A: 1, B: [x]}}", 3, "the source 'A' needs an urn"),
        (TWO + "  g: {urns: {A: {unknwon: [x]}, B: [x]}}", 3, "Did you mean 'unknown'?"),
        (TWO + "urns: {A: [x]}", 3, "there is no urn for the source B"),
        (TWO + "urns: {A: [z], B: [z]}", 3, "the urn holds z, which no hypothesis allows"),
        (TWO + "urns: {A: {unknown: [x, y]}, B: [x]}", 3, "cannot be `unknown`"),
        (
            TWO + "observed: [x]",
            3,
            "'x' does not say which source it is from\n    3 | observed: [x]\nWrite A/x or B/x.",
        ),
        (TWO + "observed: [A/z]", 3, "impossible"),
        ("hypotheses: {h: [x]}\nurns: {A: [x]}", 2, "no hypothesis does"),
        ("hypotheses:\n  h: {urns: {A/B: [x]}}", 2, "cannot hold a /"),
        ("hypotheses:\n  h: {urns: {A: [1..1000000000]}}", 1, "limit of 10,000"),
        ("hypotheses:\n  h: " + json.dumps({"urns": {f"s{i}": ["x"] for i in range(101)}}), 2, "limit of 100"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faults_name_their_line(text, line, words):
    with pytest.raises(bayesdraw.InputError) as caught:
        scenario(text + "\n")
    assert str(caught.value).startswith(f"s.yaml:{line}: ")
    assert words in str(caught.value)


def test_the_source_may_be_left_off_where_only_one_has_the_outcome():
    coded = scenario(TWO + "seen_as: {1: x}")
    assert bayesdraw.run(coded, observed="y, Z, a/X, B/1").outcomes == ["A/y", "B/z", "A/x", "B/x"]
    assert bayesdraw.run(coded, truth="y=1,z=1", draws=3).outcomes == ["A/y", "B/z", "A/y"]


def test_a_family_can_have_sources():
    family = scenario("hypotheses: [{for: {n: 2..3}, urns: {die: {1..n: 1}, coin: {heads: 1, tails: n - 1}}}]")
    summary = bayesdraw.run(family, observed="2,heads", exact=True, ask="P(die/3) > 0").summary
    assert (str(summary.posterior["n=2"]), str(summary.asked[0].posterior)) == ("9/13", "4/13")


def layouts(rows):
    """The same draws as files, each with the keywords that it needs."""
    counts, arms = Counter(rows), sorted({arm for arm, _ in rows})
    yield "\n".join(map("/".join, rows)), {}
    yield "\n".join(["visit,arm,said", *(f"{i},{arm},{said}" for i, (arm, said) in enumerate(rows))]), {}
    yield "\n".join(map(" ".join, rows)), {}
    yield "\n".join(["said;arm", *(f"{said};{arm.lower()}" for arm, said in rows)]), {"source": "arm"}
    yield "\n".join(["arm,said,count", *(f"{arm},{said},{n}" for (arm, said), n in counts.items())]), {}
    yield "\n".join(["arm,yes,no", *(f"{arm},{counts[arm, 'yes']},{counts[arm, 'no']}" for arm in arms)]), {}
    totals = (f"{arm},{counts[arm, 'yes'] + counts[arm, 'no']},{counts[arm, 'yes']}" for arm in arms)
    yield "\n".join(["arm,seen,won", *totals]), {"count": "yes=won", "out_of": "seen"}
    every = [(arm, said) for arm in "AB" for said in ("yes", "no")]
    yield ",".join(map("/".join, every)) + "\n" + ",".join(str(counts[pair]) for pair in every), {}


@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from(["yes", "no"])), min_size=5, max_size=30))
def test_every_layout_gives_the_same_draws(write, rows):
    wanted = bayesdraw.run("ab-test", observed=list(map("/".join, rows)), final=True).outcomes
    for text, keywords in layouts(rows):
        assert bayesdraw.run("ab-test", data=write(text, "d.csv"), final=True, **keywords).outcomes == wanted


SO_FAR = "day,arm,yes,no\n1,A,1,9\n1,B,0,5\n2,A,2,20\n2,B,3,11\n3,A,2,31\n3,B,7,20\n"


def test_totals_so_far_are_kept_for_each_source(bd, write):
    call = f"run ab-test --final --wide --data {write(SO_FAR, 'd.csv')}"
    assert "--running" in bd(call).err
    assert bd(f"{call} --running").rows[-1]["outcome"] == "A/yes=2;A/no=31;B/yes=7;B/no=20"
    assert [row["outcome"] for row in bd(f"{call} --by day").rows[1::2]][1] == "A/yes=2;A/no=20;B/yes=3;B/no=11"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("arm,said\nA,yes\nC,no\nB,no\n", "d.csv:3: 'C' is not a source"),
        ("arm,said\nA,yes\n,no\nB,no\n", "d.csv:3: this row has no source"),
        ("arm,was,said\nA,B,yes\nB,A,no\n", "If they are in 'was', add --source was"),
        ("yes\nno\n", "does not say which source"),
        ("A,B\nyes,no\nno,no\n", "no column holds the sources"),
        ("said,A,B\nyes,30,42\nno,170,158\n", "no column holds the sources"),
    ],
)
def test_a_row_without_its_source_is_refused(bd, write, text, words):
    done = bd("run ab-test --final --data", write(text, "d.csv"))
    assert (done.status, done.out) == (1, "")
    assert words in done.err


def test_a_merged_cell_names_each_of_its_rows_and_counts_once(bd):
    book = openpyxl.Workbook()
    for row in [("site", "arm", "yes", "no"), ("north", "A", 3, 4), (None, "B", None, 9), ("south", "B", 1, 1)]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("C2:C3")
    book.save("d.xlsx")
    done = bd("run ab-test --final --wide --data d.xlsx --where site=north")
    assert done.rows[-1]["outcome"] == "A/yes=3;A/no=4;B/no=9"
    assert "the sheet 'Sheet' of d.xlsx" in done.err


@pytest.mark.parametrize("flags", ["--from A", "--source 1 --data s.yaml"])
def test_the_flags_for_sources_need_them(bd, write, flags):
    assert "only one source of draws" in bd(f"run {write('hypotheses: {h: [x]}')} {flags}").err
