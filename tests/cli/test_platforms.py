"""What Windows does differently, acted out on any system."""

import errno
import io
import os
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
import rich.console
from packaging.requirements import Requirement

from bayesdraw import cli
from bayesdraw.labels import for_shell
from bayesdraw.reading.scenario.bundled import paths
from bayesdraw.render import terminal

COIN = "title: Dąbrowa\nhypotheses:\n  fair: [H, T]\n  红球: [H]\n"


class WindowsSys:
    def __getattr__(self, name):
        return "win32" if name == "platform" else getattr(sys, name)


@pytest.fixture
def windows(monkeypatch):
    """Runs `main` as on Windows, with these streams for its output. Gives its exit status."""

    def run(line, **streams):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
            for module in (cli, terminal):
                patch.setattr(module, "sys", WindowsSys())
            patch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
            patch.setattr(rich.console, "detect_legacy_windows", lambda: True)
            patch.setattr(sys, "argv", ["bayesdraw", *line.split()])
            for name, stream in streams.items():
                patch.setattr(sys, name, stream)
            cli.main()
        return end.value.code

    # What `main` sets for its whole process would outlast the test.
    monkeypatch.setattr(os, "environ", {key: value for key, value in os.environ.items() if key != "PYTHONIOENCODING"})
    monkeypatch.setattr(cli, "unwind_on_signals", lambda: None)
    return run


def test_numpy_1_is_not_allowed():
    """Its default integer has 32 bits on Windows."""
    (numpy,) = (need for need in map(Requirement, requires("bayesdraw")) if need.name == "numpy")
    assert list(numpy.specifier.filter(["1.26.4", "2.0.0"])) == ["2.0.0"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [Path(paths()["urn"]).read_text("utf-8"), COIN], ids=["urn", "coin"])
def test_a_scenario_saved_by_powershell_5_is_read(bd, write, text, encoding):
    expected = bd("run --seed 1", write(text))
    assert expected.status == 0
    assert bd("run --seed 1", write(("\ufeff" + text.replace("\n", "\r\n")).encode(encoding))) == expected


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("title: ñ\r\nurn: {a: -1}".encode("utf-16"), "    2 | urn: {a: -1}\n"),
        ("title: ñ\r\nurn: [\a]\r\n".encode("utf-16"), "s.yaml:2: YAML does not allow the control character U+0007"),
        ("title: ñ\r\nurn: [a]".encode("utf-16")[:-1], "s.yaml:2: this is not UTF-16"),
    ],
    ids=range(3),
)
def test_an_error_in_utf_16_names_its_line(bd, write, content, start):
    assert start in bd("check", write(content)).err


def test_a_star_in_draws_stays_as_typed(windows, write, capsys):
    write("", "H-and-3")
    assert windows(f"run {write(COIN)} --observe H*3") == 0
    assert "Summary after 3 draws" in capsys.readouterr().out


def test_a_star_in_the_files_to_check_is_expanded(windows, write, capsys):
    write("title: First\nurn: [x]", "a.yaml")
    write("title: Second\nurn: [x]", "b.yaml")
    assert windows("check *.yaml") == 0
    screen = capsys.readouterr().out
    assert "First" in screen
    assert "Second" in screen


def test_redirected_output_keeps_its_labels_and_draws_in_ascii(windows, write):
    with open("out.txt", "w", encoding="cp1252") as out, open("err.txt", "w", encoding="cp1252") as err:
        assert windows(f"run {write(COIN)} --observe H,H", stdout=out) == 0
        assert windows("run s.yaml --observe ż", stderr=err) != 0
    assert {character for character in Path("out.txt").read_text("utf-8") if not character.isascii()} == set("ą红球")
    assert "'ż' is not an outcome" in Path("err.txt").read_text("utf-8")


