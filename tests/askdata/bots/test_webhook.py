"""Signatures, repeated deliveries and the sending of replies."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.auth.models import Group, User
from django.db import connection
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from askdata.bots import signatures, webhook
from askdata.bots.scheduling import MOST_ATTEMPTS, resume_stalled
from askdata.models import Bot, Identity, Ticket
from metadata import jobs
from metadata.models import Job, JobStatus
from tests.admin_pages import address, submit
from tests.askdata.bots.team_chat import SECRET

# The example that the Standard Webhooks libraries test themselves against.
KEY, AT, BODY = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", 1614265330, b'{"test": 2432232314}'
RIGHT = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
HEADERS = {"webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek", "webhook-timestamp": str(AT), "webhook-signature": RIGHT}


@pytest.fixture
def ann(chat):
    return chat.link(User.objects.create_user("ann"))


@pytest.mark.parametrize(
    ("changed", "body", "later", "is_taken"),
    [
        ({}, BODY, 0, True),
        ({}, BODY, 300, True),
        ({"webhook-signature": f"v1,AAAA {RIGHT}"}, BODY, 0, True),
        ({}, BODY, 301, False),
        ({}, BODY, -301, False),
        ({}, BODY + b" ", 0, False),
        ({"webhook-id": "another"}, BODY, 0, False),
        ({"webhook-timestamp": str(AT + 1)}, BODY, 0, False),
        ({"webhook-timestamp": "nan"}, BODY, 0, False),
        ({"webhook-signature": ""}, BODY, 0, False),
        ({"webhook-signature": "v1,é"}, BODY, 0, False),
    ],
)
def test_signatures(monkeypatch, changed, body, later, is_taken):
    monkeypatch.setattr(signatures.time, "time", lambda: AT + later)
    assert signatures.is_signed(KEY, HEADERS | changed, body) is is_taken


def test_only_a_signed_and_well_formed_message_is_stored(chat, ann, client):
    assert chat.post("hello", secret=KEY).json()["error"]["code"] == "UNAUTHENTICATED"
    assert client.post("/api/v1/bots/team", {}, "application/json").status_code == 401
    for wrong in ({"is_group": None}, {"sender": ""}, {"id": "x" * 201}, {"reply_url": chat.bot.url}):
        assert next(iter(wrong)) in chat.post("hello", **wrong).json()["error"]["message"]
    Bot.objects.update(is_enabled=False)
    assert chat.post("hello").status_code == 401
    assert not Ticket.objects.exists()

    Bot.objects.update(is_enabled=True)
    assert chat.post("hello").status_code == 202
    assert (Ticket.objects.get().job.status, chat.replies) == (JobStatus.QUEUED, [])


def test_a_message_is_to_be_delivered_again_while_the_secret_cannot_be_read(chat, ann):
    Bot.objects.update(url="http://127.0.0.1:9/other")
    assert (chat.post("hello").status_code, Ticket.objects.count()) == (503, 0)


def test_unknown_and_inactive_senders_get_nothing(chat):
    assert chat.say("hello", sender_name="Ann") is None
    assert list(Identity.objects.values_list("sender", "name", "user")) == [("ann", "Ann", None)]
    user = chat.link(User.objects.create_user("ann", is_active=False))
    assert (chat.say("hello"), chat.attempts) == (None, [])

    User.objects.update(is_active=True)
    assert chat.say("hello", id="m1", thread="t").user == user
    place = {"reply_to": "m1", "sender": "ann", "chat": "c1", "is_group": False, "thread": "t"}
    assert chat.replies == [place | {"text": Ticket.objects.get().reply}]
    chat.post("hello")
    chat.link(User.objects.create_user("successor"))
    assert (chat.work().status, len(chat.replies)) == ("withheld", 1)


def test_deliveries_at_once_make_one_ticket_each_and_one_job(transactional_db, chat, ann, monkeypatch):
    monkeypatch.setattr(jobs, "_send", lambda job: None)

    def deliver(number):
        try:
            return chat.post("hello", id=f"m{number % 2}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(deliver, range(6))) == {202}
    assert (Ticket.objects.count(), Job.objects.count()) == (2, 1)
    chat.say("hello", id="m0")
    assert sorted(reply["reply_to"] for reply in chat.replies) == ["m0", "m1"]


def test_a_failed_send_is_retried_a_few_times_and_then_shown(chat, ann, admin_client):
    chat.status = 503
    ticket = chat.say("hello")
    for _ in range(3):
        resume_stalled()
        chat.work()
    assert len(chat.attempts) == 2  # the third waits for its pause
    for _ in range(MOST_ATTEMPTS + 1):
        Job.objects.update(finished_at=F("finished_at") - timedelta(hours=1))
        resume_stalled()
        chat.work()
    assert chat.attempts == [("/replies", ticket.key.hex)] * MOST_ATTEMPTS
    assert chat.work().status == "failed"
    assert "HTTP 503" in admin_client.get(address(ticket)).text

    chat.status = 200
    for _ in range(2):
        admin_client.post(address(ticket), {"action": "retry"})
    assert (chat.work().status, len(chat.replies)) == ("sent", 1)


@pytest.mark.parametrize(("status", "left"), [(307, "failed"), (404, "failed"), (429, "sending"), (None, "sending")])
def test_a_receiver_that_redirects_refuses_or_hangs(chat, ann, monkeypatch, status, left):
    chat.status = status
    monkeypatch.setattr(webhook, "SEND_SECONDS", 10 if status else 0.2)
    ticket = chat.say("hello")
    assert ticket.status == left
    assert str(status or "0.2 s") in ticket.problem
    assert {path for path, _ in chat.attempts} <= {"/replies"}


def test_a_dead_worker_loses_nothing(chat, ann):
    chat.post("hello", id="first")
    chat.post("hello", id="second")
    Job.objects.update(status=JobStatus.RUNNING, lease_until=timezone.now() - timedelta(seconds=1))
    jobs.fail_abandoned()
    resume_stalled()
    resume_stalled()
    chat.work()
    assert [reply["reply_to"] for reply in chat.replies] == ["first", "second"]


@pytest.mark.one_database_is_enough
def test_setting_up_a_bot(admin_client, client):
    def add(**edits):
        given = {"name": "desk", "kind": "webhook", "url": "http://127.0.0.1:9/in", "secret": SECRET} | edits
        return submit(admin_client, reverse("admin:askdata_bot_add"), **given)

    assert "24 random bytes" in add(secret="password").text
    assert "replies are posted to" in str(add(url="").context["errors"])
    assert "http or https" in add(url="file:///replies").text
    assert add().status_code == 302
    bot = Bot.objects.get()
    assert bot.reviews_group_replies
    assert SECRET not in bot.encrypted_key + admin_client.get(address(bot)).text
    assert "secret again" in submit(admin_client, address(bot), url="http://127.0.0.1:9/other").text
    assert submit(admin_client, address(bot), name="help").status_code == 302
    assert Bot.objects.get(name="help").reveal_secret() == SECRET

    lead = User.objects.create_user("lead")
    lead.groups.add(Group.objects.get_or_create(name="lead")[0])
    client.force_login(lead)
    pages = ("bot_changelist", "bot_add", "identity_add")
    assert {client.get(reverse(f"admin:askdata_{page}")).status_code for page in pages} == {403}


@pytest.mark.one_database_is_enough
def test_the_example_in_the_docs(server, chat, ann, monkeypatch):
    monkeypatch.setattr(jobs, "_send", lambda job: None)
    page = (Path(__file__).parents[3] / "docs" / "reference" / "bots.md").read_text()
    script = re.search(r"```python\n(.*?)```", page, re.S)[1]
    arguments = [f"http://{server}/api/v1/bots/team", "ann", "你好"]
    run = subprocess.run([sys.executable, "-c", script, *arguments], env={"BOT_SECRET": SECRET}, capture_output=True)
    assert run.stdout.strip() == b"202"
    assert Ticket.objects.get().question == "你好"
