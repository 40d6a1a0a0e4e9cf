"""The rules that find a table's delimiter and header, each on its own. A / parts the lines."""

import pytest
from plain import scenario

from bayesdraw.reading.data import shape
from bayesdraw.reading.data.choices import Choices
from bayesdraw.reading.data.meanings import Meanings
from bayesdraw.reading.data.table import Line, delimiter_of

COIN, DIE = (
    Meanings(scenario(f"hypotheses: {{h: {urn}}}").hypotheses.outcomes) for urn in ("[heads, tails]", "[1..6]")
)


def rows(text):
    return [line.split(",") for line in text.split("/")]


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("a,b/1,2", ","),
        ("a;b/1,5;2/3;4", ";"),
        ('a\tb/"x, y"\t2', "\t"),
        ("Results, so far/a;b/1;2", ";"),
        ("first name  side/Ann Lee     heads", "  "),
        ("a b/1 2", " "),
    ],
)
def test_delimiter_of(text, delimiter):
    assert delimiter_of(text.split("/")) == delimiter


@pytest.mark.parametrize(
    ("text", "flags", "header"),
    [
        ("side/who,side/Ann,heads", {"column": "side"}, 1),
        ("who,day/who,side/Ann,heads", {"column": "SIDE", "by": "who"}, 1),
        ("who,side/Ann,heads", {"column": "2"}, None),
    ],
)
def test_named_header(text, flags, header):
    assert shape.named_header(rows(text), Choices.of(flags)) == header


@pytest.mark.parametrize(
    ("meanings", "text", "is_header"),
    [
        (COIN, "day,heads,tails/Mo,3,4", True),
        (COIN, "heads,tails/tails,heads", False),
        (DIE, "1,2,3,4,5,6/9,8,7,9,8,7/1,1,1,1,1,1", True),
        (DIE, "1,2,4/9,8,7", True),
        (DIE, "2,1,3,4,5,6/9,8,7,9,8,7", False),
    ],
)
def test_header_of_outcomes(meanings, text, is_header):
    first, *below = rows(text)
    assert shape.header_of_outcomes(first, below, meanings, Choices.of({})) == is_header


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Class 4/trial,side/1,heads", 1),
        ("trial,side/Class 4,/1,heads", 0),
        (",side/0,heads", 0),
        ("1,haeds/2,heads", None),
        ("who,side/Ann,haeds/Bo,heads", 0),
    ],
)
def test_header_above(text, header):
    lines = [Line(number, line) for number, line in enumerate(text.split("/"), 1)]
    assert shape.header_above(lines, rows(text), len(lines) - 1, COIN) == header


@pytest.mark.parametrize(
    ("text", "first"), [("side/1,heads/2,tails", ["", "side"]), ("side/7,heads/2,tails", ["side"])]
)
def test_name_row_numbers(text, first):
    table = rows(text)
    shape.name_row_numbers(table)
    assert table[0] == first


@pytest.mark.parametrize(
    ("title", "could"), [("Class 4 tosses", False), ("Heads or tails?", False), ("haeds", True), ("heads tials", True)]
)
def test_could_be_draws(title, could):
    assert shape.could_be_draws(title, COIN, strictly=False) == could
