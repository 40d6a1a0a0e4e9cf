"""The commands. Each imports what it needs only when it runs, so --help needs no numpy."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from ..errors import BayesdrawError, CallError, Place, located
from ..reading.scenario import bundled
from ..render.files import write_chunks
from .flags import Command, Text, complete_scenario, flags_named
from .progress import Progress
from .stderr import note, say

_DATA = "data column count out-of running where source sheet encoding"


def _command(short_help: str, flags: str, **helps: str) -> Callable[[Callable[..., None]], Command]:
    return click.command(cls=Command, short_help=short_help, params=flags_named(flags, **helps))


def _is_live(flags: dict[str, Any]) -> bool:
    """Whether draws are typed, or answered as a pipe brings them. A pause is then a wait, and not work."""
    return "-" in flags["data"] and (sys.stdin.isatty() or not (flags.get("final") or flags.get("by")))


@_command(
    "Simulate or weigh draws, with a Bayes table after each.",
    f"draws seed truth from observe {_DATA} by replacement prior until every final ask mass "
    "exact decimal digits top view worksheet copies format csv wide output plot",
)
@click.argument("scenario", shell_complete=complete_scenario)
def run(scenario: str, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw run urn.yaml --draws 200
      bayesdraw run urn.yaml --observe green,red
      bayesdraw run coin.yaml --data tosses.csv --final --ask "p > 0.5"
      bayesdraw run dice.yaml --data rolls.xlsx --by pupil
      bayesdraw run medical-test.yaml --view tree
      bayesdraw run urn.yaml --draws 20 --output lesson.html
      bayesdraw run dice.yaml --until 0.99 --csv | tail -3

    Shows prior, likelihood, numerator and posterior after each draw. SCENARIO is a YAML file, or the name of a
    bundled one. --observe, --data, --column, --count, --where, --until and --ask may be repeated.
    """
    from .output import gather
    from .runs import run_by, run_copies, run_once

    with Progress(wanted=not _is_live(flags)) as progress:
        loaded, options, output = gather(scenario, flags)
        kind = run_copies if options.copies else run_by if "by" in options.reading else run_once
        notes = list(kind(loaded, options, output, progress))
    for message in notes:
        note(message)


