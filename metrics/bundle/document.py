"""YAML as a tree that knows its lines and guesses no types.

YAML's own typing turns NO into false, 010 into 8 and 12:30 into 750. Here every scalar stays the text that was
written, and the schema decides what it means.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import yaml

from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal

MAX_NODES = 1_000_000
MAX_DEPTH = 20
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    is_plain: bool = False  # a scalar without quotes
    key: "Node | None" = None  # the key that it stands under, in a mapping

    def child(self, step: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return self.value.get(str(step))
        if isinstance(self.value, list) and isinstance(step, int) and step < len(self.value):
            return self.value[step]
        return None

    def trail(self, path: Sequence[str | int]) -> list["Node"]:
        """This node and those along the path, as far as they were written."""
        child = self.child(path[0]) if path else None
        return [self, *child.trail(path[1:])] if child else [self]

    def line_of(self, path: Sequence[str | int]) -> int:
        node = self.trail(path)[-1]
        return (node.key or node).line

    def texts(self) -> Iterator[str]:
        """Every key and scalar at or below this node."""
        if isinstance(self.value, str):
            yield self.value
        elif isinstance(self.value, dict):
            for key, node in self.value.items():
                yield from (key, *node.texts())
        else:
            for node in self.value or ():
                yield from node.texts()


def read_document(content: bytes) -> tuple[Node, list[Problem]]:
    """The tree, and the keys that were given twice. Raises Refusal where the YAML cannot be read at all."""
    try:
        builder = _Builder(yaml.parse(content, Loader=yaml.CSafeLoader))
        return builder.document(), builder.problems
    except yaml.MarkedYAMLError as error:
        raise Refusal(_syntax_problem(error, content)) from None
    except yaml.YAMLError:
        message = _("The file is not text in UTF-8 or UTF-16.")
        raise Refusal(Problem(Code.PARSE_ERROR, message, _("Save it as UTF-8."))) from None


def _syntax_problem(error: yaml.MarkedYAMLError, content: bytes) -> Problem:
    line = error.problem_mark.line if error.problem_mark else 0
    lines = content.replace(b"\0", b"").splitlines()
    if line < len(lines) and lines[line].lstrip(b" ").startswith(b"\t"):
        return Problem(Code.PARSE_ERROR, _("This line is indented with a tab."), _("Use spaces."), line=line + 1)
    nearby = b"".join(lines[max(line - 1, 0) : line + 1]).decode(errors="ignore")
    if odd := re.search(r"(?<![^\s:])[\xa0\u3000]|(?<=[a-z])：|```", nearby):
        message = _("YAML does not understand {characters} on or just above this line.")
        advice = _("Use plain spaces and colons, and leave out any Markdown fence.")
        return Problem(Code.PARSE_ERROR, message.format(characters=ascii(odd[0])), advice, line=line + 1)
    message = _("This is not valid YAML: {reason}.").format(reason=error.problem)
    advice = _("Check the indentation, and put quotes around text that holds any of : # [ ] {} or starts with * & @.")
    if error.context_mark and error.context_mark.line != line:
        advice = _("Check the brackets, quotes and indentation from line {line} on.")
        advice = advice.format(line=error.context_mark.line + 1)
    return Problem(Code.PARSE_ERROR, message, advice, line=line + 1)


@dataclass
class _Builder:
    """Builds from the parser's events, so that depth and aliases are bounded before they cost anything."""

    events: Iterator[yaml.Event]
    problems: list[Problem] = field(default_factory=list)
    anchors: dict[str, Node] = field(default_factory=dict)
    size: int = 0

    def document(self) -> Node:
        root = Node(None, 1)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    raise _refusal(node.line, _("A bundle is one YAML document, and a second one starts here."))
        return root

    def _node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = _("The alias *{name} refers to nothing above it.").format(name=event.anchor)
                raise _refusal(line, message)
            return self._copy(self.anchors[event.anchor], line, depth)
        self._spend(line, depth)
        if isinstance(event, yaml.ScalarEvent):
            is_plain = not event.style and not event.tag
            node = Node(None if is_plain and event.value in _NULLS else event.value, line, is_plain)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(self._sequence(depth, in_brackets=bool(event.flow_style)), line)
        else:
            node = Node(self._mapping(depth), line)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _sequence(self, depth: int, *, in_brackets: bool) -> list[Node]:
        items = list(self._children(depth))
        for item in items:
            # Read as one value, [a，b] would match no row and give a wrong figure.
            if in_brackets and item.is_plain and "，" in (item.value or ""):
                message = _("The full-width comma in {text} does not separate items.").format(text=item.value)
                advice = _("Use a plain comma, or put quotes around the text if it is one item.")
                self.problems.append(Problem(Code.INVALID, message, advice, line=item.line))
        return items

    def _mapping(self, depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        children = self._children(depth)
        for key, node in zip(children, children, strict=True):
            node.key = key
            if not isinstance(key.value, str):
                message = _("A key must be text.")
                self.problems.append(Problem(Code.INVALID, message, _("Put quotes around it."), line=key.line))
            elif key.value == "<<" and key.is_plain:
                for other in node.value if isinstance(node.value, list) else [node]:
                    if not isinstance(other.value, dict):
                        raise _refusal(key.line, _("Only keys with values can be merged with <<."))
                    merged = other.value | merged
            elif key.value in own:
                message = _("{key} was already given on line {line}.")
                first = (own[key.value].key or key).line
                self.problems.append(Problem(Code.INVALID, message.format(key=key.value, line=first), line=key.line))
            else:
                own[key.value] = node
        return merged | own

    def _copy(self, node: Node, line: int, depth: int) -> Node:
        self._spend(line, depth)
        value = node.value
        if isinstance(value, list):
            value = [self._copy(child, line, depth + 1) for child in value]
        elif isinstance(value, dict):
            value = {key: self._copy(child, line, depth + 1) for key, child in value.items()}
        else:
            self.size += len(value or "") // 10  # repeating a long text costs as repeating many short ones does
        return Node(value, node.line, node.is_plain, node.key)

    def _spend(self, line: int, depth: int) -> None:
        self.size += 1
        if depth > MAX_DEPTH:
            raise _refusal(line, _("The bundle is nested more than {limit} levels deep.").format(limit=MAX_DEPTH))
        if self.size > MAX_NODES:
            message = _("With its aliases written out, the bundle holds more than {limit:,} items.")
            raise _refusal(line, message.format(limit=MAX_NODES), Code.TOO_LARGE)


def _refusal(line: int, message: str, code: Code = Code.PARSE_ERROR) -> Refusal:
    return Refusal(Problem(code, message, line=line))
