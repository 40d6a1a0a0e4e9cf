"""The textbook's views of a step, worksheets, and handouts."""

import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from plain import problems_with_draws

import bayesdraw
from bayesdraw.reading.scenario import bundled
from bayesdraw.report.blocks import Table, Tree

VIEWS = ["table", "tree", "counts", "odds"]
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, as in texlive-latex-base")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            "medical-test --view tree",
            "├── ill 1/100 │ ├── positive 19/20 19/2000 <- │ └── negative 1/20 1/2000 └── well",
        ),
        ("medical-test --view tree", "P(ill | positive) = (19/2000) / (19/2000 + 99/2000) = 19/118 (0.1610)"),
        ("dice --observe 5 --view tree", "6 sides 1/3 │ ├── 5 4/24 4/72 <- │ └── anything else 20/24 20/72"),
        ("coin --observe tails --view tree", "0 to 0.1 0.1000 │ ├── tails 0.9500 0.09500 <- │ └── heads 0.05000"),
        (
            "medical-test --view counts",
            'Of 10,000 cases, 100 are "ill", and 95 of those give positive. So do 495 others.',
        ),
        ("medical-test --observe positive=5 --view counts", 'fewer than 1 others. So "ill" has about 7,738 of'),
        ("fair-coin --view counts", 'about 500,000 are "fair", and about 4,179 of those give these counts'),
        ("medical-test --view odds", "Odds of ill to well: (1 : 99) x (19 : 1) = 19 : 99"),
        ("medical-test --view odds --prior 1:19", "(1 : 19) x (19 : 1) = 19 : 19 = 1 : 1"),
        ("fair-coin --view odds", "(1 : 1) x (2.098 : 1) = 2.098 : 1"),
        ("two-tests --view odds", "Draw 2: second/positive"),
    ],
)
def test_the_views(bd, call, words):
    assert words in bd(f"run {call}").words


def last_block(problem, drawn, view, kind):
    blocks = bayesdraw.run(problem.scenario, observed=drawn, view=view, exact=True).blocks()
    return [block for block in blocks if isinstance(block, kind) and block.title.startswith("Draw")][-1]


@given(problems_with_draws())
def test_every_view_gives_the_posterior(case):
    problem, drawn = case
    wanted = problem.posterior(drawn)

    def shares(texts):
        numbers = [Fraction(text.replace(",", "")) for text in texts]
        return [number / sum(numbers) for number in numbers]

    ends = {b.label: next(t.product for t in b.branches if t.taken) for b in last_block(*case, "tree", Tree).branches}
    assert shares([ends.get(f"h{row}", "0") for row in range(len(wanted))]) == wanted
    assert shares([row[3] for row in last_block(*case, "odds", Table).rows]) == wanted
    counts = [row[2].replace("<1", "0") for row in last_block(*case, "counts", Table).rows]
    assert shares(counts) == pytest.approx(wanted, abs=0.002)


@pytest.mark.parametrize("name", [name for name in bundled.paths() if name not in ("deck", "five-balls")])
def test_every_bundled_scenario_has_a_lesson_and_worksheets(bd, name):
    assert bd(f"run {name} -n 3 --seed 1 --format html").out.count('class="step') == 4
    for view in VIEWS:
        done = bd(f"run {name} -n 4 --every 3 --seed 1 --view {view} --worksheet --top 1000")
        assert "________" in done.out or "several unknown chances" in done.err


def test_the_rows_of_a_worksheet_give_nothing_away(bd):
    assert bd("run dice --observe 7,2 --worksheet --view tree").out.split("Draw 2")[1].count(" sides") == 3
    refused = bd("run tanks --observe 60 --worksheet")
    assert (refused.status, refused.out) == (2, "")
    assert "--top 200" in refused.err


def test_a_handout_gives_students_no_advice_about_flags_or_files(bd):
    assert "--seed" not in bd("run beads -n 2 --seed 1 --format markdown").out
    poor = bd("run beads --observe red=24,blue=26 --format markdown").out
    assert ("No hypothesis fits" in poor, "unknown:" in poor) == (True, False)


def test_a_handout_of_prob_states_the_urn_and_the_question(bd):
    page = bd("prob deck -n 5 --format markdown", "at least 2 ace").out
    assert "| suit | 13 each of spade, heart, diamond and club |" in page
    assert page.index("Find P(at least 2 ace).") < page.index("tbinom")


