"""`check` and `list`."""

from __future__ import annotations

import sys

from ..engine.bayes import Belief
from ..engine.stopping import vetted
from ..errors import Place, located
from ..model.scenario import Scenario
from ..output.blocks import Table
from ..output.describe import describe
from ..output.terminal import Terminal
from ..reading import bundled
from ..reading.scenario import read_file


class Checker:
    def __init__(self) -> None:
        self._terminal = Terminal(sys.stdout)

    def check(self, scenario: Scenario) -> None:
        if scenario.hypotheses and scenario.observed:
            with located(Place(scenario.source)):
                list(vetted(Belief.at_first(scenario.hypotheses), scenario.observed))
        self._terminal.show(describe(scenario))


def list_bundled() -> None:
    rows = [(f"{name}.yaml", read_file(path).title) for name, path in bundled.paths().items()]
    Terminal(sys.stdout).show([Table("", ("Scenario", "Title"), rows, texts=[1])])
