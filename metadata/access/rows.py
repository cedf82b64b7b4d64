"""The permitted rows and cells of one table, as a query."""

from collections.abc import Sequence
from functools import lru_cache

from sqlglot import exp

from metadata.access import attributes
from metadata.access.policy import Policy
from metadata.access.stored import Link, Route, Rule, TableGrant
from metadata.catalog import Catalog, Engine, Table
from metadata.existence import (
    RANK,
    Existence,
    column_of,
    conditions,
    existing_rows,
    is_latest,
    ranked_rows,
    select,
    stored_rows,
)
from metadata.verbatim import parse

MASK = "****"
_LONG_ENOUGH_FOR_A_TAIL = 11


class PermittedRows:
    """Builds the query, and collects in `notes` the reasons for which a rule lets no row through."""

    def __init__(self, table: Table, catalog: Catalog, policy: Policy) -> None:
        self._table, self._catalog, self._policy = table, catalog, policy
        self._ranks: dict[Existence, str] = {}
        self.notes: list[str] = []

    def query(self, grants: Sequence[TableGrant], columns: Sequence[str], final: bool) -> exp.Select:
        """The rows that any of the grants allows. Each grant must allow all the columns, if only masked."""
        outputs = [self._cell(name, grants) for name in columns] or [exp.alias_(exp.Literal.number(1), "one")]
        tests = [self._any_of(grants)] if all(grant.rules for grant in grants) else []
        source = stored_rows(self._table)
        if self._ranks:
            source = ranked_rows(self._table, {name: rank for rank, name in self._ranks.items()}, [*outputs, *tests])
        elif isinstance(source, exp.Final) and not (final or any(grant.rules for grant in grants)):
            source = source.this
        return select(outputs, source, tests)

    def _cell(self, name: str, grants: Sequence[TableGrant]) -> exp.Expr:
        column = column_of(self._table, name)
        clear = [grant for grant in grants if self._policy.shows(grant, name)]
        if len(clear) == len(grants) or any(not grant.rules for grant in clear):
            return column
        cell = _masked(column, self._catalog.engine)
        if clear:
            cell = exp.case().when(self._any_of(clear), _as_text(column, self._catalog.engine)).else_(cell)
        return exp.alias_(cell, name, quoted=True, copy=False)

    def _any_of(self, grants: Sequence[TableGrant]) -> exp.Expr:
        return exp.or_(*(exp.and_(*map(self._rule, grant.rules), copy=False) for grant in grants), copy=False)

    def _rule(self, rule: Rule) -> exp.Expr:
        try:
            return exp.or_(*map(self._route, rule.routes), copy=False)
        except attributes.Unusable as reason:
            self.notes.append(str(reason))
            return exp.Literal.number(1).eq(0)

    def _route(self, route: Route) -> exp.Expr:
        """Only a key's latest version can pass, so that hiding it never brings an older one back."""
        existence = route.existence
        tests = conditions(self._table, existence, self._catalog.engine, None)
        if existence.latest_by:
            rank = self._ranks.setdefault(existence, f"{RANK}_{len(self._ranks) + 1}")
            tests.insert(0, is_latest(self._table, rank))
        if route.by_row:
            tests.append(self._passes(route))
        else:
            tests.append(_among(self._table, existence.key, self._existing(route, existence.key)))
        return exp.and_(*tests, copy=False)

    def _passes(self, route: Route) -> exp.Expr:
        if route.link is None:
            assert route.condition
            condition = _parsed(route.condition, self._catalog.engine).copy()
            attributes.bind(condition, dict(self._policy.attributes))
            return condition
        if route.link.as_of:
            return self._passed_on_the_day(self._table_of(route), route.link, route.link.as_of)
        own, theirs = zip(*route.link.columns, strict=True)
        return _among(self._table_of(route), own, self._existing(route.link.parent, theirs))

    def _existing(self, route: Route, columns: Sequence[str], history: bool = False) -> exp.Select:
        """These columns of the rows that exist and pass the rule."""
        today = None if history else self._policy.today
        table, engine = self._table_of(route), self._catalog.engine
        return existing_rows(table, route.existence, engine, today, columns, also=[self._passes(route)])

    def _passed_on_the_day(self, table: Table, link: Link, day: str) -> exp.Expr:
        """(key, day) IN (the pairs for which the parent's row that held on that day passes)"""
        parent, engine = self._table_of(link.parent), self._catalog.engine
        assert link.parent.existence.valid
        start, end = link.parent.existence.valid
        own, theirs = zip(*link.columns, strict=True)
        history = self._existing(link.parent, [*theirs, start, end], history=True).subquery("history", copy=False)
        when, since, until = column_of(table, day), *(column_of(parent, name, "history") for name in (start, end))
        when_day, since_day, until_day = (_day_digits(column, engine) for column in (when, since, until))
        pairs = select([column_of(table, name) for name in (*own, day)], stored_rows(table))
        keys = [column_of(table, mine).eq(column_of(parent, other, "history")) for mine, other in link.columns]
        pairs.join(history, on=exp.and_(*keys), copy=False)
        edges = ((since, since_day <= when_day), (until, until_day > when_day))
        pairs.where(*(exp.or_(edge.is_(exp.Null()), holds) for edge, holds in edges), copy=False)
        return _among(table, (*own, day), pairs)

    def _table_of(self, route: Route) -> Table:
        table = self._catalog.table(route.table)
        assert table, "a grant whose table is gone is closed"
        return table


def _among(table: Table, names: Sequence[str], rows: exp.Select) -> exp.Expr:
    columns = [column_of(table, name) for name in names]
    return exp.In(
        this=columns[0] if len(columns) == 1 else exp.Tuple(expressions=columns), query=exp.Subquery(this=rows)
    )


def _masked(column: exp.Column, engine: Engine) -> exp.Expr:
    """13812345678 -> ****5678. A short value is hidden whole, and NULL stays NULL."""
    text = _as_text(column, engine)
    length = exp.Length(this=text.copy())
    tail = exp.Substring(this=text, start=length - 3)
    stars = exp.Literal.string(MASK)
    with_tail = (
        exp.Concat(expressions=[stars, tail]) if engine is Engine.MYSQL else exp.DPipe(this=stars, expression=tail)
    )
    if engine is Engine.CLICKHOUSE:  # where SUBSTRING counts bytes
        with_tail.set("expression", exp.Anonymous(this="rightUTF8", expressions=[text, exp.Literal.number(4)]))
    return exp.case().when(length >= _LONG_ENOUGH_FOR_A_TAIL, with_tail).when(length >= 0, stars)


def _as_text(column: exp.Column, engine: Engine) -> exp.Expr:
    if engine is Engine.CLICKHOUSE:
        return exp.Anonymous(this="toString", expressions=[column.copy()])
    return exp.cast(column, exp.DType.TEXT)


def _day_digits(column: exp.Column, engine: Engine) -> exp.Expr:
    """A day as the text yyyyMMdd, whether it is stored as a date, a time, a number or text."""
    dash, nothing = exp.Literal.string("-"), exp.Literal.string("")
    digits = exp.Replace(this=_as_text(column, engine), expression=dash, replacement=nothing)
    return exp.Substring(this=digits, start=exp.Literal.number(1), length=exp.Literal.number(8))


@lru_cache(maxsize=1024)
def _parsed(condition: str, engine: Engine) -> exp.Expr:
    return parse(condition, engine)
