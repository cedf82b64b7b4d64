"""Turns one question and its SQL into a phrasing with gaps and a skeleton.

orders in East last month    ... WHERE region = '华东' AND day >= '2026-04-01' AND day < '2026-05-01'
orders in {region} {period}  ... WHERE region = :region AND day >= :period_start AND day < :period_after
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import product

from sqlglot import exp

from agents.approved.filling import Unfit, fill_request, operand_of, period_literal
from agents.approved.gaps import Gap, fill_from
from agents.context import Question
from agents.releases.saved import Fill
from agents.retrieval.needs import mentions
from agents.source_view import SourceView
from metadata.catalog import Catalog, Kind, Table
from metadata.snapshots import catalog_of
from metadata.verbatim import parse
from metrics.periods.calendar import Period
from metrics.query import MetricQuery
from metrics.reading.cover import cover
from metrics.reading.spans import Span
from metrics.text import normalise

BLANK = "?"  # where a literal was taken out and nothing fills it
DATE = re.compile(r"(19|20)\d\d(-\d\d(-\d\d([ T].*)?)?|[01]\d[0-3]\d|[01]\d)")
_MIDNIGHT, _LAST_SECOND = re.compile(r"[ T]00:00(:00)?\Z"), re.compile(r"[ T]23:59:59(\.9+)?\Z")
_FORMAT = re.compile(
    r"(%[a-zA-Z]|YYYY|MM|DD|[-+\s/:,.%]|\b(\d{1,3}|start|of|day|week|weekday|month|quarter|year)s?\b)*", re.I
)
_LONG_NUMBER = re.compile(r"\d{5,}")

Completion = Callable[[exp.Expr], exp.Expr]


@dataclass(frozen=True, slots=True)
class Skeleton:
    phrasing: str
    sql: str
    tables: tuple[str, ...]


def skeleton_of(
    question: str, sql: str, view: SourceView, *, anonymous: bool, complete: Completion | None = None
) -> Skeleton:
    """What is in both the question and the SQL becomes a gap. If `anonymous`, no other literal of the asker's stays."""
    catalog, context = catalog_of(view.source), view.reading_context(Question(text=question))
    tree = parse(sql, catalog.engine)
    tables = tables_in(tree, catalog)
    text, spans = cover(question, context)
    cuts: dict[tuple[int, int], str] = {}
    for span in spans:
        gaps = [_numbered(gap, cuts) for gap in _possible_gaps(span, view)]
        fills = [(gap, fill) for gap in gaps if (fill := fill_from(span, gap, context))]
        bound = next((gap for gap, fill in fills if _bind(tree, gap, fill, view)), None)
        if gap := bound or (gaps[0] if anonymous and gaps and _is_the_askers(span) else None):
            cuts[span.start, span.end] = gap.name
    for literal, gap in list(_column_values(tree, tables)):
        said = re.search(rf"(?<![a-z0-9]){re.escape(normalise(literal.name))}(?![a-z0-9])", text)
        is_free = said and not any(start < said.end() and said.start() < end for start, end in cuts)
        if said and ((is_free and gap.name not in cuts.values()) or cuts.get(said.span()) == gap.name):
            cuts[said.span()] = gap.name
            literal.replace(_placeholder(gap.placeholder))
    phrasing = _cut(text, cuts) if cuts or anonymous else question
    if complete:  # only now, so that no constant of a dataset's own becomes a gap
        tree = _completed(tree, complete)
    if anonymous:
        phrasing = scrubbed(phrasing, blank_literals(tree, view), f"{{{BLANK}}}")
    return Skeleton(phrasing, printed(tree, catalog), tuple(table.full_name for table in tables))


def phrasing_for(question: str, request: MetricQuery, view: SourceView) -> str:
    """With a gap wherever filling in what the question says would leave the request as it is."""
    context = view.reading_context(Question(text=question))
    text, spans = cover(question, context)
    cuts: dict[tuple[int, int], str] = {}
    for span in spans:
        for gap in [_numbered(gap, cuts) for gap in _possible_gaps(span, view)]:
            with suppress(Unfit):
                if (fill := fill_from(span, gap, context)) and fill_request(request, {gap: fill}) == request:
                    cuts[span.start, span.end] = gap.name
    return _cut(text, cuts) if cuts else question


