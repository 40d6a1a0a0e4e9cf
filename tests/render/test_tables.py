"""The cells of the Bayes tables on screen."""

import re

import pytest

BOXES = "replacement: no\nhypotheses: {x: {a: 2, b: 1}, y: {a: 1, b: 3}, z: {b: 2}}"


def test_left_is_what_each_possible_urn_still_holds(bd, write):
    _, first, second = bd(f"run {write(BOXES)} --observe a,b").words.split("Draw ")
    assert "x 1/3 8/12 8/36 8/11 0.7273 1 + 1 " in first
    assert "y 1/3 3/12 3/36 3/11 0.2727 0 + 3 " in first
    assert "z 1/3 0 0 0 0 ruled out" in first
    assert "x 8/11 1/2 4/11 4/7 0.5714 1 + 0 " in second
    assert "y 3/11 1 3/11 3/7 0.4286 0 + 2 " in second
    assert "Left: a + b still in each urn" in second


def test_with_many_outcomes_left_is_one_count(bd):
    screen = bd("run dice --no-replacement --observe 5,1").words
    assert "6 sides 4/7 7/35 28/245 28/43 0.6512 4 " in screen
    assert "8 sides 3/7 5/35 15/245 15/43 0.3488 6 " in screen
    assert "Left: balls still in each urn" in screen


@pytest.mark.parametrize(
    ("flags", "leader", "others", "total"),
    [
        ("", "1/3 1/4 6/72 6/13", "2/3 7/72 7/13", "13/72"),
        ("--decimal", "0.3333 0.2500 0.08333 0.4615", "0.6667 0.09722 0.5385", "0.1806"),
    ],
)
def test_the_rows_left_out_are_summed(bd, flags, leader, others, total):
    screen = bd(f"run dice --observe 4 --top 1 {flags}").words
    assert f"4 sides {leader} " in screen
    assert f"(2 others) {others} " in screen
    assert f"Total 1 {total} 1 " in screen


@pytest.mark.parametrize(("flags", "likelihood"), [("", "6/24 0"), ("--decimal", "0.2500")])
def test_an_urn_that_is_ruled_out_keeps_its_likelihood(bd, flags, likelihood):
    second = bd(f"run dice --observe 5,1 {flags}").words.split("Draw 2")[1]
    assert f"4 sides 0 {likelihood} 0 0 ruled out" in second


def test_a_step_of_several_draws_names_them(bd):
    titles = re.findall("(?m)^Draws? .*", bd("run beads --observe red,red,blue,red,blue --every 2").out)
    assert titles == ["Draws 1 to 2: 2 red", "Draws 3 to 4: 1 red and 1 blue", "Draw 5: blue"]


def test_one_row_is_never_folded_into_the_others(bd):
    screen = bd("run dice --observe 4 --top 2").words
    assert ("8 sides 1/3" in screen, "other" in screen) == (True, False)


def test_a_tally_says_that_it_counts_every_order_and_has_one_evidence(bd):
    screen = bd("run trick-coin --observe heads=2,tails=1 --decimal").words
    assert "Total 1 0.2500 1 The likelihood counts every order" in screen
    assert "0.08333" not in screen  # the chance of one order
    assert "every order" not in bd("run trick-coin --observe heads,tails").words
