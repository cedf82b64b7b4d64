"""A table and its profile in a model's words, at a size that does not grow with the table's width."""

import json
import math
from collections.abc import Iterator, Sequence

from agents.assembly import Aspect, Part, Section
from agents.exploring.bench import Bench
from agents.retrieval.terms import terms_of
from agents.tools.schemas import ColumnSchema, TableSchema
from metadata.catalog import Table
from metadata.profiles.figures import Profile
from metadata.profiles.reading import profiles_for

MOST_COLUMNS = 24  # beside those that the question calls for
_LONGEST_NOTE = 90
_MOST_SAMPLED, _MOST_SAMPLES = 6, 8  # columns of a table, and values of a column


def table_part(bench: Bench, schema: TableSchema, tables: Sequence[str], importance: float) -> Part:
    layout, policy = bench.layout, bench.policy
    table = layout.catalog.table(schema.name)
    assert table
    readable = [column for column in schema.columns if policy.can_read(schema.name, column.name)]
    shown = _chosen(bench, table, readable, tables)
    names = {column.name for column in shown}
    facts = [f"version {schema.snapshot_version}", schema.layer, _brief(schema.description)]
    lines = [f"table {schema.name} ({'; '.join(filter(None, facts))})", *(_column(bench, table, c) for c in shown)]
    if len(shown) < len(readable):
        lines.append(f"  and {len(readable) - len(shown)} columns that seem unrelated")
    lines += [f"  key: {', '.join(sorted(key))}" for key in layout.keys(table)[:1] if key <= names]
    for link in layout.links[schema.name]:
        if link.to in tables and all(own in names and policy.can_read(link.to, other) for own, other in link.pairs):
            on = " AND ".join(f"{own} = {link.to}.{other}" for own, other in link.pairs)
            lines.append(f"  many-to-one: {on}" + f", on the row that held on {link.as_of}" * bool(link.as_of))
    for rule in layout.existences(table)[:1]:
        days = [name for name in (rule.snapshot, *(rule.valid or ())) if name in names]
        lines += [f"  only today's rows are read, unless you test {', '.join(filter(None, days))}"] if days else []
    covers = tuple((Aspect.FIELDS, f"{schema.name}.{name}") for name in sorted(names))
    text = "\n".join(lines)
    return Part(section=Section.SCHEMA, id=schema.name, text=text, importance=importance, is_data=True, covers=covers)


def profile_parts(bench: Bench, tables: Sequence[str]) -> Iterator[Part]:
    profiles = profiles_for(bench.view.source, bench.policy, tables)
    for place, name in enumerate(tables):
        if profile := profiles.get(name):
            facts = [f"{profile.row_count} rows"] * (profile.row_count is not None)
            facts += [f"data through {profile.latest_date}"] * bool(profile.latest_date)
            facts += [f"volume unusually {profile.unusual_volume}"] * bool(profile.unusual_volume)
            lines = [
                f"{name}: {', '.join(facts)}",
                *(_samples(bench, profile) if bench.view.source.model_sees_values else ()),
            ]
            yield Part(
                section=Section.PROFILE,
                id=f"profile of {name}",
                text="\n".join(lines),
                importance=(65 if place < 3 else 30) - place,
                is_data=True,
                covers=((Aspect.FRESHNESS, name),),
            )


def _chosen(bench: Bench, table: Table, columns: Sequence[ColumnSchema], tables: Sequence[str]) -> list[ColumnSchema]:
    """In the table's own order. Of a wide table: what is called for, its keys, then what is nearest the question."""
    layout, name = bench.layout, table.full_name
    needed = {column for owner, column in bench.expected.columns if owner == name}
    joining = {own for link in layout.links[name] if link.to in tables for own, _other in link.pairs}
    joining |= {column for key in layout.keys(table) for column in key}
    dates = [column.name for column in table.columns if column.kind.is_time][:2]

    def worth(column: ColumnSchema) -> tuple[bool, bool, float]:
        nearness = _nearness(bench, f"{column.name} {column.description}") + 0.01 * (column.name in dates)
        return column.name in needed, column.name in joining, nearness

    kept = sorted(columns, key=worth, reverse=True)[: MOST_COLUMNS + len(needed)]
    return [column for column in columns if column in kept]


def _nearness(bench: Bench, text: str) -> float:
    terms = set(terms_of(text))
    return len(terms.intersection(terms_of(bench.task.question))) / math.sqrt(len(terms) + 1)


def _column(bench: Bench, table: Table, column: ColumnSchema) -> str:
    notes = [_brief(column.description), column.unit and f"in {column.unit}"]
    datasets = {dataset.name for dataset in bench.layout.datasets[table.full_name]}
    for dimension in bench.view.definitions.dimensions if datasets else ():
        if dimension.dataset in datasets and dimension.sql == column.name:
            notes += [
                dimension.label * (not column.description),
                (dimension.stored_as and f"as {dimension.stored_as}") or "",
            ]
            codes = [
                f"{code}={names[0]}" for code, names in dimension.values.items() if names and isinstance(code, int)
            ]
            notes += [_brief(", ".join(codes))] if bench.view.source.model_sees_values else []
    notes += ["masked: only to display"] if bench.policy.is_masked(table.full_name, column.name) else []
    return f"  {column.name} {column.type[:30]} {'; '.join(filter(None, notes))}".rstrip()


def _samples(bench: Bench, profile: Profile) -> Iterator[str]:
    listed = [(name, column) for name, column in profile.columns.items() if column.top and column.low is None]
    for name, column in sorted(listed, key=lambda pair: -_nearness(bench, pair[0]))[:_MOST_SAMPLED]:
        values = [value for value, _share in column.top[:_MOST_SAMPLES] if len(value) <= 40]
        yield f"  {name}: {json.dumps(values, ensure_ascii=False)}"


def _brief(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_NOTE]
