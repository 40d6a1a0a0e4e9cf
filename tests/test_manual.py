"""Runs the manual's examples. A block whose first line is `# name` is a file; `...` in output stands for any text."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from plain import ROOT

from bayesdraw.cli import cli

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
BLOCKS = {name: re.findall(r"(?ms)^```(\w+)\n(.*?)^```", path.read_text("utf-8")) for name, path in PAGES.items()}


@pytest.mark.parametrize("page", [name for name, blocks in BLOCKS.items() if {kind for kind, _ in blocks} - {"sh"}])
def test_examples(bd, write, page):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, text in BLOCKS[page]:
        if kind in ("yaml", "csv", "python"):
            name, _, content = text.removeprefix("# ").partition("\n")
            write(content, name)
            assert kind != "yaml" or bd("check", name)[::2] == (0, "")
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n|\n)*)", text) if kind == "console" else ():
            done = subprocess.run(
                command, shell=True, capture_output=True, encoding="utf-8", env=environment, check=False
            )
            assert done.returncode == 0, done.stderr
            assert re.match("(?s)" + ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown))), done.stdout), done.stdout
    session = "\n".join(text for kind, text in BLOCKS[page] if kind == "pycon")
    assert doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, page, page, 0)).failed == 0


def test_the_reference_has_every_flag_and_no_other():
    flags = {flag for command in cli.commands.values() for p in command.params for flag in p.opts + p.secondary_opts}
    text = PAGES["commands.md"].read_text("utf-8")
    assert set(re.findall(r"--[a-z-]*[a-z]", text)) == {flag for flag in flags if flag.startswith("--")}


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    links = re.findall(r"\]\(([^)#]+)(?:#([^)]+))?\)", PAGES[page].read_text("utf-8"))
    for target, anchor in links:
        content = (PAGES[page].parent / target).read_bytes().decode(errors="replace")
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in content.lower()
    assert len(re.findall("(?m)^```", PAGES[page].read_text("utf-8"))) == 2 * len(BLOCKS[page])
    assert f"(docs/{'urn.png' if page == 'README.md' else page})" in PAGES["README.md"].read_text("utf-8")
