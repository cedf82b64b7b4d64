"""What these pages share: who may open them, the admin's frame, and what their forms carry."""

from pathlib import Path
from shutil import copyfileobj
from typing import Any

from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from metadata.admin.owned import owned_sources
from metadata.admin.pages import admin_page, viewer
from metadata.models import Source
from metadata.problems import Code, refuse
from metadata.uploads.files import MAX_MEGABYTES, check_size, too_large


def own_source(request: HttpRequest, pk: int, *permissions: str) -> Source:
    viewer(request, *permissions)
    return get_object_or_404(owned_sources(request), pk=pk)


def page(request: HttpRequest, template: str, title: str, **context: object) -> TemplateResponse:
    shared = {"opts": Source._meta, "most_bytes": MAX_MEGABYTES * 2**20, "too_large": str(too_large())}
    return admin_page(request, f"admin/onboarding/{template}.html", title, **shared, **context)


def receive(request: HttpRequest, path: Path) -> str:
    """Write the form's file to the path, and give the name under which it came."""
    if (file := request.FILES.get("file")) is None:
        raise refuse(Code.INVALID, _("Choose a file."))
    with path.open("wb") as target:
        copyfileobj(file, target)
    check_size(path)
    return file.name or ""


def sealed(content: object, source: Source) -> str:
    """For a form's `sealed` field, so that what is saved is exactly what was shown."""
    return signing.dumps(content, salt=f"source {source.pk}", compress=True)


def unsealed(request: HttpRequest, source: Source) -> Any:
    try:
        return signing.loads(request.POST.get("sealed", ""), salt=f"source {source.pk}")
    except signing.BadSignature:
        raise BadRequest("The form was not made for this source.") from None
