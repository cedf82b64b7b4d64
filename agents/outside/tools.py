"""The picked tools of outside servers, as the registry holds them. They are read from the database at each use."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from django.conf import settings
from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict

from agents.models import OutsideServer, OutsideTool
from agents.outside.access import open_to
from agents.outside.arguments import fitted
from agents.outside.form import OutsideReply, ToolFailed
from agents.tools.registry import Scope, Tool, ToolContext, shelf
from agents.tracing import span
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, Problem, refuse
from metadata.threads import seat


class _Unchecked(BaseModel):
    model_config = ConfigDict(extra="allow")


@dataclass(frozen=True)
class _Picked(Tool):
    said: str = ""

    @property
    def description(self) -> str:
        return self.said

    @cached_property
    def arguments(self) -> type[BaseModel]:
        return _Unchecked  # they are fitted to the server's schema, once the asker is known to be let in


@shelf
def picked_tools() -> Iterator[Tool]:
    for row in OutsideTool.objects.filter(is_picked=True).select_related("server"):
        # In the query scope, since nothing says that a reply holds no figures.
        yield _Picked(str(row), Scope.QUERY, partial(_call, row), said=row.description)


def open_to_a_model(user: User) -> list[OutsideTool]:
    """A pick alone is not enough: a skill fixes when a tool is called and with what, and a model does not."""
    return list(open_to(user).filter(is_picked=True, model_may_call=True).distinct())


def refresh(server: OutsideServer) -> int:
    """Store the tools that the server offers now, and count them."""
    from agents.outside.requests import list_offers  # the SDK is slow to import

    offers = list_offers(server.address())
    server.record(offers)
    return len(offers)


def _call(row: OutsideTool, context: ToolContext, /, **given: object) -> OutsideReply:
    from agents.outside.requests import call_if_unchanged  # the SDK is slow to import

    # The reply stays out of the trace, which is shown by access to the source and not by these groups.
    with span(str(row), kind="tool") as traced:
        traced.set(server=row.server.name)
        if not open_to(context.user).filter(pk=row.pk).exists():
            raise refuse(Code.PERM_DENIED, _("The outside tool {name} is not open to your groups.").format(name=row))
        busy = _("Too many calls are waiting on outside servers.")
        with seat("outside", max(settings.ASKDATA_THREADS // 4, 1), busy):
            address, arguments = row.server.address(), fitted(row.offer, given)
            reply = call_if_unchanged(address, row.offer, arguments, context.cancel or Cancel())
        if not isinstance(reply, OutsideReply):
            row.became(reply)
            message = _("The outside tool {name} has changed, so it is off until an administrator picks it again.")
            raise refuse(Code.NOT_FOUND, message.format(name=row))
        traced.set(characters=len(reply.text))
        if reply.problem:
            raise ToolFailed(Problem(Code.QUERY_FAILED, reply.problem), reply.text)
        return reply
