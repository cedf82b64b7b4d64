"""Which of a table's stored rows exist: the latest version, the latest copy, the row that holds today.

The compiler and the access rules both read tables through this module, so that they cannot disagree.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum
from functools import lru_cache
from zoneinfo import ZoneInfo

import sqlglot
from sqlglot import exp

from metadata.catalog import Engine, Kind, Table
from metadata.verbatim import quoted

RANK = "version_rank"
_WITHOUT_A_SESSION_ZONE = (Engine.SQLITE, Engine.CLICKHOUSE)  # the others read a written day in the source's zone


class Mark(Enum):
    """Kept in a node's `meta`. Comments in SQL text can set only strings there, so a user cannot forge one."""

    LATEST_COPY = "latest_copy"


@dataclass(frozen=True, slots=True)
class Existence:
    key: tuple[str, ...] = ()
    latest_by: str | None = None
    snapshot: str | None = None
    valid: tuple[str, str] | None = None
    filter: str | None = None  # SQL over the table's own columns, in the engine's dialect
    stored_as: str | None = None  # how the snapshot or validity columns write a day, if a dimension says so
    time_zone: str = "UTC"  # matters only for days stored as instants
    lag_days: int = 0  # of a snapshot table: so many of the latest days' copies may be half written

    @property
    def is_plain(self) -> bool:
        return not (self.latest_by or self.snapshot or self.valid or self.filter)


def existing_rows(
    table: Table,
    existence: Existence,
    engine: Engine,
    today: date | None,
    columns: Iterable[str],
    also: Sequence[exp.Expr] = (),
) -> exp.Select:
    """These columns of the rows that exist and meet `also`. With no `today`, every copy and all history are kept.

    SELECT t.a FROM (SELECT t.a, ROW_NUMBER() OVER (...) AS version_rank FROM t) AS t WHERE t.version_rank = 1 AND ...
    """
    outputs = [column_of(table, name) for name in columns]
    tests = [*conditions(table, existence, engine, today), *also]
    source = stored_rows(table)
    if existence.latest_by:
        source = ranked_rows(table, {RANK: existence}, [*outputs, *tests])
        tests.insert(0, is_latest(table, RANK))
    return select(outputs, source, tests)


def conditions(
    table: Table, existence: Existence, engine: Engine, today: date | None, alias: str | None = None
) -> list[exp.Expr]:
    """What a row must meet in order to exist, `latest_by` aside. Columns are qualified by `alias` or the table."""
    tests: list[exp.Expr] = []
    if existence.snapshot and today:
        latest = _latest_copy(table, existence.snapshot, existence, engine, today - timedelta(existence.lag_days))
        tests.append(exp.EQ(this=column_of(table, existence.snapshot, alias), expression=latest))
    if existence.valid and today:
        start, end = existence.valid
        for name, compare in ((start, exp.LT), (end, exp.GTE)):
            is_open = exp.Is(this=column_of(table, name, alias), expression=exp.Null())
            holds = compare(**_against_next_day(table, name, existence, engine, today, alias))
            tests.append(exp.Paren(this=exp.Or(this=is_open, expression=holds)))
    if existence.filter:
        tests.append(own_condition(existence.filter, table, engine, alias))
    return tests


def own_condition(sql: str, table: Table, engine: Engine, alias: str | None = None) -> exp.Expr:
    """A condition over the table's own columns, qualified and quoted, that is safe to put in an AND."""
    condition = exp.Paren(this=_parsed(sql, engine).copy())
    for column in list(condition.find_all(exp.Column)):
        if column.find_ancestor(exp.Select) is None:
            column.replace(column_of(table, column.name, alias))
    return condition if isinstance(condition.this, exp.Connector) else condition.this.pop()


def stored_rows(table: Table, alias: str | None = None) -> exp.Expr:
    """The table as a FROM item, without the rows that ClickHouse has replaced but not yet merged away."""
    node = exp.Table(this=quoted(table.name), db=quoted(table.schema) if table.schema else None)
    if alias and alias != table.name:
        node.set("alias", exp.TableAlias(this=quoted(alias)))
    return exp.Final(this=node) if table.needs_final else node


def ranked_rows(table: Table, ranks: dict[str, Existence], readers: Iterable[exp.Expr]) -> exp.Subquery:
    """A FROM item with the columns that `readers` use, and one for each of `ranks`, where the latest version is 1."""
    columns = (column for node in readers for column in node.find_all(exp.Column))
    names = dict.fromkeys(column.name for column in columns if column.table == table.name and column.name not in ranks)
    outputs: list[exp.Expr] = [column_of(table, name) for name in names if name != RANK]
    outputs += [exp.Alias(this=_rank(table, existence), alias=quoted(name)) for name, existence in ranks.items()]
    return exp.Subquery(this=select(outputs, stored_rows(table)), alias=exp.TableAlias(this=quoted(table.name)))


