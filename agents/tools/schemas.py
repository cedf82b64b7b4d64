"""Tools that find tables and say what they and the calibers are. They show only what the user may see."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from agents.retrieval import Kind, search
from agents.tools.arguments import AnySource, InSource
from agents.tools.registry import Scope, ToolContext, tool
from metadata.access.grants import policy_for, visible_sources
from metadata.catalog import Table
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.models import Source
from metadata.notes import columns_of
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metadata.snapshots import catalog_of
from metrics.compiler.directory import ListedMetric
from metrics.definitions import Caliber, Level
from metrics.querying import list_metrics

Words = Annotated[str, Field(description="A business question or a few keywords, in Chinese or English.")]
MostTables = Annotated[int, Field(ge=1, le=100, description="The most tables to give.")]
Tables = Annotated[list[str], Field(max_length=100, description="Names of tables, as list_tables gives them.")]
Metrics = Annotated[list[str], Field(max_length=100, description="Names of metrics, as list_metrics gives them.")]


class FoundTable(Frozen):
    source: str
    table: str


class ColumnSchema(Frozen):
    name: str
    type: str
    description: str = ""
    unit: str = ""
    is_masked: bool = False


class TableSchema(Frozen):
    name: str
    description: str = ""
    layer: str = ""
    columns: tuple[ColumnSchema, ...]
    dialect: str
    snapshot_version: int


class ReachedDimension(Frozen):
    name: str
    names: tuple[str, ...]
    type: str


class CaliberDefinition(Frozen):
    id: str
    label: str
    level: Level
    unit: str
    caliber: Caliber
    dimensions: tuple[ReachedDimension, ...]


def open_source(context: ToolContext, name: str) -> Source:
    sources = {source.name: source for source in visible_sources(context.user)}
    if name not in sources:
        message = _("No source named {name} is open to you.").format(name=name)
        raise refuse(Code.NOT_FOUND, message, did_you_mean(name, sources))
    return context.release.zoned(sources[name])


def metrics_in(context: ToolContext, source: Source) -> list[ListedMetric]:
    definitions = context.release.definitions.get(source.name)
    return list_metrics(definitions, source, context.user, context.today or source.today()) if definitions else []


def unknown_metric(name: str, listing: list[ListedMetric]) -> Refusal:
    """A caller often gives what people call a metric, which is nothing like its name."""
    metrics = [each.metric for each in listing]
    called = [metric.name for metric in metrics if name.casefold() in map(str.casefold, metric.names)]
    near = did_you_mean(called[0], called) if called else did_you_mean(name, (metric.name for metric in metrics))
    return refuse(Code.NOT_FOUND, _("There is no metric named {name}.").format(name=name), near)


@tool(Scope.METADATA)
def search_table_by_business(
    context: ToolContext, text: Words, source: AnySource = None, limit: MostTables = 10
) -> list[FoundTable]:
    """The tables that a business question or a few keywords are about, best first."""
    hits = search(
        context.user, source, text, kinds=[Kind.TABLE], limit=limit, gateway=context.gateway, release=context.release
    )
    return [FoundTable(source=hit.source, table=hit.name) for hit in hits]


@tool(Scope.METADATA)
def get_table_schema(context: ToolContext, source: InSource, tables: Tables) -> list[TableSchema]:
    """The columns of these tables, with their types and what the owners have noted about them."""
    found = open_source(context, source)
    catalog, policy = catalog_of(found), policy_for(context.user, found)
    known: list[Table] = []
    for name in tables:
        if (table := catalog.table(name)) is None or not policy.can_read(table.full_name):
            near = did_you_mean(name, filter(policy.can_read, (each.full_name for each in catalog.tables)))
            raise refuse(Code.NOT_FOUND, _("No table named {name} is open to you.").format(name=name), near)
        known.append(table)
    names = [table.full_name for table in known]
    notes = {row.name: row for row in found.tables.filter(name__in=names)}
    noted: dict[tuple[str, str], tuple[str, str]] = defaultdict(lambda: ("", ""))
    described = columns_of(found).filter(table__name__in=names).exclude(description="", unit="")
    noted.update({row[:2]: row[2:] for row in described.values_list("table__name", "name", "description", "unit")})

    def columns(table: Table) -> Iterator[ColumnSchema]:
        for column in table.columns:
            if policy.can_read(table.full_name, column.name):
                description, unit = noted[table.full_name, column.name]
                yield ColumnSchema(
                    name=column.name,
                    type=column.native_type or column.kind,
                    description=description or column.comment,
                    unit=unit,
                    is_masked=policy.is_masked(table.full_name, column.name),
                )

    return [
        TableSchema(
            name=table.full_name,
            description=notes[table.full_name].description or table.comment,
            layer=notes[table.full_name].layer,
            columns=tuple(columns(table)),
            dialect=catalog.engine.dialect,
            snapshot_version=catalog.version,
        )
        for table in known
    ]


@tool(Scope.METADATA)
def get_metric_definition(context: ToolContext, source: InSource, metrics: Metrics) -> list[CaliberDefinition]:
    """The calibers in force for these metrics: each one's level, definition, formula, filter and dimensions."""
    listing = metrics_in(context, open_source(context, source))
    by_name = {listed.metric.name: listed for listed in listing}
    for name in (name for name in metrics if name not in by_name):
        raise unknown_metric(name, listing)
    return [
        CaliberDefinition(
            id=f"{metric.name}:{each.caliber.name}",
            label=metric.label_of(each.caliber),
            level=each.caliber.level,
            unit=metric.unit,
            caliber=each.caliber,
            dimensions=tuple(ReachedDimension.model_validate(one, from_attributes=True) for one in each.dimensions),
        )
        for metric, calibers in ((by_name[name].metric, by_name[name].calibers) for name in dict.fromkeys(metrics))
        for each in calibers
    ]
