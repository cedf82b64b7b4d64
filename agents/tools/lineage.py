"""Tools that say where a table's columns come from and go, and whose it is."""

from agents.tools.arguments import ColumnName, Down, InSource, TableName, Up
from agents.tools.registry import Scope, ToolContext, tool
from agents.tools.schemas import open_source
from metadata.lineage.sight import Sight, TableCard
from metadata.lineage.tracing import Trace, trace


def sight_of(context: ToolContext, source: str) -> Sight:
    return Sight(context.user, open_source(context, source))


@tool(Scope.METADATA)
def get_field_lineage(
    context: ToolContext, source: InSource, table: TableName, column: ColumnName = "", up: Up = 1, down: Down = 1
) -> Trace:
    """What feeds a column or a whole table and what it feeds, with the expressions and filters on the way."""
    return trace(sight_of(context, source), table, column, up=up, down=down)


@tool(Scope.METADATA)
def get_table_owner(context: ToolContext, source: InSource, table: TableName) -> TableCard:
    """Whom to ask about a table, its layer, and whether it is restricted for the user."""
    sight = sight_of(context, source)
    return sight.cards([sight.place(table)[0]])[0]
