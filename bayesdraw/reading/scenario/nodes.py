"""YAML as text, lists and mappings that know their lines. No scalar is given a type here: the schema does that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeVar

import yaml

from ... import limits
from ...errors import InputError, Place, clip, located
from ...labels import listing, normal, suggestion
from ..values import as_list, by_label, label_text

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_T = TypeVar("_T")
_KINDS: dict[type, str] = {str: "a single value", list: "a list", dict: "a mapping"}


class Node(NamedTuple):
    value: str | list[Node] | dict[str, tuple[Node, Node]]
    place: Place
    quoted: bool = False
    size: int = 1  # in characters, aliases expanded
    height: int = 0

    def fault(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, hint, self.place)

    def blamed(self) -> AbstractContextManager[None]:
        """Errors inside are at this node's line."""
        return located(self.place)

    def _as(self, kind: type[_T], what: str, hint: str) -> _T:
        if not isinstance(self.value, kind):
            raise self.fault(f"{what} must be {_KINDS[kind]}, not {_KINDS[type(self.value)]}", hint)
        return self.value

    def text(self, what: str, hint: str = "") -> str:
        text = self._as(str, what, hint or "If it is text with brackets or a colon in it, put it in quotes.")
        if not text.strip():
            raise self.fault(f"{what} is empty", hint)
        return text

    def items(self, what: str, hint: str = "") -> list[Node]:
        return self._as(list, what, hint)

    def pairs(self, what: str, hint: str = "") -> list[tuple[Node, Node]]:
        """Keys and values, of which none is empty."""
        pairs = list(self._as(dict, what, hint).values())
        for before, (key, value) in zip([None, *pairs], pairs, strict=False):
            if value.value == "" and not value.quoted:
                raise _without_value(key, before[1] if before else None)
        return pairs

    def fields(self, what: str, allowed: Sequence[str], hint: str = "") -> dict[str, Node]:
        pairs = self.pairs(what, hint)
        for key, _ in pairs:
            name = str(key.value)
            if name not in allowed:
                hint = suggestion(name, allowed) or f"The keys of {what} are {listing(allowed, 12)}."
                raise key.fault(f"'{clip(name)}' is not a key of {what}", hint)
        return {str(key.value): value for key, value in pairs}


def _without_value(key: Node, before: Node | None) -> InputError:
    name, earlier = str(key.value), before.value if before and isinstance(before.value, str) else ""
    if match := re.fullmatch(r"(.+?)(:|\s*=\s*)(\S.*)", name):
        return key.fault(f"'{clip(name)}' needs a colon and then a space", f"Write {match[1]}: {match[3]}")
    if earlier.count("(") > earlier.count(")"):
        hint = f'Put it in quotes: "{clip(earlier)}, {clip(name)}"'
        return key.fault("inside {...} or [...], a comma ends the formula", hint)
    if earlier[-1:].isdigit() and name[:1].isdigit():
        thousands = len(name) == 3 and earlier != "0"
        hint = f"Write {earlier}{name} or {earlier}_{name}." if thousands else f"Write {earlier}.{name}, with a point."
        return key.fault(f"the comma in {clip(earlier)},{clip(name)} ends the number", hint)
    if "#" in key.place.text:
        return key.fault(f"'{clip(name)}' has no value", "A # starts a comment. If it is text, put it in quotes.")
    hint = f"Write one after '{clip(name)}: '. If this is text with a comma in it, put that text in quotes."
    return key.fault(f"'{clip(name)}' has no value", hint)


def node_of(value: Any, path: str, depth: int = 0) -> Node:
    """A Python value as YAML would give it. Its place is its path, such as scenario['urn']."""
    if depth > limits.SCENARIO_LEVELS:
        raise InputError(f"the nesting is past the limit of {limits.SCENARIO_LEVELS} levels", place=Place(clip(path)))
    with located(place := Place(path)):
        items = by_label(value)
    if items is not None:
        pairs = {
            key: (Node(key, place, True), node_of(item, f"{path}[{key!r}]", depth + 1)) for key, item in items.items()
        }
        return Node(pairs, place)
    if isinstance(value, range):
        return Node([node_of(label_text(value), path, depth + 1)], place)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return Node([node_of(item, f"{path}[{i}]", depth + 1) for i, item in enumerate(as_list(value))], place)
    if value is None:
        raise InputError("None is not a value here", "Leave the key out.", place)
    return Node(normal(label_text(value)), place, True)


class _Decoder(yaml.reader.Reader):
    """PyYAML's own decoding, which takes UTF-8 and UTF-16."""

    def check_printable(self, data: str) -> None:
        """Left to the composer, which can show the line."""


def decode(data: bytes, source: str) -> str:
    """A file's text, with each line ending in a plain newline."""
    try:
        text = _Decoder(data).buffer.removeprefix("\ufeff").removesuffix("\0")
    except yaml.reader.ReaderError as error:
        place = Place(source, data.count(b"\n", 0, error.position) + 1)
        raise InputError(f"this is not {error.encoding.upper()} text", "Save it as UTF-8.", place) from None
    return re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"


def parse(text: str, source: str, notes: list[str]) -> Node:
    return _Composer(text.replace("\N{NO-BREAK SPACE}", " "), source, notes).document()


