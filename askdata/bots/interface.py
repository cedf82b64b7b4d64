"""All that a chat platform and the rest of AskData know of each other."""

from typing import Annotated, Protocol

from django.utils.module_loading import import_string
from pydantic import Field

from askdata.models import Bot
from metadata.frozen import Frozen

_ID = r"^[^\x00-\x1f]*$"
Id = Annotated[str, Field(min_length=1, max_length=200, pattern=_ID)]


class Incoming(Frozen):
    """A message whose origin the platform has verified."""

    id: Id  # the same in each delivery of one message
    sender: Id
    chat: Id
    is_group: bool  # whether anyone but the sender will see the reply
    text: str  # without the mention that addressed the bot
    thread: str = Field("", max_length=200, pattern=_ID)
    sender_name: str = Field("", max_length=200, pattern=_ID)  # helps whoever links the sender; it proves nothing


class Outgoing(Frozen):
    id: str  # the same in each attempt to send one reply, so that the platform can drop a repeat
    reply_to: str  # the id of the incoming message
    sender: str
    chat: str
    is_group: bool
    thread: str
    text: str  # plain, with mentions, tags and links already disarmed
    is_notice: bool = False  # a fixed line about the reply, and not the reply itself


class Platform(Protocol):
    def check(self, bot: Bot, secret: str) -> None:
        """Raise `Refusal` if these settings cannot work. It makes no request."""

    def send(self, bot: Bot, reply: Outgoing) -> None:
        """One attempt, within a time limit. A `Refusal` whose code `is_fault` is tried again later."""


# By name, since a platform's SDK may be slow to import, or not installed.
_PLATFORMS: dict[str, str] = {
    Bot.Kind.WEBHOOK: "askdata.bots.webhook.Webhook",
    Bot.Kind.FEISHU: "askdata.bots.feishu.platform.Feishu",
}


def platform_of(bot: Bot) -> Platform:
    platform: Platform = import_string(_PLATFORMS[bot.kind])()
    return platform
