import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import bayesdraw

COLUMNS = ("prior", "likelihood", "numerator", "posterior")
ODD = """title: $x^$
hypotheses: {"a|b": ["=1+1", "-3", "+"], "50% & up_to": ["=1+1", "5%b"], "$x^$": ["=1+1"], '@"q",': [+]}
"""


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("urn", {"draws": 20_000}),
        ("coin-grid", {"draws": 700}),
        ("loaded-d20", {"draws": 300}),
        ("cookies", {"draws": 40}),
        ("dice", {"draws": 500, "every": 7}),
    ],
)
def test_csv_json_and_python_hold_the_same_floats(bd, name, options):
    trace = bayesdraw.run(name, seed=1, **options)
    line = f"run {name} --seed 1 " + " ".join(f"--{flag} {value}" for flag, value in options.items())
    rows, steps = bd(f"{line} --csv").rows, bd(f"{line} --format json").json["steps"]
    for column in COLUMNS:
        wanted = getattr(trace, column).ravel().tolist()
        assert [float(row[column]) for row in rows] == wanted
        assert [cell[column] for step in steps for cell in step["hypotheses"]] == wanted
    labels = [(str(n), o, h) for n, o in zip(trace.draws, trace.outcomes, strict=True) for h in trace.hypotheses]
    assert [(row["draw"], row["outcome"], row["hypothesis"]) for row in rows] == labels
    assert [(str(s["draw"]), s["outcome"], h["name"]) for s in steps for h in s["hypotheses"]] == labels
    wide = bd(f"{line} --wide").rows
    assert np.array_equal([[float(row[h]) for h in trace.hypotheses] for row in wide[1:]], trace.posterior)


def test_exact_csv(bd):
    assert bd("run trick-coin --observe tails=0,heads=2 --csv --exact").out == (
        "draw,outcome,hypothesis,prior,likelihood,numerator,posterior\n"
        "2,heads=2,regular,2/3,1/4,1/6,1/3\n2,heads=2,trick,1/3,1,1/3,2/3\n"
    )
    assert bd("run dice --observe 5 --wide --exact --ask n>6").out == (
        "draw,outcome,4 sides,6 sides,8 sides,n>6\n0,,1/3,1/3,1/3,1/3\n1,5,0,4/7,3/7,3/7\n"
    )


def test_json_keys(bd):
    document = bd("run dice -n 1 --seed 1 --exact --ask n=4 --format json").json
    assert list(document) == ["title", "seed", "truth", "steps", "summary"]
    assert list(document["steps"][0]) == ["draw", "outcome", "evidence", "hypotheses"]
    summary = document["summary"]
    assert " ".join(summary) == "draws leaders posterior next log10_evidence credible_set parameters asked chances fit"
    assert list(map(type, summary["parameters"]["n"].values())) == [str, float, str, list, bool]
    assert list(summary["asked"][0]) == ["condition", "prior", "posterior", "log10_bayes_factor"]
    assert bd("run dice -n 0 --format json").json["steps"] == []


@pytest.mark.parametrize(
    ("flags", "seed", "truth"),
    [
        ("--truth red=3,blue=17", 7, "mostly blue"),
        ("--truth red=1,blue=1", 7, None),
        ("--observe red", None, None),
        ("--observe red --prior random", 7, None),
    ],
)
def test_json_names_the_seed_and_the_truth(bd, flags, seed, truth):
    document = bd(f"run beads --seed 7 --format json {flags}").json
    assert (document["seed"], document["truth"]) == (seed, truth)


def test_json_gives_each_steps_evidence(bd):
    line = "run dice --observe 4,5 --format json"
    assert [step["evidence"] for step in bd(line).json["steps"]] == pytest.approx([13 / 72, 25 / 312])
    assert [step["evidence"] for step in bd(f"{line} --exact").json["steps"]] == ["13/72", "25/312"]


