"""Joins go by keys, count no row twice and lose no fact."""

from collections.abc import Iterable

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, Probe, fault
from agents.exploring.reading.figures import Figure
from agents.exploring.reading.flow import Block, Unit, bare, cells
from agents.exploring.reading.grain import Spread, equalities
from agents.exploring.reading.logic import shuts_out_null
from metadata.catalog import Table
from metadata.existence import column_of, select, stored_rows
from metadata.language import gettext as _
from metrics.compiler import nodes


def join_on_keys(draft: Draft) -> Findings:
    for test in draft.tests:
        if not isinstance(test, exp.EQ | exp.In):
            continue
        sides = [_column(side) for side in test.iter_expressions()]
        places = [(side.table, side.name) for side in sides if isinstance(side, exp.Column)]
        entities = {draft.layout.entity(place) for place in places}
        if len(entities - {None}) > 1:
            one, other = (".".join(place) for place in places[:2])
            message = _("The query joins {one} to {other}, which identify different things.")
            yield fault("join", message.format(one=one, other=other), "Use the joins that the schema lists.")


def count_rows_once(draft: Draft) -> Findings:
    for figure in draft.figures:
        if _minds_repeats(figure) and (spread := _spread_of(figure, draft)):
            subject = draft.layout.written(figure.call) if figure.call else "The result"
            message = _("A join in the query multiplies rows, which would inflate the figures.")
            fix = "Aggregate each table in its own subquery before joining, or filter with EXISTS."
            if spread.multiplied_by:
                yield fault(
                    "fan-out", message, f"{subject} repeats for each row of {_name(spread.multiplied_by)}. {fix}"
                )
            elif figure.call and figure.argument is None and spread.home.is_optional and not figure.own_conditions:
                yield from _counts_the_unmatched(figure, spread.home)
            for unit, columns in spread.unless_unique:
                if unit.table and not _holds_on_one_day(unit, unit.table, figure.block, draft):
                    problem = fault(
                        "fan-out", message, f"{_name([unit])} has several rows for one {min(columns)}. {fix}"
                    )
                    yield Probe(_repeats(unit.table, sorted(columns)), problem)


def keep_fact_rows(draft: Draft) -> Findings:
    """An inner join drops the facts whose parent is NULL, deleted or absent. They belong to the NULL group."""
    for figure in draft.figures:
        spread = _spread_of(figure, draft) if figure.call and figure.is_shown else None
        inner = [u for u in figure.block.units if u.table and not u.is_optional] if spread else []
        limited = _limited(figure.block, draft)
        for child, parent in ((c.table, p.table) for c in inner for p in inner if c.table and p.table and p is not c):
            is_carried = (
                spread and spread.home.table and child.full_name in draft.layout.reach(spread.home.table.full_name)
            )
            if is_carried and limited.isdisjoint(draft.layout.reach(parent.full_name)):
                links = (link for link in draft.layout.links[child.full_name] if link.to == parent.full_name)
                for link in (link for link in links if (child.full_name, link.pairs[0][0]) in draft.places):
                    message = _("A join in the query drops the rows of {table} that have no match.")
                    problem = fault("join", message.format(table=child.full_name), f"Use LEFT JOIN {parent.full_name}.")
                    yield Probe(_orphans(child, parent, link.pairs), problem)


def _minds_repeats(figure: Figure) -> bool:
    if figure.call is None:
        windows = (w for _name, output in figure.block.outputs for w in output.find_all(exp.Window))
        return not figure.block.is_aggregated and any(isinstance(window.this, exp.Sum | exp.Avg) for window in windows)
    return not figure.is_distinct and not isinstance(figure.call, exp.Min | exp.Max | exp.AnyValue)


def _spread_of(figure: Figure, draft: Draft) -> Spread | None:
    """The best case among the units whose values it takes."""
    taken = (
        [figure.argument] if figure.call else [w.this for _n, o in figure.block.outputs for w in o.find_all(exp.Window)]
    )
    owners = {unit for node in taken if node for unit, _name in cells(node)}
    found = draft.spreads[figure.block.id]
    return next((spread for spread in found if spread.home.id in owners), found[0] if found else None)


def _counts_the_unmatched(figure: Figure, home: Unit) -> Findings:
    if not any(unit == home.id for condition in figure.conditions for unit, _name in cells(condition)):
        message = _("The query counts a row even where a join found none.")
        yield fault("join", message, f"After a LEFT JOIN, count a key column of {_name([home])}, not *.")


def _holds_on_one_day(unit: Unit, table: Table, block: Block, draft: Draft) -> bool:
    tested = {name.casefold() for test in block.tests for owner, name in cells(test.condition) if owner == unit.id}
    return any(rule.valid and {n.casefold() for n in rule.valid} <= tested for rule in draft.layout.existences(table))


def _limited(block: Block, draft: Draft) -> set[str]:
    """The tables that the block filters, so that a fact with no row in them is dropped on purpose."""
    joins = {id(other.parent) for _cell, other in equalities(block) if cells(other)}
    tests = [test.condition for test in block.tests if id(test.condition) not in joins and test.matched is None]
    columns = ((test, column) for test in tests for column in test.find_all(exp.Column))
    return {c.table for test, c in columns if shuts_out_null([test], c) or not test.find(exp.Null, exp.Coalesce)}


def _column(side: exp.Expr) -> exp.Expr:
    return bare(side.expressions[0]) if "blocks" in side.meta else bare(side)


def _name(units: Iterable[Unit]) -> str:
    return ", ".join(unit.table.full_name if unit.table else "a subquery" for unit in units)


def _repeats(table: Table, columns: list[str]) -> exp.Select:
    query = select([nodes.number(1)], stored_rows(table), [nodes.not_null(column_of(table, name)) for name in columns])
    query = query.group_by(*(column_of(table, name) for name in columns))
    return nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(1)))


def _orphans(child: Table, parent: Table, pairs: tuple[tuple[str, str], ...]) -> exp.Select:
    on = [exp.EQ(this=column_of(child, own, "c"), expression=column_of(parent, other, "p")) for own, other in pairs]
    query = select([nodes.number(1)], stored_rows(child, "c"), [nodes.is_null(column_of(parent, pairs[0][1], "p"))])
    query.set("joins", [nodes.left_join(stored_rows(parent, "p"), on)])
    return query
