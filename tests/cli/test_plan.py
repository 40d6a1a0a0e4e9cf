import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesdraw

LOTS = "hypotheses:\n  good lot: {bad: 50, good: 950}\n  bad lot: {bad: 150, good: 850}\n"
TURNED = "hypotheses:\n  bad lot: {good: 850, bad: 150}\n  good lot: {good: 950, bad: 50}\n"
RISKS = "--wrong", "bad lot=10%"


def test_the_sentence_and_the_json(bd, write):
    words = bd(f"plan {write(LOTS)}", *RISKS).words
    assert 'Draw 77, with replacement. With 7 bad or fewer, decide for "good lot".' in words
    assert "bad lot 15% 9.253% 10%" in words
    found = bd("plan s.yaml --no-replacement --format json", *RISKS).json
    assert list(found) == ["draws", "outcome", "at_most", "decide", "otherwise", "wrong"]
    assert (found["draws"], found["at_most"]) == (67, 6)


def test_json_counts_the_first_outcome_and_the_printed_table_the_rarer(bd, write):
    found = bd(f"plan {write(TURNED)} --format json", *RISKS).json
    assert [found[key] for key in ("draws", "outcome", "at_most", "decide")] == [77, "good", 69, "bad lot"]
    turned, straight = (bd(f"plan {write(text)} --sequential", *RISKS).words for text in (TURNED, LOTS))
    assert turned.split("How often")[0] == straight.split("How often")[0]


def test_the_printed_table_unfolds_to_the_steps(bd, write):
    found = bd(f"plan {write(LOTS)} --sequential --format json").json
    assert list(found) == ["outcome", "decide", "otherwise", "steps", "wrong", "mean"]
    screen = bd("plan s.yaml --sequential").out
    rows = re.findall(r"(?m)^ (\d+)(?: to (\d+))? +(-|\d+)(?: or fewer)? +(-|\d+)(?: or more)?$", screen)
    unfolded = [
        [draw, *(None if count == "-" else int(count) for count in counts)]
        for first, last, *counts in rows
        for draw in range(int(first), int(last or first) + 1)
    ]
    assert unfolded == [list(step.values()) for step in found["steps"]] and len(rows) < 30
    assert f'takes {found["mean"]["good lot"]:.1f} if "good lot" is true' in " ".join(screen.split())


@pytest.mark.parametrize("flags", ["", "--sequential"])
def test_the_curve_the_plot_and_python_agree(bd, write, flags):
    rows = bd(f"plan {write(LOTS)} --csv --plot curve.svg {flags}").rows
    plan = bayesdraw.plan("s.yaml", sequential=bool(flags))
    assert {key: [float(row[key]) for row in rows] for key in rows[0]} == {k: list(v) for k, v in plan.curve.items()}
    assert "True chance of bad" in Path("curve.svg").read_text("utf-8")
    assert list(plan.figure().axes[0].lines[0].get_ydata()) == list(plan.curve["decided"])
    assert repr(plan) == bd(f"plan s.yaml {flags}").out.rstrip()
    assert plan == bd(f"plan s.yaml --format json {flags}").json


def test_names_stay_text_on_paper(bd, write):
    write("hypotheses:\n  a|b: {x_1: 1, y: 9}\n  5% & up: {x_1: 5, y: 5}\n")
    assert r'| Draw | For "a\|b" |' in bd("plan s.yaml --sequential --format markdown").out
    assert r"For ``5\% \& up''" in bd("plan s.yaml --sequential --format latex").out


def test_a_name_may_hold_an_equals_sign_and_wins_in_any_order(bd, write):
    write("hypotheses:\n  p=0.1: {x: 1, y: 9}\n  p=0.5: {x: 5, y: 5}\n")
    assert re.search(r"p=0.1 10% \S+ 1% p=0.5 50% \S+ 20%", bd("plan s.yaml --wrong p=0.1=1% --wrong 1/5").words)
    assert 'Write "p=0.1=5%"' in bd("plan s.yaml --wrong p=0.1").err


@pytest.mark.parametrize(
    ("hypotheses", "flags", "status", "words"),
    [
        ("{a: [x, y], b: [x], c: [y]}", "", 1, "has 3\nList just two"),
        ("{a: [x, y, z], b: [x]}", "", 1, "`seen_as`"),
        ("{a: [x, y], b: {unknown: [x, y]}}", "", 1, "'b' is an `unknown`"),
        ("{a: [x, y], b: [x]}\nadd: 1", "", 1, "Remove `add`"),
        ("{a: [x, y], b: {x: 2, y: 2}}", "", 1, "the same chance"),
        ("{a: [x, y], b: [x]}", "--wrong a=0", 1, "a risk of 0 under 'a'"),
        ("{a: [x, y], b: {x: 6, y: 4}}", "--no-replacement", 1, "the smaller urn is empty, after 2 draws"),
        ("{a: [x, y], b: {x: 50001, y: 49999}}", "", 1, "limit of 10,000,000 draws"),
        ("{a: [x, y], b: {x: 501, y: 499}}", "--sequential", 1, "over 30,000 draws"),
        ("{a: {x: 5000, y: 5000}, b: {x: 5001, y: 4999}}", "--sequential --no-replacement", 1, "tallies undecided"),
        ("{a: [x, y], b: [x]}", "--wrong 5", 2, "write 5%"),
        ("{a: [x, y], b: [x]}", "--wrong 95%", 2, "a guess"),
        ("{a: [x, y], b: [x]}", "--wrong 1e-99", 2, "limit of 1e-15"),
        ("{a: [x, y], b: [x]}", "--wrong 5% --wrong 10%", 2, "given twice"),
        ("{a: [x, y], b: [x]}", "--wrong c=5%", 2, "no hypothesis is named 'c'"),
    ],
)
def test_refusals(bd, write, hypotheses, flags, status, words):
    done = bd(f"plan {write('hypotheses: ' + hypotheses)} {flags}")
    assert (done.status, done.out) == (status, "") and words in done.err


PIECES = [*"=%/-.,e 0159", "good lot", "bad lot=", "5%", "1e-15", "1e-400", "1e400", "0.45", "nan", "٣", "\x1b", "\n"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=3), st.booleans())
def test_any_risks_give_a_plan_or_an_error(bd, write, risks, sequential):
    flags = [f"--wrong={risk}" for risk in risks] + (["--sequential"] if sequential else [])
    done = bd(f"plan {write(LOTS)}", *flags)
    assert "How often it is wrong" in done.out if done.status == 0 else done.err and not done.out


@pytest.mark.parametrize(
    "wrong", [True, float("nan"), [None], {"good lot": [1]}, {1: 0.1}, object(), 10**5000], ids=range(7)
)
def test_bad_python_risks(write, wrong):
    with pytest.raises(bayesdraw.CallError, match="--wrong"):
        bayesdraw.plan(write(LOTS), wrong=wrong)
