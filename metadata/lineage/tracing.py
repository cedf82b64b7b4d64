"""What lies upstream and downstream of a table or a column, level by level, as one person may see it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal

from django.db.models import Q
from pydantic import TypeAdapter

from metadata.frozen import Frozen
from metadata.lineage.edges import EVERY, ROWS, Doubt, Place, Step, last_calculation
from metadata.lineage.sight import Sight, TableCard
from metadata.models import LineageEdge

MOST_LEVELS = 10
MOST_LINKS = 500  # in each direction
End = Literal["from", "to"]


class Link(Frozen):
    """An empty `to_column` means that the column decides which rows the table gets. A denied name is `*`."""

    level: int
    from_table: str
    from_column: str
    to_table: str
    to_column: str
    expression: str = ""  # empty for a plain copy
    steps: tuple[Step, ...] = ()
    script: str = ""
    line: int = 0
    doubt: Doubt = Doubt.NONE
    is_hidden: bool = False  # some or all of its SQL is left out, because it names restricted data


class Trace(Frozen):
    table: str
    column: str
    tables: tuple[TableCard, ...]  # the one asked about, then all that the links name
    upstream: tuple[Link, ...]
    downstream: tuple[Link, ...]
    is_cut: bool


@cache
def steps_adapter() -> TypeAdapter[tuple[Step, ...]]:
    return TypeAdapter(tuple[Step, ...])


def trace(sight: Sight, table: str, column: str = ROWS, *, up: int = 1, down: int = 1) -> Trace:
    start = sight.place(table, column)
    above, below = list(_walk(sight, start, "to", "from", up)), list(_walk(sight, start, "from", "to", down))
    upstream, downstream = (
        tuple(dict.fromkeys(_link(sight, *found) for found in side[:MOST_LINKS])) for side in (above, below)
    )
    names = [start[0], *(link.from_table for link in upstream), *(link.to_table for link in downstream)]
    return Trace(
        table=sight.table_name(start[0]),
        column=sight.column_name(*start),
        tables=tuple(sight.cards(names)),
        upstream=upstream,
        downstream=downstream,
        is_cut=max(len(above), len(below)) > MOST_LINKS,
    )


def _walk(sight: Sight, start: Place, near: End, far: End, levels: int) -> Iterator[tuple[int, LineageEdge]]:
    """Each edge once, so a cycle ends, and one more than can be shown, so the caller knows of a cut."""
    edges = LineageEdge.objects.filter(script__source=sight.source).select_related("script").defer("script__text")
    seen: set[int] = set()
    frontier = {start}
    for level in range(1, min(levels, MOST_LEVELS) + 1):
        if not frontier or len(seen) > MOST_LINKS:
            return
        touching = edges.filter(_touching(frontier, near)).exclude(pk__in=seen)
        found = list(touching.order_by("pk")[: MOST_LINKS + 1 - len(seen)])
        seen.update(edge.pk for edge in found)
        yield from ((level, edge) for edge in found)
        frontier = {(getattr(edge, f"{far}_table"), start[1] and getattr(edge, f"{far}_column")) for edge in found}


def _touching(places: set[Place], end: End) -> Q:
    columns = defaultdict(set)
    for table, column in places:
        columns[table].add(column)
    whole = [table for table, names in columns.items() if names & {ROWS, EVERY}]
    found = Q(**{f"{end}_table__in": whole})
    for table in columns.keys() - whole:
        found |= Q(**{f"{end}_table": table, f"{end}_column__in": [*columns[table], EVERY]})
    return found


def _link(sight: Sight, level: int, edge: LineageEdge) -> Link:
    steps = steps_adapter().validate_python(edge.steps)
    is_open = sight.shows_sql_on([(edge.from_table, edge.from_column), (edge.to_table, edge.to_column)])
    shown = tuple(step for step in steps if is_open and sight.shows_sql_on(step.columns))
    expression = last_calculation(steps)
    return Link(
        level=level,
        from_table=sight.table_name(edge.from_table),
        from_column=sight.column_name(edge.from_table, edge.from_column),
        to_table=sight.table_name(edge.to_table),
        to_column=sight.column_name(edge.to_table, edge.to_column),
        expression=expression if expression == last_calculation(shown) else "",
        steps=shown,
        script=edge.script.name if is_open else "",
        line=edge.line if is_open else 0,
        doubt=Doubt(edge.doubt),
        is_hidden=not is_open or shown != steps,
    )
