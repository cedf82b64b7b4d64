"""Signing in, by password or by link."""

from typing import Any, cast

from django.contrib.auth import login
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from askdata.accounts.links import redeem

sign_in = LoginView.as_view(template_name="accounts/sign_in.html")


@never_cache
@require_GET
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    user = redeem(request.GET.get("key", ""))
    if user is None:
        return render(request, "accounts/spent_link.html", status=403)
    login(request, user)
    return redirect("chat")


class PasswordView(PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("chat")

    def get_form_class(self) -> type[Any]:
        """Someone who came by a link has no old password to give."""
        return PasswordChangeForm if cast(User, self.request.user).has_usable_password() else SetPasswordForm
