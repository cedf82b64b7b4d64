"""Users, groups and API tokens. Whoever may change these can take any right, so only administrators may."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from askdata.models import ApiToken
from metadata.admin.access import UserAttributeInline
from metadata.language import listed

admin.site.unregister([User, Group])


class ChangedByAdministrators(ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], ChangedByAdministrators):  # type: ignore[misc]
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "email", "group_names", "is_superuser", "is_active", "last_login"]
    list_filter = ["groups", "is_superuser", "is_active"]
    autocomplete_fields = ["groups"]
    filter_horizontal = []
    inlines = [UserAttributeInline]
    readonly_fields = ["last_login", "date_joined"]
    fieldsets = [
        (None, {"fields": ["username", "password"]}),
        (_("Personal info"), {"fields": ["first_name", "last_name", "email"]}),
        (_("Roles and departments"), {"fields": ["is_active", "is_superuser", "groups"]}),
        (_("Important dates"), {"fields": ["last_login", "date_joined"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts alone: Django would list the user's questions, and ask for the right to delete their traces."""
        _listing, counts, _lacking, protected = super().get_deleted_objects(objs, request)
        return [str(user) for user in objs], counts, set(), protected

    @admin.display(description=_("groups"))
    def group_names(self, user: User) -> str:
        return listed(group.name for group in user.groups.all())


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ChangedByAdministrators):  # type: ignore[misc]
    pass


@admin.register(ApiToken)
class ApiTokenAdmin(ChangedByAdministrators):
    """Deleting a token revokes it. `askdata create_token` makes one."""

    list_display = ["hint", "user", "may_explore", "may_query", "created_at", "expires_at"]
    fields = ["hint", "user", "may_explore", "may_query", "created_at", "expires_at"]
    readonly_fields = ["hint", "user", "created_at"]
    search_fields = ["user__username", "hint"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
