"""Reads a query into blocks whose expressions are written in stored columns, whatever names stand between.

    WITH p AS (SELECT amount AS a FROM sales WHERE paid = 1) SELECT SUM(a) FROM p
    ->  one block over sales, with the condition 0.sales.paid = 1 and the output SUM(0.sales.amount)

The number tells apart two reads of one table. A subquery that only filters is merged into its reader; one that groups,
cuts or unites rows stays a block of its own, and is one unit in its reader's FROM.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from metadata.catalog import Catalog, Column, Table
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.compiler.nodes import clone

_MOST_NODES = 50_000  # writing names out can double an expression at each level
Fields = list[tuple[str, exp.Expr]]


@dataclass(eq=False)
class Unit:
    """One source of rows: a stored table, or the result of `blocks` (several for a union)."""

    id: int
    table: Table | None = None
    blocks: list["Block"] = field(default_factory=list)
    is_optional: bool = False  # on the outer side of a join


@dataclass(frozen=True, eq=False)
class Test:
    condition: exp.Expr
    matched: frozenset[int] | None = None  # from an outer join: it holds only in rows where these units are present


@dataclass(eq=False)
class Block:
    id: int
    node: exp.Select
    units: list[Unit] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    outputs: Fields = field(default_factory=list)
    groups: list[exp.Expr] = field(default_factory=list)
    having: list[exp.Expr] = field(default_factory=list)
    order: list[exp.Expr] = field(default_factory=list)
    is_aggregated: bool = False
    reader: "Block | None" = None  # the block in whose FROM it stands

    @property
    def expressions(self) -> list[exp.Expr]:
        tests = (test.condition for test in self.tests)
        return [*(output for _name, output in self.outputs), *tests, *self.groups, *self.having, *self.order]


@dataclass
class _Sight:
    """What names mean at one place."""

    ctes: dict[str, tuple[exp.CTE, "_Sight"]]
    outer: "_Sight | None" = None
    sources: list[tuple[str, Fields]] = field(default_factory=list)
    aliases: Fields = field(default_factory=list)

    def find(self, qualifier: str, name: str) -> exp.Expr:
        fields = [pair for alias, fields in self.sources if qualifier in ("", alias) for pair in fields]
        for known, meaning in fields if qualifier else [*fields, *self.aliases]:
            if known == name:
                return meaning
        if self.outer is None:
            raise _too_intricate()
        return self.outer.find(qualifier, name)


class Flow:
    """`sql` must have passed the guard, so that every name in it resolves."""

    def __init__(self, sql: str, catalog: Catalog) -> None:
        self.catalog = catalog
        self.blocks: dict[int, Block] = {}
        self.units: dict[int, Unit] = {}
        self._ids, self._size = count(), 0
        try:
            self.tree = parse_one(sql, catalog.engine.dialect)
            self.roots = self._query(self.tree, _Sight({}))
        except (SqlglotError, RecursionError):
            raise _too_intricate() from None

    @property
    def expressions(self) -> list[exp.Expr]:
        return [expression for block in self.blocks.values() for expression in block.expressions]

    @property
    def shown(self) -> list[exp.Expr]:
        return [output for root in self.roots for _name, output in root.outputs]

    def _query(self, node: exp.Expr, outer: _Sight) -> list[Block]:
        sight = _Sight(dict(outer.ctes), outer)
        for cte in node.ctes if isinstance(node, exp.Query) else ():
            sight.ctes[cte.alias.casefold()] = cte, _Sight(dict(sight.ctes))
        if isinstance(node, exp.Subquery):
            return self._query(node.this, sight)
        if isinstance(node, exp.SetOperation):
            return [*self._query(node.this, sight), *self._query(node.expression, sight)]
        if not isinstance(node, exp.Select):
            raise _too_intricate()
        return [self._select(node, sight)]

    def _select(self, node: exp.Select, sight: _Sight) -> Block:
        block = Block(next(self._ids), node)
        self.blocks[block.id] = block
        if source := node.args.get("from_"):
            block.tests += self._add_source(source.this, block, sight)
        for join in node.args.get("joins") or ():
            self._add_join(join, block, sight)
        for output in node.expressions:
            if isinstance(output, exp.Star | exp.Column) and output.is_star:
                table = output.text("table").casefold()
                block.outputs += [pair for alias, fields in sight.sources if table in ("", alias) for pair in fields]
            else:
                block.outputs.append((output.alias_or_name.casefold(), self._written(output.unalias(), block, sight)))
            sight.aliases = block.outputs
        for key in ("prewhere", "where", "qualify", "having"):
            if clause := node.args.get(key):
                conditions = conjuncts(self._written(clause.this, block, sight))
                block.having += conditions if key == "having" else []
                block.tests += map(Test, conditions if key != "having" else [])
        if group := node.args.get("group"):
            plain = [output for _name, output in block.outputs if not own_aggregates(output, block)]
            terms = [self._term(term, block, sight) for term in group.expressions]
            block.groups, block.is_aggregated = plain if group.args.get("all") else terms, True
        for ordered in order.expressions if (order := node.args.get("order")) else ():
            term = self._term(ordered.this, block, sight, aliases_first=True)
            block.order.append(exp.Ordered(this=term, desc=ordered.args.get("desc")))
        return block

    def _term(self, node: exp.Expr, block: Block, sight: _Sight, *, aliases_first: bool = False) -> exp.Expr:
        if node.is_int and 0 < int(node.name) <= len(block.outputs):
            return block.outputs[int(node.name) - 1][1].copy()
        is_bare = aliases_first and isinstance(node, exp.Column) and not node.table
        output = dict(block.outputs).get(node.name.casefold()) if is_bare else None
        return output.copy() if output else self._written(node, block, sight)

    def _add_join(self, join: exp.Join, block: Block, sight: _Sight) -> None:
        left = list(block.units)
        tests = self._add_source(join.this, block, sight)
        right, theirs = block.units[len(left) :], dict(sight.sources[-1][1])
        ours = dict(pair for _alias, fields in reversed(sight.sources[:-1]) for pair in fields)
        using = [name.name.casefold() for name in join.args.get("using") or ()]
        shared = [name for name in theirs if name in ours] if join.method == "NATURAL" else using
        on: list[exp.Expr] = [exp.EQ(this=ours[name].copy(), expression=theirs[name].copy()) for name in shared]
        on += conjuncts(self._written(join.args["on"], block, sight)) if join.args.get("on") else []
        if join.kind in ("SEMI", "ANTI") or join.side == "RIGHT":
            raise _too_intricate()
        for unit in {"LEFT": right, "FULL": block.units}.get(join.side, ()):
            unit.is_optional = True
        matched = frozenset(unit.id for unit in right) if join.side else None
        block.tests += (Test(test.condition, matched if test.matched is None else test.matched) for test in tests)
        block.tests += (Test(condition, frozenset() if join.side == "FULL" else matched) for condition in on)

    def _add_source(self, node: exp.Expr, block: Block, sight: _Sight) -> list[Test]:
        """Gives the tests that come with a merged subquery."""
        name, alias = node.name.casefold(), node.alias_or_name.casefold()
        if isinstance(node, exp.Final):
            return self._add_source(node.this, block, sight)
        if isinstance(node, exp.Table) and not node.db and name in sight.ctes:
            cte, above = sight.ctes[name]
            inner, renamed = self._query(cte.this, above), node.alias_column_names or cte.alias_column_names
        elif isinstance(node, exp.Subquery):
            inner, renamed = self._query(node.this, _Sight(sight.ctes, sight.outer)), node.alias_column_names
        elif table := self.catalog.table(".".join(filter(None, (node.text("db"), node.name)))):
            unit = self._add_unit(block, Unit(next(self._ids), table))
            sight.sources.append((alias, [(c.name.casefold(), stored(table, c, unit.id)) for c in table.columns]))
            return []
        else:
            raise _too_intricate()
        names = [*map(str.casefold, renamed), *(name for name, _output in inner[0].outputs[len(renamed) :])]
        if len(inner) == 1 and _only_filters(inner[0]):
            merged = self.blocks.pop(inner[0].id)
            for unit in merged.units:
                self._add_unit(block, unit)
            sight.sources.append((alias, list(zip(names, (output for _name, output in merged.outputs), strict=False))))
            return merged.tests
        unit = self._add_unit(block, Unit(next(self._ids), blocks=inner))
        sight.sources.append((alias, [(name, _field(unit, position)) for position, name in enumerate(names)]))
        return []

    def _add_unit(self, block: Block, unit: Unit) -> Unit:
        block.units.append(unit)
        self.units[unit.id] = unit
        for inner in unit.blocks:
            inner.reader = block
        return unit

    def _written(self, root: exp.Expr, block: Block, sight: _Sight) -> exp.Expr:
        def swap(node: exp.Expr) -> exp.Expr | None:
            if isinstance(node, exp.Column) and not node.is_star:
                meaning = sight.find(node.table.casefold(), node.name.casefold())
                self._size += sum(1 for _node in meaning.walk())
                if self._size > _MOST_NODES:
                    raise _too_intricate()
                return meaning.copy()
            if isinstance(node, exp.Query):
                inner = self._query(node, sight)
                nested = exp.Anonymous(this=f"subquery{inner[0].id}", expressions=[inner[0].outputs[0][1].copy()])
                nested.meta["blocks"] = [each.id for each in inner]
                return nested
            if isinstance(node, exp.AggFunc) and not _is_windowed(node) and id(node) not in entered:
                entered.add(id(node))
                call = clone(node, swap)
                call.meta["block"], block.is_aggregated = block.id, True
                return call
            return None

        entered: set[int] = set()
        return clone(root, swap)


def stored(table: Table, column: Column, unit: int | None = None) -> exp.Column:
    node = exp.column(column.name, table.full_name, None if unit is None else str(unit))
    node.meta["kind"] = column.kind
    return node


def conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    condition = bare(condition)
    if isinstance(condition, exp.And):
        return [*conjuncts(condition.this), *conjuncts(condition.expression)]
    return [condition]


def bare(node: exp.Expr) -> exp.Expr:
    return bare(node.this) if isinstance(node, exp.Paren) else node


def surface(node: exp.Expr) -> Iterator[exp.Expr]:
    """The nodes of an expression as its own block sees it: a subquery, or a field of one, is not entered."""
    return node.walk(prune=lambda inner: "unit" in inner.meta or "blocks" in inner.meta)


def cells(node: exp.Expr) -> set[tuple[int, str]]:
    """The (unit, column) pairs that an expression reads. A field of a subquery is named by its position."""
    return {cell for inner in surface(node) if (cell := cell_of(inner))}


def cell_of(node: exp.Expr) -> tuple[int, str] | None:
    if isinstance(node, exp.Column) and node.db:
        return int(node.db), node.name
    return (node.meta["unit"], node.meta["field"]) if "unit" in node.meta else None


def own_aggregates(node: exp.Expr, block: Block) -> list[exp.Expr]:
    return [inner for inner in node.walk() if inner.meta.get("block") == block.id]


def _field(unit: Unit, position: int) -> exp.Expr:
    branches = [block.outputs[position][1].copy() for block in unit.blocks if position < len(block.outputs)]
    node = exp.Paren(this=branches[0] if len(branches) == 1 else exp.Tuple(expressions=branches))
    node.meta.update(unit=unit.id, field=str(position))
    return node


def _only_filters(block: Block) -> bool:
    cuts = any(block.node.args.get(key) for key in ("distinct", "limit", "offset"))
    return bool(block.units) and not block.is_aggregated and not cuts


def _is_windowed(call: exp.Expr) -> bool:
    while isinstance(call.parent, exp.Filter | exp.IgnoreNulls) and call.arg_key == "this":
        call = call.parent
    return isinstance(call.parent, exp.Window) and call.arg_key == "this"


def _too_intricate() -> Refusal:
    hint = "Write it with plain tables, JOIN, LEFT JOIN and subqueries: no recursion, RIGHT JOIN or table functions."
    return refuse(Code.NOT_ALLOWED, _("The query is too intricate to be checked."), hint)
