import random
import re
from pathlib import Path

import pandas as pd
import pytest

import bayesdraw
from bayesdraw import limits

URNS = "hypotheses: [{name: $k red, for: {k: 0..12}, urn: {red: k, blue: 12 - k}}]"
MIXED = """hypotheses:
- {name: any, unknown: [red, blue]}
- {name: growing, add: 2, urn: {red: 1, blue: 2}}
- {name: even, urn: [red, blue]}
- {name: small, add: -1, urn: {red: 3, blue: 3}}
"""
LOG = "who,ball\nBo,red\n=Ann,blue\nBo,red\nCy,NA\n=Ann,red\nBo,red\n"


@pytest.fixture
def by(bd, write):
    def by(flags, content=LOG, urns=URNS):
        return bd(f"run {write(urns)} --data {write(content, 'd.csv')} --by who {flags}")

    return by


def numbers_in(text):
    return [
        float(cell) if re.fullmatch(r"[0-9][-0-9.e]*", cell) else cell for cell in text.replace("\n", ",").split(",")
    ]


@pytest.mark.parametrize("urns", [URNS, f"replacement: no\n{URNS}", MIXED], ids=["fixed", "without", "mixed"])
@pytest.mark.parametrize("steps", ["", "--final", "--every 2", "--until 0.3", "--until 0.3 --final", "--final --exact"])
@pytest.mark.parametrize("cells", ["red blue", "red blue red=1 red=2;blue=1"], ids=["single", "with tallies"])
def test_each_group_is_its_own_run(bd, by, urns, steps, cells):
    rng, flags = random.Random(1), f"{steps} --ask P(red)>0.5"
    people = [*"A" * 7, *"B" * 5, "C", *"D" * 6]
    rng.shuffle(people)
    content = "who,ball\n" + "".join(f"{who},{rng.choice(cells.split())}\n" for who in people)
    groups = by(f"{flags} --format json", content, urns).json["groups"]
    assert list(groups) == list(dict.fromkeys(people))
    alone = {who: f"run s.yaml --data d.csv --where who={who} {flags}" for who in groups}
    for who, document in groups.items():
        summary = bd(f"{alone[who]} --format json").json["summary"]
        assert document["summary"]["leaders"] == summary["leaders"]
        assert document["summary"]["posterior"] == pytest.approx(summary["posterior"])
    for form in ("--csv", "--wide"):
        runs = {who: bd(f"{call} {form}").out.splitlines() for who, call in alone.items()}
        lines = [f"group,{runs['A'][0]}", *(f"{who},{line}" for who, run in runs.items() for line in run[1:])]
        assert numbers_in(by(f"{flags} {form}", content, urns).out.strip()) == pytest.approx(
            numbers_in("\n".join(lines))
        )


def test_a_long_group_among_short_ones_comes_in_parts(bd, by):
    content = "who,ball\nAnn,blue\n" + "Bo,red\nBo,blue\n" * 3000 + "Cy,red\n"
    rows = by("--wide", content).rows
    assert [(row["group"], int(row["draw"])) for row in rows] == [
        (who, draw) for who, draws in (("Ann", 1), ("Bo", 6000), ("Cy", 1)) for draw in range(draws + 1)
    ]
    assert [len(run["steps"]) for run in by("--format json", content).json["groups"].values()] == [1, 6000, 1]


def test_the_screen_has_a_row_a_group(by):
    assert (
        "Bo 3 12 red 48/169 627/676 =Ann 2 6 red 18/143 125/286 Cy 0 0 red (tied with 12 more) 1/13 6/13"
        in by("--ask k>6 --exact").words
    )
    assert "Bo 2 12 red 0.2215 yes =Ann 2 6 red 0.1259 no" in by("--until 0.2").words


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("--csv --final", "\n'=a_|b,1,"),
        ("--wide", "\n'=a_|b,0,,"),
        ("--format markdown", r"=a\_\|b |"),
        ("--format latex", r"=a\_\textbar{}b &"),
    ],
)
def test_a_group_name_stays_text(by, flags, shown):
    assert shown in by(flags, "who,ball\n=a_|b,red\n").out


def test_a_group_with_no_draws_has_no_step(by):
    assert {row["group"] for row in by("--csv --final").rows} == {"Bo", "'=Ann"}
    assert by("--format json --final").json["groups"]["Cy"]["steps"] == []


def test_the_wide_csv_reads_back(bd, by):
    wide = by("--wide").out
    assert bd("run s.yaml --data - --by group --wide", stdin=wide).out == wide


@pytest.mark.parametrize("flags", ["", "--csv", "--format json --final"])
def test_an_impossible_draw_names_its_group(by, flags):
    done = by(f"--no-replacement {flags}", "who,ball\nAnn,red\n" + "Bo,red\n" * 13)
    assert (done.status, done.out) == (1, "")
    assert "in the group 'Bo'" in done.err


@pytest.mark.parametrize(("limit", "value"), [("GROUPS", 2), ("GROUP_COUNTS", 5)])
def test_limits(by, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert f"limit of {value}" in by("").err


@pytest.mark.parametrize(("limit", "value"), [("GROUPS", 2), ("GROUP_COUNTS", 5), ("STEP_COUNTS", 11)])
def test_limits_where_the_steps_are_kept(by, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert f"limit of {value}" in by("--csv", f"{LOG}Bo,red=2\n").err


def test_names_that_differ_by_a_capital_are_noted(by):
    assert "'Ann' and 'ann' are separate groups" in by("", "who,ball\nAnn,red\nann,red\nAnn ,red\n").err


def test_a_lone_unknown_shows_its_chance(by):
    words = by("--exact", urns="hypotheses: {any: {unknown: [red, blue]}}").words
    assert "Bo 3 4/5 0.3976 to 0.9937" in words
    assert "Most probable" not in words


def test_a_poor_fit_is_marked(by):
    content = "who,red,blue\n" + "".join(f"G{red},{red},{100 - red}\n" for red in range(80, 60, -1))
    fair = "hypotheses: {fair: [red, blue]}"
    groups = by("--format json", content, fair).json["groups"]
    poor = [name for name, run in groups.items() if run["summary"]["fit"]["poor"]]
    assert 0 < len(poor) < len(groups)
    assert re.findall(r"(G\d+) 100 fair 1 poor", by("", content, fair).words) == poor
    assert 'No hypothesis fits the draws of "G80"' in by("--csv", content, fair).err


def test_in_python(by):
    Path("out.csv").write_text(by("--csv", LOG.replace("=", "")).out)
    traces = bayesdraw.run("s.yaml", data=pd.read_csv("d.csv"), by="who")
    assert {name: trace.outcomes for name, trace in traces.groups.items()} == {
        "Bo": ["red"] * 3,
        "Ann": ["blue", "red"],
        "Cy": [],
    }
    assert traces["groups"]["Bo"].summary.leaders == ["12 red"]
    assert traces.groups["Bo"].figure().axes[0].lines[0].get_xdata().tolist() == [0, 1, 2, 3]
    assert "Summary of 3 groups, after 5 draws" in repr(traces)
    pd.testing.assert_frame_equal(pd.DataFrame(traces.columns()), pd.read_csv("out.csv"), rtol=1e-12)
