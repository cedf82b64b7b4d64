"""What these pages share: who may open them, and the admin's frame."""

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from metadata.admin.owned import owned_sources
from metadata.models import Source


def require(request: HttpRequest, *permissions: str) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def own_source(request: HttpRequest, pk: int, *permissions: str) -> Source:
    require(request, *permissions)
    return get_object_or_404(owned_sources(request), pk=pk)


def page(request: HttpRequest, template: str, title: str, **context: object) -> TemplateResponse:
    frame = admin.site.each_context(request) | {"title": title, "opts": Source._meta}
    return TemplateResponse(request, f"admin/onboarding/{template}.html", frame | context)
