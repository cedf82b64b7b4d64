"""What names can mean at one place in a query."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from sqlglot import exp

from metadata.catalog import Column, Engine, Kind
from metadata.guard.query import Read
from metadata.verbatim import quoted

T = TypeVar("T")
MAX_NAME_BYTES = 63
# Here a name that matches exactly, anywhere, wins over a nearer one in another letter case.
CASE_MATTERS = (Engine.POSTGRESQL, Engine.CLICKHOUSE)


class Field(NamedTuple):
    """A column of a table, a subquery or a result."""

    name: str
    kind: Kind | None = None
    origins: frozenset[tuple[Read, str]] = frozenset()  # the stored columns that it passes on unchanged

    def display(self) -> None:
        for read, column in self.origins:
            read.used.add(column)

    def compute(self) -> None:
        for read, column in self.origins:
            read.used.add(column)
            read.computed.add(column)


def stored_field(read: Read, column: Column) -> Field:
    return Field(column.name, column.kind, frozenset([(read, column.name)]))


def same(one: str, other: str, exact: bool) -> bool:
    return one == other or (not exact and one.casefold() == other.casefold())


@dataclass(eq=False, slots=True)
class Relation:
    """An item in FROM, or a result. A stored table has a `read`, and its fields are made only when asked for."""

    alias: str
    fields: list[Field] = field(default_factory=list)
    read: Read | None = None
    merged: set[str] = field(default_factory=set)  # case-folded names that USING merged with a column to the left
    is_filter: bool = False  # the right side of a semi or anti join, which gives no columns
    _index: dict[str, list[Field]] = field(default_factory=dict)

    def find(self, name: str, exact: bool = False) -> list[Field]:
        if self.read is None:
            if not self._index:
                for one in self.fields:
                    self._index.setdefault(one.name.casefold(), []).append(one)
            return [one for one in self._index.get(name.casefold(), ()) if one.name == name or not exact]
        column = self.read.table.column(name)
        return [stored_field(self.read, column)] if column and (column.name == name or not exact) else []


class Cte(NamedTuple):
    name: str
    fields: list[Field]


@dataclass(eq=False, slots=True)
class Scope:
    parent: "Scope | None" = None  # whose columns a correlated subquery can use
    ctes: tuple[Cte, ...] = ()  # the nearest first
    relations: list[Relation] = field(default_factory=list)
    using: set[str] = field(default_factory=set)  # case-folded
    aliases: Relation = field(default_factory=lambda: Relation(""))  # the names given with AS
    used_aliases: set[str] = field(default_factory=set)
    defining: str = ""  # the alias whose expression is being resolved, and which cannot mean itself

    def chain(self) -> list["Scope"]:
        return [self, *self.parent.chain()] if self.parent else [self]

    def loosen(self) -> None:
        """A name is left without its table here, so the engine may look for it in any table in sight."""
        for level in self.chain():
            for relation in level.relations:
                if relation.read:
                    relation.read.is_loose = True


def spell(node: exp.Expr, key: str, name: str) -> None:
    """Writes the exact, quoted name, so that the engine resolves it just as the guard did."""
    current = node.args.get(key)
    if isinstance(current, exp.Identifier):
        current.args.update(this=name, quoted=True)
    else:
        node.set(key, quoted(name))


def is_join_tree(node: exp.Expr) -> bool:
    """Whether these parentheses group tables, as in FROM (a JOIN b ON ...), rather than hold a query."""
    if isinstance(node, exp.Subquery):
        return bool(node.alias or node.args.get("joins")) or is_join_tree(node.this)
    return isinstance(node, exp.Table)


def by_position(terms: list[exp.Expr], fields: list[T]) -> list[T]:
    numbers = (int(bare.name) for term in terms if isinstance(bare := term.unnest(), exp.Literal) and bare.is_int)
    return [fields[number - 1] for number in numbers if 0 < number <= len(fields)]
