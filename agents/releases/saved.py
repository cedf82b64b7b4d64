"""Approved queries and lessons, as a release holds them."""

import re

from metadata.frozen import Frozen
from metrics.definitions import Value
from metrics.periods.calendar import Period
from metrics.query import MetricQuery

GAP = re.compile(r"\{([^{}]+)\}")


class Template(Frozen):
    """A query with gaps: `{period}` in a phrasing gives `:period_start` and `:period_end` in the SQL."""

    key: str
    phrasings: tuple[str, ...]
    sql: str = ""
    request: MetricQuery | None = None  # in place of `sql`
    note: str = ""  # shown with each answer
    keywords: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    is_draft: bool = False  # the asker's own, which nobody has reviewed


class Advice(Frozen):
    """What a repair taught."""

    text: str
    tables: tuple[str, ...] = ()


class Fill(Frozen):
    """What one gap is filled with: a period, or else values."""

    period: Period | None = None
    values: tuple[Value, ...] = ()


class Match(Frozen):
    """A question as an approved query."""

    key: str
    fills: dict[str, Fill] = {}  # by the gap's name
