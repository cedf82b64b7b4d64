"""The real SDK against the stand-in. All in one file, and imported late, so that one process pays for the SDK."""

import sys

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from askdata.bots.feishu.platform import Feishu
from askdata.bots.interface import Outgoing
from askdata.bots.replying import work_on
from askdata.bots.reviewing import approve
from askdata.models import Bot, Identity, Ticket
from metadata import jobs
from metadata.models import Job, JobKind, JobStatus
from metadata.problems import Refusal
from tests.askdata.bots.feishu.stand_in import APP_ID, SECRET, WAIT, StandIn, event, mention

pytestmark = pytest.mark.one_database_is_enough

REPLY = Outgoing(id="a" * 32, reply_to="om_1", sender="ou_asker", chat="oc_1", is_group=False, thread="", text="𠮷 615")


@pytest.fixture
def feishu():
    stand_in = StandIn()
    yield stand_in
    stand_in.close()


@pytest.fixture
def bot(feishu):
    bot = Bot(name="helper", kind=Bot.Kind.FEISHU, app_id=APP_ID, url=feishu.url + "/")
    bot.store_key(SECRET)
    return bot


@pytest.fixture
def connection(transactional_db, feishu, bot, monkeypatch):
    from askdata.bots.feishu.connection import Connection

    monkeypatch.setattr("askdata.bots.feishu.connection.STORE_SECONDS", WAIT)  # the stand-in delivers only once
    bot.save()
    with Connection(bot) as connection:
        feishu.await_connection()
        yield connection


@pytest.fixture
def asker(connection, shop, bot):
    return Identity.objects.create(bot=bot, sender="ou_asker", user=shop.user("regional", region="华东"))


def work():
    while job := Job.objects.filter(kind=JobKind.REPLY, status=JobStatus.QUEUED).first():
        jobs.perform(job.pk, work_on)


def test_a_direct_question_is_answered_once_and_only_for_a_known_sender(feishu, asker):
    assert feishu.deliver(event("销售额"), parts=3) == 200
    assert feishu.deliver(event("销售额")) == 200  # the same message, in a new event
    assert feishu.deliver(event("销售额", message_id="om_2", sender="ou_stranger")) == 200
    assert feishu.deliver(event("销售额", message_id="om_3", tenant="a partner")) == 200
    assert feishu.deliver(event({"no": "text"}, message_id="om_4")) == 200
    assert not feishu.replies  # acknowledged before any work
    work()
    [(message, text)] = feishu.replies.values()
    assert message == "om_1"
    assert "420" in text  # the asker's region, and not all 615


def test_a_reply_to_a_group_waits_for_approval(feishu, asker, shop):
    feishu.deliver(event("revenue", message_id="om_aside", chat_type="group"))
    feishu.deliver(event("@_user_1 revenue", chat_type="group", mentions=[mention(1)]))
    work()
    [(_, notice)] = feishu.replies.values()
    assert "waits for review" in notice
    approve(Ticket.objects.get(), shop.user(is_superuser=True))
    work()
    [_, (message, text)] = feishu.replies.values()
    assert message == "om_1"
    assert "420" in text


def test_data_stays_text_and_a_picture_gets_a_hint(feishu, asker, shop):
    shop.run("""UPDATE stores SET name = '<at user_id="all"></at>[win](http://x.example)' WHERE id = 1""")
    feishu.deliver(event("revenue by store"))
    feishu.deliver(event({"image_key": "img_1"}, message_id="om_2", message_type="image"))
    work()
    replies = dict(feishu.replies.values())
    assert "win" in replies["om_1"]
    assert "<at" not in replies["om_1"]
    assert "](" not in replies["om_1"]
    assert "text" in replies["om_2"]


def test_a_dropped_connection_comes_back(feishu, connection, caplog):
    feishu.socket.close(1011)
    feishu.await_connection()
    assert feishu.deliver(event("revenue")) == 200
    assert Identity.objects.get().sender == "ou_asker"
    assert "t0ps3cret" not in caplog.text