def tables_in(tree: exp.Expr, catalog: Catalog) -> list[Table]:
    found = (catalog.table(".".join(filter(None, (node.db, node.name)))) for node in tree.find_all(exp.Table))
    return sorted({table.full_name: table for table in found if table}.values(), key=lambda table: table.full_name)


def printed(tree: exp.Expr, catalog: Catalog, *, pretty: bool = True) -> str:
    """Each dialect has its own way to print a placeholder, and owners should meet only one."""
    for node in list(tree.find_all(exp.Placeholder)):
        node.replace(_placeholder(node.name) if node.this else exp.Var(this=BLANK))
    return tree.sql(catalog.engine.dialect, pretty=pretty, comments=False)


def blank_literals(tree: exp.Expr, view: SourceView) -> list[str]:
    """Takes out, and gives back, each literal that could be a stored value or the asker's own."""
    defined = view.definitions.model_dump_json()
    taken = []
    for node in list(tree.find_all(exp.Literal, exp.National, exp.RawString, exp.ByteString)):
        if isinstance(node, exp.Literal) and node.is_number:
            is_id = isinstance(node.parent, exp.EQ | exp.NEQ | exp.In) and len(node.name) > 2
            is_plain = not is_id and not _LONG_NUMBER.fullmatch(node.name.rstrip("0")) and not DATE.fullmatch(node.name)
        else:
            is_defined = any(f"{quote}{node.name}{quote}" in defined for quote in "'\"")
            is_plain = not DATE.fullmatch(node.name) and (is_defined or bool(_FORMAT.fullmatch(node.name)))
        if not is_plain:
            taken.append(node.name.strip("%"))
            node.replace(exp.Var(this=BLANK))
    return taken


def scrubbed(text: str, literals: list[str], blank: str = BLANK) -> str:
    for literal in sorted(filter(None, literals), key=len, reverse=True):
        for spelling in (literal, normalise(literal)):
            text = re.sub(rf"(?<![a-z0-9_{{]){re.escape(spelling)}(?![a-z0-9_}}])", blank, text, flags=re.IGNORECASE)
    return _LONG_NUMBER.sub(blank, text)


def _completed(tree: exp.Expr, complete: Completion) -> exp.Expr:
    """A placeholder is not valid SQL, so a text stands in for each meanwhile."""
    for node in [node for node in tree.find_all(exp.Var) if node.name.startswith(":")]:
        node.replace(stand_in := exp.Literal.string(node.name))
        stand_in.meta["gap"] = node.name[1:]
    tree = complete(tree)
    for literal in [literal for literal in tree.find_all(exp.Literal) if "gap" in literal.meta]:
        literal.replace(_placeholder(literal.meta["gap"]))
    return tree


def _cut(text: str, cuts: dict[tuple[int, int], str]) -> str:
    for (start, end), name in sorted(cuts.items(), reverse=True):
        text = f"{text[:start]}{{{name}}}{text[end:]}"
    return text


def _possible_gaps(span: Span, view: SourceView) -> Iterator[Gap]:
    if span.is_a("period"):
        yield Gap("period", "period")
    dimensions = [stored.dimension for stored in span.senses.get("value", ())]
    dimensions += (each.dimension for name in span.senses.get("term", ()) for each in view.definitions.term[name].where)
    yield from (Gap(name, "dimension", name) for name in dimensions)
    if number := span.senses.get("number"):
        yield Gap("percent", "percent") if number.is_percent else Gap("number", "number")


def _is_the_askers(span: Span) -> bool:
    return span.is_a("value") or (span.is_a("period") and not span["period"].all_time)


def _numbered(gap: Gap, cuts: dict[tuple[int, int], str]) -> Gap:
    names = (gap.name, *(f"{gap.name}{number}" for number in range(2, 10)))
    return Gap(next((name for name in names if name not in cuts.values()), names[-1]), gap.sort, gap.subject)


