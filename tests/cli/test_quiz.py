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
