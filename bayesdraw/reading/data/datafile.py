"""Real draws from the files of --data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError, Place
from ...labels import listing
from ...model.draws import Batch
from ...model.outcomes import Outcomes
from ..text import text_blocks
from .choices import Choices
from .columns import Grid
from .counts import RunningTotals
from .meanings import Meanings
from .reader import FileReader


class DataFiles:
    """The draws of several files, one after another."""

    def __init__(self, sources: Sequence[Any], outcomes: Outcomes, choices: Choices) -> None:
        self._sources, self._choices, self._outcomes = sources, choices, outcomes
        self._files: list[FileReader] = []
        self.groups: dict[str, int] = {}  # the values of --by, numbered as they first appear

    def __iter__(self) -> Iterator[Batch]:
        return (batch for batch, _ in self.with_groups())

    def with_groups(self) -> Iterator[tuple[Batch, np.ndarray]]:
        """Each batch, and under --by, the group of each of its steps."""
        count, running = 0, RunningTotals()
        for source in self._sources:
            running.next_file()
            self._files.append(FileReader(source, self._outcomes, count, self._choices, self.groups, running))
            yield from self._files[-1].read()
            count = self._files[-1].count
        if self._choices.where and not count:
            wanted = listing([f"{column}={value}" for column, value in self._choices.where])
            hint = " ".join(words for file in self._files for words in file.selection.near_misses)
            raise InputError(f"no row with a draw has {wanted}", hint, Place("--where"))

    def report(self, most: int, note: Callable[[str], None]) -> None:
        """Say what was read, of which at most so many draws were used, and what was passed over."""
        for file in self._files:
            note(file.note(max(min(file.count, most) - file.before, 0)))
        alike = defaultdict(list)
        for name in self.groups:
            alike[" ".join(name.casefold().split())].append(f"'{name}'")
        for names in [names for names in alike.values() if len(names) > 1][:3]:
            note(f"{listing(names)} are separate groups, as they are not written alike.")


def holds_only_draws(path: str, outcomes: Outcomes) -> bool:
    """Whether every line is a draw or a tally, as in a file that `step` saved."""
    try:
        for _, block in text_blocks(path):
            observations = Meanings(outcomes)
            for line in Grid(block).column(0).values:
                observations.add(line)
    except InputError:
        return False
    return True
