"""What must hold before a query is approved. Each rule here stands between a new date or value and a wrong number."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from sqlglot import exp

from agents.approved.filling import PERIOD_PLACEHOLDER, Unfit, fill_request, fill_sql
from agents.approved.gaps import Gap, gap_named, gaps_in
from agents.approved.skeletons import BLANK, DATE
from agents.releases.saved import GAP, Fill, Template
from metadata.access.policy import Policy
from metadata.catalog import Catalog, Kind
from metadata.guard import check
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean
from metadata.verbatim import parse
from metrics.definitions import Definitions
from metrics.periods.calendar import Grain, Period
from metrics.periods.reading import find_periods
from metrics.query import MetricQuery
from metrics.reading.cover import period_context
from metrics.text import normalise

MOST_PHRASINGS, MOST_GAPS, MOST_COLUMN_GAPS = 20, 8, 2


def template_problems(template: Template, definitions: Definitions, catalog: Catalog, today: date) -> list[Problem]:
    """Each problem's path is the field at fault."""
    if found := list(_phrasing_problems(template, definitions, catalog)):
        return [Problem(Code.INVALID, text, path=("question",)) for text in found]
    gaps = gaps_in(template.phrasings[0], definitions)
    moves = any(gap.sort == "period" for gap in gaps) or any(
        has_moving_period(GAP.sub(",", text), definitions, today) for text in template.phrasings
    )
    try:
        if template.request:
            found = list(_request_problems(template.request, gaps, moves))
        else:
            found = list(_sql_problems(parse(template.sql, catalog.engine), gaps, moves))
        if not found and isinstance(query := example(template, definitions, catalog, today), str):
            check(query, catalog, Policy.unrestricted(), limit=1)
    except Refusal as refusal:
        found = [str(problem) for problem in refusal.problems]
    except Unfit:
        found = [_("The query has no place for one of the question's gaps.")]
    return [Problem(Code.INVALID, text, path=("request" if template.request else "sql",)) for text in found]


def example(template: Template, definitions: Definitions, catalog: Catalog, today: date) -> str | MetricQuery:
    """The query with stand-in values, for checks."""
    for unit in (Grain.MONTH, Grain.DAY, Grain.YEAR):
        period = Period(start=unit.first_day(today), end=unit.last_day(today))
        by_sort = {"period": Fill(period=period), "number": Fill(values=(1,)), "percent": Fill(values=(0.5,))}
        fills = {gap: by_sort.get(gap.sort, Fill(values=("1",))) for gap in gaps_in(template.phrasings[0], definitions)}
        with suppress(Unfit):
            if template.request:
                return fill_request(template.request, fills)
            return fill_sql(template.sql, catalog.engine, fills, today)
    raise Unfit


def has_moving_period(text: str, definitions: Definitions, today: date) -> bool:
    """Whether the text names days that will be other days next year: "last month", but not "May 2024"."""
    days = (today, today + timedelta(days=400))
    now, later = ([said.period for said in find_periods(normalise(text), period_context(definitions, d))] for d in days)
    return now != later


def _phrasing_problems(template: Template, definitions: Definitions, catalog: Catalog) -> Iterator[str]:
    names = [GAP.findall(text) for text in template.phrasings]
    if not 1 <= len(names) <= MOST_PHRASINGS:
        yield _("Give from 1 to {most} phrasings.").format(most=MOST_PHRASINGS)
        return
    for name in dict.fromkeys(name for each in names for name in each):
        if name == BLANK:
            yield _("Each {?} stands for words that were taken out. Write them, or name a gap.")
        elif not (gap := gap_named(name, definitions)) or not _exists(gap, catalog):
            message = _("{gap} is not a period, a number, a dimension or a table's text column.")
            yield f"{message.format(gap='{' + name + '}')} {did_you_mean(name, ['period', *definitions.dimension])}"
    if any(sorted(each) != sorted(set(names[0])) for each in names):
        yield _("Every phrasing must have the same gaps, each of them once.")
    if len(names[0]) > MOST_GAPS or sum("." in name for name in names[0]) > MOST_COLUMN_GAPS:
        message = _("A question has at most {most} gaps, and at most {columns} for columns.")
        yield message.format(most=MOST_GAPS, columns=MOST_COLUMN_GAPS)
    if not all(any(map(str.isalnum, GAP.sub("", text))) for text in template.phrasings):
        yield _("A phrasing needs some words besides its gaps.")


def _exists(gap: Gap, catalog: Catalog) -> bool:
    if gap.sort != "column":
        return True
    found = gap.column_in(catalog)
    return found is not None and found[1].kind is Kind.TEXT


def _request_problems(request: MetricQuery, gaps: list[Gap], moves: bool) -> Iterator[str]:
    names = {gap.name for gap in gaps}
    against = request.comparison and request.comparison.period
    if moves and ((request.period and "period" not in names) or (against and "period2" not in names)):
        yield _("The request has fixed dates, but the question's dates change. Put a gap for each period.")


def _sql_problems(tree: exp.Expr, gaps: list[Gap], moves: bool) -> Iterator[str]:
    parts: dict[str, set[str]] = {gap.placeholder: set() for gap in gaps}
    periods = {gap.placeholder for gap in gaps if gap.sort == "period"}
    for name in dict.fromkeys(node.name for node in tree.find_all(exp.Placeholder)):
        said = PERIOD_PLACEHOLDER.fullmatch(name)
        if said and said[1] in periods:
            parts[said[1]].add(said[2])
        elif name in parts.keys() - periods:
            parts[name].add(name)
        elif name == BLANK:
            yield _("Each ? stands for a value that was taken out. Write the value, or a gap's placeholder.")
        else:
            yield _("No gap in the question fills :{name}.").format(name=name)
    for name, used in parts.items():
        if name in periods and not (used & {"day", "month", "year"} or ("start" in used and len(used) > 1)):
            message = _("The SQL must use both ends of the period: :{name}_start, and :{name}_end or :{name}_after.")
            yield message.format(name=name)
        elif not used:
            yield _("The SQL does not use :{name}, so every value would get the same answer.").format(name=name)
    for literal in tree.find_all(exp.Literal) if moves else ():
        if DATE.fullmatch(literal.name) and literal.name > "1971":  # an earlier one stands for "no date"
            message = _("The SQL has the fixed date {date}, but the question's dates change. Use a placeholder.")
            yield message.format(date=literal.name)
