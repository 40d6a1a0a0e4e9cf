"""Each shortcut against the plain way."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import problems, scenario

import bayesdraw
from bayesdraw.bayes import Belief
from bayesdraw.engine import skipping, study, together
from bayesdraw.engine.request import Target
from bayesdraw.engine.stopping import possible_draws, updates
from bayesdraw.errors import BayesdrawError, ImpossibleDraw
from bayesdraw.model import deferred
from bayesdraw.model.draws import Draws, total_of
from bayesdraw.numbers.numerals import integer_text
from bayesdraw.numbers.probabilities import across
from bayesdraw.reading import text
from bayesdraw.reading.data import priors
from bayesdraw.reading.data.columns import Grid

LEVELS = st.sampled_from(["1/10", "1/2", "3/5", "9/10", "19/20", "999999/1000000", "1"]).map(Fraction)
GRIDS = [
    "hypotheses: [{for: {p: 0..1 step 1/20}, urn: {a: p, b: 1 - p}}]",
    "hypotheses: [{for: {p: 0.45..0.55 step 0.02}, urn: {a: p, b: 1 - p}}]",
    "hypotheses: [{for: {x: 0..4, y: 0..4}, prior: x + y^2, urn: {a: x, b: y, c: 2}}]",
    "hypotheses: [{for: {n: 1..6}, urn: {1..n: 1}}]",
    "hypotheses: [{for: {k: 1..9}, urns: {A: {a: k, b: 10 - k}, B: {a: 1, b: k}}}]",
]


@st.composite
def races(draw):
    """A belief, some targets, and draws that come in streaks."""
    found = draw(st.sampled_from(GRIDS).map(scenario) | problems().map(lambda problem: problem.scenario))
    hypotheses, rng = found.hypotheses, np.random.default_rng(draw(st.integers(0, 999)))
    subjects = st.none() | st.integers(0, len(hypotheses) - 1)
    targets = draw(st.lists(st.builds(Target, subjects, LEVELS, st.just(())), min_size=1, max_size=2))
    size = hypotheses.outcomes.size
    streaks = [rng.choice(size, rng.integers(1, 400), p=rng.dirichlet(np.full(size, 0.7))) for _ in range(3)]
    return Belief.of(hypotheses), targets, [Draws.of(np.concatenate(streaks[:2])), Draws.of(streaks[2])]


def taken(batches):
    try:
        return list(total_of(batches).items())
    except ImpossibleDraw as error:
        return str(error)


@settings(max_examples=300)
@given(races())
def test_skipping_stops_at_the_same_draw_as_weighing_each(race):
    belief, targets, batches = race
    wanted = taken(steps.batch for steps in updates(belief, possible_draws(belief, batches), targets))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(skipping, "CELLS", 1)
        assert taken(skipping.up_to_target(belief, possible_draws(belief, batches), targets)) == wanted


def test_a_fine_grid_is_not_weighed_at_every_draw(monkeypatch):
    monkeypatch.setattr(skipping, "updates", None)
    grid = scenario("hypotheses: [{for: {p: 0..1 step 1e-4}, urn: {a: p, b: 1 - p}}]")
    assert bayesdraw.run(grid, truth="p=0.3", until=0.95, final=True, seed=1).summary.draws == 10_000


SLOW_TERMS = st.sampled_from(
    ["exp(-(p - 0.5)^2 / 0.02)", "p^7", "(1 - p)^7", "sqrt(p)", "p^0.7", "comb(20, 20 * p)", "(p - 0.3)^3", "0.5^9e4"]
)


@settings(max_examples=100)
@given(SLOW_TERMS, st.sampled_from("+-*/"), SLOW_TERMS, st.integers(0, 3), st.booleans())
def test_a_deferred_prior_gives_the_same_answers(left, sign, right, tails, exact):
    def answer():
        try:
            options = {"observed": {"a": 2, "b": tails}, "prior": f"{left} {sign} {right}", "exact": exact}
            summary = bayesdraw.run(scenario(GRIDS[0]), **options).summary
        except BayesdrawError as error:
            return str(error), []
        choices = summary.leaders, set(summary.credible_set.hypotheses), summary.parameters["p"].interval
        return choices, list(summary.posterior.values())

    choices, posterior = answer()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(deferred, "_MANY", 1)
        assert answer() == (choices, posterior if exact else pytest.approx(posterior, rel=1e-10))


def test_a_deferred_prior_settles_a_tie_without_working_out_every_weight(monkeypatch):
    monkeypatch.setattr(deferred.DeferredPrior, "in_full", None)
    grid = scenario("hypotheses: [{for: {k: 0..100001}, prior: exp(-(k - 50000.5)^2 / 1e9), urn: {a: 1, b: 1}}]")
    assert bayesdraw.run(grid, observed=["a"]).summary.leaders == ["k=50000", "k=50001"]


@given(st.integers(0, 999), st.sampled_from([2, 9, 300, 5000]), st.sampled_from([3, 8, 17, 40]))
def test_the_cells_of_a_column_are_found_as_by_splitting_each_line(seed, kinds, longest):
    rng = random.Random(seed)
    names = ["".join(rng.choices("ab é7", k=rng.randint(0, longest))) for _ in range(kinds)]
    cells = rng.choices(names, k=2 * kinds)
    column = Grid("".join(f"{row},{cell}\n" for row, cell in enumerate(cells)), ",", 2).column(1)
    assert [column.at(row) for row in range(len(cells))] == [cell.strip() for cell in cells]
    assert column.first_rows().tolist()[:50] == [*map(column.codes.tolist().index, range(len(column.values))[:50])]


GROUPED = {
    "fixed": "hypotheses: [{for: {k: 0..4}, urn: {a: k, b: 4 - k}}]",
    "without": "replacement: no\nhypotheses: [{for: {k: 0..7}, urn: {a: k, b: 14 - k}}]",
    "unknown": "hypotheses: {even: [a, b], any: {unknown: [a, b]}, growing: {add: 2, urn: {a: 1, b: 2}}}",
    "sources": "hypotheses: {one: {unknown: [a, b]}, two: {urns: {A: {unknown: [a, b]}, B: {a: 1, b: 3}}}}",
}


@pytest.mark.parametrize("kind", GROUPED)
@pytest.mark.parametrize("seed", range(45))
def test_groups_together_give_what_each_gives_alone(bd, write, monkeypatch, kind, seed):
    rng, source = random.Random(seed), "A/" if kind == "sources" else ""
    labels = ["A/a", "A/b", "B/a", "B/b"] if source else ["a", "b"]
    rows = [f"P{rng.randrange(9)},{rng.choice([*labels, 'NA'])}" for _ in range(rng.randint(10, 120))]
    data = write("\n".join(["who,ball", "Nobody,NA", *rows, "Last,NA"]), "d.csv")
    if seed >= 30:  # single draws and tallies
        rows += [f"P{rng.randrange(9)},{rng.choice(labels)}={rng.randint(1, 3)}" for _ in range(9)]
        write("\n".join(["who,ball", *rng.sample(rows, len(rows))]), data)
    elif seed >= 15:  # a tally in each row
        rows = [f"P{rng.randrange(9)}," + ",".join(rng.choices("0012", k=len(labels))) for _ in rows[:25]]
        write("\n".join([",".join(["who", *labels]), *rows]), data)
    form = ["--csv", "--wide", "--format json"][seed % 3]
    steps = ["", "--until 0.6", f"--until P({source}a)>0.4=0.8", "--until 1/2 --every 2", "--every 3"][seed % 5]
    call = f"run {write(GROUPED[kind])} --data {data} --by who {form} {steps}"
    monkeypatch.setattr(together, "CELLS", rng.choice([400, 1000, 10_000]))
    found = bd(call)
    assert found.status == 0 or "is impossible" in found.err
    monkeypatch.setattr(together, "CELLS", 1)  # so that every group is long, and a run of its own
    assert found == bd(call)


@given(st.integers(1, 32), st.sampled_from([(), (1,), (2,), (300,), (1, 1), (3, 1), (2, 5)]), st.sampled_from("CF"))
def test_a_few_columns_are_added_in_order_however_they_are_laid_out(columns, rows, order):
    table = np.random.default_rng(columns).random((*rows, columns)).copy(order)
    assert (across(np.add, table)[..., 0] == sum(table[..., column] for column in range(columns))).all()


@pytest.mark.parametrize("seed", range(40))
def test_leaving_out_neutral_draws_gives_the_same_study(monkeypatch, seed):
    rng = random.Random(seed)
    other, shares = rng.choice([1, 3, 40]), rng.sample(range(7), 3)
    urns = {f"h{k}": {"a": k * size, "other": other * size, "b": (6 - k) * size} for size, k in enumerate(shares, 1)}
    truth = rng.choice([None, "h" + str(shares[0]), "a=1,b=2,other=2", "a=1,b=1"])
    until = rng.choice([0.8, 1, f"h{shares[1]}=0.7", f"P(a) > {min(shares)}/{6 + other}=0.9"])
    options = {
        "truth": truth,
        "until": until,
        "draws": rng.choice([1, 9, 60]),
        "observed": rng.choice([None, ["other"]]),
    }
    if truth == "a=1,b=1":
        options["observed"] = None
    wanted, computed = bayesdraw.study({"hypotheses": urns}, **options), study._computed
    monkeypatch.setattr(study, "_computed", lambda request, telling, show: telling and computed(request, telling, show))
    found = bayesdraw.study({"hypotheses": urns}, **options)
    assert found.method == "exact"

    def figures(result):
        rest = result.undecided, result.right, result.wrong, result._study.capped, result._study.hopeless
        return [
            *result.decided.values(),
            *rest,
            result.stopping.mean,
            *result.curves["decided"][: len(wanted.curves["draw"])],
        ]

    assert figures(found) == pytest.approx(figures(wanted), abs=1e-9)


def test_an_audit_with_a_third_candidate_is_computed():
    urns = {"reported": {"winner": 500, "loser": 400, "other": 100}, "tie": {"winner": 450, "loser": 450, "other": 100}}
    result = bayesdraw.study({"hypotheses": urns}, until="reported=10/11", truth="tie")
    assert result.method == "exact"
    assert 0.09 < result.wrong < 0.1  # the audit's risk limit, less the overshoot


@given(st.integers(0, 999), st.integers(1, 40_000), st.sampled_from([1, -1]))
def test_a_long_integer_is_written_as_decimal_would(seed, bits, sign):
    for number in (random.Random(seed).getrandbits(bits), 2**bits, 10 ** (bits // 3)):
        assert integer_text(sign * number) == str(Decimal(sign * number))


@pytest.mark.parametrize("seed", range(40))
def test_a_prior_file_reads_alike_by_blocks_and_by_rows(bd, write, monkeypatch, seed):
    rng, names = random.Random(seed), [f"k={k}" for k in range(30)]
    for _ in range(rng.choice([0, 0, 1, 2])):
        one, other = rng.sample(range(30), 2)
        names[one], names[other] = names[other], rng.choice([names[one]] * 3 + [names[other]])
    plain, odd = (
        ["0.25", "3", "1.5e-7", "2e3", "1.000", "0.12345678901234567890123"],
        ["0", "0.0", "1/3", "5%", "1.2.3"],
    )
    delimiter, weights = rng.choice(",,\t;"), plain * 30 + odd
    rows = [("hypothesis", "posterior"), *((name, rng.choice(weights)) for name in names)]
    write("".join(delimiter.join(row) + "\n" for row in rows), "p.csv")
    call = f"run {write('hypotheses: [{for: {k: 0..29}, urn: {a: k, b: 1}}]')} --observe a --prior p.csv --exact --csv"
    monkeypatch.setattr(text, "_BLOCK", 60)
    found = bd(call)
    monkeypatch.setattr(priors._Weights, "add_plain", lambda *_: False)
    monkeypatch.setattr(priors._Weights, "_row_of", lambda self, name: self._hypotheses.find(name))
    assert found == bd(call)


def test_the_json_of_many_hypotheses_is_the_summary(bd, write):
    families = "[{share: 1, for: {k: 1..70000}, urn: {a: k, b: 9}}, {name: '\"odd\"', share: 1, urn: [a, b]}]"
    written = bd(f"run {write('hypotheses: ' + families)} --observe a=3,b=1 --format json").json
    summary = bayesdraw.run("s.yaml", observed={"a": 3, "b": 1}).summary
    assert written["summary"] == summary
    assert [row["name"] for row in written["steps"][0]["hypotheses"]] == list(summary.posterior)


STUDIED = [
    *GRIDS,
    "hypotheses: [{for: {p: 0.2..0.8 step 0.05}, prior: p - 0.2, urn: {a: p, b: 1 - p}}]",
    "hypotheses: [{for: {k: 1..9}, urn: {a: k, b: 10 - k, c: 'max(k - 7, 0)'}}]\nurn: {a: 9, b: 9, c: 1}",
]


@given(st.sampled_from(STUDIED), LEVELS, st.integers(0, 999))
def test_a_study_that_skips_calm_states_ends_as_one_that_weighs_them_all(text, level, seed):
    def studied(fewest_hypotheses):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(skipping, "_FINE_GRID", fewest_hypotheses)
            found = bayesdraw.study(scenario(text), until=level, draws=150, trials=20, seed=seed)
        return dict(found), found.curves["decided"].tolist()

    assert studied(2) == studied(10**9)
