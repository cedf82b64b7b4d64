from typing import Any

from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from agents.releases.current import published


class BesideTheRelease(ModelAdmin):
    """Gives each row the published content as `answering`, which is read once for the page."""

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist, content = super().get_changelist_instance(request), published().content
        for row in changelist.result_list:
            row.answering = content
        return changelist

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if row := super().get_object(request, object_id, from_field):
            row.answering = published().content
        return row
