"""What a caliber is said to be, how it is built, and how fresh it is."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from agents.dispatching.talking import describe_caliber
from agents.explaining.calibers.checking import is_skipped
from agents.explaining.calibers.study import Studied, Study, about_report, about_table, place_name
from agents.explaining.form import Section, Statement, warning
from agents.explaining.loads import about_task, tasks_behind
from agents.tools import Scope, ToolContext, tool
from agents.tools.reports import list_related_reports
from metadata.language import gettext as _
from metadata.language import listed
from metadata.lineage.edges import ROWS, Doubt
from metadata.lineage.tracing import MOST_LEVELS, trace
from metadata.problems import Refusal
from metrics.drafting.comments import labels
from metrics.inspecting import last_day
from metrics.reading.atoms import key_of

_MOST_LISTED = 12


@tool(Scope.METADATA)
def describe_definition(context: ToolContext, source: str, metric: str, caliber: str = "") -> Section:
    """A metric's business definition: each caliber in force, and those that its formula uses."""
    study = Study(context, source, metric, caliber)
    statements = [Statement(text=describe_caliber(part.metric, part.caliber)) for part in study.parts]
    for closed in (each for each in study.all if each not in study.open):
        message = _("{caliber} reads data that is restricted for you, so its definition is not shown.")
        statements.append(warning(message.format(caliber=closed.label)))
    doubts = [
        _("{caliber} has no written definition.").format(caliber=each.label)
        for each in study.open
        if not each.caliber.definition
    ]
    return Section.of(_("Business definition"), statements, lead=statements[0].text, doubts=doubts)


@tool(Scope.METADATA)
def describe_implementation(context: ToolContext, source: str, metric: str, caliber: str = "") -> Section:
    """The SQL and tables behind a metric, what fills them, the other tables that hold it, and its reports."""
    study = Study(context, source, metric, caliber)
    statements = [statement for part in study.parts for statement in _calculation(study, part)]
    statements += [statement for part in study.parts for statement in _origins(study, part)][:_MOST_LISTED]
    candidates = list(_candidates(study))[:_MOST_LISTED]
    above = [link.from_table for each in study.open for link in study.links_into(each)]
    cards = study.sight.cards([*study.tables, *above, *(table for table, _statement in candidates)])
    statements += [*(statement for _table, statement in candidates), *map(about_table, cards[: 2 * _MOST_LISTED])]
    for report in list_related_reports(context, source, metric=f"{metric}:{caliber}".rstrip(":"))[:_MOST_LISTED]:
        further = listed(shown.calculation for shown in report.metrics if shown.metric == metric and shown.calculation)
        statements.append(about_report(report, further))
    offers = [_("Lineage of {name}").format(name=study.metric.label)]
    return Section.of(_("Model implementation"), statements, doubts=tuple(dict.fromkeys(_gaps(study))), offers=offers)


@tool(Scope.METADATA)
def describe_timeliness(context: ToolContext, source: str, metric: str, caliber: str = "", skip: str = "") -> Section:
    """How far a metric's data goes, and how the tasks that load it last ran."""
    study = Study(context, source, metric, caliber)
    view, statements = study.view, list[Statement]()
    for each in (each for each in study.open if not is_skipped(each, skip)):
        with suppress(Refusal):  # the check has already said what is wrong with its query
            day = last_day(each.measure, view.definitions, view.source, view.user, view.today)
            wording = _("{caliber} has data through {day}.") if day else _("{caliber} has no dated rows.")
            statements.append(Statement(text=wording.format(caliber=each.label, day=day)))
    for dataset in (view.definitions.dataset[part.caliber.dataset] for part in study.parts if part.caliber.dataset):
        if dataset.lag_days:
            text = _("{table} is complete only after {days} day(s), and later days are left out.")
            statements.append(Statement(text=text.format(table=dataset.table, days=dataset.lag_days)))
    tasks = [about_task(study.sight, task) for task in tasks_behind(study.sight, study.tables)[:_MOST_LISTED]]
    missing = [] if tasks else [_("No scheduler task is recorded for its tables.")]
    doubts = [*missing, *(task.text for task in tasks if task.is_warning)]
    return Section.of(_("Timeliness"), [*statements, *tasks, *map(warning, missing)], doubts=doubts)


