"""The three kinds of `run`: a single one, one for each group of --by, and one for each of --copies."""

from collections.abc import Iterator

from ..api.options import CHART_DETAIL, PLOT_DETAIL, Options, copies_of, prepare_run, run_cohort
from ..engine.request import Request
from ..engine.run import run_steps
from ..errors import CallError
from ..model.scenario import Scenario
from ..render.pages import Page
from ..report.blocks import NewPage
from ..report.doubts import doubts
from ..report.words import ending
from .output import Output, write_run
from .progress import Progress
from .stderr import note


def run_once(scenario: Scenario, options: Options, output: Output, progress: Progress) -> Iterator[str]:
    """Each of the three gives the notes that follow its output."""
    request, source = prepare_run(scenario, options, note)
    for message in _not_shown(request, options, output):
        note(message)
    detail = PLOT_DETAIL if output.plot else CHART_DETAIL if output.form == "table" else 0
    parts = run_steps(request, source.batches, detail=detail)
    with output.opened() as (file, plot):
        writer = output.writer(request, file)
        result = write_run(progress.counting(parts, request.draws), writer, to_the_end=output.plot is not None)
        plot(result)
    source.report(result.draws)
    if output.is_data and (why := ending(result)):
        yield why
    if output.form == "csv":
        yield from map("\n".join, doubts(result, output.style))


def run_by(scenario: Scenario, options: Options, output: Output, progress: Progress) -> Iterator[str]:
    from ..report.cohort_report import cohort_report, poor_fit_words

    if output.plot is not None or output.style.worksheet or output.style.view != "table":
        cause = "--plot, --view and --worksheet are for one run, so they cannot be used with --by"
        raise CallError(cause, "Pick one group with --where instead.")
    notes: list[str] = []
    with output.opened() as (file, _):
        cohort = run_cohort(scenario, options, notes.append, with_steps=output.is_data)
        if output.is_data:
            from ..render.cohorts import write_json, write_long, write_wide

            write_csv = write_wide if output.wide else write_long
            (write_json if output.form == "json" else write_csv)(cohort, output.style.exact, file)
        else:
            Page(output.form, file).end(cohort_report(cohort, output.style))
    yield from [*notes, *_not_shown(cohort.request, options, output)]
    if output.form == "csv" and (doubt := poor_fit_words(cohort)):
        yield doubt


def run_copies(scenario: Scenario, options: Options, output: Output, progress: Progress) -> Iterator[str]:
    from ..render.run_pages import PageWriter

    if output.plot is not None:
        raise CallError("--plot draws one run, so it cannot be used with --copies", "Plot one copy by its --seed.")
    seeds: list[int] = []
    with output.opened() as (file, _):
        page = Page(output.form, file)
        for request, source in copies_of(scenario, options, note):
            if seeds:
                page.show([NewPage()])
            seeds.append(request.seed)
            writer = PageWriter(request, output.style, page, ends=False)
            source.report(write_run(run_steps(request, source.batches), writer).draws)
            progress.show(len(seeds) / (options.copies or 1))
        page.end()
    if seeds[0] not in (options.seed, scenario.seed):
        other = "answer key" if output.style.worksheet else "worksheets"
        yield f"the seeds are {seeds[0]} to {seeds[-1]}. For the {other}, give --seed {seeds[0]}."


def _not_shown(request: Request, options: Options, output: Output) -> Iterator[str]:
    """What the user may look for in this output, and not find."""
    is_fresh = request.seed_used not in (None, options.seed, request.scenario.seed)
    if is_fresh and (output.is_data or request.final or output.output):
        yield f"the seed is {request.seed}."
    if output.form == "csv" and options.ask and not output.wide:
        yield "this CSV has no column for --ask; --wide has."
    if output.form == "csv" and request.hypotheses.lone_unknown and not options.ask:
        yield "the only hypothesis always has a posterior of 1. For its chances, use --wide with --ask, or JSON."
