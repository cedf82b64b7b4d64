from django.contrib import admin
from django.http import HttpRequest

from agents.models import UnreadWord
from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter


@admin.register(UnreadWord)
class UnreadWordAdmin(OwnedAdmin):
    list_display = ["words", "count", "source", "last_asked"]
    list_filter = [("source", OwnedSourceFilter)]
    list_select_related = ["source"]
    search_fields = ["words"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: UnreadWord | None = None) -> bool:
        return False
