import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesdraw import InputError
from bayesdraw.labels import guard, unguard
from bayesdraw.numbers.formulas import Formula
from bayesdraw.numbers.numerals import read_number, value_text
from bayesdraw.numbers.rationals import Rationals


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", "1/10"),
        ("010", "10"),
        ("20%", "1/5"),
        ("1_000_000", "1000000"),
        ("1e-3", "1/1000"),
        ("1 - 0.7 - 0.3", "0"),
        ("1 - 0.5^2", "3/4"),
        ("-2**2", "-4"),
        ("2^3^2", "512"),
        ("(-2)^-3", "-1/8"),
        ("2^64 * 2^64 / 2^127", "2"),
        ("abs(1 - 3) * min(3, 1/2, 2) + max(1, 2)", "3"),
        ("comb(52, 5) + comb(3, 4)", "2598960"),
        ("sqrt(1/9) + 8^(2/3) + exp(0)", "16/3"),
        ("sqrt(2)", "1.414213562373095"),
        ("exp(-1000)", "5.075958897549457e-435"),
    ],
)
def test_values_are_exact(text, value):
    assert Formula(text).value({}).at(0) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/0", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "root of a negative"),
        ("9**9**9", "10,000 digits"),
        ("1e999999999", "10,000 digits"),
        ("exp(1e9)", "10,000 digits"),
        ("comb(1e9, 5e8)", "10,000 digits"),
        ("7 % 2", "cannot read"),
        ('__import__("os")', "no meaning"),
        ("open(1)", "not a function"),
        ("k.real", "no meaning"),
        ("(" * 1000 + "1" + ")" * 1000, "limit"),
        ("1 < 2", "condition"),
        ("min(1)", "2 or more"),
    ],
)
def test_faults(text, cause):
    with pytest.raises(InputError, match=cause):
        Formula(text).value({})


def test_comb_along_a_row():
    ways = Formula("comb(5, k)").value({"k": Rationals(np.arange(-2, 8))})
    assert ways.floor().tolist() == [0, 0, 1, 5, 10, 10, 5, 1, 0, 0]


def test_conditions_skip_the_rows_that_are_settled():
    values = {"lambda": Rationals(np.arange(4))}
    assert Formula("lambda > 0 and 1 / lambda <= 1/2").holds(values, 4).tolist() == [False, False, True, True]
    assert Formula("lambda = 0 or not 1 < 6 / lambda < 4").holds(values, 4).tolist() == [True, True, False, False]


numbers = st.builds(
    Fraction, st.integers(-(2**70), 2**70) | st.integers(-9, 9), st.integers(1, 2**64) | st.integers(1, 9)
)


@given(st.lists(st.tuples(numbers, numbers.filter(bool)), min_size=1, max_size=4))
def test_columns_agree_with_fractions(pairs):
    left, right = (Rationals.of(*column) for column in zip(*pairs, strict=True))
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
        result = operation(operation(left, right), right)
        assert [result.at(i) for i in range(len(pairs))] == [operation(operation(a, b), b) for a, b in pairs]


@given(st.integers(-(10**17), 10**17) | st.integers(-999, 999), st.sampled_from([1, 3, 8, 10, 125, 10**6, 10**14]))
def test_values_print_as_they_read(top, bottom):
    [text] = Rationals(np.array([top]), np.array([bottom])).texts(1)
    assert text == value_text(Fraction(top, bottom))
    assert read_number(text) == Fraction(top, bottom)


@given(st.text("'=+-@ 1a.\t", max_size=4))
def test_a_guarded_label_reads_back(label):
    assert unguard(guard(label)) == label
