"""What can be said about a caliber without answering a question with it."""

from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User

from metadata.access.grants import groups_of
from metadata.access.policy import Policy
from metadata.executor import MOST_ROWS, dry_run, run_query
from metadata.models import Source
from metrics.calibers import Asker
from metrics.compiler.compiling import compile_request
from metrics.compiler.context import Context
from metrics.compiler.days.history import History
from metrics.definitions import Caliber, Definitions
from metrics.query import Measure, MetricQuery
from metrics.querying import context_for, model_of


def asker_for(user: User) -> Asker:
    return Asker(frozenset(groups_of(user)))


def day_in_force(caliber: Caliber | None, source: Source) -> date:
    """Today, or the last day of a caliber that has expired, so that its owner can still look at it."""
    return min(source.today(), (caliber and caliber.expires) or date.max)


def bare_sql(request: MetricQuery, definitions: Definitions, source: Source, user: User, today: date) -> str:
    """The statement before any access is applied, for a curator to read. Its dates come only from rows of theirs."""
    model = model_of(definitions, source)
    context = replace(
        context_for(source, user, asker_for(user), today, None),
        policy=Policy.unrestricted(),
        look_up=lambda query: run_query(source, query, user, purpose="dates", limit=MOST_ROWS).rows,
    )
    return compile_request(request, model, context).query.sql(model.catalog.engine.dialect)


def last_day(measure: Measure, definitions: Definitions, source: Source, user: User, today: date) -> date | None:
    """The day through which all that the measure reads has data."""
    model, context = model_of(definitions, source), context_for(source, user, asker_for(user), today, None)
    compiled, history = compile_request(MetricQuery(measures=(measure,)), model, context), History(model, context)
    calibers = (choice.caliber for choice in compiled.choices)
    ends = [history.last_day(each.dataset, each.time) for each in calibers if each.dataset and each.time]
    return min(filter(None, (*ends, compiled.data_through)), default=None)


def dry_run_request(
    request: MetricQuery, definitions: Definitions, source: Source, user: User, context: Context
) -> None:
    """Refuse a request that the engine expects to read more than the source allows."""
    dry_run(source, compile_request(request, model_of(definitions, source), context).query, user, purpose="check")
