"""Settles calibers, values and days by the compiler's own rules, so that the model has none of them to guess."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from agents.exploring.dating import date_totals
from agents.exploring.expectations import Demand, Expectations, Formula, Member, Split, Total
from agents.exploring.layout import Layout
from agents.exploring.reading.figures import peeled
from agents.exploring.reading.flow import conjuncts
from agents.exploring.settling import Settled, settle
from agents.exploring.state import Task
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.admitting.admission import admit
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Calculation, Calculations, Leaf
from metrics.compiler.context import Context
from metrics.compiler.nodes import clone
from metrics.compiler.sql.conditions import dimensions_of, passes
from metrics.compiler.sql.scans import Scan, Statement
from metrics.formulas import Operand
from metrics.query import Filter
from metrics.reading.context import ReadingContext
from metrics.wording import describe_filter


def align(task: Task, layout: Layout, context: Context, reading: ReadingContext) -> Expectations:
    """Whatever the compiler would decline, such as a split that multiplies rows, is declined here too."""
    model, settled = layout.model, settle(task, reading)
    request, visibility = settled.request, Visibility(model, context.policy)
    calculations = Calculations(request, model, context.asker, context.today)
    admit(request, calculations.leaves, model, visibility)
    totals = {leaf: tuple(_totals(leaf, layout, settled)) for leaf in calculations.leaves}
    dated = date_totals(settled, totals, layout, context)
    splits = [Split(model.dimension(name).label, tuple(_places(name, layout, visibility))) for name in request.group_by]
    return Expectations(
        recognition=task.recognition,
        in_force=request,
        today=context.today,
        choices=calculations.choices,
        formulas=tuple(Formula(each.choice, _expression(each, layout)) for each in calculations.measures),
        totals=tuple(total for found in totals.values() for total in found),
        demands=(*_value_demands(request.filters, layout, context), *dated.demands),
        splits=tuple(splits),
        mentioned=frozenset(_mentioned(task, layout)),
        periods=dated.periods,
        is_compared=bool(request.comparison or task.recognition.cued("versus", "apart", "growth")),
        kept=task.earlier.readings if task.earlier and not task.recognition.cued("remove", "instead") else (),
        earlier_numbers=frozenset(re.findall(r"\d+", task.earlier.sql if task.earlier else "")),
        notes=dated.notes,
    )


def _totals(leaf: Leaf, layout: Layout, settled: Settled) -> Iterator[Total]:
    caliber = leaf.choice.caliber
    if leaf.is_running or not caliber.additive:
        message = _("{metric} can be given only by its own definition, not in an exploratory query.")
        raise refuse(Code.UNANSWERABLE, message.format(metric=leaf.label), _("Ask for it in a simpler question."))
    filters = conjuncts(layout.over_tables(caliber.filter, leaf.dataset)) if caliber.filter else []
    table = layout.model.table(leaf.dataset).full_name
    total = Total(leaf.choice, table, exp.Null(), (), leaf.choice.metric.name in settled.nouns)
    for call in _expression(leaf, layout).find_all(exp.AggFunc):
        yield replace(total, call=call, filters=(*filters, *peeled(call)[1]))


def _expression(calculation: Calculation, layout: Layout) -> exp.Expr:
    if isinstance(calculation, Leaf):
        tree = layout.over_tables(calculation.choice.caliber.aggregate or "", calculation.dataset)
        for call in tree.find_all(exp.AggFunc):
            call.meta["table"] = layout.model.table(calculation.dataset).full_name
        return tree

    def operand(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Column):
            return None
        return exp.Paren(this=_expression(calculation.operands[Operand.of(node)], layout))

    return clone(calculation.formula, operand)


def _value_demands(filters: Sequence[Filter], layout: Layout, context: Context) -> Iterator[Demand]:
    """Values of one dimension are alternatives. Everything else has to hold by itself."""
    families: dict[object, list[Member]] = {}
    for position, condition in enumerate(filters):
        family = frozenset(dimensions_of(condition, layout.model)) if condition.op == "in" else position
        member = Member(describe_filter(condition, layout.model.definitions), _options(condition, layout, context))
        families.setdefault(family, []).append(member)
    return (Demand(tuple(members)) for members in families.values())


def _options(condition: Filter, layout: Layout, context: Context) -> tuple[exp.Expr, ...]:
    model = layout.model
    dimensions = [model.dimension(name) for name in dimensions_of(condition, model)]
    reaching = [name for name in model.definitions.dataset if all(model.joins.place(name, d) for d in dimensions)]
    own = [name for d in dimensions for name in (d.dataset, *d.also) if name in reaching]
    options: list[exp.Expr] = []
    for dataset in dict.fromkeys(own or reaching):
        for dimension in dimensions if not options else ():
            Visibility(model, context.policy).require_dimension(dataset, dimension.name)
        options.append(layout.over_tables(passes(condition, Scan(Statement(model, context.today), dataset)), dataset))
    if not options:
        message = _("No table's rows can be limited to {filter}.")
        raise refuse(Code.UNANSWERABLE, message.format(filter=describe_filter(condition, model.definitions)))
    return tuple(option for option in options if layout.is_readable(option, context.policy))


def _places(name: str, layout: Layout, visibility: Visibility) -> Iterator[exp.Expr]:
    dimension = layout.model.dimension(name)
    visibility.require_dimension(dimension.dataset, name)
    for dataset, sql in {dimension.dataset: dimension.sql, **dimension.also}.items():
        yield layout.over_tables(sql, dataset)


def _mentioned(task: Task, layout: Layout) -> Iterator[tuple[str, str]]:
    for dimension in (layout.model.dimension(name) for said in task.recognition.dimensions for name in said.meanings):
        for dataset, sql in {dimension.dataset: dimension.sql, **dimension.also}.items():
            yield from ((column.table, column.name) for column in layout.over_tables(sql, dataset).find_all(exp.Column))
