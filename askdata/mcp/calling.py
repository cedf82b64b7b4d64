"""One call of one tool, as a token's user."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from agents.answers import Answer, Status
from agents.gateway import Gateway
from agents.releases.current import published
from agents.tools import ToolContext, call_tool
from agents.tracing import traced
from askdata.api.errors import error_body
from askdata.api.wire import check_storable
from askdata.mcp.cutting import Place
from askdata.mcp.offers import Offer, offer_named
from askdata.models import ApiToken
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.outages import DATABASE_DOWN, unavailable
from metadata.problems import Code, Refusal
from metadata.rate import spend

logger = logging.getLogger(__name__)

Authenticate = Callable[[], ApiToken]


class Reply(NamedTuple):
    body: dict[str, Any]
    is_error: bool


def call(authenticate: Authenticate, name: str, arguments: Mapping[str, object], cancel: Cancel) -> Reply:
    """A failure is a reply too, so that a model can read its code and try something else."""
    try:
        token, offer = authenticate(), offer_named(name)
        given = offer.without_blanks(arguments)
        with token.used_for(offer.tool.scope):
            check_storable(given)
            more = Place.read(given.pop("more", "")) if offer.is_listing else Place()
            result = _run(offer, token, given, cancel)
        return Reply(offer.body(result, more), isinstance(result, Answer) and result.status is Status.FAILED)
    except Refusal as refusal:
        failure = error_body(refusal.problem.code, str(refusal))
    except DATABASE_DOWN as error:
        failure = error_body(Code.UNAVAILABLE, str(unavailable(error)))
    except Exception:  # its text could quote data, and the SDK would send it
        logger.exception("The tool %r failed", name)
        failure = error_body(Code.INTERNAL, _("Something went wrong on our side. The log has the details."))
    return Reply(failure.model_dump(mode="json"), is_error=True)


def _run(offer: Offer, token: ApiToken, arguments: Mapping[str, object], cancel: Cancel) -> object:
    user, release = token.user, published()
    if offer.tool.is_request:
        return call_tool(offer.tool.name, ToolContext(user, release, cancel=cancel), **arguments)
    spend(user)
    context = ToolContext(user, release, cancel=cancel, gateway=Gateway(user, release, None, cancel))
    with traced(user, "mcp") as trace:
        result = call_tool(offer.tool.name, context, **arguments)
        trace.root.set(status=str(Status.ANSWERED), release=release.number)
    return result
