"""Which tables a question is about."""

from django.contrib.auth.models import User
from pydantic import Field

from agents.gateway import Gateway
from agents.releases.current import published
from agents.retrieval import Kind, search
from agents.tools import Scope
from askdata.api.endpoints import SourceName, endpoint
from metadata.frozen import Frozen
from metadata.rate import spend


class TableSearch(Frozen):
    q: str = Field(min_length=1, description="A question, or some words.")
    limit: int = Field(10, ge=1, le=100)
    source: SourceName | None = None


class FoundTable(Frozen):
    source: str
    table: str
    score: float


class FoundTables(Frozen):
    results: list[FoundTable]


@endpoint("GET", Scope.METADATA)
def tables(user: User, given: TableSearch) -> FoundTables:
    """The tables that the agent would be shown for this question, best first."""
    spend(user)
    release = published()
    gateway = Gateway(user, release)
    hits = search(user, given.source, given.q, kinds=[Kind.TABLE], limit=given.limit, gateway=gateway, release=release)
    return FoundTables(results=[FoundTable(source=hit.source, table=hit.name, score=hit.score) for hit in hits])
