"""`unknown`, `add`, conditions and long priors, as they are written."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw
from bayesdraw import InputError
from bayesdraw.numbers.formulas import Formula
from bayesdraw.numbers.rationals import Rationals

ANY = "hypotheses:\n  any: {unknown: [a, b]}\n"
PLAIN = "hypotheses:\n  h: {a: 1, b: 1}\n"
ERRING = "seen_as: {a: {a: 0.9, b: 0.1}}\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            "hypotheses:\n  any:\n    unknown: {a: 1, b: 0}",
            3,
            "the weight of 'b' is 0\n    3 |     unknown: {a: 1, b: 0}\nA weight must be above 0",
        ),
        ("hypotheses:\n- {for: {w: 0..2}, unknown: {a: w, b: 1}}", 2, "hypothesis 'w=0': the weight of 'a' is 0"),
        ("hypotheses:\n- {name: a, unknown: 3}", 2, "[heads, tails]"),
        ("hypotheses:\n- {name: a, urn: [a], unknown: [a, b]}", 2, "has both"),
        ("hypotheses:\n  any: {unknown: {a: 1e13, b: 1}}", 2, "limit"),
        ("hypotheses:\n  any: {unknown: {a: 1e-200, b: 1}}", 2, "limit of 100 digits"),
        ("hypotheses:\n  any: unknown", 2, "any: {unknown: [heads, tails]}"),
        ("hypotheses:\n  any: {urn: {unknown: [a, b]}}", 2, "in place of a hypothesis's `urn`"),
        (ANY + ERRING, 2, "observer who errs"),
        (ANY + "replacement: no", 2, "as a family instead"),
        (ANY + "add: 2", 3, "only to the entries that have an `urn`"),
        (ANY + "urn: {unknown: [a, b]}", 3, "give that hypothesis's name"),
        ("hypotheses:\n  any: {unknown: [a, b], prior: p}", 2, "its weights are its prior"),
        (PLAIN + "add: 1.5", 3, "whole number, -1 or more"),
        (PLAIN + "add: -2", 3, "whole number, -1 or more"),
        (PLAIN + "add: 1\nreplacement: false", 3, "Keep one"),
        (PLAIN + "add: 1\n" + ERRING, 3, "observer who errs"),
        ("add: 1\nhypotheses: {h: {a: 0.5, b: 0.5}}", 1, "needs counts"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faults_name_their_line(text, line, words):
    with pytest.raises(InputError) as caught:
        scenario(text + "\n")
    assert str(caught.value).startswith(f"s.yaml:{line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("call", "argument", "words"),
    [
        ("run coin --ask", "p * p > 0.3", "p is an unknown chance, so it can only be compared with a number"),
        ("run lions-tigers-bears --ask", "P(lion) > P(bear)", "this uses P(bear) and P(lion)"),
        ("run lions-tigers-bears --ask", "p > 0.5", "P(lion)"),
        ("run coin --ask", "P(haeds) > 0.5", "Did you mean 'heads'?"),
        ("run urn --ask", "P(green) > 0.4", "Ask about P(not red)."),
        ("run coin --ask", "tails > 0.5", "P(tails)"),
        ("run fair-coin --ask", "biased and p > 0.5", "give its name alone"),
        ("run coin --observe heads=1e6,tails=1e6", "--exact", "Leave out --exact"),
        ("run coin --until", "0.95", '--until "p > 0.5=0.95"'),
        ("run coin --until", "p >= 0.5", "a condition, with no threshold"),
        ("run coin --until", "p > 0.5", "a condition, with no threshold"),
        ("study coin --draws", "5", "none to decide for"),
        ("study coin --final --draws", "5", "none to decide for"),
        ("run coin --prior", "p", "its weights are its prior"),
        ("run coin --truth", "p=0.6", "heads=0.6,tails=0.4"),
        ("run polya --seed 1", "--replacement", "cannot be used with --replacement"),
        ("run coin", "--no-replacement", "`unknown` needs replacement"),
    ],
)
def test_calls_that_cannot_be_answered(bd, call, argument, words):
    done = bd(call, argument)
    assert (done.status in (1, 2), done.out) == (True, "")
    assert words in done.err


def test_the_new_keys_are_still_labels_and_names():
    assert list(bayesdraw.run(scenario("hypotheses: {h: {unknown: 3, add: 1}}"), draws=0).summary.next) == [
        "unknown",
        "add",
    ]
    named = scenario("hypotheses: {unknown: [a, b]}")
    assert bayesdraw.run(named, observed="a").summary.next == {"a": 0.5, "b": 0.5}
    assert "is a name here" in named.notes[0]


def test_add_may_be_a_formula_and_serves_given_contents_too():
    family = scenario("add: c\nhypotheses: [{for: {c: -1..1}, urn: {a: 2, b: 2}}]")
    assert bayesdraw.run(family, observed="a,a").likelihood[1] == pytest.approx([1 / 3, 1 / 2, 3 / 5])
    assert bayesdraw.run(scenario("add: 2\n" + PLAIN), truth="a=1,b=1").truth == "h"
    assert bayesdraw.run("coin", replacement=True, observed="heads").summary.next["heads"] == pytest.approx(2 / 3)


def test_a_prior_too_long_to_be_exact(bd, write):
    write("hypotheses: [{for: {n: 1..10000}, prior: 0.99^n, urn: {1..n: 1}}]")
    n = np.arange(60, 10_001)
    wanted = (0.99**n).sum() / (0.99**n / n).sum()
    assert bayesdraw.run("s.yaml", observed=[60]).summary.parameters["n"].mean == pytest.approx(wanted, rel=1e-11)
    assert "Most probable" in bd("run s.yaml --seed 1 --prior 0.999^n").out
    assert "Leave out --exact" in bd("run s.yaml --exact").err


def test_a_binomial_prior_over_a_large_lot(bd, write):
    prior = "comb(10000, k) * 0.01^k * 0.99^(10000 - k)"
    lot = f"{{share: 1, for: {{k: 0..10000}}, prior: '{prior}', urn: {{bad: k, good: 10000 - k}}}}"
    write(f"replacement: no\nhypotheses: [{lot}, {{name: spoilt, share: 1, urn: {{bad: 10000}}}}]")
    summary = bayesdraw.run("s.yaml", observed={"bad": 7, "good": 93}, ask="k >= 0").summary
    assert summary.asked[0].prior == pytest.approx(0.5)
    assert summary.next["bad"] == pytest.approx(0.01, rel=1e-10)  # under a binomial prior, a sample tells nothing
    assert "= 0.5050" in bd("prob s.yaml bad").out


def formulas():
    def grown(inner):
        binary = st.tuples(inner, st.sampled_from("+-*/"), inner).map(lambda parts: "({} {} {})".format(*parts))
        pair = st.tuples(st.sampled_from(["min", "max"]), inner, inner).map(lambda parts: "{}({}, {})".format(*parts))
        forms = st.sampled_from(["-{}", "abs({})", "sqrt(abs({}))", "({})^3", "({})^0", "({})^-2"])
        return binary | pair | st.builds(str.format, forms, inner)

    return st.recursive(st.sampled_from(["k", "0.7^k", "comb(9, k)", "exp(k / 3)", "(k - 2.5)^k"]), grown, max_leaves=4)


@given(formulas())
def test_formulas_in_logs_match_exact_ones(text):
    """Some terms get a factor of 1 that is too long to be exact, so that the operations on them are done in logs."""
    values = {"k": Rationals(np.arange(1, 7))}
    try:
        wanted = Formula(text).value(values).floats()
    except InputError:
        return
    padded = text.replace("0.7^k", "(0.7^k * 0.9^20000 / 0.9^20000)").replace(
        "comb(9, k)", "(comb(9, k) * 3^30000 / 3^30000)"
    )
    digits, tens = Formula(padded).magnitude(values).as_decimals()
    found = [float(digits.at(row) * Fraction(10) ** int(tens[row % len(tens)])) for row in range(len(wanted))]
    assert found == pytest.approx(wanted.tolist(), rel=1e-7, abs=1e-7 * max(math.fabs(wanted.max()), 1))


def test_a_range_alone_gives_each_number_once():
    die = {"hypotheses": {"fair": {"urn": range(1, 7)}, "any": {"unknown": range(1, 7)}}}
    assert bayesdraw.run(die, observed=[6, 6]).likelihood[1] == pytest.approx([1 / 6, 2 / 7])


def test_a_p_with_two_meanings_is_noted():
    assert "here p is the chance of a, and elsewhere it is not" in scenario(ANY + "  other: {unknown: [b, a]}").notes[0]
    assert scenario(ANY + "  other: {unknown: {a: 2, b: 2}}").notes == ()
