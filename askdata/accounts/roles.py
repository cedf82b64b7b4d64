"""The three roles, as groups with permissions. What data a user sees is a matter of grants, not of roles."""

from enum import StrEnum

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import AnonymousUser, Group, Permission, User

CURATED_APPS = ("metadata", "metrics", "agents", "evaluation")
# They decide who sees which rows, so an owner who could write them could widen their own access.
WRITTEN_BY_LEADS = {"accessgrant", "userattribute"}
# They show what other people asked.
READ_BY_LEADS = {"auditentry"}
PEOPLE = {"view_user", "view_group"}


class Role(StrEnum):
    """The value is the group's name."""

    BUSINESS_USER = "business_user"
    DATA_OWNER = "data_owner"
    LEAD = "lead"


def may_enter_admin(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_staff or user.is_superuser or bool(user.get_all_permissions()))


def install_roles(**signal: object) -> None:
    """Create the groups, and give them the permissions of today's models."""
    for label in ("auth", *CURATED_APPS):
        create_permissions(apps.get_app_config(label), verbosity=0)
    permissions = list(Permission.objects.select_related("content_type"))
    for role in Role:
        group, _ = Group.objects.get_or_create(name=role.value)
        group.permissions.set([permission for permission in permissions if _holds(role, permission)])


def _holds(role: Role, permission: Permission) -> bool:
    app, model = permission.content_type.natural_key()
    if role is Role.BUSINESS_USER:
        return False
    if app not in CURATED_APPS:
        return app == "auth" and permission.codename in PEOPLE
    if role is Role.LEAD:
        return True
    if model in READ_BY_LEADS or permission.codename == "publish_release":
        return False
    return model not in WRITTEN_BY_LEADS or permission.codename.startswith("view_")
