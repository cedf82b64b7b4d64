"""What models send back, read through the SDK."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from agents.gateway import Role, reading
from agents.gateway.wire import Reply
from metadata.problems import Code, Refusal
from tests.model_server import Fail, Say, vector

ASK = [{"role": "user", "content": "𠮷野家 in Xi'an"}]
ONE, TWO = '{"sql":"SELECT 1"}', '{"sql":"SELECT 2"}'


class Query(BaseModel):
    sql: str


@pytest.mark.parametrize(
    "reply",
    [
        TWO,
        f"<think>{ONE}</think>{TWO}",
        f"{ONE}</think>\n{TWO}",
        Say(TWO, reasoning=ONE),
        f"好的：\n```json\n{TWO}\n```\n如需调整{{日期}}请告诉我。",
        f'For {{"table": "t"}}: {TWO}, that is {TWO}',
    ],
)
def test_reasoning_and_wrapping_are_left_out(gateway, model_server, reply):
    model_server.queue(reply)
    assert gateway.structured(Role.SQL, ASK, Query, key="k").sql == "SELECT 2"
    assert model_server.requests[0].prompt == "𠮷野家 in Xi'an"


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{ONE}",
        Say("", reasoning=ONE),
        Say('{"sql":"SELECT 1 FROM t', finish_reason="length"),
        Say(ONE, finish_reason="length"),
        Say(ONE, finish_reason="content_filter"),
        f'{{"first": {ONE}, "then": ',
        f"{{first: {ONE}, then: ",
        f"[{ONE}, ",
        f"{ONE} or {TWO}",
        '{"sql": 1}',
        '{"sql":' * 5000,
        "SELECT 1",
    ],
    ids=range(12),
)
def test_a_reply_that_is_not_one_whole_answer_is_never_repaired(gateway, model_server, reply):
    model_server.queue(reply)
    with pytest.raises(Refusal) as refused:
        gateway.structured(Role.SQL, ASK, Query, key="k")
    assert refused.value.problem.code is Code.MODEL_REPLY_UNUSABLE
    assert "SELECT" not in str(refused.value)
    assert gateway.usage.model_calls == len(model_server.requests) == 1


@given(st.text().filter(lambda text: "<" not in text), st.data())
def test_any_text_survives_wrapping_and_no_cut_of_it_is_read(sql, data):
    whole = json.dumps({"sql": sql}, ensure_ascii=False)
    assert reading.shaped(Reply(text=f"Here:\n```json\n{whole}\n```"), Query).sql == sql
    with pytest.raises(Refusal):
        reading.shaped(Reply(text=whole[: data.draw(st.integers(0, len(whole) - 1))]), Query)


def test_text_comes_without_its_reasoning(gateway, model_server):
    model_server.queue(Say("<think>private</think> Sales rose.", reasoning="private"))
    assert gateway.text(Role.ANALYSIS, ASK, key="k") == "Sales rose."


def test_a_whole_reply_to_a_request_for_a_stream_is_read(gateway, model_server):
    model_server.queue(Fail(200, body={"choices": [{"message": {"content": "fine"}}]}))
    assert gateway.text(Role.PLAN, ASK, key="k") == "fine"


def test_embeddings_find_the_batch_size_and_keep_their_order(routed, model_server):
    model_server.respond = lambda request: Fail(400, "too many") if len(request.body["input"]) > 10 else None
    texts = [f"text {number}" for number in range(25)]
    assert routed({"role": "embed"}).embed(texts) == [vector(text) for text in texts]
    assert [len(request.body["input"]) for request in model_server.requests] == [25, 16, 10, 10, 5]


def test_scores_come_in_the_order_of_the_passages(routed, model_server):
    gateway = routed({"role": "rerank"})
    assert gateway.rerank("abc", ["x", "abc", "a"]) == [0, 3, 1]
    assert gateway.rerank("abc", []) == []
    assert [request.path for request in model_server.requests] == ["/v1/rerank"]


def test_missing_vectors_and_scores_are_refused(routed, model_server):
    body = {"data": [{"embedding": [1]}], "results": [{"index": 1, "relevance_score": 1}]}
    model_server.respond = lambda request: Fail(200, body=body)
    gateway = routed({"role": "embed"}, {"role": "rerank"})
    with pytest.raises(Refusal, match="one vector for each"):
        gateway.embed(["a", "b"])
    with pytest.raises(Refusal, match="one score for each"):
        gateway.rerank("q", ["a", "b"])
