"""Two web processes and a worker, each with a home of its own, as on three machines."""

import json
import os
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from websockets.sync.client import connect

from evaluation.models import Result
from tests.evaluation.golden import command
from tests.model_server import Hang, ModelServer
from tests.ports import reserved_port
from tests.shop import BUNDLE
from tests.sources import run_script
from tests.stack import eventually

APRIL = "revenue in April 2026"
RATE_LIMIT = 20
HOTELS = Path(__file__).parents[2] / "question_sets" / "hotels"


@pytest.fixture(scope="module")
def running(stack):
    with closing(ModelServer()) as model:
        shared = {"ASKDATA_USER_RATE_LIMIT": str(RATE_LIMIT), "ASKDATA_USER_MODEL_RATE_LIMIT": "1"}
        first = stack.web(ASKDATA_MODEL_URL=model.url, ASKDATA_MODEL="scripted", **shared)
        second = stack.web(ASKDATA_MODEL_URL=model.url, ASKDATA_MODEL="scripted", **shared)
        yield SimpleNamespace(webs=(first, second), worker=stack.worker(), model=model)


@pytest.fixture
def webs(running):
    return running.webs


@pytest.fixture
def user(stack, request):
    """An analyst for this test alone, so that no test uses up another's limits."""
    name = request.node.name[:60]
    return SimpleNamespace(name=name, token=stack.new_token(name, "--group", "analysts"))


def april(webs, user):
    return [web.ask(APRIL, token=user.token, source="shop").get("rows") for web in webs]


def browser(stack, web, name):
    """Signed in at this process."""
    client = httpx2.Client(base_url=web.url, trust_env=False, verify=False, timeout=60)
    assert client.get(stack.command("sign_in_link", name, "--url", web.url).split()[-1]).status_code == 302
    return client


def test_a_release_and_its_rollback_reach_both(stack, webs, user):
    assert april(webs, user) == [[[255]]] * 2
    stack.publish(BUNDLE.replace("SUM(price * quantity - discount)", "SUM(price * quantity - 2 * discount)"))
    assert april(webs, user) == [[[235]]] * 2
    stack.command("rollback")
    assert april(webs, user) == [[[255]]] * 2


def test_a_narrowed_grant_reaches_both(stack, webs, user):
    assert april(webs, user) == [[[255]]] * 2
    stack.publish(BUNDLE.replace("    sql: true\n", "    rows: {stores: \"region = '华南'\"}\n"))
    assert april(webs, user) == [[[45]]] * 2
    stack.publish(BUNDLE.replace("group: analysts", "group: others"))
    assert not any(april(webs, user))
    stack.publish(BUNDLE)


def test_a_deleted_token_reaches_both(stack, webs, user):
    assert [web.call("metrics", token=user.token).status_code for web in webs] == [200, 200]
    stack.python(f"from askdata.models import ApiToken; ApiToken.objects.filter(user__username={user.name!r}).delete()")
    assert [web.call("metrics", token=user.token).status_code for web in webs] == [401, 401]


def test_a_changed_document_reaches_both(stack, webs, user, tmp_path):
    for days in (14, 45):
        (tmp_path / "refunds.md").write_text(f"# Refund policy\n\nThe refund window is {days} days.\n")
        stack.command("load_documents", tmp_path, "--everyone")
        for web in webs:
            answer = web.ask("What is the refund window?", token=user.token)
            assert f"{days} days" in json.dumps(answer["citations"]), answer


def test_the_rate_limit_counts_both(webs, user):
    body = {"question": APRIL, "source": "shop"}
    statuses = [webs[number % 2].call("ask", body, token=user.token).status_code for number in range(RATE_LIMIT + 2)]
    assert statuses == [200] * RATE_LIMIT + [429, 429]


def test_one_stops_a_turn_of_the_other_and_counts_its_model_call(running, user):
    (first, second), question = running.webs, "which purple stores hum the loudest"
    running.model.asked.clear()
    running.model.queue(Hang())
    with ThreadPoolExecutor(1) as aside:
        waiting = aside.submit(first.ask, question, token=user.token, turn="slow")
        assert running.model.asked.wait(60)
        second.call("stop", {"turn": "slow"}, token=user.token)
        assert waiting.result()["error"]["code"] == "CANCELLED"
    assert "limit of 1 model calls" in json.dumps(second.ask(question, token=user.token))


def test_a_session_and_the_chats_events_reach_the_other(stack, webs, user):
    conversation = webs[0].ask(APRIL, token=user.token, source="shop")["conversation"]
    with closing(browser(stack, webs[0], user.name)) as client:
        cookie = {"Cookie": f"askdata_session={client.cookies['askdata_session']}"}

    def chat(web):
        return connect(f"ws{web.url[4:]}/ws/chat", origin=web.url, additional_headers=cookie, proxy=None)

    def read_until(line, text):
        while text not in line.recv(60):
            pass

    with chat(webs[0]) as asking, chat(webs[1]) as watching:
        watching.send(json.dumps({"watch": conversation, "turns": {}}))
        read_until(watching, ">255<")  # it has caught up, so what follows can only come by an event
        asking.send(json.dumps({"question": "revenue by region in May 2026", "conversation": conversation}))
        read_until(watching, "2026-06-01")  # in the answer's SQL


