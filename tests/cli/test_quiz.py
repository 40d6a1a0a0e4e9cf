import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("drawn", "estimate", "row", "gap", "lesson"),
    [
        ("red", "30%", "50.0% 30.0% 85.0% wrong way", "55.0", "you moved the wrong way"),
        ("blue", "0.9", "50.0% 90.0% 15.0% wrong way", "75.0", "you moved the wrong way"),
        ("red", "3/5", "50.0% 60.0% 85.0% too little", "25.0", "you moved too little"),
        ("blue", "5%", "50.0% 5.0% 15.0% too much", "10.0", "you moved too much"),
        ("red", "83%", "50.0% 83.0% 85.0% about right", "2.0", "your estimates were close"),
        ("red=3", "97.5%", "50.0% 97.5% 99.5% too little", "2.0", "you moved too little"),  # 17^3 to 3^3
    ],
)
def test_an_estimate_is_judged(bd, drawn, estimate, row, gap, lesson):
    screen = bd("step beads --quiz", stdin=f"{drawn}\n{estimate}\n").words
    assert f"mostly red {row}" in screen
    assert f"On average you were {gap} percentage points from Bayes. Mostly {lesson}" in screen


def test_mixed_misses_have_no_lesson(bd):
    screen = bd("step beads --quiz", stdin="red\n60%\nblue\n15%\n").words
    assert "30.0 percentage points from Bayes. Your misses show no one pattern." in screen


def test_of_more_than_two_hypotheses_the_question_is_about_the_leader(bd):
    screen = bd("step dice --quiz --prior 1,1,2", stdin="5\n\n1\n\n").words
    assert 'Draw 1: 5. How probable is "8 sides" now?' in screen
    screen = bd("step dice --quiz", stdin="5\n\n1\n\n").words
    assert 'Draw 2: 1. How probable is "6 sides" now?' in screen


def test_the_quiz_shows_the_urns_and_not_the_description(bd):
    screen = bd("step medical-test --quiz").words
    assert "ill 1/100 95% positive and 5% negative" in screen
    assert "probably well" not in screen


def test_each_estimate_is_answered_at_once_and_may_be_odds(bd):
    screen = bd("step beads --quiz", stdin="red\n3:1\nblue\n").words
    assert "now? You said 75.0%. Bayes goes from 50.0% to 85.0%. You moved too little. Draw 1: red (real)" in screen


def test_it_never_asks_about_what_is_ruled_out(bd):
    screen = bd("step bags --quiz", stdin="green\n1\nblack\n").words
    assert re.findall(r'How probable is "(.*?)"', screen) == ["20% black"]
    screen = bd("step dice --quiz --prior 9,1,2", stdin="5\n\n").words
    assert re.findall(r'How probable is "(.*?)"', screen) == ["8 sides"]


def test_the_estimates_that_stand_are_in_the_output(bd):
    typed = "blue\n1%\nreset\nred\n60%\nred\n\n"
    for name in ("out.md", "out.tex", "out.html", "out.txt"):
        assert bd(f"step beads --quiz -o {name}", stdin=typed).status == 0
        page = Path(name).read_text("utf-8")
        assert ("60.0" in page, "Draw 1: blue" in page) == (True, False)
    rows = bd("step beads --quiz --wide", stdin=typed).rows
    assert [(row["asked"], row["estimate"]) for row in rows] == [("", ""), ("mostly red", "0.6"), ("", "")]
    [found] = bd("step beads --quiz --format json", stdin=typed).json["estimates"]
    assert found == {"draw": 1, "asked": "mostly red", "estimate": 0.6, "posterior": pytest.approx(0.85)}
