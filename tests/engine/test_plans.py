"""Plans against a plain search, and against following their own tables, in fractions."""

import random
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import bayesdraw
from bayesdraw.engine import plans

MOST = 60  # draws, in the plain search


class Urn(NamedTuple):
    first: int
    second: int
    add: int = 0

    @property
    def chance(self):
        return Fraction(self.first, self.first + self.second)

    def after_a_draw(self, counts, drawn):
        """From the chance of each count of the first outcome after so many draws, to those after one more."""
        after = Counter()
        for count, weight in counts.items():
            chance = Fraction(self.first + self.add * count, self.first + self.second + self.add * drawn)
            after[count + 1] += weight * chance
            after[count] += weight * (1 - chance)
        return +after

    def counts(self):
        counts = {0: Fraction(1)}
        for drawn in range(min(self.first + self.second, MOST) if self.add else MOST):
            yield (counts := self.after_a_draw(counts, drawn))


def scenario(urns):
    entries = [{"name": name, "add": urn.add, "urn": {"x": urn.first, "y": urn.second}} for name, urn in urns.items()]
    return {"hypotheses": entries}


def up_to(cut, counts):
    return sum(weight for count, weight in counts.items() if count <= cut)


def plain_plan(urns, risks):
    few, many = sorted(urns, key=lambda name: urns[name].chance)
    for draws, (low, high) in enumerate(zip(urns[few].counts(), urns[many].counts(), strict=False), 1):
        for cut in range(draws):
            wrong = {few: 1 - up_to(cut, low), many: up_to(cut, high)}
            if all(wrong[name] <= risks[name] for name in urns):
                return {"draws": draws, "at_most": cut, "decide": few, "otherwise": many, "wrong": wrong}
    return None


def follow(steps, urn):
    """How often the table ends at its `at_most`, and its mean draws."""
    going, decided, mean = {0: Fraction(1)}, 0, 0
    for drawn, step in enumerate(steps):
        assert step["draw"] == drawn + 1
        most = -1 if step["at_most"] is None else step["at_most"]
        least = drawn + 2 if step["at_least"] is None else step["at_least"]
        assert most < least
        mean += sum(going.values())
        counts = urn.after_a_draw(going, drawn)
        decided += up_to(most, counts)
        going = {count: weight for count, weight in counts.items() if most < count < least}
    assert least == most + 1
    return decided, mean


@st.composite
def problems(draw):
    adds = draw(st.sampled_from([(0, 0), (-1, -1), (-1, -1), (0, -1)]))
    size = draw(st.integers(1, 40))
    sizes = size, draw(st.just(size) | st.integers(1, 40))
    firsts = [draw(st.integers(0, size)) for size in sizes]
    urns = {name: Urn(k, size - k, add) for name, k, size, add in zip("ab", firsts, sizes, adds, strict=True)}
    assume(urns["a"].chance != urns["b"].chance)
    risk = st.sampled_from("1/20 1/10 1/100 1/4 1/8 1/16 1/5 1/2 3/5 1/1000 0".split()).map(Fraction)
    risks = {name: draw(risk) for name in urns}
    assume(sum(risks.values()) <= 0.9)
    return urns, risks


def assert_smallest(urns, risks):
    expected = plain_plan(urns, risks)
    try:
        found = bayesdraw.plan(scenario(urns), wrong=risks)
    except bayesdraw.InputError as error:
        assert expected is None and "no plan" in error.cause
        return None
    if expected is None:
        assert found.draws > MOST
    else:
        wrong = {name: pytest.approx(float(risk), rel=1e-9, abs=0) for name, risk in expected["wrong"].items()}
        assert dict(found) == expected | {"outcome": "x", "wrong": wrong}
        assert all(found.wrong[name] <= float(risks[name]) for name in urns)
    return expected


@given(problems())
def test_the_plan_is_the_smallest_even_when_a_risk_is_met_exactly_or_just_missed(problem):
    urns, risks = problem
    if (plan := assert_smallest(urns, risks)) and all(not 0 < risk < 1e-14 for risk in plan["wrong"].values()):
        assert assert_smallest(urns, plan["wrong"]) == plan
        for name in urns:
            assert_smallest(urns, plan["wrong"] | {name: plan["wrong"][name] * (1 - Fraction(1, 10**30))})