def test_the_tree_of_a_query(bd):
    screen = bd("prob five-balls --no-replacement --view tree", "any then red given not (red then red)").words
    assert (
        "├── red 2/5 │ ├── red 1/4 1/10 │ └── blue 3/4 3/10 └── blue 3/5 ├── red 2/4 3/10 <- └── blue 2/4 3/10"
        in screen
    )
    assert screen.endswith("= (3/10) / (9/10) = 1/3 (0.3333)")
    assert "a table has no tree" in bd("prob five-balls color --view tree").err


@pytest.mark.parametrize("view", VIEWS)
def test_a_worksheet_gives_nothing_away(bd, view):
    call = f"run urn -n 3 --seed 1 --no-replacement --view {view} --format markdown"
    sheet, key = bd(f"{call} --worksheet").out, bd(call).out
    problem, _, steps = sheet.partition("### Draw 1")
    assert "| 2 red | 1/7 | 2 red and 4 not red |" in problem
    assert re.findall("(?m)^### Draw.*", sheet) == re.findall("(?m)^### Draw.*", key)
    assert not re.findall(r"/|\d\.\d|ruled out|Summary|hidden urn held|Watch", steps + problem.split("###")[0])


def test_copies_are_the_runs_of_successive_seeds(bd):
    pages = bd("run urn -n 3 --seed 7 --copies 3 --format markdown").out.split(
        '<div style="break-before: page"></div>\n\n'
    )
    assert pages == [bd(f"run urn -n 3 --seed {seed} --format markdown").out for seed in (7, 8, 9)]
    assert [trace.seed for trace in bayesdraw.run("urn", seed=7, copies=3)] == [7, 8, 9]
    assert re.search(
        r"seeds are (\d+) to \d+. For the answer key, give --seed \1", bd("run urn --copies 2 --worksheet").err
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("run medical-test --copies 2", "all the copies would be alike"),
        ("run urn --copies 1001", "the limit is 1,000"),
        ("run urn --worksheet --csv", "not for CSV"),
        ("run urn --view odds --format json", "not for JSON"),
        ("run ab-test --view tree", "several unknown chances"),
        ("step urn --worksheet", "Add --output"),
    ],
)
def test_calls_that_cannot_be_served(bd, call, words):
    done = bd(call)
    assert (done.status, done.out, words in done.err) == (2, "", True)


def test_handouts_use_real_mathematics(bd):
    call = "prob five-balls --no-replacement --format"
    formula = r"= \frac{3}{5} \times \frac{2}{4}$"
    assert formula in bd(f"{call} latex", "blue then red").out
    assert formula in bd(f"{call} markdown", "blue then red").out
    assert "| color | shape |" in bd(f"{call} markdown", "blue").out


def compiled(name):
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    return int(re.search(r"\((\d+) page", done.stdout)[1])


@needs_latex
def test_a_class_set_and_its_key_compile(bd):
    call = "run beads -n 3 --seed 100 --copies 30"
    assert (bd(f"{call} --worksheet -o sheets.tex").status, bd(f"{call} -o key.tex").status) == (0, 0)
    assert compiled("sheets.tex") == compiled("key.tex") == 30
    assert re.findall(r"Seed (\d+)", Path("sheets.tex").read_text()) == [str(seed) for seed in range(100, 130)]


@needs_latex
@pytest.mark.parametrize(
    "call",
    [
        "run s.yaml -n 2 --view tree",
        "run s.yaml -n 2 --view counts",
        "run s.yaml -n 2 --view odds",
        "run urn -n 200 --every 100 --exact --seed 1",
        "run coin-grid -n 1 --view tree --worksheet",
        "prob coin -n 9 --observe heads count heads",
        "plan inspection --sequential",
    ],
)
def test_any_label_compiles_and_fits(bd, write, call):
    write('title: «oui» हिंदी\nhypotheses: {"≥ ♥": {x_y: 1, "ħ": 2}, Dąbrowa: {x_y: 3, "ħ": 4}}')
    assert bd(f"{call} -o page.tex").status == 0
    assert compiled("page.tex") >= 1


def test_a_lesson_keeps_labels_as_text_and_thins_a_long_run(bd, write):
    write('title: </title><b>\nhypotheses: {"<script>\\"$x": {"<i>": 1, "&": 2}, b: {"<i>": 2, "&": 1}}')
    page = bd("run s.yaml -n 100000 --seed 1 --format html").out
    assert (page.count("<script>"), page.count("</title>"), "<i>" in page) == (1, 1, False)
    assert 50 < page.count('class="step') <= 101
    assert re.search(r"Draws [0-9,]+ to 100,000", page)