@pytest.mark.parametrize(
    ("flags", "asked"), [("", {"0": 2 / 3, "1": 7 / 13, "2": 25 / 61}), ("--final", {"0": 2 / 3, "2": 25 / 61})]
)
def test_wide_csv_sums_each_group(bd, flags, asked):
    rows = bd(f"run dice --observe 4,2 --wide --ask n>4 {flags}").rows
    assert {row["draw"]: float(row["n>4"]) for row in rows} == pytest.approx(asked)


def test_a_final_wide_row_keeps_a_groups_tiny_exponent(bd, write):
    write("hypotheses: [{name: $k of 2, for: {k: 1..2}, urn: {a: k, b: 2 - k}}]")
    row = bd("run s.yaml --observe a=2000 --wide --final --ask k=1").rows[-1]
    assert re.fullmatch(r"8\.7098098162\d*e-603", row["k=1"])  # 2^-2000


def test_only_final_keeps_a_tiny_exponent(bd):
    assert bd("run trick-coin --observe heads=2001 --csv").rows[0]["posterior"] == "0.0"
    assert re.fullmatch(
        r"8\.7098098162\d*e-603", bd("run trick-coin --observe heads=2001 --csv --final").rows[0]["posterior"]
    )


def test_no_cell_runs_as_a_formula_and_all_read_back(bd, write):
    write(ODD)
    done = bd("run s.yaml --csv --observe =1+1*30,-3*30,+*30")
    assert {row["outcome"] for row in done.rows} == {"'=1+1", "-3", "+"}
    assert [row["hypothesis"] for row in done.rows[-4:]] == ["a|b", "50% & up_to", "$x^$", '\'@"q",']
    wide = bd("run s.yaml --wide --observe =1+1 --observe =1+1=2,5%b=1 --observe 5%b*30").out
    assert bd("run s.yaml --wide --data -", stdin=wide).out == wide
    assert json.loads(bd("run s.yaml --format json --observe 5%b").out)["steps"][0]["outcome"] == "5%b"


def test_markdown(bd, write):
    page = bd("run --observe =1+1 --format markdown", write(ODD)).out
    assert "| a\\|b | 1/4 | 2/6 | 2/24 | 2/11 | 0.1818 |  |\n| 50% \\& up\\_to |" in page
    assert page.startswith("# \\$x^\\$\n")


def test_latex(bd, write):
    assert bd("run --observe =1+1 --output page.tex", write(ODD)).out == ""
    page = Path("page.tex").read_text()
    assert r"a\textbar{}b & $\frac{1}{4}$" in page
    assert r"50\% \& up\_to" in page
    assert r"\$x\textasciicircum{}\$" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, as in Debian's texlive-latex-base")
@pytest.mark.parametrize("line", ["run s.yaml --observe =1+1", "study s.yaml --draws 3", "prob five-balls color"])
def test_latex_compiles(bd, write, line):
    write(ODD)
    assert bd(f"{line} --output page.tex").status == 0
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert Path("page.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("run s.yaml -n 3 --truth a|b", ["$x^$", "a|b (truth)", "50% &amp; up_to", "Posterior probability", "prior"]),
        ("run coin-grid -n 1e5 --final", ["Draws (log scale)", "95% interval", "truth"]),
        ("run coin -n 1e5 --final --truth heads=3,tails=2", ["P(heads)", "Density", "likelihood", "truth"]),
        ("run loaded-d20 -n 50 --final", ["Posterior probability", "Density, if unknown"]),
        ("run urn -n 0", ["3 red (truth)"]),
        ("study beads", ["decided", "right", "wrong"]),
    ],
)
def test_plots(bd, write, line, texts):
    write(ODD)
    assert bd(f"{line} --seed 1 --plot p.svg").status == 0
    picture = Path("p.svg").read_text(encoding="utf-8")
    assert [text for text in texts if f">{text}<" not in picture] == []


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.PDF", b"%PDF")])
def test_picture_formats(bd, name, start):
    assert bd(f"run beads --csv --plot {name}").status == 0
    assert Path(name).read_bytes().startswith(start)
