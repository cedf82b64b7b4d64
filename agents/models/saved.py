"""Requests that are kept to be run again, and lessons from repairs."""

import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from agents.releases.saved import Advice, Template
from metadata.models import Source


class SavedRequest(models.Model):
    class Purpose(models.TextChoices):
        DRAFT = "draft"  # learned from an exploratory answer, and private to its asker
        APPROVED = "approved"  # goes into the next release
        PIN = "pin"  # on its user's start page
        LINK = "link"  # run by whoever has its key, under their own access

    purpose = models.CharField(max_length=10, choices=Purpose, editable=False)
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="+", verbose_name=_("source"))
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="+")
    question = models.TextField(_("question"), max_length=4000)  # a phrasing on each line
    sql = models.TextField(_("SQL"), blank=True)
    request = models.JSONField(_("typed request"), null=True, blank=True)
    recipe = models.JSONField(null=True, editable=False)  # of a pin or a link: an agents.keeping.recipes.Recipe
    turn = models.CharField(max_length=64, blank=True, editable=False)  # the key of the turn that it was made from
    note = models.TextField(_("note"), blank=True, max_length=1000, help_text=_("It is shown with each answer."))
    keywords = models.JSONField(default=list, editable=False)
    tables = models.JSONField(default=list, editable=False)
    times = models.PositiveIntegerField(_("times asked"), default=0, editable=False)
    is_reviewed = models.BooleanField(_("reviewed"), default=False, editable=False)
    changed_at = models.DateTimeField(_("last changed"), auto_now=True)

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        indexes = [models.Index(fields=["user", "source", "purpose"], name="saved_requests_of_a_user")]

    def __str__(self) -> str:
        return self.question.partition("\n")[0]

    @property
    def template(self) -> Template:
        return Template(
            key=self.key.hex,
            phrasings=tuple(self.question.splitlines()),
            sql=self.sql,
            request=self.request,
            note=self.note,
            keywords=self.keywords,
            tables=self.tables,
            is_draft=self.purpose == self.Purpose.DRAFT,
        )


class ApprovedQuery(SavedRequest):
    class Meta:
        proxy = True
        verbose_name = _("approved query")
        verbose_name_plural = _("approved queries")


class DraftQuery(SavedRequest):
    class Meta:
        proxy = True
        default_permissions = ["view", "delete"]
        verbose_name = _("learned query")
        verbose_name_plural = _("learned queries")


class Lesson(models.Model):
    """With a user, it guides that user's queries alone. Without, it goes into the next release."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", verbose_name=_("source"))
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="+")
    text = models.TextField(_("lesson"), max_length=600)
    tables = models.JSONField(_("tables"), default=list)
    times = models.PositiveIntegerField(_("times learned"), default=0, editable=False)
    changed_at = models.DateTimeField(_("last changed"), auto_now=True)

    class Meta:
        ordering = ["id"]
        verbose_name = _("lesson")
        verbose_name_plural = _("lessons")

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def advice(self) -> Advice:
        return Advice(text=self.text, tables=self.tables)