def _bind(tree: exp.Expr, gap: Gap, fill: Fill, view: SourceView) -> bool:
    """Puts the gap's placeholders where the SQL has its value, and says whether it has."""
    literals = list(tree.find_all(exp.Literal))
    if fill.period:
        named = [(node, f"{gap.name}_{part}") for node in literals if (part := _part_of(fill.period, node, view))]
    elif gap.sort == "dimension":
        return _bind_values(tree, gap, fill, view)
    else:
        same = [node for node in literals if node.is_number and _decimal(node.name) == _decimal(fill.values[0])]
        # Where the number is there twice, one of them may be the 2 in ROUND(x, 2).
        is_sure = len(same) == 1 and isinstance(same[0].parent, exp.Predicate | exp.Limit)
        named = [(same[0], gap.name)] if is_sure else []
    for node, name in named:
        node.replace(_placeholder(name))
    return bool(named)


def _bind_values(tree: exp.Expr, gap: Gap, fill: Fill, view: SourceView) -> bool:
    dimension, wanted = view.definitions.dimension[gap.subject], set(map(str, fill.values))
    made_of, is_bound = " ".join([dimension.sql, *dimension.also.values()]), False
    for test in list(tree.find_all(exp.EQ, exp.NEQ, exp.In)):
        given = test.expressions or [test.expression]
        is_its_column = isinstance(test.this, exp.Column) and mentions(made_of, test.this.name)
        if is_its_column and all(isinstance(n, exp.Literal) for n in given) and {n.name for n in given} == wanted:
            placeholder = _placeholder(gap.placeholder)
            test.set(*(("expressions", [placeholder]) if isinstance(test, exp.In) else ("expression", placeholder)))
            is_bound = True
    return is_bound


def _part_of(period: Period, literal: exp.Literal, view: SourceView) -> str | None:
    """Which of a period's placeholders would give this literal. Its place settles it where several would."""
    operand = operand_of(literal)
    is_upper = operand.arg_key == "high" or isinstance(operand.parent, exp.LTE | exp.GT)
    parts: tuple[str, ...] = ("end", "after", "start") if is_upper else ("start", "after", "end")
    if isinstance(operand.parent, exp.EQ):
        parts = ("day", "month", "year", *parts)
    if operand.arg_key == "low" or isinstance(operand.parent, exp.GTE):
        parts = ("start",)  # though it may also be the day after another period in the question
    written = literal.name
    if is_upper and _LAST_SECOND.search(written):
        written, parts = _LAST_SECOND.sub("", written), ("end",)
    # "This month" runs through today, and SQL often bounds it by the month's end.
    whole = period.but(end=period.whole_end)
    for days, part, form in product((period, whole), parts, (None, "digits", "number")):
        with suppress(Unfit):
            given = period_literal(days, part, form, view.today)
            if (given.name, given.is_string) == (_MIDNIGHT.sub("", written), literal.is_string):
                return f"{part}_{form}" if form else part
    return None


def _column_values(tree: exp.Expr, tables: list[Table]) -> Iterator[tuple[exp.Literal, Gap]]:
    """Each `column = 'text'` whose column is surely one stored text column."""
    aliases = {node.alias_or_name.casefold(): node.name.casefold() for node in tree.find_all(exp.Table)}
    for test in tree.find_all(exp.EQ):
        column, literal = test.this, test.expression
        if (
            isinstance(column, exp.Column)
            and isinstance(literal, exp.Literal)
            and literal.is_string
            and literal.name.strip()
        ):
            meant = aliases.get(column.table.casefold())
            owners = [t for t in tables if t.column(column.name) and meant in (None, t.name.casefold())]
            if len(owners) == 1 and (stored := owners[0].column(column.name)) and stored.kind is Kind.TEXT:
                name = f"{owners[0].full_name}.{stored.name}"
                yield literal, Gap(name, "column", name)


def _placeholder(name: str) -> exp.Expr:
    return exp.Var(this=f":{name}")


def _decimal(value: object) -> Decimal | None:
    with suppress(InvalidOperation):
        return Decimal(str(value))
    return None
