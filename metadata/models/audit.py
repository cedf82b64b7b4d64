"""What the executor ran or refused, and the results that it keeps for repeated requests."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from metadata.models.sources import Source


class Outcome(models.TextChoices):
    RAN = "ran", _("Ran")
    REPEATED = "repeated", _("Earlier result returned")
    ESTIMATED = "estimated", _("Dry run")
    REFUSED = "refused", _("Refused")
    CANCELLED = "cancelled", _("Cancelled")
    FAILED = "failed", _("Failed")


class AuditEntry(models.Model):
    """Names are copied in, so that an entry outlives its user and its source."""

    at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+", verbose_name=_("source"))
    source_name = models.CharField(_("source"), max_length=100)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(_("user"), max_length=150, blank=True)  # empty for AskData's own work
    purpose = models.CharField(_("purpose"), max_length=40)
    request_id = models.CharField(_("request id"), max_length=200, blank=True)
    sql = models.TextField("SQL")
    tables = models.JSONField(_("tables"), default=list)
    snapshot_version = models.PositiveIntegerField(_("snapshot version"), default=0)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome.choices)
    code = models.CharField(_("error code"), max_length=30, blank=True)
    message = models.TextField(_("message"), blank=True)
    encrypted_detail = models.TextField(blank=True)  # the engine's own error text, which can quote cells
    access = models.CharField(max_length=32, blank=True)  # the fingerprint of the policy that applied
    row_count = models.PositiveBigIntegerField(_("rows"), null=True)
    milliseconds = models.PositiveIntegerField(_("milliseconds"), default=0)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")

    def __str__(self) -> str:
        return f"{self.source_name} #{self.pk}"


class KeptResult(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # a hash of the user and their request id
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    kept_at = models.DateTimeField(default=timezone.now)
    encrypted = models.TextField()

    def __str__(self) -> str:
        return self.key
