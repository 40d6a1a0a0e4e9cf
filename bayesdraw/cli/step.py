from __future__ import annotations

import sys
from typing import Any

import click

from .shared import complete_scenario, gather, note, options


@click.command(short_help="Update one draw at a time, at a prompt.")
@click.argument("scenario", default="urn.yaml", shell_complete=complete_scenario)
@click.option("--quiz", is_flag=True, help="Ask for your estimate before each table.")
@options(
    "seed truth observe data column encoding replacement prior until ask mass "
    "exact decimal digits top format csv wide output plot",
    observe="Real draws already made: green,red or heads=14,tails=11.",
    data="Real draws already made, from a file such as `save` writes.",
    until="Cut `draw N` short once any hypothesis, or that one, reaches P.",
    format="At the end, write the run as csv, json, markdown or latex.",
    output="At the end, write the run to this file.",
    plot="At the end, draw a .png, .svg or .pdf.",
)
def step(scenario: str, quiz: bool, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw step
      bayesdraw step beads.yaml --quiz
      bayesdraw step dice.yaml --data saved.txt --output handout.md

    Press Enter to draw, or type what was really drawn; `help` lists the commands. SCENARIO is urn.yaml unless you
    name another.
    """
    from ..api.stepping import Session
    from ..api.writing import PLOT_DETAIL, run_figure, write_form
    from .prompt import Prompt

    loaded, asked, output = gather(scenario, flags)
    session = Session(loaded, asked, output.style, note)
    piped = output.form != "table" and output.output is None
    with output.opened(lambda: run_figure(session.so_far(PLOT_DETAIL)), note) as file:
        Prompt(session, sys.stderr if piped else sys.stdout, [scenario, f"{scenario}.yaml"], quiz).converse(asked.given)
        if piped or output.output:
            write_form(session.replay(), output, file)
