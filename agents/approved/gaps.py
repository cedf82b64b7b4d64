"""The gaps in an approved query's phrasings, and what in a question may fill each."""

import re
from dataclasses import dataclass
from typing import Literal

from agents.releases.saved import GAP, Fill
from metadata.catalog import Catalog, Column, Table
from metrics.definitions import Definitions
from metrics.reading.context import ReadingContext
from metrics.reading.spans import Span

Sort = Literal["period", "number", "percent", "dimension", "column"]
_BUILT_IN: tuple[Sort, ...] = ("period", "number", "percent")


@dataclass(frozen=True, slots=True)
class Gap:
    name: str  # as written between the braces
    sort: Sort
    subject: str = ""  # the dimension, or `table.column`

    @property
    def placeholder(self) -> str:
        return re.sub(r"\W", "_", self.name)

    def column_in(self, catalog: Catalog) -> tuple[Table, Column] | None:
        name, _dot, column_name = self.subject.rpartition(".")
        return (table, column) if (table := catalog.table(name)) and (column := table.column(column_name)) else None


def gap_named(name: str, definitions: Definitions) -> Gap | None:
    """A second gap of one sort has a digit after its name: `{period}` and `{period2}`."""
    for stem in (name, re.sub(r"[2-9]\Z", "", name)):
        if sort := next((each for each in _BUILT_IN if each == stem), None):
            return Gap(name, sort)
        if stem in definitions.dimension:
            return Gap(name, "dimension", stem)
    return Gap(name, "column", name) if "." in name else None


def gaps_in(phrasing: str, definitions: Definitions) -> list[Gap]:
    return [gap for name in GAP.findall(phrasing) if (gap := gap_named(name, definitions))]


def fill_from(span: Span, gap: Gap, context: ReadingContext) -> Fill | None:
    """None for anything whose meaning a gap cannot carry whole, such as "recently" or "before May"."""
    if gap.sort == "period" and (said := span.senses.get("period")):
        is_plain = said.period and not (said.problem or said.vague or said.is_point or said.open_start)
        return Fill(period=said.period) if is_plain else None
    if gap.sort in ("number", "percent") and (number := span.senses.get("number")):
        is_plain = not number.is_ordinal and number.is_percent == (gap.sort == "percent")
        return Fill(values=(number.value,)) if is_plain else None
    if gap.sort != "dimension":
        return None
    stored = [each for each in span.senses.get("value", ()) if each.dimension == gap.subject]
    if len(stored) == 1 and context.may_see(stored[0]):
        return Fill(values=(stored[0].value,))
    terms = [context.definitions.term[name].where for name in span.senses.get("term", ())]
    if len(terms) == 1 and [(each.dimension, each.op) for each in terms[0]] == [(gap.subject, "in")]:
        return Fill(values=terms[0][0].values)
    return None
