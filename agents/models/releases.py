"""Releases: numbered copies of everything that shapes an answer. The one with the highest number answers."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Release(models.Model):
    number = models.PositiveIntegerField(_("number"), unique=True)
    content = models.JSONField(_("content"))  # an `agents.releases.current.Content`
    digest = models.CharField(max_length=64)
    note = models.TextField(_("note"), blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("published by")
    )
    published_at = models.DateTimeField(_("published at"), auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        default_permissions = ["view"]
        permissions = [("publish_release", "Can publish a release")]
        verbose_name = _("release")
        verbose_name_plural = _("releases")

    def __str__(self) -> str:
        return gettext("Release {number}").format(number=self.number)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release never changes: publish a new one.")
        super().save(*args, **kwargs)
