"""Calls by role: the route, then its fallback, each within the user's limits, recorded and traced."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User

from agents.answers import Usage
from agents.gateway import ledger, reading, requests
from agents.gateway.link import Link
from agents.gateway.requests import Message as Message
from agents.gateway.wire import EndpointError, Reply, Request, Trouble
from agents.releases.current import Published
from agents.releases.routes import Role, Route
from agents.tracing import span
from metadata.connectors.stopping import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

Result = TypeVar("Result")
logger = logging.getLogger(__name__)


class Gateway:
    """For one piece of work. Background work has no user, and so no limits. Every failure is a Refusal."""

    def __init__(
        self,
        user: User | None,
        release: Published,
        conversation: UUID | str | None = None,
        cancel: Cancel | None = None,
    ) -> None:
        self._user, self._release, self._conversation = user, release, conversation
        self._cancel = cancel or Cancel()
        self.usage = Usage()
        self._counting = Lock()  # the two sides of one question may call at once

    def routes(self, role: Role) -> list[Route]:
        """In the order in which they are tried."""
        routes = [route for route in self._release.content.routes if route.role == role]
        if role.is_chat and settings.ASKDATA_MODEL_URL and all(route.is_fallback for route in routes):
            routes.append(settings_route(role))
        return sorted(routes, key=lambda route: route.is_fallback)

    def has(self, role: Role) -> bool:
        return bool(self.routes(role))

    def model_name(self, role: Role) -> str:
        """Vectors can be compared only while this stays the same."""
        return self._required(role)[0].model

    def context_limit(self, role: Role) -> int:
        """The tokens that a prompt may take, so that it leaves room for the reply and fits the fallback too."""
        return min(route.prompt_limit for route in self._required(role))

    def text(self, role: Role, messages: Sequence[Message], *, key: str) -> str:
        return self._call(role, lambda route: requests.chat(route, messages, None), reading.text_of, key)

    def structured(
        self, role: Role, messages: Sequence[Message], schema: type[reading.Shape], *, key: str
    ) -> reading.Shape:
        """The prompt should describe the reply's form: many endpoints enforce a schema without showing it."""
        read = partial(reading.shaped, schema=schema)
        return self._call(role, lambda route: requests.chat(route, messages, schema), read, key)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        vectors: list[list[float]] = []
        while len(vectors) < len(texts):
            vectors += self._embed_some(texts[len(vectors) :])
        return vectors

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """A score for each passage, in their order. Higher is nearer."""
        if not passages:
            return []
        read = partial(reading.scores_of, count=len(passages))
        return self._call(Role.RERANK, lambda route: requests.reranking(route, query, passages), read)

    def _embed_some(self, texts: Sequence[str]) -> list[list[float]]:
        batch = texts

        def build(route: Route) -> Request:
            nonlocal batch
            batch = texts[: route.features.batch_size]
            return requests.embedding(route, batch)

        return self._call(Role.EMBED, build, lambda reply: reading.vectors_of(reply, len(batch)))

    def _required(self, role: Role) -> list[Route]:
        if routes := self.routes(role):
            return routes
        raise refuse(Code.MODEL_UNAVAILABLE, _("No model is set up for this."))

    def _call(
        self, role: Role, build: Callable[[Route], Request], read: Callable[[Reply], Result], key: str = ""
    ) -> Result:
        *earlier, last = self._required(role)
        for route in earlier:
            try:
                return self._try(route, build, read, key)
            except Refusal as refusal:
                if refusal.problem.code not in (Code.MODEL_UNAVAILABLE, Code.TOO_LARGE):
                    raise
        return self._try(last, build, read, key)

    def _try(
        self, route: Route, build: Callable[[Route], Request], read: Callable[[Reply], Result], key: str
    ) -> Result:
        self._cancel.check()
        request = build(route)
        tokens = ledger.estimate(request)
        if route.role.is_chat and tokens > route.context_limit:
            raise refuse(Code.TOO_LARGE, _("The question and its context are too long for the model."))
        replies: list[Reply] = []
        with span(f"model.{route.role}", kind="model") as traced:
            traced.set(role=str(route.role), model=route.model, fallback=route.is_fallback)
            if route.role.is_chat:
                traced.keep(prompt="\n\n".join(f"[{m['role']}]\n{m['content']}" for m in request.body["messages"]))
            call = ledger.open_call(self._user, self._conversation, route, tokens)
            try:
                scope = f"{self._user and self._user.pk}/{self._conversation}/{route.role}/{key}"
                reply = Link(route, self._cancel, scope, replies).call(build)
                if route.role.is_chat:
                    traced.keep(reply=reply.text)
                return read(reply)
            except EndpointError as error:
                call.code, call.error = Code.MODEL_UNAVAILABLE, error.summary
                traced.keep(error=f"{error.summary} {error.detail}")
                logger.warning("The %s model %s failed: %s", route.role, route.model, error.summary)
                raise _unavailable(error) from None
            except Refusal as refusal:
                call.code, call.error = refusal.problem.code, refusal.problem.message
                raise
            finally:
                ledger.settle(call, route, replies)
                used = call.input_tokens + call.output_tokens
                traced.set(tokens=used, input_tokens=call.input_tokens, output_tokens=call.output_tokens)
                traced.set(attempts=call.attempts)
                self._count(used)

    def _count(self, tokens: int) -> None:
        with self._counting:
            self.usage = Usage(model_calls=self.usage.model_calls + bool(tokens), tokens=self.usage.tokens + tokens)


def settings_route(role: Role) -> Route:
    return Route(role=role, endpoint="", model=settings.ASKDATA_MODEL, timeout=settings.ASKDATA_MODEL_TIMEOUT)


def _unavailable(error: EndpointError) -> Refusal:
    """For whoever asked, so without the endpoint's own words."""
    late = error.trouble in (Trouble.SILENT, Trouble.UNENDING)
    message = _("The model did not answer in time.") if late else _("The model is not available at the moment.")
    return refuse(Code.MODEL_UNAVAILABLE, message, _("Questions that need no model are still answered."))
