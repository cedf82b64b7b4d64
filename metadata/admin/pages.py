"""The frame of an admin page that is not a model's list or form."""

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse


def viewer(request: HttpRequest, *permissions: str) -> User:
    """Whoever is signed in, provided that they have these rights."""
    if not (isinstance(request.user, User) and request.user.has_perms(permissions)):
        raise PermissionDenied
    return request.user


def posted(request: HttpRequest, name: str) -> str:
    """A text that no form has cleaned. PostgreSQL cannot store a NUL."""
    return request.POST.get(name, "").replace("\0", "").strip()


def admin_page(request: HttpRequest, template: str, title: str, **context: object) -> TemplateResponse:
    frame = admin.site.each_context(request) | {"title": title, "content_title": title}
    return TemplateResponse(request, template, frame | context)
