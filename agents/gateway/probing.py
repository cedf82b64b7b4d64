"""The connection test: whether a route answers, and what its endpoint accepts. It sends none of the company's data."""

import uuid
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from agents.gateway import reading, requests
from agents.gateway.link import Link
from agents.gateway.wire import EndpointError, Reply, Request, Trouble
from agents.releases.routes import Features, Role, Route
from metadata.problems import Code, Refusal, refuse

_GREETING = [{"role": "user", "content": "Reply with the one word OK."}]
_SHORT_REPLY = 200  # tokens


class _Greeting(BaseModel):
    word: Literal["OK"]


def probe(route: Route) -> Features:
    """A Refusal holds the endpoint's own words, so it is for those who manage endpoints."""
    try:
        features = _chat(route) if route.role.is_chat else _embed(route) if route.role is Role.EMBED else _rerank(route)
        Link(route).forget()
    except EndpointError as error:
        raise refuse(Code.MODEL_UNAVAILABLE, error.summary, error.detail) from None
    return features


def _chat(route: Route) -> Features:
    """Start from the plainest request that passes, and add one feature at a time."""
    found = requests.PLAIN

    def ask(features: Features, schema: type[BaseModel] | None = None) -> Request:
        trial = route.model_copy(update={"features": features, "reply_limit": _SHORT_REPLY})
        return requests.chat(trial, _GREETING, schema)

    def add(works: Callable[[Reply], object], schema: type[BaseModel] | None = None, **feature: object) -> bool:
        nonlocal found
        richer = found.model_copy(update=feature)
        reply = _unless_rejected(route, ask(richer, schema))
        if passed := bool(reply and works(reply)):
            found = richer
        return passed

    if not add(bool, streams=True, reply_limit_field="max_tokens"):
        add(bool, streams=True)  # first, because some endpoints only stream
    for name in ("max_tokens", "max_completion_tokens"):
        if not found.reply_limit_field:
            add(bool, reply_limit_field=name)
    if found == requests.PLAIN:
        _send(route, ask(found))  # for the real error, if nothing passes
    add(bool, takes_temperature=True)
    if found.streams:
        add(lambda reply: reply.counts, streams_usage=True)
    if not add(_keeps_to_the_schema, _Greeting, response_format="json_schema"):
        add(bool, _Greeting, response_format="json_object")
    return found


def _keeps_to_the_schema(reply: Reply) -> bool:
    """The prompt does not mention the schema, so an endpoint that accepts one and ignores it is found out."""
    try:
        return bool(reading.shaped(reply, _Greeting))
    except Refusal:
        return False


def _embed(route: Route) -> Features:
    reading.vectors_of(_send(route, requests.embedding(route, ["text"])), 1)
    for size in requests.BATCH_SIZES[:-1]:
        reply = _unless_rejected(route, requests.embedding(route, [f"text {number}" for number in range(size)]))
        if reply and len(reply.embeddings) == size:
            return Features(batch_size=size)
    return Features(batch_size=1)


def _rerank(route: Route) -> Features:
    reading.scores_of(_send(route, requests.reranking(route, "colour", ["red", "seven"])), 2)
    return Features()


def _unless_rejected(route: Route, request: Request) -> Reply | None:
    try:
        return _send(route, request)
    except EndpointError as error:
        if error.trouble is Trouble.REJECTED:
            return None
        raise


def _send(route: Route, request: Request) -> Reply:
    return Link(route, key=uuid.uuid4().hex).persist(request)
