"""From a bundle's bytes to checked values, or to every problem with its line."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from metadata.access.written import AccessEntry
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metrics.bundle.conversion import to_data
from metrics.bundle.document import Node, read_document
from metrics.definitions import Definitions
from metrics.validation.shape import shape_problems

FORMAT = 1


class Bundle(Definitions):
    format: int
    access: tuple[AccessEntry, ...] | None = None  # None leaves the source's access as it is

    @property
    def definitions(self) -> Definitions:
        return self.replacing()


def read_bundle(content: bytes, check: Callable[[Bundle], Iterable[Problem]]) -> tuple[Bundle, Node]:
    """`check` looks at what the bundle means. It also sees the sound entries of a bundle that has misshapen ones."""
    root, problems = read_document(content)
    _require_format(root)
    data = to_data(root, Bundle, problems)
    if root.child("access"):
        data.setdefault("access", [])  # the key alone revokes every grant
    lost: set[str] = set()
    try:
        bundle = Bundle.model_validate(data)
    except ValidationError as error:
        misshapen = shape_problems(error)
        problems += located(misshapen, root)
        if any(len(problem.path) < 2 for problem in misshapen):
            raise _all_of(problems) from None
        lost = _drop_entries({problem.path[:2] for problem in misshapen}, root, data)
        bundle = Bundle.model_validate(data)
    problems += located((problem for problem in check(bundle) if not _is_echo(problem, root, lost)), root)
    if problems:
        raise _all_of(problems)
    return bundle, root


def located(problems: Iterable[Problem], root: Node) -> list[Problem]:
    return [replace(problem, line=root.line_of(problem.path)) if problem.path else problem for problem in problems]


def _require_format(root: Node) -> None:
    """First and alone, since nothing else can be judged in a format that is not this one."""
    written = root.child("format")
    if written is None:
        message = _("This is not a bundle: it must have the line format: {format}.").format(format=FORMAT)
        raise Refusal(Problem(Code.INVALID, message, line=root.line))
    if written.value != str(FORMAT):
        message = _("This version of AskData reads only bundles in format {format}.").format(format=FORMAT)
        raise Refusal(Problem(Code.INVALID, message, line=written.line))


def _drop_entries(places: set[tuple[str | int, ...]], root: Node, data: dict[Any, Any]) -> set[str]:
    """Take these top-level entries out of the tree and the data alike, and give their names."""
    names = set()
    for section, index in sorted(places, reverse=True):
        entries = root.trail([section])[-1].value
        assert isinstance(entries, list) and isinstance(index, int)
        del data[section][index]
        entry = entries.pop(index)
        for key in ("name", "table"):
            if (name := entry.child(key)) and isinstance(name.value, str):
                names.add(name.value)
    return names


def _is_echo(problem: Problem, root: Node, lost: set[str]) -> bool:
    """Whether the problem may be there only because an entry was taken out."""
    if not lost:
        return False
    mention = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in lost))
    return any(map(mention.search, root.trail(problem.path)[-1].texts()))


def _all_of(problems: list[Problem]) -> Refusal:
    unique = {(problem.line or 0, str(problem)): problem for problem in problems}
    return Refusal(*sorted(unique.values(), key=lambda problem: problem.line or 0))
