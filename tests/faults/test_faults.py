"""Real processes are killed and real servers stopped. The tests share one installation; those that kill come last."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.faults.doors import heard, open_doors
from tests.faults.warehouse import locked, open_warehouse
from tests.model_server import Hang, ModelServer, Say
from tests.shop import BUNDLE, DATA
from tests.stack import Stack, eventually, open_stack

APRIL = "revenue in April 2026"
THREADS, RATE_LIMIT = 4, 40
SETTINGS = {
    "ASKDATA_LEASE_SECONDS": "3",
    "ASKDATA_THREADS": str(THREADS),
    "ASKDATA_USER_RATE_LIMIT": str(RATE_LIMIT),
    "ASKDATA_MODEL": "scripted",
    "ASKDATA_MODEL_TIMEOUT": "1",
}
CASE = {"id": "april", "today": "2026-05-13", "turns": [APRIL], "sql": "SELECT 255"}
START_PUBLISHING = """
from agents.releases.current import published
from evaluation.publishing import start_publishing, with_pending
start_publishing(with_pending(published().content), after=published().number, author=admin).pk
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The shop is on a warehouse that can fail. `other` is a second source, and `spare` a second web process."""
    folder, model = tmp_path_factory.mktemp("faults"), ModelServer()
    with (
        open_stack(folder, ASKDATA_MODEL_URL=model.url, **SETTINGS) as stack,
        open_warehouse(folder) as warehouse,
        open_doors(stack) as doors,
    ):
        stack.callback(model.close)
        doors.web, spare, worker = stack.web(), stack.web(ASKDATA_STATEMENT_SECONDS="3"), stack.worker()
        stack.shop.run(DATA)
        stack.command("add_source", "other", stack.shop.url)
        stack.command("add_source", "shop", warehouse.database_url)
        stack.sql("UPDATE metadata_source SET lookup_timeout = 60, metadata_timeout = 60, concurrency_limit = 3")
        stack.publish(BUNDLE)
        yield SimpleNamespace(stack=stack, warehouse=warehouse, model=model, doors=doors, spare=spare, worker=worker)


@pytest.fixture
def background():
    with ThreadPoolExecutor(4 * THREADS) as pool:
        yield pool.submit


def outcome(site, job):
    finished = "SELECT status, message FROM metadata_job WHERE id = %s AND finished_at IS NOT NULL"
    return eventually(lambda: site.stack.sql(finished, job))[0]


def workers(*options):
    listing = subprocess.run(["pgrep", *options, "--full", "askdata.worker$"], capture_output=True, check=False)
    return [int(pid) for pid in listing.stdout.split()]


def worker_of(server):
    return eventually(lambda: workers("--parent", str(server.popen.pid)))[0]


def assert_questions_are_answered(doors):
    assert doors.web.ask(APRIL)["rows"] == doors.mcp(APRIL)["rows"] == [[255]]
    assert ">255<" in doors.say(APRIL)


def assert_answered_once(doors, message):
    [reply] = eventually(lambda: doors.replies_to(message))
    assert "255" in reply


def test_a_slow_source_stalls_no_other(site, background):
    doors, web = site.doors, site.doors.web
    with locked(site.warehouse, "orders") as wait_for_queries:
        sync = doors.sync("shop")
        wait_for_queries(1)
        site.stack.python(
            "from metadata import jobs, sources\n"
            "for kind in ('daily', 'embed'): jobs.queue(kind, sources.get_source('shop'))"
        )
        turns = [background(web.ask, APRIL) for _ in range(3 * THREADS)]
        wait_for_queries(3)
        assert outcome(site, doors.sync("other"))[0] == "done"
        assert web.call("sql", {"source": "other", "sql": "SELECT COUNT(*) FROM orders"}).json()["rows"] == [[11]]
        assert not any(turn.done() for turn in turns)
        assert site.stack.sql("SELECT id FROM metadata_job WHERE status = 'running'") == [(sync,)]
    assert [turn.result()["rows"] for turn in turns] == [[[255]]] * len(turns)
    eventually(lambda: not site.stack.sql("SELECT id FROM metadata_job WHERE finished_at IS NULL"))


def test_a_model_that_drips_or_hangs_is_given_up_on(site):
    for reply in (Say("{", ending="never"), Hang()):
        site.model.respond = lambda request, reply=reply: reply
        answer = site.doors.web.ask("how well did the kiosks do?")
        assert (answer["status"], answer["error"]["code"]) == ("failed", "MODEL_UNAVAILABLE")
    assert site.doors.mcp("how well did the kiosks do?")["error"]["code"] == "MODEL_UNAVAILABLE"
    assert "model" in site.doors.say("how well did the kiosks do?")
    assert_questions_are_answered(site.doors)


def test_the_warehouse_restarts(site, background):
    doors = site.doors
    with locked(site.warehouse, "orders") as wait_for_queries:
        cut_off = background(doors.web.ask, APRIL)
        wait_for_queries()
        # In an orderly stop the lock's holder may go first, and the query then ends well.
        site.warehouse.servers("crash", "postgresql")
    try:
        for answer in (cut_off.result(), doors.web.ask(APRIL), doors.mcp(APRIL)):
            assert (answer["status"], answer["error"]["code"]) == ("failed", "SOURCE_UNAVAILABLE")
        assert "does not answer" in doors.say(APRIL)
        status, message = outcome(site, doors.sync("shop"))
        assert (status, "does not answer" in message) == ("failed", True)
    finally:
        site.warehouse.servers("start", "postgresql")
    assert_questions_are_answered(doors)


def test_redis_restarts(site):
    stack, doors, web = site.stack, site.doors, site.doors.web
    token, conversation = stack.new_token("eager", "--superuser"), web.ask(APRIL)["conversation"]
    with doors.socket(site.spare) as watching:
        watching.send(json.dumps({"watch": conversation, "turns": {}}))
        heard(watching, ">255<")
        stack.servers("stop", "valkey")
        try:
            assert_questions_are_answered(doors)
            query = {"source": "other", "sql": "SELECT 1"}
            statuses = [web.call("sql", query, token=token).status_code for _ in range(RATE_LIMIT + 1)]
            assert statuses == [200] * RATE_LIMIT + [429]
            sync, message = doors.sync("other"), doors.post_message(APRIL)
        finally:
            stack.servers("start", "valkey")
        assert outcome(site, sync)[0] == "done"
        assert_answered_once(doors, message)
        eventually(
            lambda: (
                stack.python("from metadata.shared import client; client().pubsub_numsub('askdata.events')[0][1]") == 2
            )
        )
        # A process leaves Redis alone for a while after a failure, and would keep the next event to itself.
        is_shared = "from django.core.cache import cache; cache.has_key(f'stop:{admin.pk}:probe')"
        eventually(lambda: web.call("stop", {"turn": "probe"}).raise_for_status() and stack.python(is_shared))
        doors.say("and South?", conversation=conversation)
        assert "and South?" in heard(watching, ">45<")


def test_postgresql_restarts(site, background):
    stack, doors, web = site.stack, site.doors, site.doors.web
    with doors.socket() as socket:
        with locked(site.warehouse, "orders") as wait_for_queries:
            cut_off = background(web.call, "ask", {"question": APRIL, "turn": "cut-off"})
            sync, message = doors.sync("shop"), doors.post_message(APRIL)
            wait_for_queries(3)
            stack.servers("stop", "postgresql")
        try:
            for reply in (cut_off.result(), web.call("ask", {"question": APRIL})):
                assert (reply.status_code, reply.json()["error"]["code"]) == (503, "UNAVAILABLE")
            assert doors.mcp(APRIL)["error"]["data"]["code"] == "UNAVAILABLE"
            for page in (doors.page("/"), doors.page("/admin/")):
                assert (page.status_code, "cannot use its own database" in page.text) == (503, True)
            socket.send(json.dumps({"question": APRIL}))
            with pytest.raises(ConnectionClosed, match="try again later"):
                socket.recv(60)
            with pytest.raises(InvalidStatus), doors.socket():
                pass
        finally:
            stack.servers("start", "postgresql")
    assert web.ask(APRIL, turn="cut-off")["rows"] == [[255]]
    assert_questions_are_answered(doors)
    assert_answered_once(doors, message)
    outcome(site, sync)  # done or failed, by when it met the outage
    assert outcome(site, doors.sync("shop"))[0] == "done"


def test_a_locked_table_holds_a_request_only_until_the_time_limit(site):
    with locked(site.stack, "askdata_apitoken"):
        assert site.spare.ask(APRIL)["error"]["code"] == "UNAVAILABLE"
    assert "own database failed: canceling statement due to statement timeout" in site.spare.printed
    assert site.spare.ask(APRIL)["rows"] == [[255]]


def test_the_embedded_worker_is_killed_in_a_sync_and_its_server_in_a_turn(site, background, tmp_path):
    with Stack(tmp_path, ASKDATA_HOME=str(tmp_path / "home"), ASKDATA_LEASE_SECONDS="3") as alone:
        alone.open_console()
        alone.command("add_source", "shop", site.warehouse.database_url)
        alone.publish(BUNDLE)
        alone.python("from metadata import jobs; from metadata.models import Job, Source; shop = Source.objects.get()")
        alone.python("Source.objects.update(lookup_timeout=60, metadata_timeout=60)")
        server = alone.start("serve", "--port", "0", before="import askdata.children as c; c.RESTART_SECONDS = 0")
        conversation = server.ask(APRIL)["conversation"]
        eventually(lambda: not alone.python("Job.objects.filter(finished_at=None).count()"))

        def ending_of(job):
            finished = f"Job.objects.filter(pk={job}).exclude(finished_at=None).values_list('message').first()"
            return eventually(lambda: alone.python(finished))[0]

        with locked(site.warehouse, "orders") as wait_for_queries:
            sync = alone.python("jobs.queue('sync', shop).pk")
            wait_for_queries(1)
            call = background(server.ask, "and South?", conversation=conversation, turn="cut-off")
            wait_for_queries(2)
            os.kill(worker_of(server), signal.SIGKILL)
            assert ending_of(sync) == "The worker stopped before the job was finished."
            successor = worker_of(server)
            server.kill()
        with pytest.raises(httpx2.TransportError):
            call.result()
        eventually(lambda: successor not in workers())

        server = alone.start("serve", "--port", "0")
        assert server.ask("and South?", conversation=conversation, turn="cut-off")["rows"] == [[45]]
        ending_of(again := alone.python("jobs.queue('sync', shop).pk"))
        assert alone.python(f"Job.objects.get(pk={again}).status") == "done"


def test_the_web_process_is_killed_in_a_turn(site, background):
    doors, web = site.doors, site.spare
    conversation = web.ask(APRIL)["conversation"]
    question = {"question": "and South?", "conversation": conversation, "turn": "in-chat"}
    with doors.socket(web) as asking, doors.socket() as watching:
        with locked(site.warehouse, "orders") as wait_for_queries:
            asking.send(json.dumps(question))
            call = background(web.ask, APRIL, turn="in-api")
            wait_for_queries(2)
            watching.send(json.dumps({"watch": conversation, "turns": {}}))
            heard(watching, "and South?")
            web.kill()
        with pytest.raises(httpx2.TransportError):
            call.result()
        assert "and South?" in heard(watching, "Continue")
        watching.send(json.dumps(question))
        heard(watching, ">45<")
    assert eventually(lambda: doors.web.ask(APRIL, turn="in-api").get("rows")) == [[255]]
    assert site.stack.sql("SELECT count(*) FROM agents_turn WHERE key IN ('in-chat', 'in-api')") == [(2,)]


def test_a_worker_is_killed_in_a_publish_an_evaluation_a_sync_and_a_reply(site):
    stack, doors = site.stack, site.doors
    (cases := stack.folder / "cases.jsonl").write_text(json.dumps(CASE))
    (draft := stack.folder / "draft.yaml").write_text(BUNDLE.replace("[revenue, sales,", "[revenue, takings, sales,"))
    stack.command("load_cases", cases, "--source", "shop")
    stack.command("load_bundle", draft)
    site.warehouse.sql("CREATE TABLE notes AS SELECT 'new' AS note")
    stored = "SELECT (SELECT count(*) FROM agents_release), (SELECT count(*) FROM metadata_snapshot)"
    [(releases, snapshots)] = stack.sql(stored)

    # The last statement of the transaction that activates a release writes to this table.
    with locked(stack, "evaluation_decision", "SHARE") as wait_for_activation:
        runs = [stack.python(START_PUBLISHING)]
        wait_for_activation()
        with locked(site.warehouse, "orders, notes") as wait_for_queries:
            runs.append(stack.python("from evaluation.runs.starting import start_run; start_run(author=admin).pk"))
            sync, message = doors.sync("shop"), doors.post_message(APRIL)
            wait_for_queries(3)
            site.worker.kill()
    waiting = doors.sync("other")
    stack.servers("restart", "valkey")  # which loses the queue

    eventually(lambda: not stack.sql("SELECT id FROM metadata_job WHERE status = 'running'"))
    for page in (f"metadata/job/{sync}", *(f"evaluation/run/{run}" for run in runs)):
        assert "The worker stopped before the job was finished." in doors.page(f"/admin/{page}/change/").text
    eventually(lambda: "No worker has taken it yet" in doors.page(f"/admin/metadata/job/{waiting}/change/").text)
    assert stack.sql(stored) == [(releases, snapshots)]

    # Even the worker that takes over is killed once, and `serve` starts it again.
    server = stack.start("serve", "--port", "0", before="import askdata.children as c; c.RESTART_SECONDS = 0")
    os.kill(worker_of(server), signal.SIGKILL)
    for run in runs:
        doors.submit(f"/admin/evaluation/run/{run}/change/", action="resume")
    again = [job for (job,) in stack.sql("SELECT job_id FROM evaluation_run WHERE id = ANY(%s)", runs)]
    assert [outcome(site, job)[0] for job in (waiting, doors.sync("shop"), *again)] == ["done"] * 4
    assert stack.sql(stored) == [(releases + 1, snapshots + 1)]
    assert doors.web.ask("takings in April 2026")["rows"] == [[255]]
    assert_answered_once(doors, message)
