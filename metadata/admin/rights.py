"""What nobody may do to some rows, whatever their permissions."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal

from django.http import HttpRequest
from unfold.admin import ModelAdmin


class LimitedAdmin(ModelAdmin):
    nobody_may: ClassVar[Collection[Literal["add", "change", "delete"]]] = ()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return "add" not in self.nobody_may and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return "change" not in self.nobody_may and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return "delete" not in self.nobody_may and super().has_delete_permission(request, obj)
