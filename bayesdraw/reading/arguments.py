"""The arguments of a call that refer to the scenario. Each comes as text, as typed after its flag, or as a value."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from ..errors import ImpossibleDraw, InputError, Place, clip, located
from ..labels import for_shell, listing, loose
from ..model.deferred import AnyPrior, prior_of
from ..model.draws import Batch
from ..model.groups import Group
from ..model.hypotheses import Hypotheses
from ..model.outcomes import Outcomes
from ..model.prior import Prior, check_some, check_weights
from ..model.sourced import SourcedOutcomes
from ..model.sources import AnyUrns
from ..numbers.numerals import NUMBER, read_odds
from ..numbers.operations import RowError
from ..numbers.rationals import Rationals
from .observations import Observations
from .scenario.balls import read_contents
from .scenario.hidden import SCOPE
from .scenario.nodes import node_of
from .scenario.rules import given_urn
from .scenario.several import EVERY, hidden_among
from .scenario.weights import missed_total, prior_formula
from .text import split
from .values import as_list, by_label, is_series, label_text, series_as_draws, to_count, to_fraction

Note = Callable[[str], None]


def read_truth(truth: Any, hypotheses: Hypotheses, add: int, note: Note) -> AnyUrns | int:
    """A hypothesis's row, or an urn with contents such as bad=2,good=98."""
    amounts = by_label(truth)
    items = _written_amounts(str(truth), hypotheses) if amounts is None else list(_flattened(amounts))
    if items is None:
        return hypotheses.find(str(truth))
    urns: dict[str, dict[str, Any]] = {}
    for label, amount in items:
        source, ball = _source_and_ball(label.strip(), hypotheses.outcomes)
        if ball in urns.setdefault(source, {}):
            raise InputError(f"'{clip(label.strip())}' is given twice")
        urns[source][ball] = amount
    if EVERY in urns and len(urns) > 1:
        hint = "Give every amount its source, as in A/yes=0.1, or give none, for one urn that serves them all."
        raise InputError("only some of these amounts name a source", hint)
    urns = urns or {EVERY: {}}
    notes: list[str] = []
    contents = {source: read_contents(node_of(balls, "--truth"), SCOPE, notes) for source, balls in urns.items()}
    for message in notes:
        note(message)
    return hidden_among(contents, hypotheses.urns, partial(given_urn, add=add))


