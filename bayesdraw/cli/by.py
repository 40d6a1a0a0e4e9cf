"""`run --by`: a separate run for each group of a table."""

from ..api.options import Options, run_cohort
from ..errors import CallError
from ..model.scenario import Scenario
from ..render.pages import Page
from ..report.cohort_report import cohort_report
from .output import Output
from .stderr import Progress, note


def run_by(scenario: Scenario, options: Options, output: Output, progress: Progress) -> None:
    if output.plot is not None:
        raise CallError("--plot draws one run, so it cannot be used with --by", "Pick one group with --where instead.")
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
    for message in notes:
        note(message)
