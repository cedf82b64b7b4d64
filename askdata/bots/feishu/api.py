"""The calls that a bot makes to Feishu's HTTP API."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self, TypeVar

import lark_oapi as lark
from lark_oapi.api.auth.v3 import InternalTenantAccessTokenRequest, InternalTenantAccessTokenRequestBody
from lark_oapi.api.im.v1 import ReplyMessageRequest, ReplyMessageRequestBody
from lark_oapi.core.exception import UnmarshalException
from pydantic import BaseModel

from askdata.models import Bot
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, refuse

TIMEOUT_SECONDS = 10
TOKEN_MARGIN_SECONDS = 600  # Feishu issues a new token once the old one has less than half an hour left
STALE_TOKEN = 99991663
# The limit of the chat (5 messages a second), that of the app, and the same reply still being sent.
BUSY = {230020, 99991400, 230049}

Shape = TypeVar("Shape", bound=BaseModel)

lark.logger.handlers.clear()  # it writes to stdout as well, and past the formatter that hides secrets

# The SDK's own cache goes by app id alone, so it would hand a token to any host that a bot's URL is changed to.
_tokens: dict["App", tuple[str, float]] = {}


class _Outcome(BaseModel):
    code: int
    msg: str = ""


class _Token(BaseModel):
    tenant_access_token: str
    expire: int


class _Profile(BaseModel):
    open_id: str


class _BotInfo(BaseModel):
    bot: _Profile


class _StaleToken(Refusal):
    pass


@dataclass(frozen=True)
class App:
    domain: str
    id: str
    secret: str = field(repr=False)

    @classmethod
    def of(cls, bot: Bot) -> Self:
        return cls(bot.url.rstrip("/") or lark.FEISHU_DOMAIN, bot.app_id, bot.reveal_secret())

    def reply(self, message_id: str, text: str, uuid: str) -> None:
        """Within an hour, Feishu posts at most one reply for a `uuid`."""
        content = json.dumps({"text": text}, ensure_ascii=False)
        body = ReplyMessageRequestBody.builder().msg_type("text").content(content).uuid(uuid).build()
        request = ReplyMessageRequest.builder().message_id(message_id).request_body(body).build()
        self._signed_in(lambda client, option: client.im.v1.message.reply(request, option), _Outcome)

    def bot_open_id(self) -> str:
        """How mentions name the bot. The SDK has no method for this call."""
        builder = lark.BaseRequest.builder().http_method(lark.HttpMethod.GET).uri("/open-apis/bot/v3/info")
        request = builder.token_types({lark.AccessTokenType.TENANT}).build()
        return self._signed_in(lambda client, option: client.request(request, option), _BotInfo).bot.open_id

    def _signed_in(
        self, call: Callable[[lark.Client, lark.RequestOption], lark.BaseResponse], shape: type[Shape]
    ) -> Shape:
        def attempt() -> Shape:
            option = lark.RequestOption.builder().tenant_access_token(self._token()).build()
            return self._call(lambda client: call(client, option), shape)

        try:
            return attempt()
        except _StaleToken:
            _tokens.pop(self, None)
            return attempt()

    def _token(self) -> str:
        token, good_until = _tokens.get(self, ("", 0))
        if good_until <= time.time():
            body = InternalTenantAccessTokenRequestBody.builder().app_id(self.id).app_secret(self.secret).build()
            request = InternalTenantAccessTokenRequest.builder().request_body(body).build()
            issued = self._call(lambda client: client.auth.v3.tenant_access_token.internal(request), _Token)
            token = issued.tenant_access_token
            _tokens[self] = token, time.time() + issued.expire - TOKEN_MARGIN_SECONDS
        return token

    def _call(self, call: Callable[[lark.Client], lark.BaseResponse], shape: type[Shape]) -> Shape:
        builder = lark.Client.builder().domain(self.domain).app_id(self.id).app_secret(self.secret)
        client = builder.enable_set_token(True).timeout(TIMEOUT_SECONDS).build()
        try:
            raw = call(client).raw
            outcome = _Outcome.model_validate_json(raw.content)
            if not outcome.code:
                return shape.model_validate_json(raw.content)
        # No connection, or a body that is not Feishu's, over which the SDK trips in several ways.
        except (OSError, ValueError, AttributeError, UnmarshalException) as error:
            message = _("Feishu gave no usable response at {url} ({cause}).")
            raise refuse(Code.SOURCE_UNAVAILABLE, message.format(url=self.domain, cause=type(error).__name__)) from None
        message = _("Feishu refused the request with error {code}: {cause}").format(
            code=outcome.code, cause=outcome.msg
        )
        passes = outcome.code in BUSY or raw.status_code == 429 or raw.status_code >= 500
        problem = Problem(Code.SOURCE_UNAVAILABLE if passes else Code.NOT_ALLOWED, message)
        raise (_StaleToken if outcome.code == STALE_TOKEN else Refusal)(problem)
