import pytest

from agents.documents.library import store_text
from askdata.mcp.calling import call
from askdata.models import ApiToken
from metadata.connectors import Cancel
from metadata.lineage.loading import Script, load_scripts
from metadata.lineage.recording import ReportEntry, TaskEntry, record_reports, record_tasks

RUN = {"status": "succeeded", "started_at": "2026-05-13T02:00", "rows": 4242, "message": "MARKER"}
SHOWN = {"metric": "revenue", "caliber": "net", "values": {"2026-05-12": "12345678901234567.89"}}


@pytest.fixture
def company(shop):
    """The shop with a script, a task, a report and a document, so that every tool has something to find."""
    source = shop.source
    load_scripts(source, [Script("lines.sql", "INSERT INTO order_lines (price) SELECT cost FROM products")])
    record_tasks(
        source,
        [TaskEntry(name="lines", tables=["order_lines"], runs=[RUN]), TaskEntry(name="after", depends_on=["lines"])],
    )
    record_reports(source, [ReportEntry(name="Morning", columns=["order_lines.price"], metrics=[SHOWN])])
    store_text("refunds", "Refunds", "A refund is paid within seven days.", shop.user("analysts").groups.all())
    return shop


@pytest.fixture
def use():
    """`use(user, name, **arguments)` calls a tool as MCP does, with no transport, and gives the structured result."""

    def use(user, name, *, may_query=True, **arguments):
        return call(lambda: ApiToken(user=user, may_query=may_query), name, arguments, Cancel()).body

    return use
