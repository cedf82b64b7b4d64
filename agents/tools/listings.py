"""Tools that list what a user may ask about."""

from agents.source_view import views_for
from agents.tools.arguments import AnySource, Containing
from agents.tools.registry import Scope, ToolContext, tool
from metadata.frozen import Frozen
from metadata.snapshots import catalog_of


class TableLine(Frozen):
    source: str
    table: str
    layer: str
    description: str


class MetricLine(Frozen):
    source: str
    metric: str
    names: tuple[str, ...]
    unit: str
    calibers: tuple[str, ...]


@tool(Scope.METADATA)
def list_tables(context: ToolContext, source: AnySource = None, containing: Containing = "") -> list[TableLine]:
    """The tables that you may read, with their sources, layers and descriptions.

    To find the tables for a business question, search_table_by_business is better.
    """
    lines = []
    for view in views_for(context.user, context.release, source, unpublished=True):
        notes = {row[0]: row[1:] for row in view.source.tables.values_list("name", "layer", "description")}
        for table in catalog_of(view.source).tables:
            layer, noted = notes.get(table.full_name, ("", ""))
            description = noted or table.comment
            if _holds(containing, table.full_name, description) and view.policy.can_read(table.full_name):
                lines.append(TableLine(source=view.name, table=table.full_name, layer=layer, description=description))
    return sorted(lines, key=lambda line: (line.source, line.table))


@tool(Scope.METADATA)
def list_metrics(context: ToolContext, source: AnySource = None, containing: Containing = "") -> list[MetricLine]:
    """The governed metrics that you may ask for, with what people call them and their calibers (口径) in force.

    A caliber is one approved way to compute a metric. get_metric_definition gives each in full, with its dimensions.
    """
    lines = (
        MetricLine(
            source=view.name,
            metric=listed.metric.name,
            names=listed.metric.names,
            unit=listed.metric.unit,
            calibers=tuple(each.caliber.name for each in listed.calibers),
        )
        for view in views_for(context.user, context.release, source, context.today)
        for listed in view.metrics
    )
    return [line for line in lines if _holds(containing, line.metric, *line.names)]


def _holds(wanted: str, *texts: str) -> bool:
    return any(wanted.casefold() in text.casefold() for text in texts)
