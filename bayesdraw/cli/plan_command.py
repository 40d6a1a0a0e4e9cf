"""The command `plan`. It imports what it needs only when it runs, so --help needs no numpy."""

from typing import Any

import click

from ..render.files import write_chunks
from .flags import Command, complete_scenario, with_flags
from .progress import Progress
from .stderr import note


@click.command(cls=Command, short_help="How many draws must I take, and what do I do with the result?")
@click.argument("scenario", shell_complete=complete_scenario)
@with_flags(
    "wrong sequential replacement digits format csv output plot",
    csv="The operating curve. Short for --format csv.",
    plot="Also draw the operating curve, as a .png, .svg or .pdf.",
)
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
