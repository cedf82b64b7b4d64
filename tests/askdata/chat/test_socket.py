import json
import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from agents.asking import ask
from agents.graph.running import running
from agents.models import Conversation, Turn
from askdata.chat.consumer import GONE, SIGNED_OUT, UNREADABLE


@pytest.fixture
def user(server, shop, client):
    client.force_login(user := shop.user("analysts"))
    return user


@pytest.fixture
def open_socket(server, client, settings):
    def open_(origin=f"http://{server}", signed_in=True):
        name = settings.SESSION_COOKIE_NAME
        headers = {"Cookie": f"{name}={client.cookies[name].value}"} if signed_in else {}
        return connect(f"ws://{server}/ws/chat", origin=origin, additional_headers=headers, proxy=None)

    return open_


def say(socket, question, **fields):
    """The fragments of one turn."""
    socket.send(json.dumps({"question": question, **fields}))
    fragments = [socket.recv(60)]
    while 'class="answer' not in fragments[-1]:
        fragments.append(socket.recv(60))
    return fragments


def test_steps_come_before_the_answer_and_a_follow_up_keeps_the_rest(user, open_socket):
    with open_socket() as socket:
        question, *steps, answer = say(socket, "revenue in April 2026")
        assert "revenue in April 2026" in question
        assert steps
        assert all("#steps" in step for step in steps)
        assert ">255<" in answer
        conversation = re.search(r'name="conversation" value="(.+?)"', answer)[1]
        assert ">45<" in say(socket, "and South?", conversation=conversation)[-1]


def test_only_our_own_signed_in_page_may_connect(user, open_socket):
    for attempt in (
        {"signed_in": False},
        {"origin": None},
        {"origin": "http://elsewhere.invalid"},
        {"origin": "http://127.0.0.1:1"},
    ):
        with pytest.raises(InvalidStatus, match="403"), open_socket(**attempt):
            pass


@pytest.mark.parametrize("change", ["sign-out", "deactivation", "password"])
def test_an_open_socket_ends_with_its_session(user, client, open_socket, change):
    with open_socket() as socket:
        say(socket, "revenue")
        if change == "sign-out":
            client.post("/sign-out/")
        elif change == "deactivation":
            user.is_active = False
        else:
            user.set_password("a new one")
        user.save()
        with pytest.raises(ConnectionClosed, match=str(SIGNED_OUT)):
            say(socket, "revenue")
    assert Turn.objects.count() == 1


def test_bad_messages(user, open_socket):
    with open_socket() as socket:
        assert "no conversation with this id" in say(socket, "revenue", conversation="nonsense")[-1]
        assert "The question is empty" in say(socket, "\x00")[-1]
        assert ">615<" in say(socket, "revenue")[-1]
    for message in ("{", b"\x00", '{"question": []}', '{"question": "\\ud800"}'):
        with open_socket() as socket, pytest.raises(ConnectionClosed, match=str(UNREADABLE)):
            socket.send(message)
            socket.recv(60)


def watch(socket, conversation, **turns):
    socket.send(json.dumps({"watch": str(conversation), "turns": turns}))


def heard(socket, text):
    while text not in (fragment := socket.recv(60)):
        pass
    return fragment


def die(context):
    raise SystemExit


@pytest.mark.one_database_is_enough
def test_a_question_sent_twice_is_asked_and_added_once(user, open_socket):
    with open_socket() as socket:
        fragments = say(socket, "revenue", turn="t1") + say(socket, "revenue", turn="t1")
    assert sum("beforeend:#turns" in fragment for fragment in fragments) == Turn.objects.count() == 1


@pytest.mark.one_database_is_enough
def test_a_turn_whose_process_died_says_so_and_can_go_on(user, open_socket, monkeypatch):
    monkeypatch.setattr("askdata.chat.consumer.BEAT_SECONDS", 0.05)
    with pytest.raises(SystemExit):
        ask(user, "revenue", turn="t1", on_stored=die)
    with open_socket() as socket:
        with running(user, "t1"):  # the lease that the process left behind
            watch(socket, Conversation.objects.get().pk)
            heard(socket, "turn running")
        heard(socket, "turn interrupted")
        assert "615" in say(socket, "revenue", turn="t1")[-1]
    assert Turn.objects.count() == 1


@pytest.mark.one_database_is_enough
def test_a_page_catches_up_only_with_what_its_user_may_see_now(shop, user, open_socket):
    own, other = ask(user, "revenue"), ask(shop.user("analysts"), "revenue")
    user.groups.clear()
    with open_socket() as socket:
        watch(socket, own.conversation)
        withheld = socket.recv(60)
        assert "Your access has changed" in withheld
        assert "Ask again</button>" in withheld
        watch(socket, other.conversation, **{other.turn: "running"})
        with pytest.raises(ConnectionClosed, match=str(GONE)):
            socket.recv(60)


@pytest.mark.one_database_is_enough
def test_another_socket_hears_of_a_turn(user, open_socket):
    conversation = ask(user, "revenue in April 2026").conversation
    with open_socket() as asking, open_socket() as watching:
        watch(watching, conversation)
        heard(watching, ">255<")
        say(asking, "and South?", conversation=conversation)
        assert "and South?" in heard(watching, 'class="answer')
