"""Many-to-one references between tables: declared, or suggested by names and borne out by the data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from metadata.problems import Refusal
from metrics.drafting.evidence import Evidence
from metrics.drafting.fields import Field
from metrics.drafting.shapes import Shape
from metrics.drafting.words import Hint

FOUND_SHARE = 0.9  # real tables have a few orphans


@dataclass(frozen=True, eq=False)
class Link:
    origin: Shape
    target: Shape
    columns: dict[str, str]


def find_links(shapes: Sequence[Shape], evidence: Evidence) -> list[Link]:
    targets = [shape for shape in shapes if shape.key]
    links = []
    for shape in shapes:
        declared = list(_declared(shape, targets))
        used = {name for key in shape.table.foreign_keys for name in key.columns}
        links += declared + [link for link in _inferred(shape, targets, evidence) if link.columns.keys() - used]
    return [link for link in links if not _is_shortcut(link, links)]


def _declared(shape: Shape, targets: Sequence[Shape]) -> Iterator[Link]:
    readable = {found.name.casefold(): found.name for found in shape.fields}
    for key in dict.fromkeys(shape.table.foreign_keys):
        pairs = {b.casefold(): readable.get(a.casefold()) for a, b in zip(key.columns, key.table_columns, strict=False)}
        for target in targets:
            columns = {own: part.name for part in target.key if (own := pairs.get(part.name.casefold()))}
            if target.table.full_name.casefold() == key.table.casefold() and len(columns) == len(target.key):
                yield Link(shape, target, columns)


def _inferred(shape: Shape, targets: Sequence[Shape], evidence: Evidence) -> Iterator[Link]:
    """Columns that fit several tables equally well are joined to none."""
    fitting = defaultdict(list)
    for target in targets:
        for columns in _suggested(shape, target):
            with suppress(Refusal):  # unchecked, so not drafted
                if evidence.share_found(shape.table, target.table, columns) >= FOUND_SHARE:
                    fitting[frozenset(columns)].append(Link(shape, target, columns))
    for links in fitting.values():
        shortest = min(len(link.target.subject) for link in links)
        best = [link for link in links if len(link.target.subject) == shortest]
        if len(best) == 1:
            yield best[0]


def _suggested(shape: Shape, target: Shape) -> Iterator[dict[str, str]]:
    if len(target.key) == 1:
        key = target.key[0]
        for found in shape.fields:
            if _are_comparable(found, key) and _refers(found, shape, target):
                yield {found.name: key.name}
    elif target is not shape and all(part.is_id for part in target.key):
        same = {f.name: part.name for part in target.key for f in shape.fields if f.words == part.words}
        if len(same) == len(target.key) and set(same) != {part.name for part in shape.key}:
            yield same


def _refers(found: Field, shape: Shape, target: Shape) -> bool:
    key, stem = target.key[0], Hint.ID.removed_from(found.words)
    if not stem or found is shape.own_id or key.is_time:
        return False
    if shape is target:
        return found.is_id and found.suggests(Hint.PARENT)
    if found.words == key.words:
        return key is target.own_id or list(shape.key) != [found]
    ends_alike = f" {stem}".endswith(f" {target.subject}") or (not stem.isascii() and stem.endswith(target.subject))
    return found.is_id and (target.is_about(stem) or ends_alike)


def _are_comparable(one: Field, other: Field) -> bool:
    return one.column.kind is other.column.kind or (one.column.kind.is_number and other.column.kind.is_number)


def _is_shortcut(link: Link, links: Sequence[Link]) -> bool:
    """A refund names its order and line, and the line leads to the same order by the same column."""
    return any(
        {first.columns.get(own): theirs for own, theirs in link.columns.items()} == second.columns
        for first in links
        if first.origin is link.origin and len(first.columns) > len(link.columns)
        for second in links
        if second.origin is first.target and second.target is link.target
    )
