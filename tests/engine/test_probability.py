import json
from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw

EVENTS = {
    "any": lambda ball: True,
    "red": lambda ball: ball[0] == "red",
    "not star": lambda ball: ball[1] != "star",
    "(blue or star)": lambda ball: ball[0] == "blue" or ball[1] == "star",
    "color=red, shape=dot": lambda ball: ball == ("red", "dot"),
}
sequences = st.lists(st.sampled_from(list(EVENTS)), min_size=1, max_size=4)


@given(
    st.lists(st.tuples(st.sampled_from(["red", "blue"]), st.sampled_from(["star", "dot"])), max_size=3),
    sequences,
    sequences,
    st.booleans(),
)
def test_matches_listing_every_way_to_draw(extra, asked, known, replacement):
    balls = [("red", "star"), ("blue", "dot"), ("red", "dot"), ("blue", "star"), *extra]
    urn = scenario(json.dumps({"urn": [{"color": color, "shape": shape} for color, shape in balls]}))
    length = max(len(asked), len(known))
    ways = list(product(balls, repeat=length) if replacement else permutations(balls, length))

    def meeting(events, among):
        return [way for way in among if all(EVENTS[event](ball) for event, ball in zip(events, way, strict=False))]

    query = f"{' then '.join(asked)} given {' then '.join(known)}"
    if possible := meeting(known, ways):
        wanted = Fraction(len(meeting(asked, possible)), len(possible))
        assert bayesdraw.prob(urn, query, replacement=replacement).probability == wanted
    else:
        with pytest.raises(bayesdraw.InputError, match="cannot happen"):
            bayesdraw.prob(urn, query, replacement=replacement)


@pytest.mark.parametrize(
    ("call", "query", "answer"),
    [
        ("five-balls", "blue then red", "6/25"),
        ("five-balls --no-replacement", "blue then red", "3/10"),
        ("five-balls", "triangle | Blue", "1/3"),
        ("five-balls", "not (red or sun)", "1/5"),
        ("five-balls", "P(color=blue, shape=any)", "3/5"),
        ("deck", "jack given face", "1/3"),
        ("deck", "diamond given any then diamond then diamond", "11/50"),
        ("deck", " then ".join(["heart"] * 13), "1/635013559600"),
        ("urn", "not red", "1/2"),
        ("urn", "green given not red", "2/3"),
        ("trick-coin", "heads", "2/3"),
        ("trick-coin", "any then heads given heads", "3/4"),
        ("trick-coin", "trick given heads then heads", "2/3"),
        ("witness", "ball=blue given blue", "12/29"),
        ("dice", "n=6 given 5", "4/7"),
        ("dice", "5..8", "5/18"),
    ],
)
def test_answers(bd, call, query, answer):
    assert bd(f"prob {call} --format json", query).json == {"probability": answer}
    assert answer in bd(f"prob {call}", query).out


def test_the_working_is_shown(bd):
    assert "3/5 x 2/4 = 3/10" in bd("prob five-balls --no-replacement blue then red").out
    assert "(1/5) / (3/5) = 1/3" in bd("prob five-balls blue given triangle").out
    assert "blue 3/5 1/3 1/5 1/3" in bd("prob five-balls color given triangle").words


def test_an_urn_that_is_too_small_still_counts_for_the_shorter_side():
    urns = scenario("replacement: no\nhypotheses: {small: [red], big: [red, blue]}")
    assert bayesdraw.prob(urns, "any then blue given red").probability == Fraction(1, 3)


def test_independence(bd):
    assert "color and shape are not independent" in bd("prob five-balls color by shape").words
    assert bayesdraw.prob("deck", "rank by suit").independent


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("bleu", "Did you mean 'blue'?"),
        ("blue given", "missing at the end"),
        ("(blue", "not closed"),
        ("colour=red", "'color'"),
    ],
)
def test_a_bad_query_is_a_wrong_call(bd, query, message):
    done = bd("prob five-balls", query)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("blue then red or red then blue", "then (red or red) then"),
        ("any given any then red or sun then blue", "then (red or sun) then"),
        ("blue, blue", "blue then blue"),
        ("color=blue, not red", "color=blue then not red"),
    ],
)
def test_a_query_with_two_readings_is_refused(bd, query, advice):
    done = bd("prob five-balls", query)
    assert (done.out, advice in done.err) == ("", True)


@pytest.mark.parametrize(
    ("query", "chance"),
    [("blue then (red or blue) then blue", "9/25"), ("blue then red or blue", "3/5"), ("blue, shape=any", "3/5")],
)
def test_a_query_with_one_reading_is_answered(bd, query, chance):
    assert bd("prob five-balls --format json", query).json["probability"] == chance
