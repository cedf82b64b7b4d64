"""From what an owner writes to an approved query that is ready to be saved."""

from agents.approved.checking import example, has_moving_period, template_problems
from agents.approved.skeletons import phrasing_for, skeleton_of, tables_in
from agents.context import Question
from agents.releases.saved import GAP, Template
from agents.retrieval.terms import keywords
from agents.source_view import SourceView
from metadata.executor import SYSTEM, dry_run
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metadata.snapshots import catalog_of
from metadata.verbatim import parse
from metrics.query import MetricQuery
from metrics.reading.outcomes import Request
from metrics.reading.reader import read


def with_gaps(template: Template, view: SourceView) -> Template:
    """Makes gaps of the dates and values that an example and its query share. One that has gaps is left alone."""
    if any(map(GAP.search, template.phrasings)):
        return template
    if template.request:
        phrasings = tuple(phrasing_for(text, template.request, view) for text in template.phrasings)
        return template.but(phrasings=phrasings)
    skeletons = [skeleton_of(text, template.sql, view, anonymous=False) for text in template.phrasings]
    if not any(GAP.search(each.phrasing) for each in skeletons):
        return template
    if any(each.sql != skeletons[0].sql for each in skeletons):
        raise _at("question", _("Every phrasing must name the same dates and values."))
    return template.but(phrasings=tuple(each.phrasing for each in skeletons), sql=skeletons[0].sql)


def checked(template: Template, view: SourceView) -> Template:
    """With its keywords and tables, or a Refusal whose problems each have a field as their path."""
    catalog = catalog_of(view.source)
    if problems := template_problems(template, view.definitions, catalog, view.today):
        raise Refusal(*problems)
    query, tables = example(template, view.definitions, catalog, view.today), []
    if isinstance(query, str):
        dry_run(view.source, query, SYSTEM, purpose="approval")
        tables = [table.full_name for table in tables_in(parse(query, catalog.engine), catalog)]
    elif not view.knows(query) or not (query.measures or query.group_by):
        raise _at("request", _("The request must name published metrics, dimensions and terms."))
    words = keywords(GAP.sub(" ", " ".join(template.phrasings)))
    return template.but(keywords=tuple(words), tables=tuple(tables))


def request_meant(text: str, view: SourceView) -> MetricQuery:
    """The typed request for a question that the reader can read."""
    try:
        reading = read(text, view.reading_context(Question(text=text)))
    except Refusal as refusal:
        raise _at("same_as", str(refusal)) from None
    if not isinstance(reading, Request):
        raise _at("same_as", _("AskData cannot read this by itself. Try it in the chat until it answers at once."))
    return reading.query


def require_period_gap(text: str, template: Template, view: SourceView) -> None:
    """A request holds dates, so "last month" in `text` would otherwise mean this one month for ever."""
    if has_moving_period(text, view.definitions, view.today) and "{period}" not in template.phrasings[0]:
        raise _at("same_as", _("This names dates that change, so the question must name them too."))


def _at(field: str, message: str) -> Refusal:
    return Refusal(Problem(Code.INVALID, message, path=(field,)))
