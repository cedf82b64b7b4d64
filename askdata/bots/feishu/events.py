"""Read an `im.message.receive_v1` event.

{"text": "@_user_1 sales of @_user_2"}, where the first mention is the bot   ->   "sales of Li Lei"
"""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from askdata.bots.interface import Incoming


class _Part(BaseModel, from_attributes=True):
    """The SDK's objects have no types, and hold None for whatever an event leaves out."""


class _UserId(_Part):
    open_id: str | None = None


class _Mention(_Part):
    key: str  # stands for the mention in the content
    id: _UserId
    name: str | None = None


class _Message(_Part):
    message_id: str
    chat_id: str
    chat_type: str
    thread_id: str | None = None
    message_type: str
    content: str
    mentions: Annotated[list[_Mention], BeforeValidator(lambda mentions: mentions or [])] = []


class _Sender(_Part):
    sender_id: _UserId
    sender_type: str
    tenant_key: str


class _Body(_Part):
    sender: _Sender
    message: _Message


class _Header(_Part):
    app_id: str
    tenant_key: str


class _Event(_Part):
    header: _Header
    event: _Body


class _Text(BaseModel):
    text: str


class _Element(BaseModel):
    tag: str
    text: str = ""
    user_id: str = ""  # in an `at` element, the mention's key
    style: list[str] | None = None

    def __str__(self) -> str:
        if "lineThrough" in (self.style or ()):  # the writer took it back
            return ""
        return self.user_id if self.tag == "at" else self.text


class _Post(BaseModel):
    title: str | None = None
    content: list[list[_Element]]


def read_event(data: object, app_id: str, bot_open_id: str) -> Incoming | None:
    """The message, if a person in the app's own organisation wrote it to this bot. Raises `ValidationError`."""
    event = _Event.model_validate(data)
    header, sender, message = event.header, event.event.sender, event.event.message
    if header.app_id != app_id or sender.tenant_key != header.tenant_key or sender.sender_type != "user":
        return None
    is_group = message.chat_type != "p2p"
    if is_group and not any(mention.id.open_id == bot_open_id for mention in message.mentions):
        return None
    return Incoming(
        id=message.message_id,  # a repeated delivery may have a new event_id
        sender=sender.sender_id.open_id or "",
        chat=message.chat_id,
        thread=message.thread_id or "",
        is_group=is_group,
        text=_with_names(_written(message), message.mentions, bot_open_id),
    )


def _written(message: _Message) -> str:
    """Nothing for a picture, a file or a recording, whose sender is then asked for text."""
    match message.message_type:
        case "text":
            return _Text.model_validate_json(message.content).text
        case "post":
            post = _Post.model_validate_json(message.content)
            return "\n".join([post.title or "", *("".join(map(str, line)) for line in post.content)])
    return ""


def _with_names(text: str, mentions: list[_Mention], bot_open_id: str) -> str:
    """Other people keep their names, since a question may be about them."""
    names = {"@_all": ""} | {each.key: "" if each.id.open_id == bot_open_id else each.name or "" for each in mentions}
    keys = sorted(names, key=len, reverse=True)  # @_user_10 before @_user_1
    return re.sub("|".join(map(re.escape, keys)), lambda found: names[found[0]], text).strip()
