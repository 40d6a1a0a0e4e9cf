from __future__ import annotations

from typing import Any

import click

from ..errors import CallError
from .shared import Text, complete_scenario, gather, options


@click.command(short_help="Exact probabilities for an urn, with the working.")
@click.argument("scenario", shell_complete=complete_scenario)
@click.argument("query", nargs=-1, required=True, type=Text(), metavar="QUERY")
@options("replacement exact decimal digits top format output", format="table, json, markdown or latex. [table]")
def prob(scenario: str, query: tuple[str, ...], **flags: Any) -> None:
    """\b
    Examples:
      bayesdraw prob five-balls.yaml 'blue and not triangle'
      bayesdraw prob five-balls.yaml 'blue given triangle'
      bayesdraw prob five-balls.yaml 'blue then red' --no-replacement
      bayesdraw prob five-balls.yaml 'color given triangle'
      bayesdraw prob deck.yaml 'kind by color'

    Answers a question about the file's urn; if it has none, about its hypotheses, averaged by their prior.
    """
    from ..api.asking import ask, write_answer

    loaded, asked, output = gather(scenario, flags)
    if output.form == "csv":
        raise CallError("prob has no CSV output", "Use --format json.")
    write_answer(ask(loaded, " ".join(query), asked, output.style), output)
