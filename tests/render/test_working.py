"""The working that `prob` shows. Of the five balls, two are red triangles, one a blue triangle, two blue rectangles."""

import pytest


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        ("blue", ["blue: 3 of the 5 balls.", "P(blue) = 3/5 (0.6000)"]),
        ("color", ["red 2/5 blue 3/5", "Total 1"]),
        ("red given triangle", ["= P(red and triangle) / P(triangle) = (2/5) / (3/5) = 2/3 (0.6667)"]),
        (
            "blue then red then blue",
            ["1 blue 3/5 3/5 2 red 2/4 3/10 3 blue 2/3 1/5", "= 3/5 x 2/4 x 2/3 = 1/5 (0.2000)"],
        ),
        (
            "color given triangle",
            [
                "color Prior Likelihood Numerator Posterior",
                "red 2/5 1 2/5 2/3",
                "blue 3/5 1/3 1/5 1/3",
                "Total 1 3/5 1",
            ],
        ),
        (
            "color by shape",
            [
                "color triangle rectangle Total",
                "red 2/5 0 2/5 blue 1/5 2/5 3/5",
                "Total 3/5 2/5 1",
                "not independent: P(red and triangle) = 2/5, but P(red) x P(triangle) = 2/5 x 3/5 = 6/25.",
            ],
        ),
    ],
)
def test_the_working(bd, query, parts):
    screen = bd("prob five-balls --no-replacement", query).words
    assert [part for part in parts if part not in screen] == []


def test_independent_traits(bd, write):
    write("urn: [{size: big, tone: dark}, {size: big, tone: pale}, {size: wee, tone: dark}, {size: wee, tone: pale}]")
    assert "size and tone are independent" in bd("prob s.yaml", "size by tone").words


def test_hypotheses_are_averaged_by_their_prior(bd):
    screen = bd("prob trick-coin heads").words
    assert "Hypothesis Prior Chance Product" in screen
    assert "regular 2/3 1/2 1/3 trick 1/3 1 1/3" in screen
    assert "P(heads) = sum of prior x chance = 2/3 (0.6667)" in screen


def test_tables_in_json(bd):
    colors, shapes = {"red": "2/5", "blue": "3/5"}, {"triangle": "3/5", "rectangle": "2/5"}
    assert bd("prob five-balls color --format json").json["probability"] == colors
    joint = bd("prob five-balls --format json", "color by shape").json
    assert joint["probability"]["blue"] == {"triangle": "1/5", "rectangle": "2/5"}
    assert (joint["margins"], joint["independent"]) == ([colors, shapes], False)
