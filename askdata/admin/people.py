"""Users, groups and API tokens. Whoever may change these can take any right, so only administrators may."""

from importlib import import_module
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, StackedInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from askdata.models import ApiToken, ProviderAccount
from metadata.admin.access import UserAttributeInline
from metadata.language import listed

for app in ("account", "socialaccount"):
    import_module(f"allauth.{app}.admin")  # now, so that its pages can be taken out: AskData leaves these tables empty
admin.site.unregister([User, Group, EmailAddress, SocialAccount, SocialApp, SocialToken])


class ChangedByAdministrators(ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser


class ProviderAccountInline(StackedInline):
    """Where an administrator links an existing user to the provider. No role has a right to it."""

    model = ProviderAccount
    fields = ["issuer", "subject", "groups"]
    readonly_fields = ["groups"]
    extra = 0


class UserForm(UserChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Unfold's own text has no translation.
        self.fields["password"].help_text = format_html(
            '{} <a href="../password/" class="text-primary-600 dark:text-primary-500">{}</a>',
            _("A password is not stored as it was typed, so it cannot be shown."),
            _("Set a new password"),
        )


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], ChangedByAdministrators):  # type: ignore[misc]
    form = UserForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "email", "group_names", "is_superuser", "is_active", "last_login"]
    list_filter = ["groups", "is_superuser", "is_active"]
    autocomplete_fields = ["groups"]
    filter_horizontal = []
    inlines = [UserAttributeInline, ProviderAccountInline]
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
    """`askdata create_token` makes one. A revoked token stays listed until it is deleted."""

    list_display = ["hint", "name", "user", "state", "may_explore", "may_query", "expires_at", "last_used_at"]
    list_select_related = ["user"]
    readonly_fields = ["hint", "user", "state", "created_at", "last_used_at", "revoked_at"]
    fields = ["name", "may_explore", "may_query", "expires_at", *readonly_fields]
    search_fields = ["user__username", "hint", "name"]
    actions = ["revoke"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data)  # so that it cannot undo a revocation made meanwhile

    @admin.display(description=_("state"))
    def state(self, token: ApiToken) -> str:
        return str(token.state.label)

    @admin.action(description=_("Revoke the selected tokens"), permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[ApiToken]) -> None:
        for token in tokens.filter(revoked_at=None):
            self.log_change(request, token, str(_("Revoked")))
        self.message_user(request, _("Tokens revoked: {count}.").format(count=ApiToken.revoke(tokens)))