def _calculation(study: Study, part: Studied) -> Iterator[Statement]:
    caliber, definitions = part.caliber, study.view.definitions
    if caliber.formula:
        yield Statement(
            text=_("{caliber} is a formula over other metrics:").format(caliber=part.label), code=caliber.formula
        )
        return
    dataset, time = definitions.dataset[caliber.dataset or ""], definitions.dimension.get(caliber.time or "")
    wording = _("{caliber} is computed on {table}, by {time}:") if time else _("{caliber} is computed on {table}:")
    text = wording.format(caliber=part.label, table=dataset.table, time=time and time.label)
    yield Statement(text=text, code=caliber.aggregate or "")
    if caliber.filter:
        yield Statement(text=_("{caliber} counts only the rows where:").format(caliber=part.label), code=caliber.filter)
    if caliber.over_time:
        yield Statement(text=_("{caliber} is a balance: only a period's last date is read.").format(caliber=part.label))
    for read in (each for each in definitions.datasets if each.name in part.footprint.datasets):
        if read.filter:
            yield Statement(text=_("Rows of {table} exist only where:").format(table=read.table), code=read.filter)
        if column := read.latest_by or read.snapshot:
            yield Statement(
                text=_("Of {table}, only the latest rows are read, by:").format(table=read.table), code=column
            )


def _origins(study: Study, part: Studied) -> Iterator[Statement]:
    """How each column that is aggregated came to be."""
    for table, column in sorted(
        place for place in part.footprint.measured if place[1] != ROWS and not part.caliber.formula
    ):
        links = [
            link
            for link in study.links_into(part)
            if (link.to_table.lower(), link.to_column.lower()) == (table, column)
        ]
        if links:
            origins = listed(dict.fromkeys(place_name(link.from_table, link.from_column) for link in links))
            text = _("{column} comes from {origins}.").format(column=place_name(table, column), origins=origins)
            yield Statement(text=text, code=links[0].expression)


def _candidates(study: Study) -> Iterator[tuple[str, Statement]]:
    """Columns elsewhere that go by one of the metric's names, in their own name or their comment."""
    names = {key_of(name) for name in (study.metric.name, *study.metric.names)}
    names |= {key_of(name) for each in study.all for name in each.caliber.names}
    measured = {place for each in study.open for place in each.footprint.measured}
    below = {
        (link.to_table, link.to_column): link
        for table, column in sorted(measured)
        if column and (known := study.sight.catalog.table(table)) and known.column(column)
        for link in trace(study.sight, table, column, up=0, down=MOST_LEVELS).downstream
    }
    for table in study.sight.catalog.tables:
        for column in table.columns if table.full_name.lower() not in study.tables else ():
            if not column.kind.is_number or names.isdisjoint(_keys(column.name, column.comment)):
                continue
            if not study.sight.can_read(table.full_name, column.name):
                continue
            link, name = below.get((table.full_name, column.name)), place_name(table.full_name, column.name)
            if link:
                text = _("{column} also holds it, made from the same column.")
            else:
                text = _("{column} has a like name, but is not known to be made from the same column.")
            yield table.full_name, Statement(text=text.format(column=name), code=link.expression if link else "")


@lru_cache(maxsize=50_000)  # every report looks at every numeric column of the source
def _keys(name: str, comment: str) -> tuple[str, ...]:
    return tuple(map(key_of, (name, *labels(comment))))


def _gaps(study: Study) -> Iterator[str]:
    """The links that are missing between the caliber and the rows as they were received."""
    if len(study.open) < len(study.all):
        yield _("Some of the tables or scripts behind it are restricted for you, and were not checked.")
    links = [link for each in study.open for link in study.links_into(each)]
    filled = {link.to_table for link in links}
    for card in study.sight.cards(study.tables if study.open else ()):
        if card.name not in filled and card.layer != "ods":
            yield _("No script or view is known to fill {table}.").format(table=card.name)
    for link in links:
        if link.is_hidden:
            yield _("Some of the tables or scripts behind it are restricted for you, and were not checked.")
        elif link.doubt is not Doubt.NONE:
            yield _("The lineage of {table} is uncertain.").format(table=link.to_table)
