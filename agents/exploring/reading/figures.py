"""The figures that a query computes, each with the rows that go into it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from sqlglot import exp

from agents.exploring.reading.flow import Block, Flow, Unit, bare, cells, conjuncts, own_aggregates
from agents.exploring.reading.logic import COMPARISONS, constant


@dataclass(frozen=True, eq=False)
class Figure:
    """An aggregate call or, with no `call`, the rows of a block themselves."""

    block: Block
    call: exp.Expr | None
    argument: exp.Expr | None  # None where rows are counted
    own_conditions: tuple[exp.Expr, ...]  # from its CASE or FILTER
    conditions: tuple[exp.Expr, ...]  # all that hold for its rows
    is_shown: bool  # the result is computed from it
    is_divisor: bool  # by dividing by it

    @property
    def is_distinct(self) -> bool:
        return self.call is not None and isinstance(self.call.this, exp.Distinct)

    @property
    def units(self) -> list[Unit]:
        """The stored tables that its conditions can be about."""
        own, block = list(_stored(self.block)), self.block
        while block.reader:
            block = block.reader
            own += (unit for unit in block.units if unit.table)
        return own

    def variants(self, condition: exp.Expr) -> Iterator[exp.Expr]:
        """A condition over tables, as it reads for each way to take them from this figure's units."""
        names = list({column.table for column in condition.find_all(exp.Column)})
        choices = ([unit for unit in self.units if unit.table and unit.table.full_name == name] for name in names)
        for units in product(*choices):
            bound = condition.copy()
            for column in bound.find_all(exp.Column):
                column.set("db", exp.to_identifier(str(units[names.index(column.table)].id)))
            yield bound


def figures_of(flow: Flow) -> list[Figure]:
    figures = []
    for block in flow.blocks.values():
        seen = set()
        for call in (call for expression in block.expressions for call in own_aggregates(expression, block)):
            if (whole := _with_filter(call)) not in seen:
                seen.add(whole)
                uses = [use for out in flow.shown for use in own_aggregates(out, block) if _with_filter(use) == whole]
                argument, own = peeled(call)
                holding = _holding(block, own, argument)
                figures.append(Figure(block, call, argument, own, holding, bool(uses), any(map(_divides, uses))))
        is_listed = block in flow.roots and not any("block" in node.meta for out in flow.shown for node in out.walk())
        figures.append(Figure(block, None, None, (), _holding(block, (), None), is_listed, is_divisor=False))
    return figures


def peeled(call: exp.Expr) -> tuple[exp.Expr | None, tuple[exp.Expr, ...]]:
    """SUM(CASE WHEN c THEN x END) is the sum of x over the rows where c holds."""
    whole = _with_filter(call)
    conditions = conjuncts(whole.expression.this) if isinstance(whole, exp.Filter) else []
    argument = call.this
    if isinstance(argument, exp.Distinct):
        argument = argument.expressions[0] if len(argument.expressions) == 1 else exp.Tuple(**argument.copy().args)
    if isinstance(call, exp.CountIf):
        return None, (*conditions, *conjuncts(argument))
    while argument is not None and (branch := _only_branch(bare(argument), adds=isinstance(call, exp.Sum))):
        conditions, argument = conditions + conjuncts(branch.this), branch.args["true"]
    if argument is None or argument.is_star or (isinstance(call, exp.Count) and constant(argument) is not None):
        return None, tuple(conditions)
    return None if isinstance(call, exp.Sum) and constant(argument) == "1" else argument, tuple(conditions)


def beneath(figure: Figure, figures: Sequence[Figure]) -> list[Figure]:
    """The figures of the subqueries that choose this one's rows."""
    nodes = [node for test in (*figure.conditions, *figure.block.having) for node in test.walk()]
    blocks = {each for node in nodes for each in node.meta.get("blocks", ())}
    blocks |= {inner.id for unit in figure.block.units for inner in unit.blocks}
    direct = [other for other in figures if other.block.id in blocks and other.block.id > figure.block.id]
    deeper = (beneath(other, figures) for other in direct if other.call is None)
    return [*direct, *(other for found in deeper for other in found)]


def _only_branch(node: exp.Expr, *, adds: bool) -> exp.Expr | None:
    if isinstance(node, exp.If):
        branch, otherwise = node, node.args.get("false")
    elif isinstance(node, exp.Case) and not node.this and len(node.args["ifs"]) == 1:
        branch, otherwise = node.args["ifs"][0], node.args.get("default")
    else:
        return None
    is_nothing = otherwise is None or isinstance(otherwise, exp.Null) or (adds and constant(otherwise) in ("0", "0.0"))
    return branch if is_nothing else None


def _with_filter(call: exp.Expr) -> exp.Expr:
    return call.parent if isinstance(call.parent, exp.Filter) and call.arg_key == "this" else call


def _divides(node: exp.Expr) -> bool:
    if node.parent is None:
        return False
    return (isinstance(node.parent, exp.Div) and node.arg_key == "expression") or _divides(node.parent)


def _holding(block: Block, own: Sequence[exp.Expr], argument: exp.Expr | None) -> tuple[exp.Expr, ...]:
    """An outer join's condition counts only where the row must have matched: otherwise it drops nothing."""
    conditions = [*own, *(test.condition for test in block.tests if test.matched is None)]
    present = {unit for unit, _name in cells(argument)} if argument else set()
    waiting = [test for test in block.tests if test.matched]
    while True:
        strict = (c for c in conditions if isinstance(c, (*COMPARISONS, exp.In, exp.Between, exp.Like)))
        present |= {unit for c in strict if not c.find(exp.Coalesce) for unit, _name in cells(c)}
        if not (matched := [test for test in waiting if present.intersection(test.matched or ())]):
            break
        conditions += (test.condition for test in matched)
        waiting = [test for test in waiting if test not in matched]
    return (*conditions, *block.having, *(_holding(block.reader, (), None) if block.reader else ()))


def _stored(block: Block) -> Iterator[Unit]:
    for unit in block.units:
        yield from [unit] if unit.table else (each for inner in unit.blocks for each in _stored(inner))
