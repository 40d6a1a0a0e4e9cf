import io
import pickle
from contextlib import redirect_stdout
from fractions import Fraction

import numpy as np
import pytest
from plain import scenario

import bayesdraw


def test_python_values_stand_for_flags(bd):
    trace = bayesdraw.run("dice", observed=np.array([4, 2, 5]), prior={"8 sides": 0.1, "4 sides": 0.7, "6 sides": 0.2})
    assert trace.summary == bd("run dice --observe 4,2,5 --prior 0.7,0.2,0.1 --format json").json["summary"]
    assert trace.prior[0] == pytest.approx([0.7, 0.2, 0.1])


def test_no_draws():
    trace = bayesdraw.run("dice", observed=[])
    assert (trace.posterior.shape, trace.seed, trace.summary.draws) == ((0, 3), None, 0)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"draws": -1}, bayesdraw.CallError),
        ({"replacement": "no"}, bayesdraw.CallError),
        ({"seed": 1.5}, bayesdraw.CallError),
        ({"draws": 3, "observed": ["red"]}, bayesdraw.CallError),
        ({"observed": ["rde"]}, bayesdraw.InputError),
        ({"data": "missing.csv"}, bayesdraw.InputError),
    ],
)
def test_errors_are_raised_and_nothing_is_printed(capsys, options, error):
    with pytest.raises(error):
        bayesdraw.run("urn", **options)
    assert capsys.readouterr() == ("", "")


def test_results_show_as_tables():
    odd = scenario('hypotheses: {"<b>": [a, b], other: [a]}')
    trace = bayesdraw.run(odd, draws=50, seed=1)
    for result in (trace, bayesdraw.study(odd), bayesdraw.prob(odd, "a")):
        page = result._repr_html_()
        assert "<table>" in page
        assert "&lt;b&gt;" in page
        assert "<b>" not in page
        assert "Hypothesis" in repr(result)
    assert "Draw 50" in repr(trace)
    assert "Most probable" in trace.summary._repr_html_()


def test_results_show_where_standard_output_is_no_file(monkeypatch):
    """As in a notebook, whose kernel also sets FORCE_COLOR."""
    trace = bayesdraw.run("dice", seed=1)
    shown = repr(trace)
    monkeypatch.setenv("FORCE_COLOR", "1")
    with redirect_stdout(io.StringIO()):
        assert repr(trace) == shown


def test_a_number_in_a_list_is_one_draw():
    with pytest.raises(bayesdraw.ImpossibleDraw, match="44"):
        bayesdraw.run("dice", observed=[1, 44, 3])


def test_results_can_cross_processes():
    trace = bayesdraw.run("urn", seed=1)
    for result in (trace, trace.summary, bayesdraw.study("beads"), bayesdraw.prob("dice", 3)):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_figures():
    lines = bayesdraw.run("beads", observed="red,red").figure().axes[0].lines
    assert lines[0].get_ydata() == pytest.approx([0.5, 0.85, Fraction(289, 298)])
    result = bayesdraw.study("beads", draws=4)
    assert result.figure()._repr_png_().startswith(b"\x89PNG")
    assert result.figure().axes[0].lines[0].get_ydata()[1:] == pytest.approx(result.curves["decided"])
