"""Signing in, by password or by link."""

from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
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
