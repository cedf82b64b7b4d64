"""Where a scheduler and a BI tool tell AskData of their tasks and reports."""

from django.contrib.auth.models import User
from pydantic import Field

from askdata.api.endpoints import SourceName, endpoint
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.recording import ReportEntry, TaskEntry, record_reports, record_tasks
from metadata.models import Source
from metadata.problems import Code, refuse
from metadata.rate import spend
from metadata.sources import get_source


class Tasks(Frozen):
    source: SourceName
    tasks: list[TaskEntry] = Field(max_length=1000)


class Reports(Frozen):
    source: SourceName
    reports: list[ReportEntry] = Field(max_length=1000)


class Saved(Frozen):
    saved: int


@endpoint("POST")
def tasks(user: User, given: Tasks) -> Saved:
    """Add or update scheduler tasks and their runs. For the source's owners."""
    record_tasks(_own_source(user, given.source), given.tasks)
    return Saved(saved=len(given.tasks))


@endpoint("POST")
def reports(user: User, given: Reports) -> Saved:
    """Add or update reports and the daily values that they published. For the source's owners."""
    record_reports(_own_source(user, given.source), given.reports)
    return Saved(saved=len(given.reports))


def _own_source(user: User, name: str) -> Source:
    spend(user)
    source = get_source(name)
    if not source.is_owned_by(user):
        raise refuse(Code.PERM_DENIED, _("Only the owners of {source} may do this.").format(source=name))
    return source