def is_latest(table: Table, rank: str) -> exp.Expr:
    return exp.EQ(this=column_of(table, rank), expression=exp.Literal.number(1))


def column_of(table: Table, name: str, alias: str | None = None) -> exp.Column:
    """A qualified and quoted column, spelt as the catalog spells it. The guard reports one that is unknown."""
    column = table.column(name)
    return exp.Column(this=quoted(column.name if column else name), table=quoted(alias or table.name))


def select(outputs: Sequence[exp.Expr], source: exp.Expr, tests: Sequence[exp.Expr] = ()) -> exp.Select:
    where = exp.Where(this=exp.and_(*tests, copy=False)) if tests else None
    return exp.Select(expressions=list(outputs), from_=exp.From(this=source), where=where)


def midnight_in_utc(day: date, zone: ZoneInfo) -> str:
    """When the day begins, even where a change of the clocks skips its midnight."""
    return datetime.combine(day, time(), zone).astimezone(UTC).replace(tzinfo=None).isoformat(" ")


def _rank(table: Table, existence: Existence) -> exp.Window:
    assert existence.latest_by
    copies = (existence.snapshot, existence.valid[0] if existence.valid else None)
    version = exp.Ordered(this=column_of(table, existence.latest_by), desc=True, nulls_first=False)
    partition = [column_of(table, name) for name in (*existence.key, *copies) if name]
    return exp.Window(this=exp.RowNumber(), partition_by=partition, order=exp.Order(expressions=[version]), over="OVER")


def _latest_copy(table: Table, name: str, existence: Existence, engine: Engine, today: date) -> exp.Subquery:
    source = stored_rows(table)
    # Which copy is the latest is a fact about the whole table, not about the rows that one user may see.
    (source.this if isinstance(source, exp.Final) else source).meta["mark"] = Mark.LATEST_COPY
    loaded = exp.LT(**_against_next_day(table, name, existence, engine, today, None))
    return exp.Subquery(this=select([exp.Max(this=column_of(table, name))], source, [loaded]))


def _against_next_day(
    table: Table, name: str, existence: Existence, engine: Engine, today: date, alias: str | None
) -> dict[str, exp.Expr]:
    """The two sides of a comparison between a column and the first value that it can hold after today."""
    column, stored = table.column(name), column_of(table, name, alias)
    kind = column.kind if column else Kind.DATE
    if kind is Kind.INSTANT and not existence.stored_as and engine in _WITHOUT_A_SESSION_ZONE:
        utc = exp.Literal.string(midnight_in_utc(today + timedelta(days=1), ZoneInfo(existence.time_zone)))
        if engine is Engine.SQLITE:
            return {"this": exp.Anonymous(this="DATETIME", expressions=[stored]), "expression": utc}
        arguments = [utc, exp.Literal.number(0), exp.Literal.string("UTC")]
        return {"this": stored, "expression": exp.Anonymous(this="toDateTime64", expressions=arguments)}
    bound = _next_day(today, existence.stored_as or ("yyyyMMdd" if not kind.is_time else None), existence.time_zone)
    if kind.is_number:
        return {"this": stored, "expression": exp.Literal.number(bound)}
    if kind.is_time or existence.stored_as:
        return {"this": stored, "expression": exp.Literal.string(bound)}
    # Nothing says whether this text has dashes, and without them both forms sort alike.
    bare = exp.Replace(this=stored, expression=exp.Literal.string("-"), replacement=exp.Literal.string(""))
    return {"this": bare, "expression": exp.Literal.string(bound)}


def _next_day(today: date, form: str | None, time_zone: str) -> str:
    tomorrow = today + timedelta(days=1)
    match form:
        case "yyyyMMdd":
            return f"{tomorrow:%Y%m%d}"
        case "yyyyMM" | "yyyy-MM":
            return (today.replace(day=1) + timedelta(days=31)).strftime("%Y%m" if form == "yyyyMM" else "%Y-%m")
        case "epoch_s" | "epoch_ms":
            seconds = int(datetime.combine(tomorrow, time(), ZoneInfo(time_zone)).timestamp())
            return str(seconds * 1000 if form == "epoch_ms" else seconds)
    return tomorrow.isoformat()


@lru_cache(maxsize=1024)
def _parsed(sql: str, engine: Engine) -> exp.Expr:
    return sqlglot.parse_one(sql, dialect=engine.dialect)
