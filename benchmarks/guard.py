"""The guard against sqlglot's own parse, qualify and print: `uv run python -m benchmarks guard`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import process_time

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from benchmarks.timing import timed
from metadata.access.policy import Policy
from metadata.access.resolve import resolve_grant
from metadata.access.written import AccessEntry, Role, RoleJoin
from metadata.catalog import Catalog, Column, Engine, Kind, Table
from metadata.guard import check
from metadata.problems import Refusal

DIALECT = Engine.POSTGRESQL.dialect
COLUMNS = tuple(Column(name, Kind.INTEGER) for name in ("id", "up", "amount", "region", *(f"c{n}" for n in range(26))))
JOINS = """
    SELECT t2.region, SUM(t0.amount * (1 - t0.c1)) AS total, COUNT(DISTINCT t1.id) AS orders
    FROM t0 LEFT JOIN t1 ON t1.id = t0.up LEFT JOIN t2 ON t2.id = t1.up LEFT JOIN t3 ON t3.id = t0.c2
    WHERE t1.c3 >= 20260101 AND t1.c3 < 20260201 AND t3.c4 IN (1, 2, 3) GROUP BY t2.region
"""
QUERIES = {
    "one table": "SELECT id, amount FROM t0 WHERE c1 = 1",
    "three joins": f"{JOINS} ORDER BY total DESC",
    "40 CTEs": f"WITH {', '.join(f'q{n} AS ({JOINS})' for n in range(40))} "
    + " UNION ALL ".join(f"SELECT region, total FROM q{n}" for n in range(40)),
    "IN of 5,000": f"SELECT id FROM t0 WHERE up IN ({', '.join(map(str, range(5000)))})",
}
REFUSED = {
    "200 KB": "SELECT " + "1, " * 70_000 + "1",
    "10,000 parentheses": "SELECT " + "(" * 10_000 + "1" + ")" * 10_000,
}


def best_ms(work: Callable[[], object], repeats: int) -> float:
    return min(timed(work, repeats, process_time))


def with_sqlglot(sql: str, schema: MappingSchema) -> exp.Expr:
    tree = qualify(sqlglot.parse_one(sql, dialect=DIALECT), schema=schema, dialect=DIALECT)
    tree.sql(DIALECT)
    return tree


def check_next(trees: list[exp.Expr], catalog: Catalog, policy: Policy) -> None:
    check(trees.pop(), catalog, policy, limit=500)


def refuse(sql: str, catalog: Catalog) -> None:
    with suppress(Refusal):
        check(sql, catalog, Policy.unrestricted(), limit=500)
        raise SystemExit("The guard let it through.")


def main() -> None:
    catalog = Catalog(Engine.POSTGRESQL, tuple(Table(f"t{n}", COLUMNS) for n in range(5000)), "public")
    schema = MappingSchema({t.name: {c.name: "int" for c in COLUMNS} for t in catalog.tables[:4]}, dialect=DIALECT)
    roles = [
        *(Role(f"t{n}", f"t{n}", joins=(RoleJoin(f"t{n + 1}", (("up", "id"),)),)) for n in (0, 1)),
        Role("t2", "t2"),
    ]
    grant = resolve_grant(AccessEntry(group="g", tables=("all", "t3"), rows={"t2": "region = :region"}), roles, catalog)
    policies = (Policy.unrestricted(), Policy((grant,), (("region", "1"),), catalog=catalog))

    print(
        f"{'ms (times sqlglot)':20}{'sqlglot':>9}",
        *(f"{h:>16}" for h in ("text", "text, rules", "tree", "tree, rules")),
    )
    for name, sql in QUERIES.items():
        repeats = 100 if len(sql) < 1000 else 5
        tree = with_sqlglot(sql, schema)
        base = best_ms(partial(with_sqlglot, sql, schema), repeats)
        works = [partial(check, sql, catalog, policy, limit=500) for policy in policies]
        works += [partial(check_next, [tree.copy() for _ in range(repeats)], catalog, policy) for policy in policies]
        times = [best_ms(work, repeats) for work in works]
        print(f"{name:20}{base:9.2f}", *(f"{ms:9.2f} ({ms / base:4.2f})" for ms in times))
    for name, sql in REFUSED.items():
        print(f"refusing {name}: {best_ms(partial(refuse, sql, catalog), 3):.2f} ms")


if __name__ == "__main__":
    main()