@given(problems())
@example(({"a": Urn(1, 19), "b": Urn(3, 17)}, {"a": Fraction(1, 20), "b": Fraction(1, 10)}))
@example(({"a": Urn(0, 2), "b": Urn(1, 1)}, {"a": Fraction(0), "b": Fraction(1, 16)}))
def test_a_sequential_plan_does_what_its_table_says(problem):
    urns, risks = problem
    try:
        fixed = bayesdraw.plan(scenario(urns), wrong=risks)
    except bayesdraw.InputError:
        assume(False)
    assume(fixed["draws"] < 100)
    plan = bayesdraw.plan(scenario(urns), wrong=risks, sequential=True)
    assert len(plan.steps) <= 1.5 * fixed["draws"]
    for name, urn in urns.items():
        decided, mean = follow(plan.steps, urn)
        wrong = 1 - decided if name == plan.decide else decided
        assert wrong <= risks[name] and mean <= fixed["draws"]
        assert (plan.wrong[name], plan.mean[name]) == pytest.approx((float(wrong), float(mean)), rel=1e-9, abs=0)


@pytest.mark.parametrize("sequential", [False, True])
@pytest.mark.parametrize("add", [0, -1])
@pytest.mark.parametrize(("one", "other"), [(10, 40), (90, 55)])
def test_the_operating_curve(one, other, add, sequential):
    urns = {"a": Urn(one, 100 - one, add), "b": Urn(other, 100 - other, add)}
    plan = bayesdraw.plan(scenario(urns), sequential=sequential)
    chances, decided = plan.curve["chance"], plan.curve["decided"]
    assert {0, one / 100, other / 100, 1} <= set(chances) and len(chances) > 40 and (np.diff(chances) > 0).all()
    for chance, share in [*zip(chances, decided, strict=True)][::5]:
        size = 100 if add else 10_000
        urn = Urn(round(chance * size), size - round(chance * size), add)
        assert float(urn.chance) == chance
        expected = follow(plan.steps, urn)[0] if sequential else up_to(plan.at_most, list(urn.counts())[plan.draws - 1])
        assert share == pytest.approx(float(expected), abs=1e-12)


def lots(good, bad, add=0, size=1000):
    return scenario({"a": Urn(good, size - good, add), "b": Urn(bad, size - bad, add)})


@pytest.mark.parametrize(
    ("urns", "risk", "plan"),
    [(lots(50, 150), "7.5%", (80, 7)), (lots(50, 150), "10%", (77, 7)), (lots(50, 150, -1), "10%", (67, 6))],
)
def test_the_plans_of_the_r_package_acceptance_sampling(urns, risk, plan):
    found = bayesdraw.plan(urns, wrong={"b": risk})
    assert (found.draws, found.at_most) == plan


@pytest.mark.parametrize(
    ("good", "bad", "risk"), [(10, 12, 0.05), (990, 988, 0.05), (500, 520, 0.05), (333, 350, 0.2), (500, 501, 0.44)]
)
def test_large_plans_against_every_size(good, bad, risk):
    from scipy.special import bdtr, bdtrik

    low, high = sorted((good / 1000, bad / 1000))
    plan = bayesdraw.plan(lots(good, bad), wrong=risk)
    sizes = np.arange(1, plan.draws + 1)
    cuts = np.ceil(bdtrik(1 - risk, sizes, low))
    assert sizes[bdtr(cuts, sizes, high) <= risk].tolist() == [plan.draws] and plan.at_most == cuts[-1]
    assert plan.curve["decided"] == pytest.approx(bdtr(plan.at_most, plan.draws, plan.curve["chance"]), abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_the_shortcuts_pass_over_no_plan(seed, monkeypatch):
    pick = random.Random(seed)
    share, size = pick.uniform(0.02, 0.9), pick.choice([1000, 20_000])
    sizes, shares = (size, pick.choice([size, 3 * size])), (share, share + pick.uniform(0.04, 0.08))
    urns = {name: Urn(round(p * n), n - round(p * n), -1) for name, p, n in zip("ab", shares, sizes, strict=True)}
    risks = {name: pick.choice([0.01, 0.05, 0.2, 0.4]) for name in urns}
    quick = bayesdraw.plan(scenario(urns), wrong=risks)
    monkeypatch.setattr(plans, "_could_be_enough", lambda choice, draws: True)
    monkeypatch.setattr(plans, "_first_hopeful", lambda choice, draws, cut, most: draws)
    assert bayesdraw.plan(scenario(urns), wrong=risks) == quick


def test_one_bad_part_in_a_large_lot_is_found_with_a_risk_that_is_met_exactly():
    assert bayesdraw.plan(lots(0, 1, -1, 100_000)).draws == 95_000


@pytest.mark.parametrize(
    ("urns", "wrong"),
    [
        (lots(50, 150), {"b": "10%"}),
        (lots(50, 150, -1), {"b": "10%"}),
        (lots(10, 30), "5%"),
        (lots(500, 600), "1%"),
        (lots(900, 700), "5%"),
    ],
)
def test_a_sequential_plan_saves_three_draws_in_ten_or_more(urns, wrong):
    fixed, plan = (bayesdraw.plan(urns, wrong=wrong, sequential=sequential) for sequential in (False, True))
    assert max(plan.mean.values()) < 0.7 * fixed.draws
