"""What the commands share: their options, and how they speak on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ..errors import CallError, InputError
from ..model import limits

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from ..api.options import Options
    from ..api.writing import Output
    from ..model.scenario import Scenario


def say(message: str) -> None:
    from ..output.blocks import printable

    sys.stderr.write("".join(printable(line.replace("\t", "    ")) + "\n" for line in message.split("\n")))
    sys.stderr.flush()


def note(message: str) -> None:
    say(f"Note: {message}")


def load(name: str) -> Scenario:
    from ..reading.scenario import read_file

    scenario = read_file(name)
    for message in scenario.notes:
        note(message)
    return scenario


def gather(name: str, flags: dict[str, Any]) -> tuple[Scenario, Options, Output]:
    from ..api.options import Options
    from ..api.writing import Output
    from ..output.numbers import Style

    for key in ("data", "column"):
        if len(given := flags.get(key, ())) > 1:
            raise CallError(f"--{key} can be given only once", "Join the files, or chain two runs with --prior.")
        flags[key] = given[0] if given else None
    flags["observe"] = flags.get("observe") or None

    def those(names: tuple[str, ...]) -> dict[str, Any]:
        return {key: value for key, value in flags.items() if key in names}

    options = Options(**those(Options._fields))
    output = Output(**those(Output._fields), style=Style(**those(Style._fields)))
    output.check([name, f"{name}.yaml", options.data])
    return load(name), options, output


def complete_scenario(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    from ..reading.bundled import paths

    names = [f"{name}.yaml" for name in paths()] + [n for n in os.listdir() if n.endswith((".yaml", ".yml"))]
    found = [CompletionItem(name) for name in sorted(set(names)) if name.startswith(start)]
    return found or [CompletionItem(start, type="file")]


class _Whole(click.ParamType):
    """A whole number, also as 1e6 or 1_000_000."""

    name = "integer"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from ..model.numbers import read_number

        try:
            number = read_number(str(value))
        except InputError as error:
            self.fail(f"{error.cause}.", param, ctx)
        if number.denominator != 1 or number < self.least or "%" in str(value):
            self.fail(f"{value} is not a whole number, {self.least} or more.", param, ctx)
        if number > self.most:
            self.fail(
                f"it is past the limit of {self.most:.0e}." if self.most > 99 else f"the most is {self.most}.",
                param,
                ctx,
            )
        return int(number)


class Text(click.ParamType):
    """Labels are UTF-8 even where the locale says ASCII."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value.encode(errors="surrogateescape").decode(errors="replace")


_FILE = click.Path(readable=False, allow_dash=True)
_OPTIONS: dict[str, dict[str, Any]] = {
    "--draws -n": {"type": _Whole(0, limits.WHOLE), "metavar": "N", "help": "Simulate N draws from the hidden urn."},
    "--seed": {"type": _Whole(0, limits.SEED), "metavar": "S", "help": "Repeat the draws of this seed. [a fresh one]"},
    "--truth": {
        "type": Text(),
        "metavar": "T",
        "help": "Simulate from this hypothesis, or from contents such as bad=2,good=98.",
    },
    "--trials": {
        "type": _Whole(1, limits.WHOLE),
        "metavar": "T",
        "help": "Simulate T experiments instead of computing.",
    },
    "--observe": {
        "type": Text(),
        "multiple": True,
        "metavar": "TEXT",
        "help": "Real draws: green,red or red*12 or heads=140,tails=110.",
    },
    "--data": {
        "type": _FILE,
        "multiple": True,
        "metavar": "FILE",
        "help": "Real draws from a file, or - for standard input.",
    },
    "--column": {
        "type": Text(),
        "multiple": True,
        "metavar": "NAME",
        "help": "The data's column of outcomes, by name or number.",
    },
    "--encoding": {"metavar": "NAME", "help": "The data's encoding. [UTF-8]"},
    "--replacement/--no-replacement": {"default": None, "help": "Put each ball back, or not. [as the file says]"},
    "--prior": {"metavar": "P", "help": "uniform, random, a CSV file or -, weights 2,1,1 or a formula 1/n."},
    "--until": {
        "type": Text(),
        "multiple": True,
        "metavar": "[NAME=]P",
        "help": "Stop once any hypothesis, or that one, reaches P.",
    },
    "--every": {"type": _Whole(1, limits.WHOLE), "metavar": "K", "help": "One step for every K draws."},
    "--final": {"is_flag": True, "help": "One step for all the draws."},
    "--ask": {
        "type": Text(),
        "multiple": True,
        "metavar": "CONDITION",
        "help": "The probability of a group, such as 'p > 0.5'.",
    },
    "--mass": {"default": "0.95", "metavar": "P", "help": "The mass of credible sets and intervals. [0.95]"},
    "--exact": {"is_flag": True, "help": "Always fractions."},
    "--decimal": {"is_flag": True, "help": "Never fractions."},
    "--digits": {"type": _Whole(1, 17), "metavar": "D", "help": "Significant digits on screen. [4]"},
    "--top": {"type": _Whole(1, limits.WHOLE), "default": 20, "metavar": "K", "help": "Rows on screen. [20]"},
    "--format": {
        "type": click.Choice(["table", "csv", "json", "markdown", "latex"]),
        "metavar": "F",
        "help": "table, csv, json, markdown or latex. [table]",
    },
    "--csv": {"is_flag": True, "help": "Short for --format csv."},
    "--wide": {"is_flag": True, "help": "CSV with one row a step and one column a hypothesis."},
    "--output -o": {"type": _FILE, "metavar": "FILE", "help": "Write to this file, in the format of its extension."},
    "--plot": {"type": _FILE, "metavar": "FILE", "help": "Also draw a .png, .svg or .pdf."},
}


def options(names: str, **helps: str) -> Callable[[Callable], Callable]:
    """Adds the options of these names, some with a help text of their own."""

    def decorate(function: Callable) -> Callable:
        for flags, settings in reversed(_OPTIONS.items()):
            name = flags.split()[0].split("/")[0][2:]
            if name in names.split():
                settings = {**settings, "help": helps.get(name, settings["help"])}
                function = click.option(*flags.split(), **settings)(function)
        return function

    return decorate
