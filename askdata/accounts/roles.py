"""The three roles, as groups with permissions. What data a user sees is a matter of grants, not of roles."""

from enum import StrEnum

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import AnonymousUser, Group, Permission, User

CURATED_APPS = ("metadata", "metrics", "agents", "evaluation")
# Whoever could write these could widen their own access. For grants, their admin page sees to that.
ONLY_VIEWED = {"user", "group", "userattribute", "outsideserver", "outsidetool"}
FOR_LEADS = {"publish_release", "view_modelcall"}
# These reach every source, and say where its data is sent. Data owners only view them.
EDITED_BY_LEADS = {"modelendpoint", "modelroute", "modelallowance", "prompt", "skill"}


class Role(StrEnum):
    """The value is the group's name."""

    BUSINESS_USER = "business_user"
    DATA_OWNER = "data_owner"
    LEAD = "lead"


def may_enter_admin(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_staff or user.is_superuser or bool(user.get_all_permissions()))


def install_roles(**signal: object) -> None:
    """Create the groups, and give them the permissions of today's models."""
    for label in ("auth", "askdata", *CURATED_APPS):
        create_permissions(apps.get_app_config(label), verbosity=0)
    permissions = list(Permission.objects.select_related("content_type"))
    for role in Role:
        group, _ = Group.objects.get_or_create(name=role.value)
        group.permissions.set([permission for permission in permissions if _holds(role, permission)])


def _holds(role: Role, permission: Permission) -> bool:
    app, model = permission.content_type.natural_key()
    if role is Role.BUSINESS_USER:
        return False
    if model == "ticket":
        return True
    if model in ONLY_VIEWED or (role is not Role.LEAD and model.removeprefix("historical") in EDITED_BY_LEADS):
        return permission.codename.startswith("view_")
    return app in CURATED_APPS and (role is Role.LEAD or permission.codename not in FOR_LEADS)
