"""Requests that use only what an endpoint accepts, and what to give up when it rejects one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from agents.gateway.wire import Json, Request
from agents.releases.routes import Features, Route

Message = Mapping[str, str]  # role and content

PLAIN = Features(response_format="", reply_limit_field="", takes_temperature=False, streams=False, streams_usage=False)
BATCH_SIZES = (64, 32, 16, 10, 4, 1)


def messages_of(instructions: str, material: str) -> list[Message]:
    return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]


def chat(route: Route, messages: Sequence[Message], schema: type[BaseModel] | None) -> Request:
    features = route.features
    body: Json = {"model": route.model, "messages": [dict(message) for message in messages]}
    if features.takes_temperature:
        body["temperature"] = route.role.temperature if route.temperature is None else route.temperature
    if features.reply_limit_field:
        body[features.reply_limit_field] = route.reply_limit
    if features.streams:
        body["stream"] = True
        if features.streams_usage:
            body["stream_options"] = {"include_usage": True}
    if schema:
        shape = untitled(schema.model_json_schema())
        if features.response_format == "json_schema":
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": shape}}
        else:
            written = json.dumps(shape, ensure_ascii=False, separators=(",", ":"))
            body["messages"][0]["content"] += f"\n\nReply with one JSON object that fits this JSON Schema: {written}"
            if features.response_format:
                body["response_format"] = {"type": "json_object"}
    return Request("/chat/completions", body)


def embedding(route: Route, texts: Sequence[str]) -> Request:
    return Request("/embeddings", {"model": route.model, "input": list(texts), "encoding_format": "float"})


def reranking(route: Route, query: str, passages: Sequence[str]) -> Request:
    body = {"model": route.model, "query": query, "documents": list(passages), "top_n": len(passages)}
    return Request("/rerank", body)


def plainer(features: Features, rejected: Request, complaint: str) -> Features | None:
    """Give up what the complaint names or, if it names nothing that was sent, all that is optional."""
    if "input" in rejected.body:
        size = next((size for size in BATCH_SIZES if size < len(rejected.body["input"])), None)
        return features.model_copy(update={"batch_size": size}) if size else None
    formats = {"response_format": "json_object" if features.response_format == "json_schema" else ""}
    steps: dict[str, Json] = {
        "response_format": formats,
        "temperature": {"takes_temperature": False},
        "max_tokens": {"reply_limit_field": "max_completion_tokens"},
        "max_completion_tokens": {"reply_limit_field": ""},
        "stream_options": {"streams_usage": False},
        "stream": {"streams": False},
    }
    sent = [name for name in steps if name in rejected.body]
    named = next((name for name in sent if name in complaint), None)
    return features.model_copy(update=steps[named]) if named else PLAIN if sent else None


def untitled(schema: Any) -> Any:
    """Pydantic's titles only repeat the names, and cost tokens."""
    if isinstance(schema, dict):
        return {key: untitled(value) for key, value in schema.items() if key != "title" or isinstance(value, dict)}
    return [untitled(item) for item in schema] if isinstance(schema, list) else schema
