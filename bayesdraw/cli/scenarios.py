"""`list`, `show` and `check`."""

from __future__ import annotations

import sys

import click

from ..errors import BayesdrawError
from .shared import complete_scenario, load, say


@click.command("list", short_help="List the bundled scenarios.")
def list_() -> None:
    """\b
    Example:
      bayesdraw list

    Lists the scenarios that come with bayesdraw. Any command takes them by name.
    """
    from ..api.checking import list_bundled

    list_bundled()


@click.command(short_help="Print a bundled scenario, to start a file from.")
@click.argument("name", shell_complete=complete_scenario)
def show(name: str) -> None:
    """\b
    Example:
      bayesdraw show dice > my-dice.yaml

    Prints a bundled scenario's YAML.
    """
    from ..reading.bundled import named

    with open(named(name), "rb") as file:
        sys.stdout.buffer.write(file.read())


@click.command(short_help="Validate scenario files, and say what was understood.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", shell_complete=complete_scenario)
def check(files: tuple[str, ...]) -> None:
    """\b
    Examples:
      bayesdraw check mine.yaml
      bayesdraw check lessons/*.yaml

    Says in words what each file means, or what is wrong with it.
    """
    from ..api.checking import Checker

    checker, failed = Checker(), False
    for name in files:
        try:
            checker.check(load(name))
        except BayesdrawError as error:
            say(str(error))
            failed = True
    if failed:
        sys.exit(1)
