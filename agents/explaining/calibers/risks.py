"""What the ETL does that the definition does not say, and whether a metric counts a given thing."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from agents.context import Question
from agents.dispatching.recognition import recognise
from agents.explaining.calibers.checking import Seconds, affordable, is_skipped, recent
from agents.explaining.calibers.mentions import Gist, clauses, gist_of, is_within, speaks_of, verdicts, words_of
from agents.explaining.calibers.study import Studied, Study
from agents.explaining.form import Section, Statement, not_shown, warning
from agents.replying.display import show_number, show_period
from agents.tools import Scope, ToolContext, tool
from metadata.connectors import Cancel
from metadata.connectors.stopping import time_limit
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metadata.lineage.edges import Step, StepKind
from metadata.problems import Refusal
from metrics.reading.inquiries import matches
from metrics.text import normalise
from metrics.wording import describe_filter

_MOST_FINDINGS = 20
_DAYS_TO_LOOK = 30


class Finding(NamedTuple):
    step: Step
    tables: list[str]  # those that are filled through it


@tool(Scope.METADATA)
def describe_risks(
    context: ToolContext,
    source: str,
    metric: str,
    caliber: str = "",
    definition: Section | None = None,
    implementation: Section | None = None,
    check: Section | None = None,
    timeliness: Section | None = None,
) -> Section:
    """Filters, deduplication and casts in the ETL that a definition does not mention, and the earlier parts' doubts."""
    study = Study(context, source, metric, caliber)
    found = list(dict.fromkeys(statement for each in study.open for statement in _unmentioned(study, each)))
    found.sort(key=lambda statement: not statement.is_warning)
    doubts = [doubt for part in (definition, implementation, check, timeliness) if part for doubt in part.doubts]
    statements = [*found[:_MOST_FINDINGS], *map(warning, doubts)]
    if len(found) > _MOST_FINDINGS:
        statements.append(not_shown(len(found) - _MOST_FINDINGS))
    leads = [sentences([each.text, each.code]) for each in found[:1] if each.is_warning]
    leads += [_("Confidence in this report is low: see the risks.")] * bool(doubts)
    clean = Statement(text=_("The ETL has no filter, deduplication or cast that the definition does not mention."))
    return Section.of(_("Risks"), statements or [clean], lead="\n".join(leads))


@tool(Scope.METADATA)
def check_inclusion(
    context: ToolContext,
    source: str,
    metric: str,
    caliber: str = "",
    topic: str = "",
    seconds: Seconds = 10,
    skip: str = "",
) -> Section:
    """Whether each caliber counts something, by its figures, its definition and its ETL. Empty with no topic."""
    if not words_of(topic):
        return Section(title="", statements=())
    study = Study(context, source, metric, caliber)
    with time_limit(seconds, context.cancel) as cancel:
        answers = [_evidence(study, each, topic, None if is_skipped(each, skip) else cancel) for each in study.open]
    lead = "\n".join(sentences(filter(None, (found[0].text, found[0].code))) for found in answers)
    return Section.of(_("What it counts"), [statement for found in answers for statement in found], lead=lead)


def _findings(study: Study, each: Studied) -> list[Finding]:
    """One for each step, however many scripts repeat it."""
    found: dict[object, Finding] = {}
    for link in study.links_into(each):
        for step in link.steps:
            if step.kind in (StepKind.FILTER, StepKind.DEDUPLICATION, StepKind.CAST):
                same = (step.kind, step.columns, tuple(word.rpartition(".")[2] for word in step.sql.split()))
                tables = found.setdefault(same, Finding(step, [])).tables
                tables += [link.to_table] * (link.to_table not in tables)
    return list(found.values())


def _unmentioned(study: Study, each: Studied) -> Iterator[Statement]:
    for part in (part for part in study.beneath(each) if not part.caliber.formula):
        definition = f"{each.caliber.definition}\n{part.caliber.definition}"
        look_ups = part.footprint.tables - {table for table, _column in part.footprint.measured}
        for step, tables in _findings(study, part):
            gist = gist_of(step, study.sight.catalog)
            if wording := _wording(step, gist, definition):
                about = listed(dict.fromkeys(filter(None, (*gist.left_out, gist.remark))))
                text = wording.format(caliber=part.label, tables=listed(tables), about=about)
                # One day's partition, and one row for each key of a look-up table, are what every ETL does.
                is_usual = "${" in step.sql or (step.kind is StepKind.DEDUPLICATION and look_ups.issuperset(tables))
                yield Statement(text=text, code=step.sql, is_warning=step.kind is not StepKind.CAST and not is_usual)