def test_a_sources_slots_are_counted_across_processes_and_freed_by_a_crash(stack, webs, user):
    stack.sql("UPDATE metadata_source SET concurrency_limit = 1, lookup_timeout = 1")
    ((source,),) = stack.sql("SELECT id FROM metadata_source WHERE name = 'shop'")
    holding = f"from metadata.runs.slots import slot\nwith slot('source-{source}', 1, 60): print('held', flush=True); "
    holder = stack.start(before=holding + "import signal; signal.pause()")
    holder.wait_for("held")
    body = {"sql": "SELECT COUNT(*) FROM stores", "source": "shop"}
    assert "busy" in webs[0].call("sql", body, token=user.token).text
    holder.kill()
    assert webs[0].call("sql", body, token=user.token).json()["rows"] == [[4]]
    stack.sql("UPDATE metadata_source SET concurrency_limit = 4, lookup_timeout = 10")


def test_an_upload_that_another_machine_holds_says_what_to_share(stack, webs):
    with closing(browser(stack, webs[0], "admin")) as client:
        client.get("/admin/sources/upload/")
        form = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        preview = client.post("/admin/sources/upload/", data=form, files={"file": ("a.csv", "n,m\n1,2\n")})
        here, there = (client.get(web.url + preview.headers["Location"], follow_redirects=True) for web in webs)
    assert (here.status_code, there.status_code) == (200, 200)
    assert ["needs the same home folder" in page.text for page in (here, there)] == [False, True]


@contextmanager
def behind_a_proxy(stack, *arguments):
    """A client at the proxy's address, and one at another."""
    port = stack.enter_context(reserved_port())
    proxied = {"ASKDATA_PUBLIC_URL": "https://askdata.example.com", "ASKDATA_TRUSTED_PROXIES": "127.0.0.2"}
    web = stack.web("--port", str(port), *arguments, **proxied)
    assert web.url == "https://askdata.example.com"

    def get(path, source="127.0.0.2", scheme="https"):
        transport = httpx2.HTTPTransport(local_address=source, verify=False)
        with httpx2.Client(transport=transport, timeout=60) as client:
            headers = {"Host": "askdata.example.com", "X-Forwarded-Proto": scheme}
            return client.get(f"http://127.0.0.1:{port}{path}", headers=headers)

    yield web, get
    assert web.kill(signal.SIGTERM) == 0
    socket.create_server(("127.0.0.1", port)).close()  # no process is left on the port


def test_processes_on_one_port_believe_only_the_proxy(stack):
    with behind_a_proxy(stack, "--processes", "2") as (web, get):
        page = get("/sign-in/")
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
        assert "Secure" in page.headers["Set-Cookie"]
        for plain in (get("/sign-in/", scheme="http"), get("/sign-in/", source="127.0.0.1")):
            assert (plain.status_code, plain.headers["Location"]) == (301, "https://askdata.example.com/sign-in/")
        assert get("/healthz", source="127.0.0.1").status_code == 200
        os.kill(web.popen.pid, signal.SIGSTOP)  # so only the second process can answer
        assert get("/sign-in/").status_code == 200
        os.kill(web.popen.pid, signal.SIGCONT)


@pytest.mark.one_database_is_enough
def test_the_worker_scores_a_question_set_as_the_embedded_stack_does(stack, running, db, tmp_path):
    data, sample = tmp_path / "hotels.sqlite", tmp_path / "cases.jsonl"
    run_script(data, (HOTELS / "data.sql").read_text(encoding="utf-8"))
    sample.write_bytes(b"\n".join((HOTELS / "cases.jsonl").read_bytes().splitlines()[::6]))
    for run in (stack.command, command):
        run("add_source", "hotels", f"sqlite:///{data}")
        run("load_bundle", HOTELS / "bundle.yaml", "--publish")
        run("load_cases", sample, "--source", "hotels")
    job = stack.python("from evaluation.runs.starting import start_run; start_run().job_id")
    command("evaluate")
    eventually(lambda: stack.sql("SELECT 1 FROM metadata_job WHERE id = %s AND finished_at IS NOT NULL", job))
    embedded = dict(Result.objects.values_list("key", "verdict"))
    assert len(embedded) == 25
    assert dict(stack.sql("SELECT key, verdict FROM evaluation_result")) == embedded


def test_a_worker_that_is_told_to_stop_finishes_its_job(stack, running):
    queue = "from metadata import jobs, sources; jobs.queue('sync', sources.get_source('shop')).pk"
    status = partial(stack.sql, "SELECT status FROM metadata_job WHERE id = %s")
    with closing(sqlite3.connect(stack.shop.path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")  # which holds the job up
        job = stack.python(queue)
        eventually(lambda: status(job) == [("running",)])
        running.worker.popen.terminate()
    assert (running.worker.popen.wait(60), status(job)) == (0, [("done",)])
