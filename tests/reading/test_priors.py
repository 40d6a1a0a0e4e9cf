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
        ("ill,0,5\nwell,0,5", ":2: this row does not fit"),
        ("ill,0\nwell,0", "every prior is 0"),
    ],
)
def test_faults_in_a_prior_file(bd, rows, words):
    done = bd("run medical-test --prior -", stdin=f"hypothesis,prior\n{rows}\n")
    assert done.status == 1
    assert words in done.err
