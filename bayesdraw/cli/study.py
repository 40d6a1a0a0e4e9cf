from __future__ import annotations

from typing import Any

import click

from ..errors import CallError
from .shared import complete_scenario, gather, note, options


@click.command(short_help="How many draws does it take, and how often is the answer wrong?")
@click.argument("scenario", shell_complete=complete_scenario)
@options(
    "draws seed truth trials replacement prior until final exact decimal digits top format csv output plot",
    draws="Cap each experiment at N draws. [10,000]",
    until="Decide once any hypothesis, or that one, reaches P. [0.95]",
    exact="Not for a study, whose shares are decimals.",
    final="No early stop: take all N draws, and decide for the leader.",
)
def study(scenario: str, **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw study urn.yaml --draws 200
      bayesdraw study audit.yaml --until reported=10/11 --truth tie
      bayesdraw study beads.yaml --final --draws 5

    Works out what happens over all runs of an experiment. The answer is computed where the possible counts are few
    enough, and simulated otherwise. --until may be repeated.
    """
    from ..api.studying import Inquiry
    from ..output.progress import Progress

    with Progress() as progress:
        loaded, asked, output = gather(scenario, flags)
        if output.style.exact:
            raise CallError(
                "a study has no fractions to show", "It is computed to 1e-9 where it can be, without --exact."
            )
        inquiry = Inquiry(loaded, asked, note)
        progress.read = lambda: (inquiry.researcher.progress, 1)
        inquiry.write(output, progress.until_first)
