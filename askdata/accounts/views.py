"""Signing in, by password or by link."""

from typing import Any, cast

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from django.views.generic import FormView

from askdata.accounts.links import redeem
from askdata.accounts.throttle import remember_browser, try_password
from metadata.problems import Refusal


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        oidc = settings.ASKDATA_OIDC
        return super().get_context_data(provider=bool(oidc), provider_name=oidc and oidc.name, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        # As the form reads it, so that another spelling of a name is not another count.
        username = form.fields["username"].to_python(form["username"].data) or ""
        try:
            is_right = try_password(request, username, form.is_valid)
        except Refusal as refusal:
            return _throttled(self, AuthenticationForm(initial={"username": username}), refusal)
        if not is_right:
            return self.form_invalid(form)
        response = self.form_valid(form)
        remember_browser(response, username)
        return response


@never_cache
@require_GET
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    user = redeem(request.GET.get("key", ""))
    if user is None:
        return render(request, "accounts/spent_link.html", status=403)
    login(request, user)
    response = redirect("chat")
    remember_browser(response, user.username)
    return response


class PasswordView(PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("chat")

    def get_form_class(self) -> type[Any]:
        """Someone who came by a link has no old password to give."""
        return PasswordChangeForm if cast(User, self.request.user).has_usable_password() else SetPasswordForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user, form = cast(User, request.user), self.get_form()
        if hasattr(user, "provider_account"):
            raise PermissionDenied  # a password would outlast their account at the provider
        try:
            try_password(request, user.username, lambda: not form.has_error("old_password"))
        except Refusal as refusal:
            return _throttled(self, self.get_form_class()(user), refusal)
        return self.form_valid(form) if form.is_valid() else self.form_invalid(form)


def _throttled(view: "FormView[Any]", empty_form: object, refusal: Refusal) -> HttpResponse:
    """The form must be unbound: drawing a bound one would check the password after all."""
    return view.render_to_response(view.get_context_data(form=empty_form, throttled=str(refusal)), status=429)
