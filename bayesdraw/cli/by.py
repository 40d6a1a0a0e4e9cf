"""`run --by`: a separate run for each group of a table."""

from ..api.options import Options, run_cohort
from ..errors import CallError
from ..model.scenario import Scenario
from ..render.pages import Page
from ..report.cohort_report import cohort_report, poor_fit_words
from .output import Output
from .stderr import Progress, note


def run_by(scenario: Scenario, options: Options, output: Output, progress: Progress) -> None:
    if output.plot is not None:
        raise CallError("--plot draws one run, so it cannot be used with --by", "Pick one group with --where instead.")
    if output.style.worksheet or output.style.view != "table":
        raise CallError("--by shows no steps, so it takes no --view or --worksheet", "Pick one group with --where.")
    is_data, notes = output.form in ("csv", "json"), list[str]()
    with output.opened() as (file, _):
        cohort = run_cohort(scenario, options, notes.append, with_steps=is_data)
        progress.stop()
        if is_data:
            from ..render.cohorts import write_json, write_long, write_wide

            write_csv = write_wide if output.wide else write_long
            write = write_json if output.form == "json" else write_csv
            write(cohort, output.style.exact, file)
        else:
            Page(output.form, file).end(cohort_report(cohort, output.style))
    if is_data and cohort.request.seed_used not in (None, options.seed, scenario.seed):
        notes.append(f"the seed is {cohort.request.seed}.")
    if options.ask and output.form == "csv" and not output.wide:
        notes.append("this CSV has no column for --ask; --wide has.")
    if output.form == "csv" and (doubt := poor_fit_words(cohort)):
        notes.append(doubt)
    if output.form == "csv" and cohort.request.hypotheses.lone_unknown and not options.ask:
        notes.append("the only hypothesis always has a posterior of 1. For its chances, leave out --csv, or use JSON.")
    for message in notes:
        note(message)
