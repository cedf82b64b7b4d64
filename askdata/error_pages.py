"""Requests that reach no view, or fail in one: a page for a person, JSON for a program."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from askdata.api.errors import STATUS, error_body
from metadata.outages import DATABASE_DOWN, unavailable
from metadata.problems import Code


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _reply(request, Code.INVALID, _("This host name is not listed in ASKDATA_ALLOWED_HOSTS."))
    return _reply(request, Code.INVALID, _("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _reply(request, Code.PERM_DENIED, _("Your account may not open this page."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _reply(request, Code.PERM_DENIED, _("The form has expired. Go back, reload the page and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _reply(request, Code.NOT_FOUND, _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), DATABASE_DOWN):
        return _reply(request, Code.UNAVAILABLE, str(unavailable(error)))
    return _reply(request, Code.INTERNAL, _("Something went wrong in AskData. The cause is in the server's log."))


def _reply(request: HttpRequest, code: Code, message: str) -> HttpResponse:
    status = STATUS.get(code, 400)
    if request.path_info.startswith("/api/"):
        return HttpResponse(error_body(code, message).model_dump_json(), "application/json", status)
    # Without the request, so that the page needs no database.
    return HttpResponse(render_to_string("error.html", {"status": status, "message": message}), status=status)