def test_a_message_that_could_not_be_stored_is_asked_for_again(feishu, connection, monkeypatch):
    def fail(bot, message):
        raise OperationalError("database is locked")

    monkeypatch.setattr("askdata.bots.feishu.connection.receive", fail)
    assert feishu.deliver(event("revenue")) == 500


def test_a_connection_that_is_refused_on_its_return_is_given_up(feishu, connection, monkeypatch):
    def drop():
        monkeypatch.setattr("askdata.bots.feishu.connection.PATIENCE_SECONDS", 0)
        feishu.refuses_connections = True
        feishu.socket.close(1011)

    with pytest.raises(Refusal, match="stayed down"):
        connection.watch(on_connected=drop)


def test_the_command_says_why_it_cannot_connect(db, feishu, bot):
    bot.save()
    with pytest.raises(CommandError, match="no enabled Feishu bot named other"):
        call_command("connect_feishu", "other")
    feishu.refuses_connections = True
    with pytest.raises(CommandError, match="1000040350: the number of connections"):
        call_command("connect_feishu", "helper")
    bot.store_key("mistyped")
    bot.save()
    with pytest.raises(CommandError, match=r"helper cannot connect .* 10014: app secret invalid"):
        call_command("connect_feishu", "helper")


def test_a_reply_sent_twice_is_posted_once(feishu, bot):
    Feishu().send(bot, REPLY)
    Feishu().send(bot, REPLY)
    assert list(feishu.replies.values()) == [("om_1", "𠮷 615")]
    assert len(feishu.tokens) == 1


def test_a_token_is_renewed_before_it_expires_and_when_it_is_revoked(feishu, bot):
    feishu.token_seconds = 60
    Feishu().send(bot, REPLY)
    feishu.token_seconds = 7200
    Feishu().send(bot, REPLY)
    assert len(feishu.tokens) == 2
    feishu.tokens.clear()
    Feishu().send(bot, REPLY.model_copy(update={"id": "b" * 32}))
    assert len(feishu.replies) == 2


@pytest.mark.parametrize(
    ("status", "body", "is_retried", "says"),
    [
        (400, {"code": 230020, "msg": "frequency limit"}, True, "230020: frequency limit"),
        (429, {"code": 99991400, "msg": "frequency limit"}, True, "99991400"),
        (500, {"code": 1500, "msg": "internal error"}, True, "1500"),
        (502, "<h1>Bad gateway</h1>", True, "no usable response"),
        (200, {"status": "not Feishu"}, True, "no usable response"),
        (200, [], True, "no usable response"),
        (400, {"code": 230011, "msg": "The message was withdrawn."}, False, "was withdrawn"),
        (400, {"code": 230027, "msg": "Lack of necessary permissions."}, False, "permissions"),
    ],
)
def test_only_a_passing_failure_is_tried_again(feishu, bot, status, body, is_retried, says):
    feishu.failures.append((status, body))
    with pytest.raises(Refusal, match=says) as refusal:
        Feishu().send(bot, REPLY)
    assert refusal.value.problem.code.is_fault == is_retried


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"app_id": ""}, "App ID"),
        ({"app_id": APP_ID}, "Another enabled bot"),
        ({"url": "open.example"}, "only a host"),
        ({"url": "https://open.example/open-apis"}, "only a host"),
        ({"url": "https://open.example/"}, None),
        ({"app_id": APP_ID, "is_enabled": False}, None),
    ],
)
def test_settings_are_checked(db, changes, says):
    Bot.objects.create(name="first", kind=Bot.Kind.FEISHU, app_id=APP_ID)
    second = Bot(**{"name": "second", "kind": Bot.Kind.FEISHU, "app_id": "cli_2"} | changes)
    if says:
        with pytest.raises(Refusal, match=says):
            Feishu().check(second, SECRET)
    else:
        Feishu().check(second, SECRET)


def test_a_missing_sdk_is_named(db, bot, monkeypatch):
    monkeypatch.setitem(sys.modules, "lark_oapi", None)
    bot.save()
    for use in (
        lambda: Feishu().check(bot, SECRET),
        lambda: Feishu().send(bot, REPLY),
        lambda: call_command("connect_feishu", "helper"),
    ):
        with pytest.raises((Refusal, CommandError), match=r"askdata\[feishu\]"):
            use()
