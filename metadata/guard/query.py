"""A query on its way through the guard, with what the passes have learned about it."""

from dataclasses import dataclass, field

from sqlglot import exp

from metadata.access.policy import Policy
from metadata.catalog import Catalog, Kind, Table


@dataclass(eq=False, slots=True)
class Read:
    """One place at which the query reads a stored table."""

    node: exp.Table
    table: Table
    used: set[str] = field(default_factory=set)
    computed: set[str] = field(default_factory=set)  # those of `used` that are more than displayed
    # The engine, not the guard, picks some columns here (`*`, say), and it may know more of them than the snapshot.
    is_loose: bool = False


@dataclass(eq=False, slots=True)
class Query:
    tree: exp.Expr
    catalog: Catalog
    policy: Policy
    limit: int | None = None
    is_free: bool = False  # written by a person or a model, not built by the compiler
    more_functions: frozenset[str] = frozenset()
    operations: list[exp.Expr] = field(default_factory=list)  # the nodes whose operands' types matter
    unresolved: dict[int, exp.Expr] = field(default_factory=dict)  # table and column nodes, by `id`
    reads: list[Read] = field(default_factory=list)
    kinds: dict[int, Kind | None] = field(default_factory=dict)  # by the `id` of a column or a subquery
    cte_names: set[str] = field(default_factory=set)  # case-folded
    value_names: set[str] = field(default_factory=set)  # ClickHouse's WITH 1 AS name, up to the first dot
    limited_by_access: bool = False
    lacks_attribute: bool = False
    notes: list[str] = field(default_factory=list)

    def settle(self, node: exp.Expr) -> None:
        self.unresolved.pop(id(node), None)
