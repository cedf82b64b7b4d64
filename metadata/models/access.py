"""Grants to groups, and the attributes of users that row rules compare."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from metadata.access.attributes import list_items
from metadata.access.stored import Grant
from metadata.access.written import AccessEntry
from metadata.models.sources import Source

BUILT_IN_ATTRIBUTES = ("username", "user_email", "user_groups")


class AccessGrant(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="grants", verbose_name=_("source"))
    group = models.ForeignKey(Group, models.CASCADE, related_name="grants", verbose_name=_("group"))
    written = models.JSONField(editable=False)  # an `AccessEntry` without its group
    stored = models.JSONField(editable=False)  # the `Grant` that it came to when it was saved
    revision = models.UUIDField(default=uuid.uuid4, editable=False)  # names `stored` in each process's memory
    history = HistoricalRecords(excluded_fields=["stored", "revision"])

    class Meta:
        ordering = ["pk"]
        verbose_name = _("grant")
        verbose_name_plural = _("grants")

    def __str__(self) -> str:
        return f"{self.group} · {self.source}"

    @property
    def entry(self) -> AccessEntry:
        return AccessEntry.model_validate(self.written | {"group": self.group.name})

    @property
    def grant(self) -> Grant:
        return Grant.model_validate(self.stored)

    def assign(self, entry: AccessEntry, grant: Grant) -> bool:
        """Whether this changed anything."""
        written = entry.model_dump(mode="json", exclude={"group"}, exclude_defaults=True)
        if self.written == written and self.grant == grant:
            return False
        self.written, self.stored, self.revision = written, grant.model_dump(mode="json"), uuid.uuid4()
        return True


def validate_attribute_name(name: str) -> None:
    if not name.isidentifier():
        raise ValidationError(_("An attribute's name is one word of letters, digits and _, such as home_region."))
    if name in BUILT_IN_ATTRIBUTES:
        raise ValidationError(_("{name} is built in and cannot be set.").format(name=name))


class UserAttribute(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attributes")
    name = models.CharField(
        _("name"),
        max_length=100,
        validators=[validate_attribute_name],
        help_text=_("A row rule refers to it as :name."),
    )
    value = models.CharField(
        _("value"),
        max_length=10_000,
        blank=True,
        help_text=_("For a rule with IN, put commas between the values, or write a JSON array."),
    )
    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_value_for_an_attribute")]
        verbose_name = _("attribute")
        verbose_name_plural = _("attributes")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Only brackets say for certain that a value is meant as a list."""
        if self.value.strip().startswith("["):
            try:
                list_items(self.value.strip())
            except ValueError:
                message = _('The value of {name} is not a well-formed list. Write it as a,b or as ["a", "b"].')
                raise ValidationError({"value": message.format(name=self.name)}) from None


class StandIn(User):
    """An asker who is only groups and attributes. What it does is booked to the account whose id it borrows."""

    group_names: Sequence[str] = ()
    given_attributes: Mapping[str, str] = {}
    # By source: each group with its grant, in place of those that are stored.
    trial_grants: Mapping[str, Sequence[tuple[str, Grant]]] = {}

    class Meta:
        proxy = True
        default_permissions = ()

    def save(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("A stand-in's rights must not reach the account that it borrows.")
