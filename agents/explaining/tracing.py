"""The parts of the report on lineage, each a tool. The subject is a table, a column, or the columns of a metric."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from agents.explaining.calibers.study import Study, about_report, about_table, place_name
from agents.explaining.form import Section, Statement, not_shown, warning
from agents.explaining.loads import about_task
from agents.tools import Scope, ToolContext, tool
from agents.tools.arguments import Levels
from agents.tools.lineage import get_field_lineage, sight_of
from agents.tools.reports import list_related_reports
from metadata.language import gettext as _
from metadata.language import listed
from metadata.lineage.edges import EVERY, Doubt, StepKind
from metadata.lineage.tracing import Link, Trace
from metadata.problems import Code, refuse

_MOST_LISTED = 40
_MOST_OFFERS = 4  # in each direction


@tool(Scope.METADATA)
def describe_lineage(
    context: ToolContext,
    source: str,
    table: str = "",
    column: str = "",
    metric: str = "",
    caliber: str = "",
    up: Levels = 1,
    down: Levels = 1,
) -> list[Section]:
    """What feeds the subject and what it feeds, then the tables with their owners and tasks, and the reports."""
    places, name = _subject(context, source, table, column, metric, caliber)
    traces = [get_field_lineage(context, source, *place, up=up, down=down) for place in places]
    above = [link for each in traces for link in each.upstream]
    below = [link for each in traces for link in each.downstream]
    is_by_table, sections = not any(column for _table, column in places), []
    if up:
        lead = _("{name} comes from {tables}.") if above else _("Nothing is known to feed {name}.")
        lead = lead.format(name=name, tables=listed(dict.fromkeys(link.from_table for link in above)))
        ends = [(link.from_table, "" if is_by_table else link.from_column) for link in above]
        sections.append(_side(_("Upstream"), lead, above, is_by_table, _offers(_("Upstream of {name}"), ends)))
    if down:
        lead = _("{name} feeds {tables}.") if below else _("No table is known to read {name}.")
        lead = lead.format(name=name, tables=listed(dict.fromkeys(link.to_table for link in below)))
        ends = [(link.to_table, "" if is_by_table else link.to_column) for link in below]
        sections.append(_side(_("Downstream"), lead, below, is_by_table, _offers(_("Downstream of {name}"), ends)))
    return [*sections, Section.of(_("Tables and tasks"), _tables(context, source, traces))]


@tool(Scope.METADATA)
def describe_reports(
    context: ToolContext, source: str, table: str = "", column: str = "", metric: str = "", caliber: str = ""
) -> Section:
    """The reports that show the metric, or read the table or column."""
    found = list_related_reports(context, source, metric and f"{metric}:{caliber}".rstrip(":"), table, column)
    return Section.of(_("Reports"), map(about_report, found[:_MOST_LISTED]))


def _subject(
    context: ToolContext, source: str, table: str, column: str, metric: str, caliber: str
) -> tuple[list[tuple[str, str]], str]:
    if bool(table) == bool(metric):
        raise refuse(Code.INVALID, _("Name either a metric or a table."))
    if table:
        return [(table, column)], place_name(table, column)
    study = Study(context, source, metric, caliber)
    measured = {place for each in study.all for place in each.footprint.measured}
    places = sorted({(table, column if study.sight.can_read(table, column) else "") for table, column in measured})
    return places, _("{metric} ({caliber})").format(
        metric=study.metric.label, caliber=listed(place_name(*place) for place in places)
    )


def _side(title: str, lead: str, links: Sequence[Link], is_by_table: bool, offers: list[str]) -> Section:
    statements = list(dict.fromkeys(_statements(links, is_by_table)))
    if (left := len(statements) - _MOST_LISTED) > 0:
        statements[_MOST_LISTED:] = [not_shown(left)]
    return Section.of(title, statements or [Statement(text=lead)], lead=lead, offers=offers)


def _statements(links: Sequence[Link], is_by_table: bool) -> Iterator[Statement]:
    targets = defaultdict(list)
    for link in links:
        targets[link.to_table, "" if is_by_table else link.to_column].append(link)
    for (table, column), into in targets.items():
        origins = dict.fromkeys(place_name(link.from_table, "" if is_by_table else link.from_column) for link in into)
        text = f"{listed(origins)} → {place_name(table, column)}"
        if into[0].script:
            text = _("{flow} ({script}, line {line})").format(flow=text, script=into[0].script, line=into[0].line)
        yield Statement(text=text, code=into[0].expression if column else "")
        for step in (step for link in into for step in link.steps):
            if step.kind is StepKind.FILTER:
                yield Statement(text=_("Rows reach {table} only where:").format(table=table), code=step.sql)
            elif step.kind is StepKind.DEDUPLICATION:
                yield Statement(
                    text=_("Duplicates are removed on the way to {table}:").format(table=table), code=step.sql
                )
        if any(link.doubt is not Doubt.NONE for link in into):
            yield warning(_("The lineage of {table} is uncertain.").format(table=table))


def _offers(wording: str, ends: Sequence[tuple[str, str]]) -> list[str]:
    names = dict.fromkeys(place_name(table, "" if column == EVERY else column) for table, column in ends)
    return [wording.format(name=name) for name in names][:_MOST_OFFERS]


def _tables(context: ToolContext, source: str, traces: Sequence[Trace]) -> Iterator[Statement]:
    sight = sight_of(context, source)
    yield from map(about_table, list(dict.fromkeys(card for each in traces for card in each.tables))[:_MOST_LISTED])
    tasks = sight.source.tasks.filter(outputs__table__in=[each.table.lower() for each in traces]).distinct()
    yield from (about_task(sight, task) for task in tasks[:_MOST_LISTED])
    if any(each.is_cut for each in traces):
        yield warning(_("The lineage is too wide to show whole. Ask about one column."))
