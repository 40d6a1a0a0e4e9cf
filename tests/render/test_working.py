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


@pytest.mark.parametrize(
    ("call", "query", "parts"),
    [
        ("deck -n 5", "at least 2 ace", ["1 C(4,1) x C(48,4) / C(52,5) 778320/2598960", "= 1 - P(at most 1 ace)"]),
        ("deck -n 2", "same color", ["black 26/52 x 25/51 25/102", "= 50/102 = 25/51"]),
        ("die.yaml -n 4", "at least 1 of 6", ["0 C(4,0) x (5/6)^4 625/1296", "= 1 - 625/1296 = 671/1296"]),
        ("die.yaml -n 2", "sum >= 10", ["10 3 3/36 11 2 2/36 12 1 1/36", "6^2 = 36 equally likely", "= 6/36 = 1/6"]),
        ("die.yaml -n 2", "sum", ["7 6 6/36 0.1667", "The mean is 7."]),
        ("die.yaml -n 40", "sum", ["40 to 104", "The mean is 140."]),
        ("die.yaml", "(6 then any) given sum = 9", ["6, 3 1/6 x 1/6 1/36", "(1/36) / (1/9) = 1/4"]),
        (
            "coin -n 3 --observe heads,heads",
            "exactly 2 heads",
            ["The weights are 3 for heads and 1 for tails.", "C(3,2) x (3x4) x 1 / (4x5x6) 3/10"],
        ),
        (
            "dice -n 2 --observe 5",
            "sum = 12",
            [
                "Hypothesis Posterior Chance Product",
                "4 sides 0 0 6 sides 4/7 16/576 64/4032",
                "sum of posterior x chance",
            ],
        ),
    ],
)
def test_the_working_over_several_draws(bd, write, call, query, parts):
    write("urn: {1..6: 1}", "die.yaml")
    screen = bd(f"prob {call}", query)
    assert [part for part in parts if part not in screen.words] == []
    assert max(map(len, screen.out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("call", "query", "working"),
    [
        ("deck -n 5", "exactly 3 ace and exactly 2 king", "3 2 C(4,3) x C(4,2) x C(44,0) / C(52,5) 24/2598960"),
        ("deck -n 5", "at least 1 ace and at least 1 king", "2 1 C(4,2) x C(4,1) x C(44,2) / C(52,5) 22704/2598960"),
        ("deck -n 13", "at least 2 ace given at least 1 ace", "3 C(4,3) x C(48,10) / C(52,13)"),
        ("deck -n 4 --replacement", "exactly 1 ace and exactly 2 king", "C(4,1) x C(3,2) x (1/13)^1 x (1/13)^2 x"),
        ("deck -n 5", "exactly 1 ace and exactly 1 heart", "count ace count heart Ways"),
        ("deck", "any then ace", 'A draw of "any" tells nothing'),
        ("medical-test", "ill given positive", "P(ill and positive) Hypothesis"),
    ],
)
def test_the_working_of_joined_statements(bd, call, query, working):
    assert working in bd(f"prob {call}", query).words


@pytest.mark.parametrize(
    ("query", "said"), [("not ace", True), ("all (not ace)", False), ("ace given same suit", False)]
)
def test_a_query_about_one_of_several_draws_says_so(bd, query, said):
    done = bd("prob deck --draws 2", query)
    assert (done.status, "about the first draw alone" in done.words) == (0, said)


def test_an_unknown_chance_is_for_run(bd):
    assert "use `run` with --ask" in bd("prob coin", "p > 0.5 given heads").err


def test_a_prior_that_is_too_long_is_not_blamed_on_draws(bd, write):
    done = bd("prob", write("hypotheses: [{for: {n: 1..200000}, prior: 1/n, urn: {H: n, T: 3}}]"), "H")
    assert ("pass the limit" in done.err, "0 draws" in done.err) == (True, False)
