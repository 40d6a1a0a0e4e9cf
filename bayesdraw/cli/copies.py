"""`run --copies`: the same problem on successive seeds, each on a page of its own."""

from ..api.options import Options, copies_of
from ..engine.run import run_steps
from ..errors import CallError
from ..model.scenario import Scenario
from ..render.pages import Page, PageWriter
from ..report.blocks import NewPage
from .output import Output, write_run
from .stderr import Progress, note


def run_copies(scenario: Scenario, options: Options, output: Output, progress: Progress) -> None:
    if output.plot is not None:
        raise CallError("--plot draws one run, so it cannot be used with --copies", "Plot one copy by its --seed.")
    seeds = []
    with output.opened() as (file, _):
        page = Page(output.form, file)
        for request, made in copies_of(scenario, options, note):
            if seeds:
                page.show([NewPage()])
            seeds.append(request.seed)
            write_run(run_steps(request, made.batches), PageWriter(request, output.style, page, ends=False))
            if output.output is None:
                progress.stop()
            progress.show(len(seeds) / (options.copies or 1))
        page.end()
    progress.stop()
    if seeds[0] not in (options.seed, scenario.seed):
        other = "answer key" if output.style.worksheet else "worksheets"
        note(f"the seeds are {seeds[0]} to {seeds[-1]}. For the {other}, give --seed {seeds[0]}.")
