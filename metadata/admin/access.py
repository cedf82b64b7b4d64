"""A user's attributes, for the user's own admin page."""

from unfold.admin import TabularInline

from metadata.models import UserAttribute


class UserAttributeInline(TabularInline):
    model = UserAttribute
    fields = ("name", "value")
    extra = 0