def test_a_console_without_escape_codes_is_given_none(windows, monkeypatch):
    """Rich colours such a console by calls to Windows, as it prints."""
    painted = []
    renderer = SimpleNamespace(legacy_windows_render=lambda segments, console: painted.extend(segments))
    monkeypatch.setitem(sys.modules, "rich._windows_renderer", renderer)
    monkeypatch.setitem(sys.modules, "rich._win32_console", SimpleNamespace(LegacyWindowsTerm=lambda file: None))
    monkeypatch.setattr(rich.console, "WINDOWS", True)

    class OldConsole(io.TextIOWrapper):
        def isatty(self):
            return True

        def fileno(self):
            return 1

    console = OldConsole(io.BytesIO())
    assert windows("run trick-coin", stdout=console) == 0
    assert console.buffer.getvalue() == b""
    assert any("Posterior" in segment.text and segment.style.bold for segment in painted)
    assert max(map(len, "".join(segment.text for segment in painted).splitlines())) == 79


class Invalid(io.FileIO):
    """Fails as a closed pipe does on Windows, until it is pointed elsewhere."""

    def write(self, data):
        if os.path.samestat(os.fstat(self.fileno()), os.stat(os.devnull)):
            return len(data)
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("run s.yaml -n 200 --seed 1", []),
        ("run s.yaml -n 200 --seed 1 --csv", []),
        ("list", []),
        ("run s.yaml -n 200 --seed 1 --plot p.svg", ["p.svg"]),
        ("step s.yaml --output h.md", ["h.md"]),
    ],
)
def test_a_closed_pipe_is_silent_and_loses_no_file(windows, write, capsys, line, files):
    write(COIN)
    reader, writer = os.pipe()
    os.close(reader)
    with io.TextIOWrapper(Invalid(writer, "w")) as pipe:
        assert windows(line, stdout=pipe, stdin=io.StringIO("H\n")) == 0
    assert (capsys.readouterr().err, sorted(os.listdir())) == ("", [*files, "s.yaml"])


def test_the_same_failure_in_a_file_is_an_error(windows, capsys):
    with io.TextIOWrapper(Invalid("out.txt", "w")) as file:
        assert windows("list", stdout=file) == 1
    assert capsys.readouterr().err == "cannot write the output: Invalid argument\n"


def test_a_closed_pipe_in_colour_loses_no_file():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bayesdraw", "run", "urn", "--plot", "p.svg"]
    done = subprocess.run(command, stdout=writer, env=os.environ | {"FORCE_COLOR": "1"}, check=False)
    os.close(writer)
    assert (done.returncode, os.listdir()) == (0, ["p.svg"])


@pytest.mark.parametrize("name", ["./euro", "euro", "lessons/euro"])
def test_a_scenario_is_found_without_its_extension(bd, write, name):
    os.makedirs("lessons/euro")
    write(COIN, f"{name}.yaml")
    done = bd("check", name)
    assert (done.status, done.err) == (0, "")
    assert "Dąbrowa" in done.out


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_most_arguments_are_quoted_alike_for_every_shell(monkeypatch, platform):
    monkeypatch.setattr("bayesdraw.labels.sys", SimpleNamespace(platform=platform))
    for bare in ("face", "heads=2", "a/b.txt", "größe"):
        assert for_shell(bare) == bare
    for text in ("p > 0.5=0.95", "a,b", "H*3", "Ann's", "bad=5%", "@home", "a&b", ""):
        assert for_shell(text) == f'"{text}"'


@pytest.mark.parametrize(
    ("text", "typed"),
    [(r"C:\My work\d.txt", r'"C:\My work\d.txt"'), ("Al's $x", "'Al''s $x'"), ('5" nail', '"5"" nail"')],
)
def test_quoting_for_windows(monkeypatch, text, typed):
    monkeypatch.setattr("bayesdraw.labels.sys", SimpleNamespace(platform="win32"))
    assert for_shell(text) == typed


def test_sh_reads_back_what_was_quoted():
    texts = [form.format(chr(code)) for code in range(32, 127) for form in ("{}", "a{}b", "{0}a {0}", "'{}")]
    line = "printf '%s\\n' " + " ".join(map(for_shell, texts))
    assert subprocess.check_output(["sh", "-c", line], text=True).splitlines() == texts


def test_a_suggested_flag_is_quoted(bd, write):
    data = write("face,times seen\nH,12\nT,8\n", "d.csv")
    assert '--count "times seen"' in bd("run", write(COIN), "--data", data).err
    assert 'pass --data "my draws.txt"' in bd("step s.yaml", stdin="H\nsave my draws.txt\n").words
