"""The `urn` or `urns` at the top of a file: what simulations draw from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ...model.contents import Contents
from ...model.hypotheses import Hypotheses
from ...model.sources import AnyUrns
from ...model.urns import Urns
from .balls import Scope, read_contents, read_traits
from .nodes import Node
from .rules import Drawing, given_urn
from .several import EVERY, hidden_among, joined, written_urns

SCOPE = Scope.of_one("the hidden urn")


class Hidden(NamedTuple):
    """A hypothesis's row, or contents, or neither."""

    truth: int | None = None
    node: Node | None = None
    contents: Mapping[str, Contents] = {}  # by source
    traits: Mapping[str, list[str]] = {}

    @property
    def written(self) -> list[tuple[Node, Contents, Scope]]:
        return [(self.node, contents, SCOPE) for contents in self.contents.values() if self.node]

    def urns(self, hypotheses: Hypotheses | None, drawing: Drawing) -> AnyUrns | None:
        def with_rule(contents: Contents) -> Urns:
            if drawing.add:
                return drawing.known(contents, SCOPE)
            return given_urn(contents, drawing.for_given_urns(hypotheses))

        if self.node is None:
            return hypotheses.urns.urn(self.truth) if hypotheses and self.truth is not None else None
        with self.node.blamed():
            if hypotheses and not self.traits:
                return hidden_among(self.contents, hypotheses.urns, with_rule)
            urns = {source: with_rule(contents) for source, contents in self.contents.items()}
            return joined([urns], [] if EVERY in urns else list(urns), drawing.observer)


def read_hidden(fields: Mapping[str, Node], hypotheses: Hypotheses | None, notes: list[str]) -> Hidden:
    if not (written := written_urns(fields)):
        return Hidden()
    node = fields.get("urn") or fields["urns"]
    if isinstance(node.value, str) and hypotheses:
        with node.blamed():
            return Hidden(truth=hypotheses.find(node.value))
    if isinstance(node.value, list) and node.value and isinstance(node.value[0].value, dict):
        contents, traits = read_traits(node)
        return Hidden(None, node, {EVERY: contents}, traits)
    if any(urn.unknown for urn in written.values()):
        hint = "List these urns as a hypothesis, and write  urn: NAME  with that hypothesis's name."
        raise node.fault("a hidden urn that is given by its contents cannot be `unknown`", hint)
    return Hidden(None, node, {source: read_contents(urn.node, SCOPE, notes) for source, urn in written.items()})
