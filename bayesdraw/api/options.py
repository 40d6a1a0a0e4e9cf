"""What a call asks for, checked against the scenario."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.bayes import Belief
from ..engine.run import Setting
from ..engine.stopping import Rule
from ..engine.summary import Group
from ..errors import CallError, InputError, option
from ..model.formula import Formula
from ..model.hidden import Hidden
from ..model.hypotheses import Hypotheses
from ..model.prior import Prior
from ..model.rationals import Rationals
from ..model.scenario import Scenario
from ..model.urn import Urn
from ..reading import arguments

Note = Callable[[str], None]


class Options(NamedTuple):
    """Each is the flag of the same name, as typed."""

    draws: int | None = None
    seed: int | None = None
    truth: str | None = None
    observe: Sequence[str | Mapping[str, str]] | None = None
    listed: bool = False  # whether `observe` is a Python list, in which 12 is one draw
    data: str | None = None
    column: str | None = None
    encoding: str | None = None
    replacement: bool | None = None
    prior: str | None = None
    until: Sequence[str] = ()
    every: int | None = None
    final: bool = False
    ask: Sequence[str] = ()
    mass: str = "0.95"
    trials: int | None = None

    @property
    def simulates(self) -> bool:
        """Whether the call insists on a simulation."""
        return self.draws is not None or self.truth is not None

    @property
    def given(self) -> bool:
        """Whether the call brings real draws."""
        return self.observe is not None or self.data is not None


def exclusive(**flags: object) -> None:
    """Refuse two of these together."""
    used = [f"--{name}" for name, value in flags.items() if value is not None and value is not False]
    if len(used) > 1:
        raise CallError(f"{used[0]} and {used[1]} cannot be used together")


def replacement_for(scenario: Scenario, options: Options, hidden_too: bool) -> bool:
    replacement = scenario.replacement if options.replacement is None else options.replacement
    if not replacement and (obstacle := scenario.uncounted or (scenario.uncounted_hidden if hidden_too else None)):
        raise obstacle
    return replacement


class Plan:
    """A scenario under a call's options."""

    def __init__(self, scenario: Scenario, options: Options, note: Note, simulating: bool) -> None:
        if options.simulates and options.given:
            flag = "--truth" if options.draws is None else "--draws"
            raise CallError(f"{flag} simulates, so it cannot be used with the real draws of --observe or --data")
        exclusive(observe=options.observe, data=options.data)
        if options.data is None and (options.column, options.encoding) != (None, None):
            raise CallError("--column and --encoding go with --data")
        if options.data == "-" == options.prior:
            raise CallError("--data and --prior cannot both read standard input")
        self.scenario, self.options, self.note = scenario, options, note
        replacement = replacement_for(scenario, options, simulating and options.truth is None)
        self.as_filed = replace(scenario.with_hypotheses(), replacement=replacement)
        seed = scenario.seed if options.seed is None else options.seed
        self.seed = int.from_bytes(os.urandom(8), "big") % 900_000 + 100_000 if seed is None else seed
        self.hypotheses = (
            self.as_filed if options.prior is None else replace(self.as_filed, prior=self._prior(options.prior))
        )

    def _prior(self, written: str) -> Prior:
        if written == "uniform":
            return Prior(Rationals.of(1))
        if written == "random":
            from ..engine.sampling import random_prior

            return random_prior(len(self.as_filed), self.seed)
        from ..reading import priors

        is_file = os.path.exists(written) and not os.path.isdir(written)
        if written == "-" or is_file or written.lower().endswith((".csv", ".tsv", ".txt")):
            return priors.read_file(written, self.as_filed, self.note)
        with option("--prior"):
            return priors.read_typed(written, self.as_filed, self.note)

    def named_hidden(self) -> Hidden | None:
        """The hidden urn that the call or the file names, if either does."""
        if self.options.truth is None:
            return self._hidden(self.scenario.hidden) if isinstance(self.scenario.hidden, Urn | int) else None
        notes: list[str] = []
        with option("--truth"):
            hidden = self._hidden(arguments.read_truth(self.options.truth, self.as_filed, notes))
            if not (self.as_filed.replacement or hidden.urn.counted):
                raise InputError("drawing without replacement needs counts", "Give whole numbers of balls.")
        for note in notes:
            self.note(note)
        return hidden

    def _hidden(self, hidden: Urn | int) -> Hidden:
        urns = self.as_filed.urns
        return (
            Hidden.of(hidden, urns) if isinstance(hidden, Urn) else Hidden.of(self.as_filed.urn(hidden), urns, hidden)
        )

    def hidden(self) -> Hidden:
        """The named one, or else one picked by the file's prior, whatever --prior says."""
        from ..engine.sampling import pick_truth

        return self.named_hidden() or self._hidden(pick_truth(self.as_filed, self.seed))

    def setting(self, hidden: Hidden | None) -> Setting:
        options, hypotheses = self.options, self.hypotheses
        with option("--until"):
            targets = [arguments.read_target(written, hypotheses) for written in options.until]
        with option("--mass"):
            mass = arguments.read_probability(options.mass)
        with option("--ask"):
            groups = tuple(Group(written, _members(written, hypotheses)) for written in options.ask)
        return Setting(
            title=self.scenario.title,
            description=self.scenario.description,
            first=Belief.at_first(hypotheses),
            hidden=hidden,
            seed=self.seed if hidden or options.prior == "random" else None,
            rule=Rule(hypotheses, targets) if targets else None,
            mass=mass,
            groups=groups,
        )


def _members(written: str, hypotheses: Hypotheses) -> np.ndarray:
    """Those that meet a condition, or the one of this name."""
    try:
        return hypotheses.meeting(Formula(written))
    except InputError:
        if (row := hypotheses.match(written)) is None:
            raise
        return np.arange(len(hypotheses)) == row
