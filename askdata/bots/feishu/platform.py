"""Feishu as a `Platform`, and the way in to the modules that need its SDK."""

import re
from collections.abc import Callable
from importlib.util import find_spec

from askdata.bots.interface import Outgoing
from askdata.models import Bot
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse


class Feishu:
    def check(self, bot: Bot, secret: str) -> None:
        _require_sdk()
        if not re.fullmatch(r"cli_\w+", bot.app_id, re.ASCII):
            raise refuse(Code.INVALID, _("Enter the App ID from Feishu's developer console. It starts with cli_."))
        if bot.url and not re.fullmatch(r"https?://[^\s/?#@]+/?", bot.url):
            raise refuse(Code.INVALID, _("Leave the URL empty, or give only a host: https://open.larksuite.com"))
        # Feishu hands each message to one of an app's connections, at random.
        if bot.is_enabled and Bot.objects.filter(kind=bot.kind, app_id=bot.app_id, is_enabled=True).exclude(pk=bot.pk):
            raise refuse(Code.INVALID, _("Another enabled bot has this App ID."))

    def send(self, bot: Bot, reply: Outgoing) -> None:
        _require_sdk()
        from askdata.bots.feishu.api import App

        App.of(bot).reply(reply.reply_to, reply.text, uuid=reply.id)


def listen(name: str, on_connected: Callable[[], None]) -> None:
    """Take in the bot's messages. It ends only with a `Refusal`, when the connection cannot be had."""
    bot = Bot.objects.filter(name=name, kind=Bot.Kind.FEISHU, is_enabled=True).first()
    if not bot:
        raise refuse(Code.NOT_FOUND, _("There is no enabled Feishu bot named {name}.").format(name=name))
    _require_sdk()
    from askdata.bots.feishu.connection import Connection

    try:
        with Connection(bot) as connection:
            connection.watch(on_connected)
    except Refusal as refusal:
        message = _("The bot {name} cannot connect to Feishu: {cause}").format(name=name, cause=refusal)
        raise refuse(refusal.problem.code, message) from None


def _require_sdk() -> None:
    if not find_spec("lark_oapi"):
        raise refuse(
            Code.INVALID,
            _("A Feishu bot needs Feishu's SDK. Install AskData with its extra, askdata[feishu], and restart it."),
        )
