"""From a reply to what was asked for. Reasoning is dropped and wrapping is removed; nothing is ever repaired."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from agents.gateway.wire import Reply
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

Shape = TypeVar("Shape", bound=BaseModel)

_THOUGHT_BEGINS = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
# Also what only tries to be JSON, but not a remark's {placeholder}.
_JSON_BEGINS = re.compile(r"""\[\s*\{|\{\s*(?:["'}]|\w+\s*:)""")
_DECODER = json.JSONDecoder(strict=False)  # models break lines inside a string of SQL


def text_of(reply: Reply) -> str:
    if reply.finish_reason in ("length", "content_filter"):
        raise _unusable(_("The model's reply was cut short."))
    # Some chat templates write the opening tag themselves, so only the closing one arrives.
    text = _THOUGHT_ENDS.split(reply.text)[-1].strip()
    if not text or _THOUGHT_BEGINS.search(text):
        raise _unusable(_("The model gave no answer."))
    return text


def shaped(reply: Reply, schema: type[Shape]) -> Shape:
    """The one object in the reply that fits. Of two that differ, nobody can tell which was meant."""
    fitting: list[Shape] = []
    faults = ""
    for found in _objects(text_of(reply)):
        try:
            fitting.append(schema.model_validate_json(json.dumps(found)))
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
    if not fitting:
        raise _unusable(_("The model's reply is not in the form that was asked for."), faults)
    if any(other != fitting[0] for other in fitting):
        raise _unusable(_("The model gave several different answers."))
    return fitting[0]


def vectors_of(reply: Reply, count: int) -> list[list[float]]:
    vectors = [item.embedding for item in sorted(reply.embeddings, key=lambda item: item.index)]
    if len(vectors) != count or len({len(vector) for vector in vectors}) != 1 or not vectors[0]:
        raise _unusable(_("The model did not give one vector for each text."))
    return vectors


def scores_of(reply: Reply, count: int) -> list[float]:
    ranked = sorted(reply.ranked, key=lambda item: item.index)
    if [item.index for item in ranked] != list(range(count)):
        raise _unusable(_("The model did not give one score for each passage."))
    return [item.relevance_score for item in ranked]


def _objects(text: str) -> Iterator[object]:
    """Outermost objects only: a whole one inside a broken one is a fragment, not an answer."""
    position = 0
    while begins := _JSON_BEGINS.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, begins.start())
        except (ValueError, RecursionError):
            raise _unusable(_("The model's reply is not valid JSON.")) from None
        yield from found if isinstance(found, list) else [found]


def _unusable(message: str, faults: str = "") -> Refusal:
    return refuse(Code.MODEL_REPLY_UNUSABLE, message, faults)
