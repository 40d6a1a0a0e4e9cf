"""An answer of `prob` as a Python object: a dataclass, and also a dict with the keys of the JSON output."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from ..engine.probability import Conditional, JointTable, Solution
from ..model.events import Query
from ..report.blocks import Block
from .records import Shown, SparseRecord


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Shown, SparseRecord):
    """The fields that do not apply to the question are None."""

    trait: str | None = None
    traits: list[str] | None = None
    probability: Fraction | dict[str, Fraction] | dict[str, dict[str, Fraction]] = Fraction(0)
    evidence: Fraction | None = None
    rows: list[dict[str, Any]] | None = None
    margins: list[dict[str, Fraction]] | None = None
    independent: bool | None = None

    @classmethod
    def of(cls, query: Query, solution: Solution, blocks: list[Block], notes: Sequence[str] = ()) -> Answer:
        answer = partial(cls, blocks.copy, list(notes))
        if isinstance(solution, Conditional):
            return answer(probability=solution.value)
        if isinstance(solution, JointTable):
            traits, margins = [solution.down, solution.across], [solution.row_totals, solution.column_totals]
            return answer(
                traits=traits, probability=solution.cells, margins=margins, independent=not solution.dependent
            )
        posteriors = {row.name: row.posterior for row in solution.rows}
        if not query.given:
            return answer(trait=solution.trait, probability=posteriors)
        rows = [row._asdict() for row in solution.rows]
        return answer(trait=solution.trait, probability=posteriors, evidence=solution.evidence, rows=rows)
