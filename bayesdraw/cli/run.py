from __future__ import annotations

import sys
from typing import Any

import click

from .shared import complete_scenario, gather, note, options


@click.command(short_help="Simulate or weigh draws, with a Bayes table after each.")
@click.argument("scenario", shell_complete=complete_scenario)
@options(
    "draws seed truth observe data column encoding replacement prior until every final ask mass "
    "exact decimal digits top format csv wide output plot"
)
def run(scenario: str, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw run urn.yaml --draws 200
      bayesdraw run urn.yaml --observe green,red
      bayesdraw run coin.yaml --data tosses.csv --final --ask 'p > 0.5'
      bayesdraw run dice.yaml --until 0.99 --csv | tail -3

    Shows prior, likelihood, numerator and posterior after each draw. SCENARIO is a YAML file, or the name of a
    bundled one. --observe, --until and --ask may be repeated.
    """
    from ..api.running import start
    from ..api.writing import PAGES, write_run
    from ..output.progress import Progress

    with Progress() as progress:
        loaded, asked, output = gather(scenario, flags)
        started = start(loaded, asked, note)
        on_screen = output.output is None and sys.stdout.isatty()
        unseen = output.form not in PAGES or started.final or output.output
        if started.setting.seed not in (None, asked.seed, loaded.seed) and unseen:
            note(f"the seed is {started.setting.seed}.")
        if asked.ask and output.form == "csv" and not output.wide:
            note("this CSV has no column for --ask; --wide has.")
        if asked.data == "-" and sys.stdin.isatty():
            progress.stop()
        progress.read = lambda: (started.drawn, started.cap)
        write_run(started, output, note, progress.until_first if on_screen else iter)
