import os
import re
import subprocess

import pexpect
import pytest
from plain import COMMAND
from rich.cells import cell_len

import bayesdraw

COMEBACK = "hypotheses: {two-headed: {H: 1}, fair: {H: 1, T: 1}}"


def test_the_table(bd):
    assert (
        "Draw 2: red\n"
        " Hypothesis   Prior   Likelihood   Numerator   Posterior   Decimal\n"
        f" {'─' * 79}\n"
        " 0 red         6/21            0           0           0         0   ruled out\n"
        " 1 red         5/21          1/6       5/126        5/35    0.1429   █▋\n"
    ) in bd("run urn --observe green,red").out


def test_one_draw_of_the_medical_test_fits_a_small_terminal():
    screen = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "run", "medical-test"], dimensions=(24, 80)).read().decode()
    lines = re.sub("\x1b\\[[0-9;]*m", "", screen).splitlines()
    assert (len(lines) <= 22, max(map(cell_len, lines)) <= 80, "Note" in screen) == (True, True, False)


def test_fractions_give_way_to_decimals_for_good(bd):
    tables = bd("run beads --observe red*8,blue*8").out.split("Draw ")[1:]
    kinds = ["/" in table.split("Total")[0] for table in tables]
    assert kinds == sorted(kinds, reverse=True)
    assert kinds[0] and not kinds[-1]
    assert "/" not in bd("run beads --observe red --decimal").out


@pytest.mark.parametrize(("heads", "fair"), [(60, "8.67e-19"), (1100, "7.36e-332")])
def test_nothing_possible_shows_as_0_nor_uncertain_as_1(bd, write, heads, fair):
    screen = bd(f"run {write(COMEBACK)} --observe H={heads}").words
    assert "two-headed 0.5000 1 0.5000 >0.9999" in screen
    assert re.search(rf"fair 0.5000 {fair} \S+ {fair}", screen)
    assert "Next draw: H at >0.9999, T at " in screen


def test_a_likelihood_that_rounds_to_1_does_not_show_as_1(bd, write):
    screen = bd("run --observe t --decimal", write("hypotheses: {a: {h: 1e-20, t: 1 - 1e-20}, b: [t]}")).words
    assert "a 0.5000 >0.9999 0.5000 0.5000" in screen
    assert "b 0.5000 1 0.5000 0.5000" in screen


def test_long_fractions_print_whole(bd, write):
    digits = max(map(len, re.findall("[0-9]+", bd(f"run {write(COMEBACK)} --observe H=15000 --exact").out)))
    assert digits == 4516
    assert "100,000 digits" in bd("run s.yaml --observe H=1e9 --exact").err


@pytest.mark.parametrize("order", ["a: {H: 9, T: 1}, b: {H: 1, T: 9}", "b: {H: 1, T: 9}, a: {H: 9, T: 1}"])
def test_a_bayes_factor_past_the_largest_float(bd, write, order):
    screen = bd("run --observe H=400", write(f"hypotheses: {{{order}}}")).words
    assert '4.98e381 times as likely if "a" as if "b"' in screen


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_no_number_is_cut_to_fit(bd, monkeypatch, columns):
    def numbers(width):
        monkeypatch.setenv("COLUMNS", str(width))
        screen = bd("run urn --observe red=900,blue=100 --observe red --digits 7").out
        assert max(cell_len(line) for line in screen.splitlines() if "unknown:" not in line) <= width
        return sorted(re.findall(r"[0-9]\.[0-9]+e-[0-9]+", screen))

    assert numbers(columns) == numbers(200) != []


def test_many_hypotheses_show_the_top_and_the_rest(bd):
    screen = bd("run recapture --top 3").words
    assert re.search(r"n=108 .* n=109 .* 19 \+ 71 .*n=110 .* \(448 others\) 0.9933", screen)


def test_labels_stay_text_and_columns_line_up(bd, write):
    write('hypotheses: {"[red]": [a], "[/x] :red_circle:": [a], "\\e[31m": [a], 红球: [a]}')
    screen = bd("run s.yaml --observe a").out
    assert "\x1b" not in screen
    lines = [
        line for line in screen.splitlines() if line.startswith((" [red]", " [/x] :red_circle:", r" \x1b[31m", " 红球"))
    ]
    assert len(lines) == 4
    assert len({cell_len(line.split("1/4")[0]) for line in lines}) == 1


@pytest.mark.parametrize(
    "settings", [{"PYTHONIOENCODING": "cp1252"}, {"TERM": "dumb"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}]
)
def test_plain_terminals(write, settings):
    name = write("hypotheses: {rojo_ñ: [a, b], 红球: [a]}")
    done = subprocess.run(
        [*COMMAND, "run", name, "--observe", "a,a"], capture_output=True, env=os.environ | settings, check=False
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"###" in done.stdout
    assert b"rojo_" in done.stdout


@pytest.mark.parametrize(("settings", "styled"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_styles_on_a_terminal(settings, styled):
    screen = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "run", "trick-coin"], env=os.environ | settings).read()
    assert b"Posterior" in screen
    assert (b"\x1b[" in screen) == styled


def test_charts(bd):
    assert re.search(r"leaders over the draws\n.*[⠁-⣿] 3 red\n", bd("run urn -n 200 --seed 1 --final").out)
    assert re.search(r"each value of n\n 0.0069 │ +[⠁-⣿]", bd("step recapture", stdin="\nplot\n").out)


def test_a_chart_names_its_lines_in_the_order_of_their_ends(bd):
    chart = bd("run dice --observe 4,5,1,1,1").out.split("over the draws")[1]
    assert re.findall(r"\d sides", chart) == ["6 sides", "8 sides", "4 sides"]


def test_a_parameters_chart_peaks_at_its_most_probable_value(bd, write):
    write("hypotheses: [{for: {k: 0..19}, urn: {a: k, b: 19 - k}}]")
    top = bd("step s.yaml", stdin="a\nplot\n").out.split("each value of k\n")[1].splitlines()[0]
    assert re.fullmatch(r" +0\.1 │ {50,}[⠁-⣿ ]+", top)  # 19/190, at the right end


@pytest.mark.parametrize("call", ["beads --observe red,blue,red", "coin --observe heads=140,tails=110", "recapture"])
def test_there_is_no_chart_without_a_history(bd, call):
    assert "│" not in bd(f"run {call}").out


def test_no_line_runs_through_a_tally(bd):
    def dots(step):
        screen = bd("run beads", *f"--observe {step} ".split() * 6).out
        return sum((ord(mark) - 0x2800).bit_count() for mark in re.findall("[⠁-⣿]", screen))

    assert dots("red=2,blue=1") <= 2 * 7 < 100 < dots("red,red,blue")
    trace = bayesdraw.run("coin", observed=[{"heads": 3, "tails": 2}] * 3)
    assert [line.get_linestyle() for line in trace.figure().axes[0].lines] == ["None"]
