"""Getting a reply from one route: retries, the deadline, and what is remembered about its endpoint."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256

from django.conf import settings
from django.core.cache import cache

from agents.gateway.requests import plainer
from agents.gateway.wire import Address, EndpointError, Reply, Request, Trouble
from agents.models import ModelEndpoint
from agents.releases.routes import Route
from metadata.connectors.stopping import Cancel
from metadata.language import gettext as _
from metadata.threads import free_connection

ATTEMPTS = 3
FIRST_WAIT_SECONDS = 0.5
DOWN_SECONDS = 30
LEARNED_SECONDS = 3600


def address_of(route: Route) -> Address:
    if not route.endpoint:
        return Address(settings.ASKDATA_MODEL_URL, settings.ASKDATA_MODEL_KEY)
    endpoint = ModelEndpoint.objects.filter(name=route.endpoint).first()
    if endpoint is None:
        raise EndpointError(Trouble.UNFIT, _("The endpoint {name} no longer exists.").format(name=route.endpoint))
    if (key := endpoint.reveal_key()) is None:
        raise EndpointError(Trouble.UNFIT, _("The key of {name} must be entered again.").format(name=route.endpoint))
    return Address(endpoint.url, key)


@dataclass
class Link:
    """For one call. `replies` holds whatever each attempt brought."""

    route: Route
    cancel: Cancel = field(default_factory=Cancel)
    key: str = ""
    replies: list[Reply] = field(default_factory=list)

    def __post_init__(self) -> None:
        from agents.gateway.transport import send  # slow, and so before the clock starts

        self._send = send
        self._address = address_of(self.route)
        self._deadline = time.monotonic() + self.route.timeout
        self._down = "model-down:" + _digest(self._address.url, self.route.model)
        self._learned = "model-features:" + _digest(self._address.url, self.route.model, repr(self.route.features))

    def call(self, build: Callable[[Route], Request]) -> Reply:
        if cache.get(self._down):
            raise EndpointError(Trouble.DOWN, _("The endpoint failed a moment ago, and was not tried."))
        try:
            return self._negotiate(build)
        except EndpointError as error:
            if error.trouble in (Trouble.DOWN, Trouble.SILENT):
                cache.set(self._down, True, DOWN_SECONDS)
            raise

    def _once(self, request: Request) -> Reply:
        self.replies.append(reply := Reply())
        key = _digest(self.key, request.body)  # an endpoint may refuse a key that comes back with another body
        free_connection()
        self._send(self._address, request, reply, key=key, seconds=self._seconds_left, cancel=self.cancel)
        return reply

    def forget(self) -> None:
        cache.delete_many([self._down, self._learned])

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _negotiate(self, build: Callable[[Route], Request]) -> Reply:
        """Ask for less until the endpoint accepts, and start from there the next time."""
        features = first = cache.get(self._learned, self.route.features)
        while True:
            request = build(self.route.model_copy(update={"features": features}))
            try:
                reply = self.persist(request)
            except EndpointError as error:
                if error.trouble is not Trouble.REJECTED or not (features := plainer(features, request, error.detail)):
                    raise
            else:
                if features != first:
                    cache.set(self._learned, features, LEARNED_SECONDS)
                return reply

    def persist(self, request: Request) -> Reply:
        """One request and its retries, whatever is remembered."""
        import tenacity

        backoff = tenacity.wait_exponential_jitter(multiplier=FIRST_WAIT_SECONDS, jitter=FIRST_WAIT_SECONDS)

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            return max(backoff(state), error.retry_after if isinstance(error, EndpointError) else 0)

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            wait=wait,
            stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(self._seconds_left),
            sleep=self._sleep,
            reraise=True,
        )(self._once, request)

    def _sleep(self, seconds: float) -> None:
        with self.cancel.waking(wake := threading.Event()):
            wake.wait(seconds)


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, EndpointError) and error.trouble in (Trouble.BUSY, Trouble.DOWN)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()
