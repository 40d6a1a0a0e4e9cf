import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pexpect
import pytest
from plain import COMMAND


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--seed -1", "'--seed': -1 is not a whole number"),
        ("--draws 2.5", "2.5 is not a whole number"),
        ("--draws 3 --observe red", "--draws simulates"),
        ("--truth red=1 --data -", "--truth simulates"),
        ("--observe red --data -", "--observe and --data cannot be used together"),
        ("--data - --prior -", "only one --data or --prior can read standard input"),
        ("--column x", "--column goes with --data"),
        ("--data a.csv --by x --plot p.png", "cannot be used with --by"),
        ("--every 2 --final", "--every and --final cannot be used together"),
        ("--exact --decimal", "--exact and --decimal cannot be used together"),
        ("--csv --format json", "--csv and --format json cannot be used together"),
        ("--truth nobody", "--truth: no hypothesis is named 'nobody'"),
        ("--truth purple=2", "--truth: 'purple' is not an outcome"),
        ("--truth red=0.5,blue=0.5 --no-replacement", "without replacement needs counts"),
        ("--prior 1,2", "there are 7 hypotheses, and this gives weights for 2"),
        ("--prior 3-k", "'4 red': a prior cannot be negative"),
        ("--until 95", "For a percentage, write 95%"),
        ("--until nobody=0.9", "--until: no hypothesis is named 'nobody'"),
        ("--mass 0", "--mass: 0 is not a probability"),
        ("--ask q>1", "no hypothesis has a parameter q"),
        ("--ask k", "a number stands where a condition should"),
        ("--plot p.gif", "a plot is a .png, .svg or .pdf file"),
        ("--output o.xlsx", "no format goes with .xlsx"),
        ("--data - --encoding klingon", "no encoding named 'klingon'"),
    ],
)
def test_wrong_calls(bd, flags, message):
    done = bd(f"run urn {flags}")
    assert (done.status, done.out, os.listdir()) == (2, "", [])
    assert message in done.err


def test_where_the_draws_come_from(bd):
    assert "Real draws" in bd("run trick-coin --seed 1 --until 0.95").out
    assert bd("run trick-coin --seed 1 --until 0.95 --format json").json["summary"]["draws"] == 2
    done = bd("run trick-coin --draws 3")
    assert "Simulated draws" in done.out
    assert "sets aside the file's 2 observed draws" in done.err
    assert bd("run urn --format json").json["summary"]["draws"] == 10
    assert bd("run urn --until 1 --final --format json").json["summary"]["draws"] == 10_000


def test_a_fresh_seed_is_reported_and_repeats_the_run(bd):
    first = bd("run urn -n 30 --csv")
    seed = re.search(r"the seed is (\d{1,6})\.", first.err)[1]
    assert bd(f"run urn -n 60 --csv --seed {seed}").out.startswith(first.out)


def test_only_the_long_csv_notes_that_it_leaves_out_ask(bd):
    assert "no column for --ask" in bd("run dice --observe 5 --ask n>6 --csv").err
    assert "--ask" not in bd("run dice --observe 5 --ask n>6 --wide").err


@pytest.mark.parametrize("flags", ["-n 20 --format json", "-n 20 --final", "--observe red --prior random --wide"])
def test_a_fresh_seed_is_noted_and_a_given_one_is_not(bd, flags):
    first = bd(f"run beads {flags}")
    seed = re.search(r"the seed is (\d+)\.", first.err)[1]
    again = bd(f"run beads {flags} --seed {seed}")
    assert again.out == first.out
    assert "seed" not in again.err


def test_an_empty_urn_ends_the_run_and_is_no_evidence(bd, write):
    write("replacement: no\nurn: small\nhypotheses: {small: [a, a], large: [a, a, a]}")
    assert "empty after 2 draws" in bd("run s.yaml").words
    assert bd("run s.yaml --format json").json["summary"]["leaders"] == ["small", "large"]