def _wording(step: Step, gist: Gist, definition: str) -> str | None:
    if step.kind is StepKind.CAST:
        return _("The ETL of {tables} changes a type, which can drop decimals or the time of day:")
    if step.kind is StepKind.DEDUPLICATION:
        is_said = any(matches("deduplicates", normalise(definition)))
        wording = _("The ETL of {tables} removes duplicates, which the definition of {caliber} does not mention:")
        return None if is_said else wording
    if gist.is_denied_by(definition):
        return _("The ETL of {tables} leaves out {about}, though the definition of {caliber} counts them:")
    if gist.is_mentioned_in(definition):
        return None
    if gist.left_out or gist.remark:
        return _("The ETL of {tables} leaves out {about}, which the definition of {caliber} does not mention:")
    return _("The ETL of {tables} has a filter that the definition of {caliber} does not mention:")


def _evidence(study: Study, each: Studied, topic: str, cancel: Cancel | None) -> list[Statement]:
    """The firmest first. With no `cancel`, no query is run."""
    figures = _by_figures(study, each, topic, cancel) if cancel else ()
    return [*figures, *_by_etl(study, each, topic), *_by_definition(study, each, topic)] or [_unknown(each, topic)]


def _by_etl(study: Study, each: Studied, topic: str) -> Iterator[Statement]:
    for step, tables in _findings(study, each):
        if step.kind is not StepKind.FILTER:
            continue
        gist = gist_of(step, study.sight.catalog)
        if gist.leaves_out(topic):
            text = _("For {caliber}, the ETL of {tables} leaves out “{topic}”:")
        elif any(is_within(name, topic) or is_within(topic, name) for name in gist.names):
            text = _("For {caliber}, the ETL of {tables} has a filter that bears on “{topic}”:")
        else:
            continue
        yield Statement(text=text.format(caliber=each.label, topic=topic, tables=listed(tables)), code=step.sql)


def _by_figures(study: Study, each: Studied, topic: str, cancel: Cancel) -> Iterator[Statement]:
    """Where the topic is a value of a dimension, the metric itself shows whether such rows count."""
    with suppress(Refusal):  # it cannot be split that way, or the query is too costly: the other evidence stands
        said = recognise(topic, study.view.reading_context(Question(text=topic)))
        if len(said.values) != 1 or len(said.values[0].meanings) != 1 or said.unread or said.values[0].excluded:
            return
        condition = said.values[0].meanings[0]
        request = affordable(study, recent(study, each, _DAYS_TO_LOOK).but(filters=(condition,)), cancel)
        figures = study.view.run(request, cancel)
        value = figures.rows[0][0] if figures.rows else None
        if not value and not study.sight.shows_figures_from(each.footprint.columns):
            return  # the rows may be there, beyond the asker's access
        if not value and not any(row[0] for row in study.view.run(request.but(filters=()), cancel).rows):
            return  # it counts nothing at all on these days
        if value:
            text = _("{caliber} counts them: for {filter} it is {value} ({period}).")
        else:
            text = _("{caliber} counts nothing for {filter} ({period}).")
        text = text.format(
            caliber=each.label,
            filter=describe_filter(condition, study.view.definitions),
            value=show_number(value, each.metric.unit),
            period=show_period(figures.period),
        )
        filters = listed(filter(None, (part.caliber.filter for part in study.beneath(each))))
        yield Statement(text=sentences([text, *figures.notes]), code="" if value else filters, queries=(figures.sql,))


def _by_definition(study: Study, each: Studied, topic: str) -> Iterator[Statement]:
    for part in study.beneath(each):
        for clause in (clause for clause in clauses(part.caliber.definition) if speaks_of(clause, topic)):
            wordings = {
                frozenset({True}): _("By its definition, {caliber} includes “{topic}”: “{clause}”."),
                frozenset({False}): _("By its definition, {caliber} leaves out “{topic}”: “{clause}”."),
            }
            wording = wordings.get(
                frozenset(verdicts(clause, topic)), _("The definition of {caliber} says: “{clause}”.")
            )
            yield Statement(text=wording.format(caliber=part.label, topic=topic, clause=clause))


def _unknown(each: Studied, topic: str) -> Statement:
    text = _(
        "I cannot tell for {caliber}: neither its definition nor a filter that I can see names “{topic}”. Ask {owner}."
    )
    return warning(text.format(caliber=each.label, topic=topic, owner=each.caliber.owner or _("its owner")))