@_command(
    "Update one draw at a time, at a prompt.",
    f"seed truth from observe {_DATA} replacement prior until ask mass "
    "exact decimal digits top view quiz worksheet format csv wide output plot",
    observe="Real draws already made: green,red or heads=14,tails=11.",
    data="Real draws already made, from a file such as `save` writes.",
    until="Cut `draw N` short once any hypothesis, or that one or a condition, reaches P.",
    format="At the end, write the run as csv, json, markdown, latex or html.",
    output="At the end, write the run to this file.",
    plot="At the end, draw a .png, .svg or .pdf.",
)
@click.argument("scenario", default="urn.yaml", shell_complete=complete_scenario)
def step(scenario: str, quiz: bool, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw step
      bayesdraw step beads.yaml --quiz
      bayesdraw step dice.yaml --data saved.txt --output handout.md

    Press Enter to draw, or type what was really drawn; `help` lists the commands. SCENARIO is urn.yaml unless you
    name another.
    """
    from ..api.options import PLOT_DETAIL, real_draws
    from ..api.session import Session
    from ..engine.run import run_steps
    from ..render.guesses import with_estimates
    from ..report.quiz import quiz_report
    from .output import gather, write_run
    from .prompt import Prompt

    loaded, options, output = gather(scenario, flags)
    session = Session(loaded, options, note)
    saved = [path for path in options.data if not os.path.isfile(path) or os.path.getsize(path)]
    options = options._replace(data=saved)  # an empty file is a lesson that was saved before its first draw
    given = real_draws(options, session.request.hypotheses.outcomes, note) if options.has_draws else None
    piped = output.form != "table" and output.output is None
    screen, keeps = sys.stderr if piped else sys.stdout, bool(piped or output.output or output.plot)
    if output.style.worksheet and not (piped or output.output):
        raise CallError("in step, --worksheet is for what is written at the end", "Add --output sheet.tex.")
    prompt = Prompt(
        session, output.style._replace(worksheet=False), screen, [scenario, f"{scenario}.yaml"], quiz, keeps
    )
    with output.opened() as (file, plot):
        cut_short = prompt.converse(given)
        plot(session.result(PLOT_DETAIL if output.plot else 0))
        if piped or output.output:
            request, guesses = session.so_far(), prompt.guesses
            with with_estimates(file, output.form, guesses) as draft:
                last = [] if output.style.worksheet else list(quiz_report(guesses))
                write_run(run_steps(request, session.batches()), output.writer(request, draft, last))
    if cut_short:
        raise cut_short


@_command(
    "Exact probabilities for an urn, with the working.",
    f"draws seed from observe {_DATA} replacement prior exact decimal digits top view format output",
    draws="Ask about N draws. [as many as the longest sequence]",
    seed="The seed of --prior random.",
    observe="Draws already made: green,red or heads=8,tails=7.",
    data="Draws already made, from a text file or a workbook, or - for standard input.",
    view="table, or a tree of the draws. [table]",
    format="table, json, markdown, latex or html. [table]",
    **{"from": "The source that the query is about."},
)
@click.argument("scenario", shell_complete=complete_scenario)
@click.argument("query", nargs=-1, required=True, type=Text(), metavar="QUERY")
def prob(scenario: str, query: tuple[str, ...], **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw prob five-balls.yaml "blue given triangle"
      bayesdraw prob five-balls.yaml "(blue then red) or (red then blue)"
      bayesdraw prob deck.yaml "at least 2 ace" --draws 5
      bayesdraw prob deck.yaml "same suit" --draws 5
      bayesdraw prob deck.yaml "kind by color"
      bayesdraw prob dice.yaml "sum >= 10" --draws 2 --observe 4,2,5
      bayesdraw prob coin.yaml "count heads" --draws 9 --observe heads=8,tails=7

    Answers a question about the file's urn; if it has none, about its hypotheses, averaged by their prior. After
    --observe or --data it is about the draws to come, and the hypotheses are averaged by their posterior.
    """
    from ..api.asking import answer_query
    from ..render.json import document
    from ..render.pages import Page
    from .output import gather

    with Progress(wanted=not _is_live(flags)) as progress:
        loaded, options, output = gather(scenario, flags)
        if output.form == "csv":
            raise CallError("prob has no CSV output", "Use --format json.")
        answer = answer_query(loaded, " ".join(query), options, output.style, progress.show)
        encoded = document(answer) if output.form == "json" else b""
    for message in answer.notes[len(loaded.notes) :]:
        note(message)
    with output.opened() as (file, _):
        if output.form == "json":
            write_chunks([encoded], file)
        else:
            Page(output.form, file).end(answer.blocks())


@_command(
    "How many draws does it take, and how often is the answer wrong?",
    f"draws seed truth from trials observe {_DATA} replacement prior until final "
    "exact decimal digits top format csv output plot",
    observe="Real draws already made. The study counts the further ones.",
    data="The same, from a file.",
    draws="Cap each experiment at N draws. [10,000]",
    until="Decide once any hypothesis, or that one or a condition, reaches P. [0.95]",
    exact="Not for a study, whose shares are decimals.",
    final="No early stop: take all N draws, and decide for the leader.",
)
@click.argument("scenario", shell_complete=complete_scenario)
def study(scenario: str, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw study urn.yaml --draws 200
      bayesdraw study audit.yaml --until reported=10/11 --truth tie
      bayesdraw study audit.yaml --until reported=10/11 --observe winner=30,loser=20
      bayesdraw study beads.yaml --final --draws 5

    Works out what happens over all runs of an experiment. The answer is computed where the possible counts are few
    enough, and simulated otherwise. --until may be repeated.
    """
    from ..api.options import carry_out_study
    from ..render.pages import Page
    from ..report.study_report import method_words, study_report
    from .output import gather

    loaded, options, output = gather(scenario, flags)
    if output.style.exact:
        raise CallError("a study has no fractions to show", "It is computed to 1e-9 where it can be, without --exact.")
    with output.opened() as (file, plot):
        with Progress(wanted=not _is_live(flags)) as progress:
            done = carry_out_study(loaded, options, note, progress.show)
        plot(done)
        if output.is_data:
            from ..render import csv, json, records

            write_chunks(
                [csv.study_csv(done) if output.form == "csv" else json.document(records.StudyResult.of(done))], file
            )
        else:
            Page(output.form, file).end(study_report(done, output.style, described=True))
    if done.request.random_prior:
        note(f"the random prior has seed {done.request.seed}.")
    if done.trials and output.is_data:
        errors = ", ".join(f"{name} {error:.2g}" for name, error in done.standard_errors.items())
        note(f"{method_words(done)} Standard errors: {errors}.")
    elif output.form == "csv":
        note(method_words(done))


@_command(
    "How many draws must I take, and what do I do with the result?",
    "wrong sequential replacement digits format csv output plot",
    csv="The operating curve. Short for --format csv.",
    plot="Also draw the operating curve, as a .png, .svg or .pdf.",
)
@click.argument("scenario", shell_complete=complete_scenario)
def plan(scenario: str, wrong: tuple[str, ...], sequential: bool, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw plan inspection.yaml
      bayesdraw plan inspection.yaml --wrong 1% --wrong "bad lot=10%"
      bayesdraw plan inspection.yaml --sequential --output bench.tex

    Finds the fewest draws, and the cut-off, that decide between two known urns of two outcomes within the risks that
    you allow. --wrong may be repeated.
    """
    from ..api.planning import make_plan
    from ..render.pages import Page
    from ..report.plan_report import plan_report
    from .output import gather

    loaded, options, output = gather(scenario, flags)
    with output.opened() as (file, plot):
        with Progress() as progress:
            made = make_plan(loaded, wrong, sequential, options.replacement, note, progress.show)
        plot(made)
        if output.form == "csv":
            from ..render.csv import curve_csv

            write_chunks([curve_csv(*made.curve)], file)
        elif output.form == "json":
            from ..render.json import document
            from ..render.plan_records import PlanResult

            write_chunks([document(PlanResult.of(made))], file)
        else:
            Page(output.form, file).end(plan_report(made, output.style, described=True))


@click.command("list", short_help="List the bundled scenarios.")
def list_() -> None:
    """\b
    Example:
      bayesdraw list

    Lists the scenarios that come with bayesdraw. Any command takes them by name.
    """
    from ..reading.scenario.document import read_file
    from ..render.terminal import Terminal
    from ..report.blocks import Table

    scenarios = {f"{name}.yaml": read_file(path) for name, path in bundled.paths().items()}
    rows = [(name, each.title + ("" if each.hypotheses else " (for prob)")) for name, each in scenarios.items()]
    Terminal(sys.stdout).show([Table("", ("Scenario", "Title"), rows, texts=[1])])


@click.command(cls=Command, short_help="Print a bundled scenario, to start a file from.")
@click.argument("name", shell_complete=complete_scenario)
def show(name: str) -> None:
    """\b
    Example:
      bayesdraw show dice > my-dice.yaml

    Prints a bundled scenario's YAML.
    """
    with open(bundled.named(name), "rb") as file:
        sys.stdout.buffer.write(file.read())


@click.command(cls=Command, short_help="Validate scenario files, and say what was understood.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", shell_complete=complete_scenario)
def check(files: tuple[str, ...]) -> None:
    """\b
    Examples:
      bayesdraw check mine.yaml
      bayesdraw check lessons/*.yaml

    Says in words what each file means, or what is wrong with it.
    """
    from ..bayes import Belief
    from ..engine.stopping import possible_draws
    from ..render.terminal import Terminal
    from ..report.check_report import check_report
    from .output import load_scenario

    terminal, failed = Terminal(sys.stdout), False
    for name in files:
        try:
            scenario = load_scenario(name)
            if scenario.hypotheses and scenario.observed:
                with located(Place(scenario.source)):
                    list(possible_draws(Belief.of(scenario.hypotheses), scenario.observed))
            terminal.show(check_report(scenario))
        except BayesdrawError as error:
            say(str(error))
            failed = True
    if failed:
        sys.exit(1)
