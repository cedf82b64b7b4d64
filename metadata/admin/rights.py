"""What nobody may do to some rows, whatever their permissions. List one before the admin's own base."""

from typing import Any

from django.http import HttpRequest


class Recorded:
    """For rows that only AskData creates and removes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Recorded):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
