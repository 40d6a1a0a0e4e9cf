"""The `prior` and `share` of the entries."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ... import limits
from ...errors import InputError, clip
from ...model.deferred import AnyPrior, prior_of
from ...model.family import Family
from ...model.prior import Prior, Share, check_some, check_weights
from ...numbers.formulas import Formula
from ...numbers.numerals import NUMBER, read_number, value_text
from ...numbers.rationals import Rationals
from .entries import Entry
from .nodes import Node


def read_prior(entries: Sequence[Entry], notes: list[str]) -> AnyPrior:
    mixed = len(entries) > 1 and any("for" in entry.fields for entry in entries)
    key = "share" if mixed or any("share" in entry.fields for entry in entries) else "prior"
    lacking = [entry for entry in entries if key not in entry.fields]
    if lacking and mixed:
        cause = "when a family is listed with other entries, each needs a `share` of the prior, and this one has none"
        hint = "Add  share: 1  to each to weigh the entries alike, however many members each has."
        raise lacking[0].node.fault(cause, hint)
    if lacking and len(lacking) < len(entries):
        raise lacking[0].node.fault(f"this hypothesis has no {key}, and others have", "Give one to all or to none.")
    if lacking:
        return Prior(sum(entry.family.size for entry in entries))
    parts, given = list(map(_own_prior, entries)), [entry.fields[key] for entry in entries]
    shares = list(_shares(entries, parts, notes)) if key == "share" else []
    prior = Prior.joined([part.in_full for part in parts], shares) if shares or len(parts) > 1 else parts[0]
    with given[0].blamed():
        check_some(Rationals.of(*(share.weight for share in shares)) if shares else prior.signs, key)
    if shares or len(entries) > 1 or isinstance(given[0].value, list):
        _note_total(given, key, notes)
    return prior


def _shares(entries: Sequence[Entry], parts: Sequence[AnyPrior], notes: list[str]) -> Iterator[Share]:
    start = 0
    for entry, part in zip(entries, parts, strict=True):
        node = entry.fields["share"]
        with entry.scope.blamed(node):
            share = check_weights(entry.scope._replace(parameters={}).value(node, "a share"), "share").at(0)
        if "for" not in entry.fields and part.in_full.weights.at(0) != 1:
            place = entry.fields["prior"].place
            notes.append(f"{place}: beside a `share`, the `prior` of one hypothesis has no effect.")
        if share:
            with entry.fields.get("prior", node).blamed():
                check_some(part.signs)
        yield Share(slice(start, start + part.size), share)
        start += part.size


def _own_prior(entry: Entry) -> AnyPrior:
    node, scope = entry.fields.get("prior"), entry.scope
    if node is None:
        return Prior(scope.size)
    with scope.blamed(node):
        if isinstance(node.value, list) and "for" in entry.fields:
            if len(node.value) != scope.size:
                raise InputError(
                    f"there are {len(node.value):,} weights for {scope.size:,} hypotheses", "Give one for each."
                )
            weights = (scope._replace(parameters={}).value(item, "a prior").at(0) for item in node.value)
            prior: AnyPrior = Prior(scope.size, Rationals.of(*weights))
        else:
            formula = prior_formula(node.text("a prior", "Write a number or a formula."), [entry.family])
            prior = prior_of(formula, scope.parameters, scope.size)
        check_weights(prior.signs)
    return prior


def prior_formula(text: str, families: Sequence[Family]) -> Formula:
    formula = Formula(text)
    if "p" in formula.parameters and any(family.p_is for family in families):
        hint = "For a prior of p^2 * (1 - p), write  unknown: {heads: 3, tails: 2}, with each weight 1 above its power."
        raise InputError("a prior cannot use the p of an `unknown`: its weights are its prior", hint)
    return formula


def _note_total(nodes: Sequence[Node], noun: str, notes: list[str]) -> None:
    texts = [str(item.value) for node in nodes for item in (node.value if isinstance(node.value, list) else [node])]
    if note := missed_total(texts, noun):
        notes.append(f"{nodes[0].place}: {note}")


def missed_total(texts: Sequence[str], noun: str) -> str:
    """A note if weights were written as decimals, and so look like probabilities, but do not total 1."""
    if not all(map(NUMBER.fullmatch, texts)) or all("/" in text or text.strip().isdigit() for text in texts):
        return ""
    total = Fraction(0)
    for text in texts:
        total += read_number(text)
        if total.denominator.bit_length() > 4 * limits.FORMULA_DIGITS:
            return ""
    return "" if total == 1 else f"the {noun}s total {clip(value_text(total), 24)}, so they were scaled to total 1."
