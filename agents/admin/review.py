from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone

from agents.models import ReviewItem
from metadata.admin.owned import OwnedSourceFilter, RecordedAdmin


@admin.register(ReviewItem)
class ReviewItemAdmin(RecordedAdmin):
    list_display = ["__str__", "kind", "subject", "source", "author", "created_at", "status"]
    list_filter = ["status", "kind", ("source", OwnedSourceFilter)]
    list_select_related = ["source", "author"]
    search_fields = ["text", "subject"]
    readonly_fields = ["kind", "source", "subject", "text", "author", "created_at", "reviewer", "reviewed_at"]
    fields = [*readonly_fields[:6], "status", "resolution", *readonly_fields[6:]]

    def save_model(self, request: HttpRequest, obj: ReviewItem, form: Any, change: bool) -> None:
        assert isinstance(request.user, User)
        obj.reviewer, obj.reviewed_at = request.user, timezone.now()
        super().save_model(request, obj, form, change)
