"""What holds for every request."""

from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import get_language

from metadata.language import Language, speaking

Respond = Callable[[HttpRequest], HttpResponseBase]

POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
# Unfold needs inline script and styles. It still may not reach another host.
ADMIN_POLICY = (
    f"{POLICY}; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)


def core_language() -> Language:
    """Django's current language, as the core names it."""
    return "zh" if get_language() == "zh-hans" else "en"


def speak_the_request_language(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with speaking(core_language()):
            return respond(request)

    return middleware


def content_security_policy(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response["Content-Security-Policy"] = ADMIN_POLICY if request.path_info.startswith("/admin/") else POLICY
        return response

    return middleware


def refuse_nul(respond: Respond) -> Respond:
    """No address of ours holds a NUL, and PostgreSQL fails on being asked for one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\x00" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a NUL character.")
        return respond(request)

    return middleware
