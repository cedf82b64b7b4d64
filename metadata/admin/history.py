"""A row's earlier versions, and going back to one."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from simple_history.admin import SimpleHistoryAdmin


class HistoryAdmin(SimpleHistoryAdmin):
    @transaction.atomic  # as Django's own forms are, so that the rows stay locked from the check to the save
    def history_form_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # simple_history asks only for the right to view.
        if request.method == "POST" and not self.has_change_permission(request):  # type: ignore[no-untyped-call]
            raise PermissionDenied
        return super().history_form_view(request, *args, **kwargs)  # type: ignore[no-untyped-call]
