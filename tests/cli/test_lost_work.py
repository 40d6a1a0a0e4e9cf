"""A closed pipe, a signal or a careless redirection loses nothing."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pexpect
import pytest
from plain import COMMAND


def call(line, **streams):
    return subprocess.run([*COMMAND, *line.split()], check=False, **streams)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    "line", ["run urn -n 200", "run urn -n 2e5 --csv", "run urn -n 0", "study beads", "step --csv"]
)
def test_a_plot_is_drawn_though_nobody_reads_the_output(closed_pipe, line):
    done = call(f"{line} --plot p.svg", input=b"draw 200\n", stdout=closed_pipe, stderr=closed_pipe)
    assert (done.returncode, os.listdir()) == (0, ["p.svg"])
    assert "</svg>" in Path("p.svg").read_text(encoding="utf-8")


def test_step_reads_every_draw_though_nobody_reads_the_screen(closed_pipe):
    assert call("step --output h.md", input=b"red\nblue\nred\n", stdout=closed_pipe).returncode == 0
    assert "Summary after 3 draws" in Path("h.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM, "the terminal closes"])
def test_step_writes_the_draws_so_far_when_it_is_cut_short(ending):
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "step", "--output", "lesson.md"], encoding="utf-8")
    for typed in ("red", "blue"):
        child.expect_exact("quit] ")
        child.sendline(typed)
    child.expect_exact("quit] ")
    if isinstance(ending, str):
        child.ptyproc.fileobj.close()
        child.ptyproc.wait()
    else:
        child.kill(ending)
        assert "Traceback" not in child.read()
        assert child.wait() == 128 + ending
    assert os.listdir() == ["lesson.md"]
    assert "Summary after 2 draws" in Path("lesson.md").read_text(encoding="utf-8")


def test_ctrl_c_before_any_draw_keeps_the_old_lesson(write):
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "step", "--output", write("old", "lesson.md")])
    child.expect_exact("quit] ")
    child.sendcontrol("c")
    child.read()
    assert (child.wait(), os.listdir(), Path("lesson.md").read_text()) == (130, ["lesson.md"], "old")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_file(number):
    with subprocess.Popen(
        [*COMMAND, "run", "urn", "-n", "1e9", "--output", "o.csv"], stderr=subprocess.DEVNULL
    ) as child:
        while child.poll() is None and not any(map(os.path.getsize, os.listdir())):
            time.sleep(0.01)
        child.send_signal(number)
    assert (child.returncode, os.listdir()) == (128 + number, [])


def test_data_on_standard_input_is_not_overwritten(write):
    with open(write("red\n", "d.csv")) as data:
        done = call("run urn --data - --output d.csv", stdin=data, capture_output=True)
    assert (done.returncode, Path("d.csv").read_text()) == (2, "red\n")
    assert b"is an input" in done.stderr


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/{}"])
def test_a_log_is_appended_to(write, path):
    with open(write("earlier\n", "log.txt"), "a") as log:
        streams = {"stdout": log} if path == "/dev/stdout" else {"pass_fds": [log.fileno()]}
        assert call(f"run trick-coin --csv --output {path.format(log.fileno())}", **streams).returncode == 0
    assert Path("log.txt").read_text().startswith("earlier\ndraw,outcome")


def test_a_notebooks_backend_does_not_stop_the_plot():
    environment = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    assert call("run urn --output o.csv --plot p.png", env=environment).returncode == 0
    assert sorted(os.listdir()) == ["o.csv", "p.png"]


def test_the_output_is_kept_if_the_plot_fails(bd, monkeypatch):
    def fail(*arguments):
        raise MemoryError

    monkeypatch.setattr("bayesdraw.render.plot.save_figure", fail)
    assert (bd("run urn --output o.csv --plot p.png").status, os.listdir()) == (1, ["o.csv"])
