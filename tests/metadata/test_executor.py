from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from threading import Event

import pytest
from django.contrib.auth.models import User

from metadata import rate
from metadata.cells import to_json
from metadata.connectors import Cancel, Connector
from metadata.executor import SYSTEM, dry_run, run_sql, stream
from metadata.models import AuditEntry
from metadata.problems import Code, Refusal
from metadata.runs.slots import slot
from tests.sources import run_script

IDS = "SELECT id FROM orders ORDER BY id"


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.problem.code is code
    assert AuditEntry.objects.first().code == code


@pytest.mark.parametrize(("limit", "truncated"), [(2, True), (3, False)])
def test_a_cut_result_says_so(source, limit, truncated):
    result = run_sql(source, IDS, SYSTEM, limit=limit)
    assert (len(result.rows), result.truncated, AuditEntry.objects.first().row_count) == (limit, truncated, limit)


def test_refusals_are_audited(source):
    with refused(Code.INVALID):
        run_sql(source, IDS, SYSTEM, limit=1001)
    with refused(Code.NOT_READ_ONLY):
        run_sql(source, "DELETE FROM orders", SYSTEM)
    with refused(Code.PERM_DENIED):
        run_sql(source, IDS, User.objects.create_user("nobody"))
    cancel = Cancel()
    cancel.cancel()
    with refused(Code.CANCELLED):
        run_sql(source, IDS, SYSTEM, cancel=cancel)


def test_the_sources_time_limit_holds(source):
    source.query_timeout = 0.1
    with refused(Code.TIMEOUT):
        run_sql(source, "SELECT SUM(t0.id) FROM " + ", ".join(f"orders t{n}" for n in range(22)), SYSTEM)


def test_a_stream_fails_rather_than_cuts(source):
    with stream(source, IDS, SYSTEM, purpose="export", limit=3) as result:
        assert list(result.rows) == [(1,), (2,), (3,)]
    with refused(Code.TOO_LARGE), stream(source, IDS, SYSTEM, purpose="export", limit=2) as result:
        list(result.rows)


def test_queries_past_the_concurrency_limit_wait_and_are_refused(source):
    source.concurrency_limit, source.lookup_timeout = 1, 0.2
    with stream(source, IDS, SYSTEM, purpose="export"), refused(Code.RATE_LIMITED):
        run_sql(source, IDS, SYSTEM)
    assert run_sql(source, IDS, SYSTEM).rows


def test_a_newcomer_does_not_pass_those_who_wait():
    served = []

    def take(name, waiting):
        with slot("line", 1, 30, waiting.set):
            served.append(name)

    with ThreadPoolExecutor(5) as threads:
        with slot("line", 1, 30):
            for number in range(5):
                threads.submit(take, number, waiting := Event())
                assert waiting.wait(30)
        take("newcomer", Event())
    assert served == [0, 1, 2, 3, 4, "newcomer"]


def test_a_repeated_request_id_needs_the_same_query_and_present_access(source, admin_user):
    first = run_sql(source, IDS, admin_user, request_id="r")
    run_script(source.address, "DELETE FROM orders")
    assert run_sql(source, IDS, admin_user, request_id="r") == first
    assert AuditEntry.objects.first().outcome == "repeated"
    assert not run_sql(source, IDS, User.objects.create_superuser("other"), request_id="r").rows
    with refused(Code.INVALID):
        run_sql(source, "SELECT 1", admin_user, request_id="r")
    admin_user.is_superuser = False
    with refused(Code.PERM_DENIED):
        run_sql(source, IDS, admin_user, request_id="r")


def test_a_scan_over_the_limit_is_told_how_to_narrow(source, monkeypatch):
    monkeypatch.setattr(Connector, "estimate", lambda *_: 100)  # SQLite gives none
    assert dry_run(source, IDS, SYSTEM).scanned_rows == 100
    source.scan_limit = 99
    with refused(Code.TOO_EXPENSIVE) as caught:
        run_sql(source, IDS, SYSTEM)
    assert "orders.placed_on" in str(caught.value)


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (2**53 + 1, "9007199254740993"),
        (7, 7),
        (Decimal("1E+3"), "1000"),
        (float("nan"), "NaN"),
        (4.5e30, 4.5e30),
        (timedelta(hours=-26), "-26:00:00"),
    ],
)
def test_cells_lose_no_digit(value, cell):
    assert to_json(value) == cell


def test_the_rate_limit_is_for_each_user(settings):
    settings.ASKDATA_USER_RATE_LIMIT = 1
    rate.spend(User(pk=-1))
    rate.spend(User(pk=-2))
    with pytest.raises(Refusal, match="limit of 1"):
        rate.spend(User(pk=-1))
