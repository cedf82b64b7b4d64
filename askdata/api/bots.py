"""Where a webhook bot's messages come in. A signature takes the place of a token."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view, authentication_classes, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from askdata.api.errors import Failure
from askdata.api.wire import read_body
from askdata.bots.interface import Incoming
from askdata.bots.receiving import receive
from askdata.bots.signatures import REPLAY_WINDOW_SECONDS, is_signed
from askdata.models import Bot
from metadata.language import gettext as _
from metadata.problems import Code, refuse

_HEADERS = ("webhook-id", "webhook-timestamp", "webhook-signature")


@extend_schema(
    operation_id="bot_message",
    request=Incoming,
    parameters=[OpenApiParameter(name, location="header", required=True) for name in _HEADERS],
    responses={202: None, "default": Failure},
    auth=[],
)
@api_view(["POST"])
@authentication_classes([])
@permission_classes([])
def message(request: Request, name: str) -> Response:
    """Hand a chat message to a bot. The 202 is the same for a repeat and for an unknown sender."""
    bot = Bot.objects.filter(name=name, kind=Bot.Kind.WEBHOOK, is_enabled=True).first()
    if not (bot and is_signed(bot.reveal_secret(), request.headers, request.body)):
        problem = _("No enabled webhook has this name and signature, or the timestamp is more than {seconds} s off.")
        raise refuse(Code.UNAUTHENTICATED, problem.format(seconds=REPLAY_WINDOW_SECONDS))
    receive(bot, read_body(request, Incoming))
    return Response(status=202)
