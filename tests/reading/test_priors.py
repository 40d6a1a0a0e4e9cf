import pytest

COINS = 'hypotheses: {"=low": {H: 1/4, T: 3/4}, "high, very": {H: 3/4, T: 1/4}}'


@pytest.mark.parametrize(("count", "flags"), [(3, ""), (1300, ""), (10**7, ""), (12_000, "--exact")])
def test_one_run_is_the_next_ones_prior(bd, write, count, flags):
    first = bd(f"run {write(COINS)} --observe H={count} --final --csv {flags}")
    second = bd(f"run s.yaml --observe T={count} --prior - --format json {flags}", stdin=first.out).json
    assert list(second["summary"]["posterior"].values()) == (["1/2"] * 2 if flags else pytest.approx([0.5] * 2))


@pytest.mark.parametrize(
    ("prior", "posterior"),
    [("uniform", "1/3"), ("2,1,1", "1/2"), ("1/n", "6/13"), ("50%;25%;25%", "1/2"), ("p.csv", "1/6")],
)
def test_kinds_of_prior(bd, write, prior, posterior):
    write("My priors\nPrior;Hypothesis\n3;8 Sides\n\n1;4 sides\n2;6 sides\n", "p.csv")
    assert (
        bd(f"run dice -n 0 --exact --format json --prior {prior}").json["summary"]["posterior"]["4 sides"] == posterior
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("ill,1", "no row for 'well'"),
        ("ill,1\nwell,1\nill,2", ":4: 'ill' was already given on line 2"),
        ("ill,1\nwel,1", "Did you mean 'well'?"),
        ("ill,-1\nwell,1", ":2: '-1' is not a weight"),
        ("ill,0,5\nwell,0,5", ":2: this row has 3 cells"),
        ("ill,0\nwell,0", "every prior is 0"),
    ],
)
def test_faults_in_a_prior_file(bd, rows, words):
    done = bd("run medical-test --prior -", stdin=f"hypothesis,prior\n{rows}\n")
    assert done.status == 1
    assert words in done.err


TESTS = "hypotheses: {ill: {positive: 9, negative: 1}, well: {positive: 1, negative: 9}}"
LOTS = "replacement: false\nhypotheses: {good: {bad: 2, fine: 98}, poor: {bad: 9, fine: 91}}"


@pytest.mark.parametrize(
    ("content", "ill"),
    [
        ("hypothesis;prior\nill;25,0%\nwell;75,0%\n", "1/4"),
        ("hypothesis;posterior\nill;1,91E-06\nwell;5,73E-06\n", "1/4"),
        ("hypothesis  prior\nill         1\n# later\nwell        3\n", "1/4"),
    ],
)
def test_priors_as_people_save_them(bd, write, content, ill):
    done = bd(f"run {write(TESTS)} -n 0 --exact --format json --prior -", stdin=content)
    assert done.json["summary"]["posterior"]["ill"] == ill


@pytest.mark.parametrize("weight", ["1,400", "1.400"])
def test_a_weight_with_two_readings(bd, write, weight):
    done = bd(f"run {write(TESTS)} --prior -", stdin=f"hypothesis;prior\nill;{weight}\nwell;1\n")
    assert done.status == 1
    assert "write 1400" in done.err


def test_a_chain_cannot_forget_the_balls_that_are_out(bd, write):
    first = bd(f"run {write(LOTS)} --observe bad=2 --final --csv").out
    done = bd("run s.yaml --observe bad --prior -", stdin=first)
    assert (done.status, done.out) == (1, "")
    assert "repeating --data" in done.err
    both = bd(f"run s.yaml --format json --data {write('bad=2', 'a.txt')} --data {write('bad', 'b.txt')}")
    assert both.json["summary"]["posterior"] == {"good": 0, "poor": 1}


def test_other_evidence_may_come_before_draws_without_replacement(bd, write):
    first = bd("run", write("hypotheses: {good: [quiet], poor: [quiet, noisy]}"), "--observe=quiet", "--csv").out
    done = bd(f"run {write(LOTS)} -n 0 --exact --format json --prior -", stdin=first)
    assert done.json["summary"]["posterior"]["good"] == "2/3"


@pytest.mark.parametrize("draws", ["positive=500", "positive*500", "positive*500,negative"])
def test_a_posterior_that_underflowed_is_refused(bd, write, draws):
    lines = bd(f"run {write(TESTS)} --observe {draws} --csv").out.splitlines(keepends=True)
    done = bd("run s.yaml --observe negative=900 --prior -", stdin="".join([lines[0], *lines[-2:]]))
    assert (done.status, done.out) == (1, "")
    assert "'well' could give these draws" in done.err


@pytest.mark.parametrize("flags", ["--final", "--final --exact", ""])
def test_a_true_zero_stays(bd, write, flags):
    first = bd("run", write("hypotheses: {a: [x], b: [x, y]}"), "--observe=x=70,y=1", "--csv", *flags.split()).out
    assert bd("run s.yaml --observe x --format json --prior -", stdin=first).json["summary"]["leaders"] == ["b"]


def test_a_prior_from_version_0_1_0(bd, write):
    rows = "2,positive=2,ill,0.5,0.81,0.405,0.9878048780487805\n2,positive=2,well,0.5,0.01,0.005,0.012195121951219513\n"
    content = "draw,outcome,hypothesis,prior,likelihood,numerator,posterior\n" + rows
    done = bd(f"run {write(TESTS)} --observe negative=2 --format json --prior -", stdin=content)
    assert done.json["summary"]["posterior"]["ill"] == pytest.approx(0.5)
