"""The screen and the plots of an unknown chance."""

import re

import numpy as np
import pytest

import bayesdraw


def ranges(screen):
    rows = re.findall(r"(?m)^ ([0-9.]+) to ([0-9.]+) +>?(\S+) +(\S+) +(\S+) +(\S+)", screen)
    return np.array(rows, float)


def test_one_head_has_the_likelihoods_of_the_middles(bd):
    screen = bd("run coin --observe heads").out
    low, high, prior, likelihood, _, posterior = ranges(screen).T
    assert likelihood == pytest.approx(np.arange(0.05, 1, 0.1))
    assert (prior, posterior) == (pytest.approx(high - low), pytest.approx(high**2 - low**2))
    assert "the chance of heads (p) is from 0.1581 to 0.9874" in " ".join(screen.split())
    assert "Most probable" not in screen
    assert bayesdraw.run("coin", observed="heads").summary.leaders == []
    assert "0.9 to 1 1/10 19/20 19/200 19/100" in bd("run coin --observe heads --exact").words


@pytest.mark.parametrize("tally", ["heads=7,tails=3", "heads=5100,tails=4900", "heads=1e9", "heads=3,tails=1e6"])
def test_the_ranges_lie_where_the_posterior_is(bd, tally):
    low, high, prior, likelihood, numerator, posterior = ranges(bd(f"run coin --observe {tally}").out).T
    assert 6 <= len(low) <= 14
    assert (low[0], high[-1], low[1:].tolist()) == (0, 1, high[:-1].tolist())
    assert posterior.max() < 0.7
    assert posterior.sum() == pytest.approx(1, abs=1e-3)
    assert numerator == pytest.approx(prior * likelihood, rel=0.02)


def test_more_outcomes_show_their_weights(bd):
    screen = bd("run lions-tigers-bears --observe lion=3,tiger=2 --observe bear").words
    assert "lion 4 0 4 0.4444 0.157 to 0.7551 tiger 3 0 3 0.3333" in screen
    assert "bear 1 1 2 0.2222 0.03185 to 0.5265" in screen
    assert "| bear | 1 | 1 | 2 | 0.2222 |" in bd("run lions-tigers-bears --format markdown").out


def test_a_growing_urn_shows_what_it_holds(bd):
    assert "growing 1/2 4/6 4/12 4/7 0.5714 3 + 1" in bd("run polya --observe red,red").words


def test_the_plot_has_the_three_densities():
    artists = {"hypotheses": {"any": {"unknown": {"young": 2, "old": 1}}}}
    course, beside = bayesdraw.run(artists, observed="old,old").figure().axes
    (x, prior), (_, likelihood), (_, posterior) = (line.get_data() for line in beside.lines)
    assert np.array([prior, likelihood, posterior]) == pytest.approx(
        np.array([2 * x, 3 * (1 - x) ** 2, 12 * x * (1 - x) ** 2]), abs=0.02
    )
    assert course.lines[0].get_ydata()[:2] == pytest.approx([0.5**0.5, 0.5])


def test_wide_csv_follows_a_condition(bd):
    assert [row["p>0.5"] for row in bd("run coin --observe heads*2 --ask p>0.5 --wide --exact").rows] == [
        "1/2",
        "3/4",
        "7/8",
    ]
    assert [float(row["p>0.5"]) for row in bd("run coin --observe heads*2 --ask p>0.5 --wide").rows] == pytest.approx(
        [1 / 2, 3 / 4, 7 / 8]
    )


def test_the_quiz_asks_about_the_next_draw(bd):
    assert "heads next 50.0% 70.0% 66.7%" in bd("step coin --quiz", stdin="heads\n70%\n").words