def _flattened(amounts: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each source may have a mapping of its own, as under `urns`."""
    for label, amount in amounts.items():
        balls = by_label(amount)
        yield from [(label, amount)] if balls is None else ((f"{label}/{ball}", n) for ball, n in balls.items())


def _source_and_ball(label: str, outcomes: Outcomes) -> tuple[str, str]:
    if not isinstance(outcomes, SourcedOutcomes):
        return EVERY, _ball(label, outcomes)
    source, ball = outcomes.split(label)
    if source is None and (outcome := outcomes.match(label)) is not None:
        source = int(outcomes.source_of[outcome])
    return EVERY if source is None else outcomes.sources[source], _ball(ball.strip(), outcomes.plain)


def read_source(name: object, outcomes: Outcomes) -> int:
    if not isinstance(outcomes, SourcedOutcomes):
        raise InputError("this scenario has only one source of draws", "For several, give its hypotheses `urns`.")
    return outcomes.find_source(str(name))


def _written_amounts(written: str, hypotheses: Hypotheses) -> list[tuple[str, str]] | None:
    """None if the text is meant as a name, such as `fair` or `n=4`."""
    items = [item.rpartition("=")[::2] for item in split(written)]
    if hypotheses.match(written) is not None or not items or not all(label for label, _ in items):
        return None
    is_parameter = items[0][0].strip() in hypotheses.parameter_names
    if len(items) == 1 and items[0][0].strip() == "p" and any(family.p_is for family in hypotheses.families):
        example = for_shell(",".join(map("{}={}".format, hypotheses.outcomes.labels(2), (0.6, 0.4))))
        raise InputError("the p of an `unknown` names no hypothesis", f"Give each outcome's chance, as in {example}")
    return None if len(items) == 1 and is_parameter else items


def _ball(label: str, outcomes: Outcomes) -> str:
    """As the scenario spells it."""
    fits = [ball for ball in outcomes.observer.seen_as if loose(ball) == loose(label)]
    if label in fits or outcomes.index(label) is not None:
        return label
    if len(fits) == 1:
        return fits[0]
    outcome = outcomes.match(label)
    if outcome is None and ".." not in label:
        raise outcomes.mismatch(label)
    return label if outcome is None else outcomes.label(outcome)


def read_probability(value: object) -> Fraction:
    number, written = to_fraction(value), clip(label_text(value).strip())
    if not 0 < number <= 1:
        hint = f"For a percentage, write {written}%." if 1 < number <= 100 else "Write one like 0.95, 95% or 19/20."
        raise InputError(f"{written} is not a probability above 0 and at most 1", hint)
    return number


def read_targets(until: Any, hypotheses: Hypotheses) -> Iterator[tuple[int | Group | None, Fraction]]:
    """Each is P, NAME=P or CONDITION=P. They may also come as a mapping to the levels."""
    if (levels := by_label(until)) is not None:
        yield from ((_subject(name, hypotheses), read_probability(level)) for name, level in levels.items())
        return
    for target in as_list(until):
        if not isinstance(target, str) or NUMBER.fullmatch(target):
            yield None, read_probability(target)
            continue
        name, _, level = target.rpartition("=")
        hint = f"Write {for_shell(target + '=0.95')}."
        if hypotheses.match(name) is None and hypotheses.match(target) is not None:
            raise InputError(f"'{clip(target)}' is a hypothesis, with no threshold", hint)
        if hypotheses.match(name) is None and (name.endswith(tuple("<>!=")) or re.search("[<>]", level)):
            raise InputError(f"'{clip(target)}' is a condition, with no threshold", hint)
        yield _subject(name, hypotheses) if name else None, read_probability(level)


def _subject(written: str, hypotheses: Hypotheses) -> int | Group:
    if hypotheses.match(written) is None and re.search("[<>=]", written):
        return Group.meeting(written.strip(), hypotheses)
    return hypotheses.find(written)


def read_group(condition: str, hypotheses: Hypotheses) -> Group:
    """What meets a condition, or the hypothesis of this name."""
    try:
        return Group.meeting(condition, hypotheses)
    except InputError:
        if (row := hypotheses.match(condition)) is None:
            raise
        return Group.of_one(condition, hypotheses, row)


def read_prior_argument(prior: Any, hypotheses: Hypotheses, note: Note) -> AnyPrior:
    """Weights in the file's order or by name, or a formula of the parameters."""
    items = read_odds(prior) or split(prior) if isinstance(prior, str) else _in_order(prior, hypotheses)
    is_formula = isinstance(prior, str) and not (items and all(map(NUMBER.fullmatch, items)))
    if not is_formula and len(items) != len(hypotheses):
        cause = f"there are {len(hypotheses):,} hypotheses, and this gives weights for {len(items):,}"
        raise InputError(cause, "Give one for each, in the file's order.")
    try:
        if is_formula:
            found = prior_of(prior_formula(prior, hypotheses.families), hypotheses.parameters, len(hypotheses))
        else:
            found = Prior(len(hypotheses), Rationals.of(*map(to_fraction, items)))
        check_some(check_weights(found.signs))
    except RowError as error:
        raise InputError(f"hypothesis '{hypotheses.name(error.row)}': {error.cause}", error.hint) from None
    except InputError as error:
        if is_formula and not NUMBER.fullmatch("".join(items[:1])):
            kinds = "A prior is uniform, random, a CSV file, weights (2,1,1), odds (1:9) or a formula (1/n)."
            error.hint = f"{error.hint} {kinds}".lstrip()
        raise
    if not is_formula and (missed := missed_total(list(map(label_text, items)), "prior")):
        note(f"--prior: {missed}")
    return found


def _in_order(prior: Any, hypotheses: Hypotheses) -> list[Any]:
    """A Series whose index only numbers its rows has no labels to go by."""
    named = by_label(prior)
    numbered = is_series(prior) and list(prior.index) == list(range(len(prior)))
    if named is None or (numbered and None in map(hypotheses.match, named)):
        return as_list(prior)
    weights = {hypotheses.find(name): weight for name, weight in named.items()}
    if missing := [name for row, name in enumerate(hypotheses.all_names) if row not in weights]:
        raise InputError(f"there is no weight for {listing(missing)}", "Give every hypothesis one.")
    return [weights[row] for row in sorted(weights)]


def read_observed(observed: Any, outcomes: Outcomes, typed: bool) -> Iterator[Batch]:
    """`typed` says that the items are whole arguments, in which 12 can be a 1 and a 2. In a list it is one draw."""
    found = Observations(outcomes)
    try:
        with located(Place("--observe")):
            for item in series_as_draws(observed, outcomes) if is_series(observed) else as_list(observed):
                counts = None if isinstance(item, str | int) else by_label(item)
                if counts is not None:
                    found.add_counts((label, to_count(count)) for label, count in counts.items())
                elif not str(item).strip():
                    raise InputError("there are no draws in it", f"The outcomes are {outcomes}.")
                elif typed:
                    found.add(str(item))
                else:
                    found.add_item(str(item))
    except ImpossibleDraw:
        yield from found.take()  # as for any impossible draw, the steps before it stand
        raise
    yield from found.take()
