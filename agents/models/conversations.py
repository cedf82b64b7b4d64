import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="conversations")
    title = models.CharField(max_length=100)
    updated_at = models.DateTimeField(auto_now=True)
    is_deleted = models.BooleanField(default=False)  # gone for its user; what is left of it is there for a review

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        ordering = ["-updated_at"]
        indexes = [models.Index(fields=["user", "-updated_at"])]
        default_permissions = ()  # private to its user: no role can be given it

    def __str__(self) -> str:
        return self.title


class Turn(models.Model):
    """One question and its answer."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    key = models.CharField(max_length=64, db_index=True)  # names it to be stopped or resumed; its asker may choose it
    context = models.JSONField()  # a QueryContext, with the state that the turn left
    answer = models.JSONField(null=True)  # none while it runs, or if it was interrupted
    access = models.CharField(max_length=64, blank=True)  # the fingerprint of the access that it was answered under
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    # Copied from the answer, so that turns can be counted without reading it.
    source = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=30, blank=True)
    rung = models.PositiveSmallIntegerField(null=True)
    is_helpful = models.BooleanField(null=True)  # the asker's thumb
    chart = models.CharField(max_length=20, blank=True)  # the kind that the asker has switched it to

    class Meta:
        verbose_name = _("turn")
        verbose_name_plural = _("turns")
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.context["question"])
