"""Stopping, resuming, and the threads that rung 1 keeps."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from agents.asking import ask
from agents.conversations.turns import history
from agents.graph.running import stop
from agents.models import Turn
from metadata.problems import Code, Refusal
from tests.agents.graph.test_dispatching import COSTS, NEEDS_SQL
from tests.model_server import Hang

ASKED = "revenue in Canton"
PLAN = {
    "intent": "data",
    "metrics": ["revenue"],
    "where": [{"on": "city", "values": ["广州"]}],
    "words": [{"said": "Canton", "means": "city"}],
}


class Crash(BaseException):
    """Passes every handler, as the death of the process would."""


def crash_at_the_query(step):
    if step.startswith("Querying"):
        raise Crash


@pytest.mark.parametrize(
    ("question", "replies", "figure"), [(ASKED, [PLAN], 185), ("cost of tea leaves", [NEEDS_SQL, COSTS], 16)]
)
def test_a_crashed_turn_resumes_without_paying_twice(talk, model_server, question, replies, figure):
    model_server.queue(*replies)
    with pytest.raises(Crash):
        ask(talk.analyst, question, turn="t1", on_step=crash_at_the_query)
    [(_question, waiting)] = history(talk.analyst, Turn.objects.get().conversation_id)
    assert (waiting.is_unfinished, waiting.turn) == (True, "t1")
    answer = ask(talk.analyst, question, turn="t1")
    assert (answer.rows, answer.usage.model_calls) == (((figure,),), len(replies))
    assert ask(talk.analyst, question, turn="t1") == answer
    assert (len(model_server.requests), Turn.objects.count()) == (len(replies), 1)


def test_a_turns_name_is_its_askers_own_and_fits_one_question(talk, shop):
    ask(talk.analyst, "revenue", turn="t1")
    assert ask(shop.user("regional", region="华南"), "revenue", turn="t1").rows == ((185,),)
    with pytest.raises(Refusal, match="another question"):
        ask(talk.analyst, "orders", turn="t1")
    talk.analyst.groups.clear()
    assert ask(talk.analyst, "revenue", turn="t1").rows == ()


def test_a_stop_that_arrives_first_counts_and_only_for_its_own_user(talk, shop):
    stop(shop.user("analysts"), "t1")
    assert ask(talk.analyst, "revenue", turn="t1").status == "answered"
    stop(talk.analyst, "t2")
    assert ask(talk.analyst, "revenue", turn="t2").error.code is Code.CANCELLED


def test_a_hanging_model_leaves_rung_1_its_threads_and_can_be_stopped(transactional_db, talk, model_server, settings):
    def waiting():
        try:
            return ask(talk.analyst, "takings", turn="slow")
        finally:
            connection.close()

    settings.ASKDATA_MODEL_WAITS = 1
    model_server.queue(Hang())
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(waiting)
        assert model_server.asked.wait(30)
        assert talk("takings").error.code is Code.RATE_LIMITED
        assert talk("revenue").rows == ((615,),)
        with pytest.raises(Refusal, match="still being answered"):
            ask(talk.analyst, "takings", turn="slow")
        stop(talk.analyst, "slow")
        assert slow.result(30).error.code is Code.CANCELLED
    model_server.queue(PLAN)
    assert talk(ASKED).rows == ((185,),)