@pytest.mark.parametrize("observed", ["4,2,9", "4,2,7 --prior 1,1,0"])
def test_steps_before_an_impossible_draw_are_written_unless_all_is_one(bd, observed):
    done = bd(f"run dice --csv --observe {observed}")
    assert (done.status, len(done.rows)) == (1, 6)
    for flags in ("--final", "--final --csv", "--final --wide", "--format json"):
        assert bd(f"run dice {flags} --observe {observed}")[:2] == (1, "")


def test_a_file_is_replaced_only_on_success(bd, write):
    write("old", "out.csv")
    assert bd("run dice --observe 4,9 --output out.csv --plot p.png").status == 1
    assert (Path("out.csv").read_text(), os.listdir()) == ("old", ["out.csv"])
    assert bd("run dice --data out.csv --output out.csv").status == 2
    assert bd("run dice --observe 4 --output out.csv")[:2] == (0, "")
    assert Path("out.csv").read_text().startswith("draw,outcome")


def test_a_full_disk_keeps_the_old_file(write):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    write("old", "out.csv")
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [*COMMAND, *["run", "urn", "-n", "999", "-o", "out.csv"]],
        preexec_fn=limit,
        stderr=PIPE,
        env=environment,
        check=False,
    )
    assert (done.returncode, Path("out.csv").read_text(), os.listdir()) == (1, "old", ["out.csv"])
    assert done.stderr.endswith(b"out.csv: cannot write it: File too large\n")


@pytest.mark.parametrize("flags", ["-n 1e9 --csv", "-n 1 --csv", "-n 1e6", "--help"])
def test_a_closed_pipe_is_silent(write, flags):
    reader, writer = os.pipe()
    os.close(reader)
    name = write("hypotheses: {h: [a]}\nseed: 1")
    done = subprocess.run([*COMMAND, "run", name, *flags.split()], stdout=writer, stderr=PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("header", "line"), [("", "{}"), ("n,face\n", "1,{}")])
def test_a_live_pipe_is_answered_line_by_line(header, line):
    flags = ["--column", "face", "--count", "none"] if header else []
    child = pexpect.spawn(
        "sh", ["-c", 'cat | "$@"', "sh", *COMMAND, *["run", "coin", "--data", "-", "--wide"], *flags], echo=False
    )
    child.send(header)
    for draw, face in enumerate(["heads", "tails", "heads"], 1):
        child.sendline(line.format(face))
        assert child.expect([f"\n{draw},{face},", pexpect.EOF]) == 0
    child.close()


@pytest.mark.parametrize("call", ["run urn -n 1e13 --final", "run s.yaml -n 20000 --final --exact --csv --seed 1"])
def test_a_long_run_shows_progress_on_a_terminal_and_stops_at_ctrl_c(write, call):
    write("hypotheses: [{for: {p: 0..1 step 0.001}, urn: {heads: p, tails: 1 - p}}]")
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *call.split()], encoding="utf-8")
    child.expect("Working")
    child.kill(signal.SIGINT)
    assert "Traceback" not in child.read()
    assert child.wait() == 130


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("flags", ["-n 300000 --csv", "-n 100000 --format json", "--data d.txt --final"])
def test_memory_stays_small(write, flags):
    write("red\nblue\n" * 2_000_000, "d.txt")
    code = "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr))"
    command = [
        sys.executable,
        "-c",
        f"{code}; from bayesdraw.__main__ import start; start()",
        "run",
        "urn",
        *flags.split(),
    ]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=PIPE, check=True)
    assert int(re.search(rb"VmHWM:\s*(\d+)", done.stderr)[1]) < 100_000


@pytest.mark.parametrize("command", ["", "run", "step", "prob", "study", "list", "show", "check"])
def test_help_leads_with_examples(bd, command):
    assert re.match(r"Usage: .*\n\n(  Bayes.*\n\n)?  Examples?:\n +bayesdraw ", bd(f"{command} --help").out)


def test_version_and_completion(bd, monkeypatch):
    assert re.fullmatch(r"bayesdraw \d+\.\d+\.\d+\n", bd("--version").out)
    for name, value in {
        "_BAYESDRAW_COMPLETE": "bash_complete",
        "COMP_WORDS": "bayesdraw run d",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert bd("").out.split() == ["plain,deck.yaml", "plain,dice.yaml"]
