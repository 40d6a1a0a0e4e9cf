"""What a draw does to an urn, as a file says it: `replacement`, `add` and `unknown`."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, clip
from ...model.contents import Contents
from ...model.hypotheses import Hypotheses
from ...model.outcomes import Observer
from ...model.urns import Urns
from ...numbers.formulas import Formula
from ...numbers.operations import refuse
from .balls import Scope, read_weights
from .nodes import Node

_NEEDS_COUNTS = "Write whole numbers of balls, as in {heads: 50, tails: 50}"
_USE_A_GRID = "List the possible urns as a family instead, as in  for: {k: 0..20}, urn: {heads: k, tails: 20 - k}"


class Drawing(NamedTuple):
    """What the top of the file says about it."""

    replacement: bool
    add: Node | None
    observer: Observer

    @classmethod
    def read(cls, fields: Mapping[str, Node], observer: Observer) -> Drawing:
        word = fields["replacement"].text("`replacement`").lower() if "replacement" in fields else "true"
        if word not in ("true", "yes", "false", "no"):
            raise fields["replacement"].fault(f"`replacement` cannot be '{clip(word)}'", "Write true or false.")
        return cls(word in ("true", "yes"), fields.get("add"), observer)

    def known(self, contents: Contents, scope: Scope, own_add: Node | None = None) -> Urns:
        """With the entry's `add`, or else the file's. `replacement` is applied later, since a call may override it."""
        node = own_add or self.add
        if node is None:
            return Urns(contents, np.array([0]))
        if not self.replacement:
            raise node.fault(
                "`add` cannot be used with `replacement: false`", "Keep one. Without replacement is add: -1"
            )
        value = scope.value(node, "`add`")
        with scope.blamed(node):
            add, hint = value.floor(), "Write -1 to keep each ball out, 0 to put it back, or 2 to add two more like it."
            refuse(~value.is_whole() | (add < -1), "`add` must be a whole number, -1 or more", hint)
            refuse(add > limits.BALLS, f"`add` is past the limit of {limits.BALLS:,} balls")
            refuse(
                (add != 0) & ~contents.counted,
                "`add` needs counts, and this urn has probabilities",
                f"{_NEEDS_COUNTS}.",
            )
        if add.any() and self.observer.scale > 1:
            cause = "`add` cannot be used with an observer who errs: nobody knows which kind of ball was added"
            raise node.fault(cause, "Leave `add` out, or have each ball seen as one outcome.")
        return Urns(contents, add)

    def unknown(self, node: Node, scope: Scope, own_add: Node | None, notes: list[str]) -> Urns:
        if self.observer.scale > 1:
            cause = "`unknown` cannot be used with an observer who errs: nobody knows which balls were really drawn"
            raise node.fault(cause, _USE_A_GRID)
        add = own_add or self.add
        if add is not None and (own_add or scope.value(add, "`add`").top.any()):
            cause = "`add` cannot be used with `unknown`, whose draws are put back"
            raise add.fault(cause, "Give `add` only to the entries that have an `urn`.")
        return Urns(*read_weights(node, scope, notes))

    def for_given_urns(self, hypotheses: Hypotheses | None) -> int:
        """The `add` of a hidden urn that is given by its contents: the file's, one that all hypotheses share, or 0."""
        with suppress(InputError):  # a formula of the parameters says nothing about such an urn
            if self.add is not None:
                return int(Formula(self.add.text("`add`")).value({}).at(0))
        if not hypotheses or hypotheses.has_unknown:
            return 0
        add = next(iter(hypotheses.urns.by_source.values())).add
        return int(add[0]) if len(add) == 1 else 0


def needs_replacement(node: Node, contents: Contents, scope: Scope) -> InputError | None:
    """Why these urns cannot be drawn from without replacement, if they cannot."""
    if contents.unknown.any():
        return node.fault("`unknown` needs replacement: it has no number of balls that could run out", _USE_A_GRID)
    if contents.counted.all():
        return None
    who = scope.describe(int(contents.counted.argmin()))
    cause = f"drawing without replacement needs counts, and {who} has probabilities"
    return node.fault(cause, f"{_NEEDS_COUNTS}, or draw with replacement.")


def given_urn(contents: Contents, add: int) -> Urns:
    if add and not contents.counted[0]:
        rule = "drawing without replacement" if add < 0 else "`add`"
        raise InputError(f"{rule} needs counts", "Give whole numbers of balls.")
    return Urns(contents, np.array([add]))
