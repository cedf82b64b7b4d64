"""Runs a matched query as its asker, and words the answer."""

from collections.abc import Iterator, Mapping

from agents.answers import Answer, AnswerColumn, Constraint, Days, Status
from agents.approved.gaps import gap_named
from agents.approved.matching import filled_in
from agents.releases.current import Published
from agents.releases.saved import Match, Template
from agents.replying.display import show_period, show_value
from agents.replying.replies import figures_reply
from agents.source_view import SourceView
from metadata.cells import to_json
from metadata.connectors import Cancel
from metadata.executor import Approved, Result, run_query
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metrics.periods.calendar import DAY
from metrics.query import MetricQuery
from metrics.wording import describe_value


def answer_match(
    found: Match,
    view: SourceView,
    release: Published,
    cancel: Cancel | None = None,
    chosen: Mapping[str, str] | None = None,
) -> Answer:
    """A `verified` answer, or a Refusal. `chosen` holds the conversation's calibers, for a typed request."""
    template = _template(found, view, release)
    query, notes = filled_in(template, found, view), [template.note] if template.note else []
    if isinstance(query, MetricQuery):
        query = query.but(calibers=view.defined({**(chosen or {}), **query.calibers}))
        return figures_reply(query, view.run(query, cancel), view, notes).but(trust="verified")
    result = run_query(view.source, Approved(query), view.user, purpose="approved", cancel=cancel)
    return approved_reply(found, result, view, release)


def approved_reply(found: Match, result: Result, view: SourceView, release: Published) -> Answer:
    notes = list(filter(None, [_template(found, view, release).note]))
    periods = [fill.period for _name, fill in sorted(found.fills.items()) if fill.period]
    days = [Days(start=period.start, end=period.end) for period in periods]
    constraints = tuple(_constraints(found, view))
    scope = [_("It covers {scope}.").format(scope=listed(each.text for each in constraints))] if constraints else []
    rows = () if result.shows_nothing else result.rows
    return Answer(
        status=Status.ANSWERED,
        trust="verified",
        text=sentences([_finding(result, len(rows)), *scope, *notes, *result.notes]),
        source=view.name,
        columns=tuple(map(AnswerColumn.of, result.columns)),
        rows=tuple(tuple(map(to_json, row)) for row in rows),
        truncated=result.truncated,
        sql=result.sql,
        period=days[0] if days else None,
        previous_period=days[1] if days[1:] else None,
        constraints=constraints,
        notes=(*notes, *result.notes),
        complete_through=view.today - DAY,
        snapshot_version=result.snapshot_version,
    )


def sql_of(found: Match, view: SourceView, release: Published) -> str:
    """As its owner wrote it. An answer's own SQL also has the asker's row rules, whose values no model is shown."""
    query = filled_in(_template(found, view, release), found, view)
    return query if isinstance(query, str) else ""


def _template(found: Match, view: SourceView, release: Published) -> Template:
    return next(each for each in release.content.approved[view.name] if each.key == found.key)


def _finding(result: Result, count: int) -> str:
    if not count:
        return _("The approved query found no rows.")
    if result.truncated:
        return _("The approved query found more than {count:,} rows; these are the first.").format(count=count)
    if count == 1 and len(result.columns) <= 4:
        cells = zip(result.columns, result.rows[0], strict=True)
        return _("The approved query gives {cells}.").format(
            cells=listed(f"{c.name} = {show_value(v)}" for c, v in cells)
        )
    return _("Rows found by the approved query: {count:,}.").format(count=count)


def _constraints(found: Match, view: SourceView) -> Iterator[Constraint]:
    for name, fill in found.fills.items():
        gap = gap_named(name, view.definitions)
        if fill.period:
            yield Constraint(kind="period", text=show_period(fill.period))
        elif gap and gap.sort in ("dimension", "column"):
            dimension = view.definitions.dimension.get(gap.subject)
            values = (describe_value(value, dimension) if dimension else str(value) for value in fill.values)
            yield Constraint(kind="filter", text=listed(values))