class _Composer:
    """Builds nodes from the parser's events, so that depth and size are checked before anything is spent on them."""

    def __init__(self, text: str, source: str, notes: list[str]) -> None:
        self.text, self.source, self.notes = text, source, notes
        self.lines = re.split("[\n\x85\u2028\u2029]", text)
        self.anchors: dict[str, Node] = {}
        self.size = len(text)
        self.events: Iterator[Any] = yaml.parse(text, Loader=_Loader)

    def place(self, line: int) -> Place:
        line = min(line, max(len(self.lines) - 2, 0))
        return Place(self.source, line + 1, self.lines[line])

    def document(self) -> Node:
        if fence := re.search(r"^```", self.text, re.MULTILINE):
            place = self.place(self.text.count("\n", 0, fence.start()))
            raise InputError("this line is a Markdown code fence, not YAML", "Delete the ``` lines.", place)
        if control := re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", self.text):
            place = self.place(self.text.count("\n", 0, control.start()))
            raise InputError(f"YAML does not allow the control character U+{ord(control[0]):04X}", "Delete it.", place)
        try:
            documents = [self.node(next(self.events), 0) for e in self.events if isinstance(e, yaml.DocumentStartEvent)]
        except yaml.MarkedYAMLError as error:
            raise self.syntax_error(error) from None
        documents = [node for node in documents if node.value != ""]
        if not documents:
            raise InputError(
                "the file is empty", "`bayesdraw show urn` prints one to start from.", Place(self.source, 1)
            )
        if len(documents) > 1:
            raise documents[1].fault(
                "a second document starts here", "Keep one scenario in a file, with no --- inside."
            )
        return documents[0]

    def node(self, event: Any, depth: int) -> Node:
        place = self.place(event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                hint = "If it is text that starts with *, put it in quotes."
                raise InputError(f"no anchor &{clip(str(event.anchor))} is complete before this alias", hint, place)
            node = self.anchors[event.anchor]
            self.size += node.size
            self.check_limits(depth + node.height, place)
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise InputError(
                "YAML tags have no meaning here", "If it is text that starts with !, put it in quotes.", place
            )
        if isinstance(event, yaml.ScalarEvent):
            node = Node(normal(event.value), place, bool(event.style), len(event.value) + 1)
            self.note_comment(event, node)
        else:
            self.check_limits(depth + 1, place)
            node = self.collection(event, depth + 1, place)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def check_limits(self, depth: int, place: Place) -> None:
        if depth > limits.SCENARIO_LEVELS:
            raise InputError(f"the nesting is past the limit of {limits.SCENARIO_LEVELS} levels", place=place)
        if self.size > limits.SCENARIO_BYTES:
            raise InputError("with its aliases expanded, the scenario is past the limit of 1 MB", place=place)

    def collection(self, start: Any, depth: int, place: Place) -> Node:
        children = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(self.node(event, depth))
        size, height = 1 + sum(c.size for c in children), 1 + max((c.height for c in children), default=0)
        first, last = start.start_mark, getattr(event, "end_mark", start.end_mark)
        if isinstance(start, yaml.SequenceStartEvent):
            if start.flow_style and first.line == last.line:
                self.note_thousands(place.text[first.column : last.column], place)
            return Node(children, place, False, size, height)
        pairs: dict[str, tuple[Node, Node]] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            name = key.text("a key")
            if name == "<<" and not key.quoted:
                raise key.fault("merging with << is not supported", "Write the keys out, or alias the whole value.")
            if name in pairs and value.value != "":
                raise InputError(f"'{clip(name)}' is given twice", "Keep one of them.", key.place, pairs[name][0].place)
            pairs[name] = key, value
        return Node(pairs, place, False, size, height)

    def note_comment(self, event: Any, node: Node) -> None:
        end = event.end_mark
        rest = self.lines[end.line][end.column : end.column + 30] if node.value and end.line < len(self.lines) else ""
        if not node.quoted and re.match(r" #[^\s#]", rest):
            self.notes.append(
                f"{node.place}: YAML reads '{rest.strip()}' as a comment, so the value is '{clip(str(node.value))}'. "
                "If that is not what you meant, put the text in quotes."
            )

    def note_thousands(self, written: str, place: Place) -> None:
        match = re.search(r"(?<![\w.])([0-9]{1,3}),([0-9]{3})(?![\w.])", written)
        if match and (", " in written or match[2][0] == "0"):
            self.notes.append(
                f"{place}: YAML reads {match[0]} as two values, {match[1]} and {match[2]}. "
                f"If you meant one, write {match[1]}{match[2]}."
            )

    def syntax_error(self, error: Any) -> InputError:
        place = self.place(error.problem_mark.line)
        opened = self.place(error.context_mark.line) if error.context_mark else place
        context, line = error.context or "", place.text[:2000]
        if "depth" in str(error.problem):  # libyaml looks ahead, and may meet its own limit first
            self.check_limits(limits.SCENARIO_LEVELS + 1, place)
        if re.match(r" *\t", line):
            return InputError("a tab is used for indentation, which YAML does not allow", "Indent with spaces.", place)
        if "flow" in context and (
            match := re.search(r"[^\s,:{\[\"'][^,:{\[\"']*\$\{\w+\}[^,}]*|\$\{\w+\}[^,}]*", line)
        ):
            hint = f'Put the text in quotes: "{match[0].strip()}"'
            return InputError("inside {...} or [...], YAML takes the braces of ${...} for its own", hint, place)
        if "flow" in context:
            hint = "Check its brackets and commas, and put quotes around text that has : # , [ ] { } in it."
            closer = "}" if "mapping" in context else "]"
            return InputError(f"YAML expected a comma or a closing {closer}", hint, place, opened)
        if "quoted" in context:
            hint = "Close the quote. Inside double quotes, write a backslash as \\\\."
            return InputError(f"this quoted text cannot be read: {error.problem}", hint, opened)
        if "simple key" in context:
            return InputError("a key needs a colon and then a space", "Write it as  key: value", opened)
        hint = "Check the indentation and the space after each colon. Quote text that holds ': ' or starts with a sign."
        return InputError(f"this is not valid YAML: {error.problem}", hint, place)
