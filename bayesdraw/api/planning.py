"""From a scenario and its risks to a plan, or to the reason why there is none. The command comes through here too."""

from collections.abc import Callable
from typing import Any

from .. import limits
from ..engine.choice import Choice
from ..engine.operating import Plan
from ..engine.plans import smallest_plan
from ..engine.sequential import sequential_plan
from ..errors import InputError, Place, clip, located, option
from ..labels import counted
from ..model.hypotheses import Hypotheses
from ..model.scenario import Scenario
from ..model.urns import Urns
from ..reading.arguments import Note
from ..reading.risks import read_risks
from .options import set_aside

_STUDY = "`bayesdraw study` tells how many draws other experiments take."


def make_plan(
    scenario: Scenario,
    wrong: Any,
    sequential: bool,
    replacement: bool | None,
    note: Note,
    show: Callable[[float], None],
) -> Plan:
    """`show` is told the share of the work that is done."""
    scenario = scenario.with_replacement(replacement, uses_urn=False)
    hypotheses = scenario.require_hypotheses()
    with located(Place(scenario.source)):
        urns = _urns_to_choose_from(hypotheses)
    with option("--wrong"):
        choice = Choice.of(urns, read_risks(wrong, hypotheses))
    fixed = smallest_plan(choice, limits.SEQUENTIAL_DRAWS if sequential else limits.PLAN_DRAWS)
    if fixed is None:
        raise _why_none(choice, hypotheses, sequential, Place(scenario.source))
    set_aside(scenario, note, "a plan starts before the first draw")
    with located(Place(scenario.source)):
        return Plan(scenario, sequential_plan(fixed, show) if sequential else fixed)


def _urns_to_choose_from(hypotheses: Hypotheses) -> Urns:
    urns, outcomes = hypotheses.urns, hypotheses.outcomes
    if not isinstance(urns, Urns):
        hint = f"Write a scenario with the urns of just one source. {_STUDY}"
        raise InputError("a plan is for one source of draws, and this scenario has `urns`", hint)
    if hypotheses.has_unknown:
        name = clip(hypotheses.name(int(urns.unknown.argmax())))
        hint = f"In its place, give the nearest urn that you need to detect. {_STUDY}"
        raise InputError(f"a plan needs urns of known contents, and '{name}' is an `unknown`", hint)
    if len(hypotheses) != 2:
        hint = f"List just two, such as the worst lot to accept and the best lot to reject. {_STUDY}"
        raise InputError(f"a plan decides between two hypotheses, and this scenario has {len(hypotheses):,}", hint)
    if outcomes.size != 2:
        hint = "Merge them into two with `seen_as`." if outcomes.size > 2 else "Add the other outcome to an urn."
        raise InputError(f"a plan needs two outcomes, and this scenario has {outcomes.size:,}: {outcomes}", hint)
    if max(urns.known_adds) > 0:
        raise InputError("a plan is not for urns that grow", f"Remove `add`. {_STUDY}")
    chance = urns.first_chance(0)
    if chance.at(0) == chance.at(1):
        cause = f"both hypotheses give {clip(outcomes.label(0))} the same chance, so no cut-off tells them apart"
        raise InputError(cause, "Give them different shares of it.")
    return urns


def _why_none(choice: Choice, hypotheses: Hypotheses, sequential: bool, place: Place) -> InputError:
    for row, chance, risk in zip(choice.rows, choice.chances, choice.risks, strict=True):
        if risk == 0 and 0 < chance < 1 and not hypotheses.urns.urn(row).removes:
            name = clip(hypotheses.name(row))
            cause = f"no plan has a risk of 0 under '{name}', which can give any count when its balls are put back"
            return InputError(cause, "Allow a risk above 0 with --wrong, or draw without replacement.", place)
    if sequential and choice.most_draws > limits.SEQUENTIAL_DRAWS:
        cause = f"a fixed plan would take over {limits.SEQUENTIAL_DRAWS:,} draws, which is the limit for --sequential"
        return InputError(cause, "Leave out --sequential, or allow larger risks with --wrong.", place)
    hint = "Allow larger risks with --wrong, or set the hypotheses further apart."
    if choice.most_draws <= limits.PLAN_DRAWS:
        draws = counted(choice.most_draws, "draw")
        cause = f"no plan meets these risks before the smaller urn is empty, after {draws}"
        return InputError(cause, f"{hint} With --replacement, no urn runs out.", place)
    return InputError(f"no plan meets these risks within the limit of {limits.PLAN_DRAWS:,} draws", hint, place)
