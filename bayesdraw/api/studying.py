"""`study`: its design, its method and its output."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..engine.bayes import Belief
from ..engine.crowds import World
from ..engine.study import Design, Researcher, Study
from ..errors import CallError
from ..model.scenario import Scenario
from ..output import files
from ..output import study as output_of
from .options import Note, Options, Plan
from .running import CAP, set_aside
from .writing import PAGES, Output, Ready

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNTIL = "0.95"


class Inquiry:
    def __init__(self, scenario: Scenario, options: Options, note: Note) -> None:
        if options.final and options.until:
            raise CallError("--final has no early stop, so it cannot be used with --until")
        if not (options.final or options.until):
            options = options._replace(until=[UNTIL])
        self._plan = plan = Plan(scenario, options, note, simulating=True)
        set_aside(scenario, note)
        if scenario.draws is not None and options.draws is None:
            note(f"the file's `draws` is for `run`. Without --draws, a study's cap is {CAP:,}.")
        setting = plan.setting(None)
        filed = setting.first if options.prior is None else Belief.at_first(plan.as_filed)
        cap = CAP if options.draws is None else options.draws
        self.researcher = Researcher(Design(setting.first, World(filed, plan.named_hidden()), setting.rule, cap))
        self._study: Study | None = None

    def study(self) -> Study:
        if self._study is None:
            plan = self._plan
            self._study = None if plan.options.trials else self.researcher.computed()
            if self._study is None:
                if not plan.options.trials:
                    plan.note("there are too many possible counts to compute, so this is simulated. See --trials.")
                self._study = self.researcher.simulated(plan.options.trials, plan.seed)
            elif plan.options.prior == "random":
                self._study.seed = plan.seed
        return self._study

    def figure(self) -> Figure:
        from ..output import plot

        return plot.of_shares(
            self._plan.scenario.title, output_of.subtitle(self.study()), output_of.lines(self.study())
        )

    def write(self, output: Output, ready: Ready) -> None:
        scenario, note = self._plan.scenario, self._plan.note
        with output.opened(self.figure, note) as file:
            study = self.study()
            if self._plan.options.prior == "random":
                note(f"the random prior has seed {self._plan.seed}.")
            if output.form in PAGES:
                report = output_of.report(study, scenario.title, scenario.description, output.style)
                files.write_pages(ready([report]), output.form, file)
                return
            if output.form == "csv":
                files.write_chunks(ready(output_of.csv(study)), file)
            else:
                from ..output.json import dumps, seed_number

                files.write_chunks(
                    ready([dumps(output_of.record(study) | {"seed": seed_number(study.seed)}), b"\n"]), file
                )
        errors = ", ".join(f"{name} {error:.2g}" for name, error in output_of.errors(study).items())
        if study.trials or output.form == "csv":
            note(output_of.method(study) + f" Standard errors: {errors}." * bool(study.trials))
