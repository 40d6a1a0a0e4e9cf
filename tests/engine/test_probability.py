import json
import math
from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given, settings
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


@pytest.mark.parametrize(
    ("call", "query", "answer"),
    [
        ("deck -n 5", "same suit", Fraction(4 * math.comb(13, 5), math.comb(52, 5))),
        ("deck -n 5", "exactly 2 ace and exactly 2 king", Fraction(6 * 6 * 44, math.comb(52, 5))),
        ("deck -n 2", "all ace given at least 1 ace", Fraction(1, 33)),
        ("deck -n 2", "same", 0),
        ("deck -n 3", "all same rank", Fraction(13 * 4, math.comb(52, 3))),
        ("deck", "(ace then any) then king", Fraction(4 * 4, 52 * 51)),
        ("five-balls --no-replacement", "(blue then red) or (red then blue)", Fraction(3, 5)),
        ("die.yaml -n 4", "at least 1 of 6", 1 - Fraction(5, 6) ** 4),
        ("die.yaml -n 3", "sum=9", Fraction(25, 216)),
        ("die.yaml", "(6 then any) given sum = 9", Fraction(1, 4)),
        ("die.yaml", "outcome>4", Fraction(1, 3)),
        ("die.yaml -n 2", "count 6 >= 1 given not same", Fraction(1, 3)),
        ("die.yaml --no-replacement --observe 6,5", "outcome >= 4", Fraction(1, 4)),
        ("coin -n 9 --observe heads=8,tails=7", "exactly 6 heads", Fraction(6552, 37145)),
        ("coin --observe heads=7999999,tails=1999999", "heads", Fraction(4, 5)),
        ("trick-coin --prior 1,1", "heads", Fraction(3, 4)),
        ("trick-coin -n 2", "trick given all heads", Fraction(2, 3)),
        ("urn --observe red", "red", Fraction(91, 126)),
        ("urn -n 2 --prior uniform", "exactly 2 red", Fraction(91, 7 * 36)),  # "2 red" is also a hypothesis
        ("dice", "n > 4 given 1", Fraction(7, 13)),
    ],
)
def test_problems_of_a_first_course(bd, write, call, query, answer):
    write("urn: {1..6: 1}", "die.yaml")
    assert bd(f"prob {call} --format json", query).json == {"probability": str(answer)}


def test_prediction_from_a_table_of_data(bd, write):
    write("who,face,times\nAl,heads,8\nAl,tails,7\nBo,heads,5\n", "d.csv")
    flags = "--data d.csv --column face --count times --where who=Al"
    assert bd(f"prob coin heads {flags} --format json").json == {"probability": "9/17"}
    answer = bayesdraw.prob("coin", "count heads", draws=2, data="d.csv", column=2, count="times", where={"who": "Al"})
    assert answer.probability == {"0": Fraction(4, 17), "1": Fraction(8, 17), "2": Fraction(5, 17)}


def test_a_label_wins_over_the_words_for_several_draws():
    urn = {"urn": {"same": 1, "sum": 2, "all": 3, "count": 4, ">5": 5, "at least": 6}}
    for label, amount in urn["urn"].items():
        assert bayesdraw.prob(urn, f"any then {label}").probability == Fraction(amount, 21)
    assert bayesdraw.prob(urn, "all all", draws=2).probability == Fraction(1, 49)
    assert bayesdraw.prob(urn, "same outcome", draws=2).probability == Fraction(91, 441)


def test_names_are_not_written_out_unless_a_word_could_be_one():
    grid = scenario("hypotheses: [{for: {p: 0..1 step 0.0001}, urn: {heads: p, tails: 1 - p}}]")
    assert bayesdraw.prob(grid, "p > 0.5 and (at least 1 heads or not same)", draws=2).probability < Fraction(1, 2)
    assert "all_names" not in vars(grid.hypotheses)
    assert bayesdraw.prob(grid, "p=0.5").probability == Fraction(1, 10001)


