"""The flags of the commands."""

import os
from functools import cache
from typing import Any, NamedTuple

import click

from .. import limits
from ..errors import InputError
from ..reading.scenario import bundled


def complete_scenario(ctx: click.Context, param: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [f"{name}.yaml" for name in bundled.paths()] + [n for n in os.listdir() if n.endswith((".yaml", ".yml"))]
    found = [CompletionItem(name) for name in sorted(set(names)) if name.startswith(start)]
    return found or [CompletionItem(start, type="file")]


class _Integer(click.ParamType):  # type: ignore[type-arg]
    """A whole number, also as 1e6 or 1_000_000."""

    name = "integer"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from ..numbers.numerals import read_number

        try:
            number = read_number(str(value))
        except InputError as error:
            self.fail(f"{error.cause}.", param, ctx)
        if number.denominator != 1 or number < self.least or "%" in str(value):
            self.fail(f"{value} is not a whole number, {self.least} or more.", param, ctx)
        if number > self.most:
            cause = f"it is past the limit of {self.most:.0e}." if self.most > 9999 else f"the limit is {self.most:,}."
            self.fail(cause, param, ctx)
        return int(number)


class Text(click.ParamType):  # type: ignore[type-arg]
    """Labels are UTF-8 even where the locale says ASCII."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value).encode(errors="surrogateescape").decode(errors="replace")


class _Flag(NamedTuple):
    metavar: str  # empty for a flag that takes no value
    help: str
    type: Any = None
    default: Any = None


_FILE = click.Path(readable=False, allow_dash=True)
_POSITIVE = _Integer(1, limits.COUNT)
_FORMATS = click.Choice(["table", "csv", "json", "markdown", "latex", "html"])
_VIEWS = click.Choice(["table", "tree", "counts", "odds"])
_REPEATED = ("observe", "data", "column", "count", "where", "until", "ask", "wrong")
_FLAGS = {
    "--draws -n": _Flag("N", "Simulate N draws from the hidden urn.", _Integer(0, limits.COUNT)),
    "--seed": _Flag("S", "Repeat the draws of this seed. [a fresh one]", _Integer(0, limits.SEED)),
    "--truth": _Flag("T", "Simulate from this hypothesis, or from contents such as bad=2,good=98.", Text()),
    "--from from_": _Flag("SOURCE", "Simulate from this source only. [each in turn]", Text()),
    "--trials": _Flag("T", "Simulate T experiments instead of computing.", _POSITIVE),
    "--wrong": _Flag("[NAME=]P", "The most often it may be wrong, under either hypothesis or that one. [5%]", Text()),
    "--sequential": _Flag("", "A table that says after each draw whether to stop.", default=False),
    "--observe": _Flag("TEXT", "Real draws: green,red or red*12 or heads=140,tails=110.", Text()),
    "--data": _Flag("FILE", "Real draws from a text file or a workbook, or - for standard input.", _FILE),
    "--column": _Flag("NAME", "The data's column of outcomes, by name or number.", Text()),
    "--count": _Flag("[OUTCOME=]NAME", "The data's column of counts, or none for one draw a row.", Text()),
    "--out-of": _Flag("NAME", "The column, or the number, of a row's draws in all.", Text()),
    "--running/--no-running": _Flag("", "The counts are totals so far, or every row is new draws."),
    "--where": _Flag("NAME=VALUE", "Read only the rows with this value in that column.", Text()),
    "--source": _Flag("NAME", "The data's column of sources, such as the arms of an A/B test.", Text()),
    "--by": _Flag("NAME", "A separate run for each value in this column.", Text()),
    "--sheet": _Flag("NAME", "The workbook's sheet. [the first]", Text()),
    "--encoding": _Flag("NAME", "The data's encoding. [UTF-8]"),
    "--replacement/--no-replacement": _Flag("", "Put each ball back, or not. [as the file says]"),
    "--prior": _Flag("P", "uniform, random, a CSV file or -, weights 2,1,1, odds 1:9 or a formula 1/n."),
    "--until": _Flag(
        "[NAME=]P", 'Stop once any hypothesis reaches P; or that one, or a condition: "p > 0.5=0.95".', Text()
    ),
    "--every": _Flag("K", "One step for every K draws.", _POSITIVE),
    "--final": _Flag("", "One step for all the draws.", default=False),
    "--ask": _Flag("CONDITION", 'The probability of a group, such as "p > 0.5" or "P(red) < 0.2".', Text()),
    "--mass": _Flag("P", "The mass of credible sets and intervals. [0.95]", default="0.95"),
    "--exact": _Flag("", "Always fractions.", default=False),
    "--decimal": _Flag("", "Never fractions.", default=False),
    "--digits": _Flag("D", "Significant digits on screen. [4]", _Integer(1, 17)),
    "--top": _Flag("K", "Rows on screen. [20]", _POSITIVE, 20),
    "--view": _Flag("V", "Show each step as a table, tree, counts or odds. [table]", _VIEWS, "table"),
    "--quiz": _Flag("", "Ask for your estimate before each step is shown.", default=False),
    "--worksheet": _Flag("", "Leave the numbers blank. Without it, the same call is the answer key.", default=False),
    "--copies": _Flag("N", "N runs on successive seeds, each on its own page.", _Integer(1, limits.COPIES)),
    "--format": _Flag("F", "table, csv, json, markdown, latex or html. [table]", _FORMATS),
    "--csv": _Flag("", "Short for --format csv.", default=False),
    "--wide": _Flag("", "CSV with one row a step and one column a hypothesis.", default=False),
    "--output -o": _Flag("FILE", "Write to this file, in the format of its extension.", _FILE),
    "--plot": _Flag("FILE", "Also draw a .png, .svg or .pdf.", _FILE),
}
_SPELLINGS = {spellings.split()[0].split("/")[0][2:]: spellings for spellings in _FLAGS}
_PURPOSES = {
    "The draws": "draws seed truth from trials observe data",
    "How to read --data": "column count out-of running where source by sheet encoding",
    "The urns and the prior": "replacement prior",
    "The plan": "wrong sequential",
    "What to work out": "until every final ask mass",
    "How to show it": "view exact decimal digits top",
    "For the classroom": "quiz worksheet copies",
    "Where it goes": "format csv wide output plot",
    "Other": "help",
}


class Command(click.Command):
    """Its --help groups the flags by purpose."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {name[2:]: each.get_help_record(ctx) for each in self.get_params(ctx) for name in each.opts}
        for purpose, names in _PURPOSES.items():
            if rows := [record for name in names.split() if (record := records.get(name))]:
                with formatter.section(purpose):
                    formatter.write_dl(rows)


def flags_named(names: str, **helps: str) -> list[click.Parameter]:
    """For a command. Some have a help text of its own."""
    return [_option(name, helps.get(name)) for name in _SPELLINGS if name in names.split()]


@cache  # the commands share most of their flags
def _option(name: str, own_help: str | None) -> click.Option:
    flag = _FLAGS[_SPELLINGS[name]]
    settings = flag._replace(help=own_help or flag.help)._asdict()
    kind = {"multiple": name in _REPEATED} if flag.metavar else {"is_flag": True, "metavar": None}
    return click.Option(_SPELLINGS[name].split(), **(settings | kind))
