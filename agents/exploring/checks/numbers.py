"""Arithmetic that runs without an error and gives the wrong number."""

from decimal import Decimal

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault
from agents.exploring.reading.arithmetic import is_additive
from agents.exploring.reading.flow import Block, bare, cell_of, cells
from agents.exploring.reading.logic import key_of, number_in, shuts_out_null
from metadata.catalog import Engine, Kind
from metadata.language import gettext as _
from metadata.problems import Problem

# The kinds of operand with which each engine divides without cutting digits off.
_DIVIDES_TRULY = {
    Engine.SQLITE: {Kind.FLOAT},
    Engine.POSTGRESQL: {Kind.FLOAT, Kind.DECIMAL},
    Engine.MYSQL: {Kind.FLOAT},
    Engine.CLICKHOUSE: {Kind.FLOAT},
}


def compute_soundly(draft: Draft) -> Findings:
    engine = draft.layout.catalog.engine
    for node in (node for expression in draft.flow.expressions for node in expression.walk()):
        if isinstance(node, exp.Div) and engine in _DIVIDES_TRULY and _is_ratio(node) and not _is_real(node, engine):
            yield _unsound("This division loses digits. Cast its numerator to a floating-point type, such as DOUBLE.")
        if isinstance(node, exp.Sum | exp.Avg) and isinstance(node.this, exp.Distinct):
            yield _unsound("DISTINCT inside SUM or AVG drops equal values of different rows.")
        if isinstance(node, exp.Sum) and "block" in node.meta and not is_additive(node.this):
            yield _unsound("Distinct counts, averages and ratios of groups do not add up. Compute from the rows.")
        if isinstance(node, exp.EQ | exp.NEQ) and any(isinstance(side, exp.Null) for side in node.iter_expressions()):
            yield _unsound("A comparison with NULL is never true. Use IS NULL.")
        if isinstance(node, exp.In) and isinstance(node.parent, exp.Not) and _may_hold_null(node, draft):
            yield _unsound("NOT IN gives no rows once its subquery holds a NULL. Use NOT EXISTS.")
    for block in draft.flow.blocks.values():
        if block.is_aggregated and any(_is_ungrouped(output, block, draft) for _name, output in block.outputs):
            yield _unsound("A selected column is neither aggregated nor in GROUP BY.")
        if len(block.groups) < len(_group_parts(block)):
            yield _unsound("Use a plain GROUP BY: subtotal rows cannot be told from the NULL group.")
    for unit in draft.flow.units.values():
        union = unit.blocks[0].node.find_ancestor(exp.SetOperation) if len(unit.blocks) > 1 else None
        if isinstance(union, exp.Union) and union.args.get("distinct") and _is_added_up(unit.id, draft):
            yield _unsound("UNION drops equal rows before they are added up. Use UNION ALL.")


def scale_nothing(draft: Draft) -> Findings:
    """A caliber's figure is shown as it is, and any rate as a fraction."""
    expected = draft.expected
    days = (
        {Decimal(period.days) for period in expected.periods}
        if expected.recognition.cued("daily_average", "average")
        else set()
    )
    said = {Decimal(str(number.value)) for number in expected.recognition.numbers}
    given = {
        Decimal(n.name) for each in expected.formulas for n in each.expression.find_all(exp.Literal) if n.is_number
    }
    allowed = {Decimal(0), Decimal(1), *days, *given, *said, *(1 + sign * n for n in said for sign in (1, -1))}
    for node in (node for output in draft.flow.shown for node in output.find_all(exp.Mul, exp.Div, exp.Add, exp.Sub)):
        for own, other in ((node.left, node.right), (node.right, node.left)):
            number = number_in(own) if other.find(exp.AggFunc) else None
            if number is not None and number not in allowed and (expected.totals or number == 100):
                by_days = f" The period has {max(days)} days." if days else ""
                yield _unsound(f"Nothing in the question calls for {number}. Give rates as fractions.{by_days}")


def _is_ratio(division: exp.Div) -> bool:
    """Dividing a stored column by a constant is left alone: that is how bands are made."""
    return bool(division.find(exp.AggFunc) or division.expression.find(exp.Column))


def _is_real(node: exp.Expr, engine: Engine) -> bool:
    if isinstance(node, exp.Cast):
        is_decimal = engine is Engine.POSTGRESQL and node.to.is_type(*exp.DataType.REAL_TYPES)
        return is_decimal or node.to.is_type(*exp.DataType.FLOAT_TYPES)
    if isinstance(node, exp.Literal):
        return node.is_number and not node.is_int and engine is not Engine.MYSQL
    if isinstance(node, exp.Column):
        return node.meta["kind"] in _DIVIDES_TRULY[engine]
    if isinstance(node, exp.Count | exp.Predicate):
        return False
    is_float = isinstance(node, exp.Avg) and engine is not Engine.MYSQL
    is_float |= isinstance(node, exp.Anonymous) and node.name.casefold() in ("tofloat64", "julianday")
    return is_float or any(_is_real(child, engine) for child in node.iter_expressions())


def _may_hold_null(test: exp.In, draft: Draft) -> bool:
    query = test.args.get("query")
    if query is None or not isinstance(column := bare(query.expressions[0]), exp.Column):
        return False
    table = draft.layout.catalog.table(column.table)
    known = table.column(column.name) if table else None
    if not (table and known and known.nullable) or any(column.name in key for key in draft.layout.keys(table)):
        return False
    tests = [each.condition for each in draft.flow.blocks[query.meta["blocks"][0]].tests if each.matched is None]
    return not shuts_out_null(tests, column)


def _is_ungrouped(output: exp.Expr, block: Block, draft: Draft) -> bool:
    """SQLite, and MySQL in some modes, show such a column from any one row."""
    groups, grouped = set(map(key_of, block.groups)), {cell_of(group) for group in block.groups}
    whole = {
        unit.id
        for unit in block.units
        if unit.table and any({(unit.id, name) for name in key} <= grouped for key in draft.layout.keys(unit.table))
    }

    def is_loose(node: exp.Expr) -> bool:
        if key_of(node) in groups or node.meta.get("block") == block.id or "blocks" in node.meta:
            return False
        if cell := cell_of(node):
            return any(unit.id == cell[0] for unit in block.units) and cell[0] not in whole
        return is_loose(node.this) if isinstance(node, exp.Filter) else any(map(is_loose, node.iter_expressions()))

    return is_loose(output)


def _group_parts(block: Block) -> list[object]:
    group = block.node.args.get("group")
    extras = [key for key in ("rollup", "cube", "grouping_sets", "totals") if group and group.args.get(key)]
    return [*block.groups, *extras, *(group.find_all(exp.Rollup, exp.Cube, exp.GroupingSets) if group else ())]


def _is_added_up(unit: int, draft: Draft) -> bool:
    sums = (f.argument for f in draft.figures if isinstance(f.call, exp.Sum | exp.Avg) and f.argument)
    return any(owner == unit for argument in sums for owner, _name in cells(argument))


def _unsound(fix: str) -> Problem:
    return fault("arithmetic", _("The query's arithmetic would give a wrong number."), fix)