@pytest.mark.parametrize(
    ("query", "readings"),
    [
        ("blue then red or red then blue", ["blue then (red or red) then blue", "(blue then red) or (red then blue)"]),
        (
            "sun | red then sun or moon then red",
            ["sun | red then (sun or moon) then red", "sun | (red then sun) or (moon then red)"],
        ),
        ("at least 1 red or sun", ["at least 1 (red or sun)", "(at least 1 red) or sun"]),
        ("red, red given sun", [f"(red {word} red) given sun" for word in ("then", "and", "or")]),
    ],
)
def test_each_reading_is_ready_to_copy(bd, query, readings):
    done = bd("prob five-balls -n 3", query)
    assert [line.strip() for line in done.err.splitlines() if line.startswith("  ")] == readings
    assert [bd("prob five-balls -n 3", reading).status for reading in readings] == [0] * len(readings)


@pytest.mark.parametrize(
    ("call", "query", "message"),
    [
        ("deck", "at least 2 ace", "--draws"),
        ("deck", "same suit", "--draws"),
        ("deck -n 2", "ace then ace then ace", "a sequence of 3 draws"),
        ("deck -n 2", "sum = 7", "'ace' is not a number"),
        ("deck -n 2", "ace then all king", "`then` joins single draws"),
        ("deck -n 53", "ace", "too few for 53 draws"),
        ("deck --observe ace", "ace", "Put the earlier draws in the query"),
        ("dice -n 2", "same n", "belongs to the urn"),
        ("dice -n 2", "sum and 6", "needs a comparison"),
        ("dice --observe 9", "6", "impossible"),
        ("dice -n 100001", "all 6", "100,000 draws"),
        ("loaded-d20 -n 300", "sum >= 3300", "would pass the limit"),
        ("coin-grid --observe heads=999999,tails=999999", "heads", "after 1,999,998 draws"),
        ("blind.yaml --observe dark", "green", "not known which balls were drawn"),
        ("blind.yaml --observe red=2", "red", "the urn cannot give 2 red"),
    ],
)
def test_refusals(bd, write, call, query, message):
    write("{replacement: no, urn: {red: 1, green: 2, blue: 2}, seen_as: {green: dark, blue: dark}}", "blind.yaml")
    done = bd(f"prob {call}", query)
    assert (done.status in (1, 2), done.out, message in done.err) == (True, "", True), done.err


PIECES = (
    "at least|at most|exactly|all|of|same|sum|count|given|then|or|and|not|any|by|(|)|(|)|,|=|!=|<|>=|'|\"|0|1|2|6"
    "|-1|0.5|1/0|1e400|1..3|red|heads|color|outcome|ball|hypothesis|n|p|6 sides|at least 1|sum >|same color|é|\x1b"
).split("|")
PHRASES = "red|6|heads|any|same|sum = 7|sum|count 6|all red|exactly 1 of 6|(6 then 1)|not same|n < 8|hypothesis".split(
    "|"
)
CALLS = ["five-balls --no-replacement", "dice", "dice --observe 5", "urn --observe red", "coin", "witness", "tanks"]
phrases = st.lists(
    st.tuples(st.sampled_from(["and", "or", "then", "given", ","]), st.sampled_from(PHRASES)), max_size=4
)


@settings(max_examples=max(300, settings().max_examples))
@given(
    st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)
    | phrases.map(lambda pairs: " ".join(word for pair in pairs for word in pair).partition(" ")[2])
    | st.text(max_size=12),
    st.sampled_from(CALLS),
    st.sampled_from(
        ["", "-n 1", "-n 2", "-n 2 --exact --format latex", "-n 2 --decimal --top 1", "-n 2 --format json"]
    ),
)
def test_any_query_gives_an_answer_or_one_of_our_errors(bd, query, call, flags):
    done = bd(f"prob {call} {flags} --", query)
    assert (done.status == 0 and done.out) or (done.status in (1, 2) and done.err and not done.out)
