"""The two shapes that aggregate nothing: a dimension's values, and the rows behind a figure."""

from dataclasses import replace

from sqlglot import exp

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler import nodes
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Leaf
from metrics.compiler.days.windows import Window
from metrics.compiler.model import SemanticModel
from metrics.compiler.outputs import dimension_output
from metrics.compiler.plan import Fact
from metrics.compiler.sql.conditions import dimensions_of, passes
from metrics.compiler.sql.facts import rows_of
from metrics.compiler.sql.scans import Scan, Statement
from metrics.figures import Output
from metrics.query import MetricQuery

Listing = tuple[exp.Select, tuple[Output, ...]]
MOST_DETAIL_DIMENSIONS = 12


def list_values(
    request: MetricQuery, behind: tuple[Leaf, Window] | None, statement: Statement, visibility: Visibility
) -> Listing:
    """The values that the dimensions have; with a measure, only among its rows."""
    model, names = statement.model, nodes.Names()
    if behind:
        scan, where = _rows_behind(*behind, request, statement)
    else:
        scan = Scan(statement, _nearest_dataset(request, model))
        where = [passes(test, scan) for test in request.filters]
    outputs = tuple(dimension_output(name, scan.dataset, model, names) for name in request.group_by)
    columns = [nodes.named(scan.dimension(name), key.name) for name, key in zip(request.group_by, outputs, strict=True)]
    clear = [visibility.is_clear(model.place(scan.dataset, name)) for name in request.group_by]
    if all(clear):
        where.append(nodes.any_of(nodes.not_null(scan.dimension(name)) for name in request.group_by))
    # Telling masked values apart, or sorting them, would show something of what they hide.
    query = scan.select(columns, where, groups=len(columns) if all(clear) else 0)
    order = [nodes.ascending(nodes.column(None, key.name)) for key, shown in zip(outputs, clear, strict=True) if shown]
    return nodes.ordered(query, order), outputs


def list_details(
    request: MetricQuery, leaf: Leaf, window: Window, statement: Statement, visibility: Visibility
) -> Listing:
    """Each row's key, time, dimensions and amounts, the latest first. What the asker may not read is left out."""
    model, names = statement.model, nodes.Names()
    scan, where = _rows_behind(leaf, window, request, statement)
    columns: dict[Output, exp.Expr] = {}
    order: dict[str, exp.Ordered] = {}
    shown: set[exp.Expr] = set()
    for name in _detail_dimensions(request, leaf, model, visibility):
        output = replace(dimension_output(name, leaf.dataset, model, names), role="detail")
        columns[output] = scan.dimension(name)
        if name == leaf.choice.caliber.time:
            order[output.name] = nodes.by_size(nodes.column(None, output.name))
        shown.add(model.place(leaf.dataset, name).tree)
    key = [model.stored(leaf.dataset, name) for name in model.definitions.dataset[leaf.dataset].key]
    amounts = [model.stored(owner, column.name) for call in leaf.aggregate.calls for owner, column in call.sql.columns]
    for fragment in dict.fromkeys(key + amounts):
        if fragment.tree not in shown and visibility.can_show(fragment):
            output = Output(names.take(fragment.tree.name), fragment.tree.name, "detail", fragment.kind)
            columns[output] = scan.use(fragment)
            if fragment in key and visibility.is_clear(fragment):
                order[output.name] = nodes.ascending(nodes.column(None, output.name))
    if not columns:
        raise refuse(Code.UNANSWERABLE, _("The rows behind {metric} have nothing to show.").format(metric=leaf.label))
    query = scan.select((nodes.named(value, output.name) for output, value in columns.items()), where)
    return nodes.ordered(query, list(order.values())), tuple(columns)


def _rows_behind(leaf: Leaf, window: Window, request: MetricQuery, statement: Statement) -> tuple[Scan, list[exp.Expr]]:
    scan = Scan(statement, leaf.dataset, over=leaf.choice.caliber.time if leaf.is_balance else None)
    fact = Fact(leaf.dataset, leaf.filter, leaf.choice.caliber.time, window, "current")
    return scan, rows_of(fact, request.filters, scan)


def _detail_dimensions(request: MetricQuery, leaf: Leaf, model: SemanticModel, visibility: Visibility) -> list[str]:
    """The time, then the dimensions that were asked for; failing those, the nearest that the asker may read."""
    time = [leaf.choice.caliber.time] if leaf.choice.caliber.time else []
    if request.group_by:
        return list(dict.fromkeys([*time, *request.group_by]))
    others = [name for name in model.dimensions_from(leaf.dataset) if name not in time]
    return time + [name for name in others if visibility.can_list(leaf.dataset, name)][:MOST_DETAIL_DIMENSIONS]


def _nearest_dataset(request: MetricQuery, model: SemanticModel) -> str:
    """Of the datasets that reach all the dimensions concerned, the one that needs the fewest joins."""
    names = [*request.group_by, *(name for test in request.filters for name in dimensions_of(test, model))]
    dimensions = [model.dimension(name) for name in names]
    costs = {}
    for dataset in (dimensions[0].dataset, *model.definitions.dataset):
        places = [model.joins.place(dataset, dimension) for dimension in dimensions]
        if all(places):
            costs[dataset] = len({step.join.to for place in places if place for step in place.path})
    return min(costs, key=costs.__getitem__, default=dimensions[0].dataset)
