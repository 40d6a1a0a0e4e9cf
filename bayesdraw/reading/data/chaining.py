"""When the CSV of one run cannot be the prior of the next."""

from collections.abc import Mapping

import numpy as np

from ...errors import InputError, clip
from ...labels import unguard
from ...model.draws import NOTHING, Tally
from ...model.hypotheses import Hypotheses
from ...model.outcomes import Outcomes
from ...numbers.numerals import NUMBER
from ..text import split

_FEW_DRAWS = 25  # too few to take a posterior below the smallest float, even with one ball in 1e12
_TINY_LOG2 = -900


def draws_shown(cell: str, outcomes: Outcomes) -> Tally:
    """Those of this scenario's outcomes that a cell of the column `outcome` holds."""
    if (single := outcomes.match(cell)) is not None:
        return Tally.of({single: 1})
    pairs = (item.rpartition("=")[::2] for item in split(unguard(cell)))
    counts = ((outcomes.match(label), count) for label, count in pairs if count.isdecimal() and len(count) < 17)
    return Tally.of({outcome: int(count) for outcome, count in counts if outcome is not None})


def check_urns_forget(cell: str, hypotheses: Hypotheses) -> None:
    """A posterior does not say what the earlier draws did to the urns."""
    if not hypotheses.urns.fixed and draws_shown(cell, hypotheses.outcomes).total:
        cause = f"this prior follows the draws '{clip(cell)}', which changed the urns, and a prior cannot carry that"
        raise InputError(cause, "Give all the draws to one run instead, by repeating --data or --observe.")


def check_zero(cells: Mapping[str, str], row: int, hypotheses: Hypotheses) -> None:
    """Refuse a posterior of 0.0 that stands for a number too small for a float. `cells` is its row of a run's CSV."""
    if not {"draw", "outcome", "prior", "likelihood"} <= cells.keys() or not cells["draw"].isdecimal():
        return
    had_a_chance, draws = _above_zero(cells["prior"]), float(cells["draw"])
    lost = had_a_chance and _above_zero(cells["likelihood"])
    if (
        not lost
        and cells.get("posterior") != "0"
        and (shown := draws_shown(cells["outcome"], hypotheses.outcomes)).total
    ):
        log2 = hypotheses.urns.urn(row).likelihood(NOTHING, shown.as_step()).log2.item()
        after_other_steps = draws > max(shown.total, _FEW_DRAWS)
        lost = log2 > -np.inf and (after_other_steps or (had_a_chance and log2 < _TINY_LOG2))
    if lost:
        cause = f"'{clip(hypotheses.name(row))}' could give these draws, so its 0 may be a number too small for a float"
        raise InputError(cause, "As a prior, 0 would rule it out for good. Add --final to the run that wrote this.")


def _above_zero(cell: str) -> bool:
    match = NUMBER.fullmatch(cell.replace(",", "."))
    return bool(match and match[2].lower().partition("e")[0].strip("0."))
