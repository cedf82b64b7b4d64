"""The two addresses of a sign-in through the provider. None of allauth's own pages is served."""

import logging
from collections.abc import Callable
from datetime import timedelta

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from jwt import PyJWTError
from requests import RequestException

from askdata.accounts.oidc.client import Client, claims_of
from askdata.accounts.oidc.people import admit
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

logger = logging.getLogger(__name__)

# allauth reads the provider's replies without checking their shape, so a malformed one ends in a built-in error.
BAD_REPLY = (OAuth2Error, PyJWTError, LookupError, TypeError, ValueError, AttributeError)


@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """Reached by a link. After a form, the CSP's `form-action` would have to list every host that the provider uses."""
    target = request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(target, allowed_hosts=None):
        target = reverse("chat")
    return _with_provider(request, lambda client: client.start(target))


@never_cache
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    return _with_provider(request, lambda client: OAuth2CallbackView.adapter_view(client)(request))


class Adapter(DefaultSocialAccountAdapter):
    """Takes over once the provider has answered, so that allauth neither signs anyone up nor links accounts."""

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        assert settings.ASKDATA_OIDC
        login(request, admit(settings.ASKDATA_OIDC, claims_of(sociallogin)))
        request.session.set_expiry(timedelta(hours=settings.ASKDATA_OIDC.session_hours))  # use does not extend it
        raise ImmediateHttpResponse(HttpResponseRedirect(sociallogin.state["next"]))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: object,
        error: object = None,
        exception: Exception | None = None,
        extra_context: dict[str, object] | None = None,
    ) -> None:
        if exception:
            raise exception
        if "state" not in (extra_context or {}):
            raise refuse(Code.PERM_DENIED, _("This sign-in took too long, or began in another browser."))
        reason = [request.GET.get(name, "")[:200] for name in ("error", "error_description")]
        logger.warning("The sign-in provider refused someone: %r", reason)
        raise refuse(Code.PERM_DENIED, _("The sign-in provider refused, or the sign-in was cancelled."))


def _with_provider(request: HttpRequest, step: Callable[[Client], HttpResponse]) -> HttpResponse:
    if not settings.ASKDATA_OIDC:
        raise Http404
    try:
        return step(Client(request, settings.ASKDATA_OIDC))
    except Refusal as refusal:
        status, message = 403, str(refusal)
    except RequestException as error:
        logger.warning("The sign-in provider is not answering: %s", error)
        status, message = 503, _("The sign-in provider is not answering. Try again in a few minutes.")
    except BAD_REPLY as error:
        logger.warning("The sign-in provider's reply was not accepted: %r", error)
        status, message = 502, _("The sign-in provider's reply was not accepted. The cause is in the server's log.")
    return render(request, "accounts/not_signed_in.html", {"message": message}, status=status)
