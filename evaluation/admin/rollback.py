"""The buttons that go back to an earlier release, and the page that shows what that would undo."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from agents.models import Release
from agents.releases.current import content_of, published
from evaluation.changes import changes_between
from evaluation.changes.describing import describe
from evaluation.gate.rollback import previous_release, roll_back, told
from metadata.admin.pages import admin_page, posted, viewer
from metadata.admin.rights import LimitedAdmin
from metadata.problems import Refusal
from metrics.ownership import LEAD


class RollingBack(LimitedAdmin):
    actions_list: Any = ["roll_back"]
    actions_detail: Any = ["restore"]

    def has_roll_back_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(LEAD) and previous_release() is not None

    def has_restore_permission(self, request: HttpRequest, object_id: str | int | None = None) -> bool:
        return request.user.has_perm(LEAD)

    @action(description=_("Roll back"), permissions=["roll_back"])  # type: ignore[operator, arg-type]
    def roll_back(self, request: HttpRequest) -> HttpResponse:
        # The page that follows names the release, so a second click on its button goes no further back.
        release = get_object_or_404(Release, number=previous_release())
        return redirect("admin:agents_release_restore", release.pk)

    @action(description=_("Go back to this release"), permissions=["restore"])  # type: ignore[operator, arg-type]
    def restore(self, request: HttpRequest, object_id: str) -> HttpResponse:
        release = get_object_or_404(Release, pk=int(object_id) if object_id.isdecimal() else 0)
        if request.method != "POST":
            title = gettext("Go back to release {number}").format(number=release.number)
            changes = describe(changes_between(published().content, content_of(release)))
            return admin_page(request, "admin/evaluation/rollback.html", title, changes=changes)
        try:
            done = roll_back(release.number, author=viewer(request), reason=posted(request, "reason"))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, told(done))
        return redirect("admin:agents_release_changelist")
