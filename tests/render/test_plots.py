"""The numbers that the figures draw."""

from bisect import bisect_left
from fractions import Fraction
from itertools import accumulate

import pytest

import bayesdraw

GRID = "hypotheses: [{for: {k: 0..40}, urn: {a: k, b: 40 - k}}]"


def posterior(a, b):
    weights = [k**a * (40 - k) ** b for k in range(41)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def quantile(chances, level):
    return bisect_left(list(accumulate(chances)), level)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def heights(axes):
    """The values of each line, by its name in the legend."""
    return {name: list(line.get_ydata()) for name, line in zip(legend(axes), axes.lines, strict=True)}


def test_each_hypothesis_has_a_line_and_two_bars():
    over, beside = bayesdraw.run("dice", observed=[4, 5], prior=[2, 1, 1]).figure().axes
    assert heights(over) == {
        "4 sides": pytest.approx([1 / 2, 12 / 19, 0]),
        "6 sides": pytest.approx([1 / 4, 4 / 19, 16 / 25]),
        "8 sides": pytest.approx([1 / 4, 3 / 19, 9 / 25]),
    }
    bars = {name: [bar.get_width() for bar in row] for name, row in zip(legend(beside), beside.containers, strict=True)}
    assert bars == {"prior": pytest.approx([1 / 2, 1 / 4, 1 / 4]), "posterior": pytest.approx([0, 16 / 25, 9 / 25])}
    assert [label.get_text() for label in beside.get_yticklabels()] == ["4 sides", "6 sides", "8 sides"]


def test_of_a_dozen_hypotheses_the_leader_has_a_line(write):
    write("hypotheses: [{for: {k: 1..12}, urn: {a: k, b: 12 - k}}]")
    lines = heights(bayesdraw.run("s.yaml", observed=["a"]).figure().axes[0])
    assert lines == {f"k={k}": pytest.approx([1 / 12, k / 78]) for k in range(5, 13)}


@pytest.mark.parametrize("mass", [Fraction(95, 100), Fraction(60, 100)])
def test_a_parameter_has_its_median_and_interval(write, mass):
    over, beside = bayesdraw.run(write(GRID), observed=["a", "a", "b"], mass=mass).figure().axes
    beliefs = [posterior(0, 0), posterior(1, 0), posterior(2, 0), posterior(2, 1)]
    assert legend(over) == ["median", f"{mass * 100}% interval"]
    assert list(over.lines[0].get_ydata()) == [quantile(belief, Fraction(1, 2)) for belief in beliefs]
    tails = (1 - mass) / 2, (1 + mass) / 2
    corners = {(draw, quantile(belief, level)) for draw, belief in enumerate(beliefs) for level in tails}
    assert set(map(tuple, over.collections[0].get_paths()[0].vertices)) == corners
    assert heights(beside) == {"prior": pytest.approx(beliefs[0]), "posterior": pytest.approx(beliefs[-1])}


def test_the_truth_is_marked_at_its_parameter(write):
    over, beside = bayesdraw.run(write(GRID), truth={"a": 30, "b": 10}, draws=3, seed=1).figure().axes
    assert legend(over)[-1] == legend(beside)[-1] == "truth"
    assert set(over.lines[-1].get_ydata()) == set(beside.lines[-1].get_xdata()) == {30}


def test_the_shares_of_a_study():
    assert heights(bayesdraw.study("beads", draws=2).figure().axes[0]) == {
        "decided": pytest.approx([0, 0, 0.85**2 + 0.15**2]),
        "right": pytest.approx([0, 0, 0.85**2]),
        "wrong": pytest.approx([0, 0, 0.15**2]),
    }


def test_one_tally_sets_the_sources_side_by_side():
    left = bayesdraw.run("ab-test", observed="A/yes=30,A/no=170,B/yes=45,B/no=155").figure().axes[0]
    assert [label.get_text() for label in left.get_xticklabels()] == ["P(A/yes)", "P(B/yes)"]
    assert [line.get_ydata()[0] for line in left.lines] == pytest.approx([0.152, 0.227], abs=1e-3)
