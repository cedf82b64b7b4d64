"""All that differs by engine. Each form is an expression in the engine's own SQL whose columns are holes to fill."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from sqlglot import exp

from metadata import verbatim
from metadata.catalog import Engine
from metrics.compiler import nodes

Filling = exp.Expr | Callable[[], exp.Expr]


@dataclass(frozen=True, slots=True)
class Forms:
    engine: Engine
    # The first day of the unit that holds the date x.
    week: str
    month: str
    quarter: str
    year: str
    add_days: str
    add_months: str  # stops at the month's last day
    # The date of x, for each way to store one.
    from_date: str
    from_datetime: str
    from_digits: str  # x is text: 20260513
    from_epoch: str  # `shift` is the zone's distance from UTC at x, for engines that may not know zones
    from_instant: str | None  # without it, `to_epoch` is used
    to_epoch: str | None
    midnight: str | None  # the instant at which a day starts; without it, instants are compared as epochs
    percentile: str | None  # without it, rows are ranked and weighed
    to_text: str  # x may be an enum, or in a narrow character set
    position: str  # of `part` in x, exactly
    translate: str | None  # without it, LOWER knows every alphabet
    add_months_to_first: str | None = None  # a shorter form for a month's first day
    average: str = "AVG(x)"
    has_exact_decimals: bool = True
    keeps_times_as_text: bool = False
    needs_typed_nulls: bool = False
    sums_narrowly: bool = False  # in the column's own type, and so loses digits without a word
    plans_unions_slowly: bool = False  # so constant rows are unfolded from an array

    def fill(self, form: str, **holes: Filling) -> exp.Expr:
        def swap(node: exp.Expr) -> exp.Expr | None:
            if not isinstance(node, exp.Column):
                return None
            hole = holes[node.name]
            filling = nodes.clone(hole) if isinstance(hole, exp.Expr) else hole()
            is_beside_operator = isinstance(node.parent, exp.Binary | exp.AtTimeZone | exp.Interval)
            return nodes.operand(filling) if is_beside_operator else filling

        return nodes.clone(_parsed(form, self.engine), swap)


@cache
def _parsed(form: str, engine: Engine) -> exp.Expr:
    return verbatim.parse(form, engine)


_SQLITE = Forms(
    Engine.SQLITE,
    week="DATE(x, '-6 days', 'weekday 1')",
    month="DATE(x, 'start of month')",
    quarter="DATE(x, 'start of year', ((CAST(STRFTIME('%m', x) AS INTEGER) - 1) / 3 * 3) || ' months')",
    year="DATE(x, 'start of year')",
    add_days="DATE(x, n || ' days')",
    add_months="MIN(DATE(x, n || ' months'), DATE(x, 'start of month', (n + 1) || ' months', '-1 day'))",
    from_date="DATE(x)",
    from_datetime="DATE(x)",
    from_digits="SUBSTRING(x, 1, 4) || '-' || SUBSTRING(x, 5, 2) || '-' || SUBSTRING(x, 7, 2)",
    from_epoch="DATE(x + shift, 'unixepoch')",
    from_instant=None,
    to_epoch="CAST(STRFTIME('%s', x) AS INTEGER)",
    midnight=None,
    percentile="percentile_cont(x, fraction)",
    to_text="x",
    position="INSTR(x, part)",
    translate="translate(x, these, those)",
    add_months_to_first="DATE(x, n || ' months')",
    has_exact_decimals=False,
    keeps_times_as_text=True,
)

_POSTGRESQL = Forms(
    Engine.POSTGRESQL,
    week="CAST(DATE_TRUNC('week', CAST(x AS TIMESTAMP)) AS DATE)",
    month="CAST(DATE_TRUNC('month', CAST(x AS TIMESTAMP)) AS DATE)",
    quarter="CAST(DATE_TRUNC('quarter', CAST(x AS TIMESTAMP)) AS DATE)",
    year="CAST(DATE_TRUNC('year', CAST(x AS TIMESTAMP)) AS DATE)",
    add_days="x + n",
    add_months="CAST(x + n * INTERVAL '1 month' AS DATE)",
    from_date="x",
    from_datetime="CAST(x AS DATE)",
    from_digits="TO_DATE(x, 'YYYYMMDD')",
    from_epoch="CAST(TO_TIMESTAMP(x) AT TIME ZONE zone AS DATE)",
    from_instant="CAST(x AT TIME ZONE zone AS DATE)",
    to_epoch=None,
    midnight="CAST(moment AS TIMESTAMPTZ)",
    percentile="PERCENTILE_CONT(fraction) WITHIN GROUP (ORDER BY x)",
    to_text="CAST(x AS TEXT)",
    position="STRPOS(x, part)",
    translate="TRANSLATE(x, these, those)",  # under the C collation, LOWER knows only A to Z
    needs_typed_nulls=True,
    sums_narrowly=True,
)

_DUCKDB = replace(
    _POSTGRESQL,
    engine=Engine.DUCKDB,
    # These give midnight on that day. A cast of every row to DATE would add a quarter to the time of a scan.
    week="DATE_TRUNC('week', x)",
    month="DATE_TRUNC('month', x)",
    quarter="DATE_TRUNC('quarter', x)",
    year="DATE_TRUNC('year', x)",
    add_days="CAST(x AS DATE) + n",
    from_digits="CAST(STRPTIME(x, '%Y%m%d') AS DATE)",
    percentile="QUANTILE_CONT(CAST(x AS DOUBLE), fraction)",  # a decimal would be rounded to its own scale
    translate=None,
    needs_typed_nulls=False,
    sums_narrowly=False,
)

_MYSQL = Forms(
    Engine.MYSQL,
    week="DATE_SUB(x, INTERVAL (WEEKDAY(x)) DAY)",
    month="DATE_SUB(x, INTERVAL (DAYOFMONTH(x) - 1) DAY)",
    quarter="DATE_ADD(MAKEDATE(YEAR(x), 1), INTERVAL (QUARTER(x) - 1) QUARTER)",
    year="MAKEDATE(YEAR(x), 1)",
    add_days="DATE_ADD(x, INTERVAL (n) DAY)",
    add_months="DATE_ADD(x, INTERVAL (n) MONTH)",
    from_date="x",
    from_datetime="CAST(x AS DATE)",
    from_digits="CAST(x AS DATE)",
    from_epoch="DATE_ADD(CAST('1970-01-01' AS DATE), INTERVAL ((x + shift) DIV 86400) DAY)",
    from_instant=None,
    to_epoch="UNIX_TIMESTAMP(x)",
    midnight="FROM_UNIXTIME(seconds)",
    percentile=None,
    to_text="CAST(x AS CHAR)",
    position="INSTR(CAST(x AS BINARY), part)",  # most collations take é for e
    translate=None,
    average="AVG(CAST(x AS DOUBLE))",  # a decimal average keeps only four more digits
)

_CLICKHOUSE = Forms(
    Engine.CLICKHOUSE,
    week="toMonday(x)",
    month="toStartOfMonth(x)",
    quarter="toStartOfQuarter(x)",
    year="toStartOfYear(x)",
    add_days="addDays(x, n)",
    add_months="addMonths(x, n)",
    from_date="x",
    from_datetime="toDate32(x)",
    from_digits="toDate(x)",
    from_epoch="toDate(toDateTime(x, zone))",
    from_instant="toDate32(x, zone)",
    to_epoch=None,
    midnight="toDateTime64(utc, 0, 'UTC')",
    percentile="quantileExactInclusive(fraction)(CAST(x AS DOUBLE))",
    to_text="toString(x)",
    position="POSITION(x, part)",
    translate="translateUTF8(x, these, those)",
    has_exact_decimals=False,  # a literal such as 0.01 is a float
    sums_narrowly=True,
    plans_unions_slowly=True,
)

FORMS = {forms.engine: forms for forms in (_SQLITE, _POSTGRESQL, _DUCKDB, _MYSQL, _CLICKHOUSE)}
