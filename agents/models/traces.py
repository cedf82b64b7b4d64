from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Trace(models.Model):
    """What happened in one turn, step by step."""

    id = models.CharField(_("trace id"), primary_key=True, max_length=32, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user"))
    source = models.CharField(_("source"), max_length=100, blank=True)
    access = models.CharField(max_length=64, blank=True)  # the fingerprint of the asker's access
    started_at = models.DateTimeField(_("started"), default=timezone.now, db_index=True)
    status = models.CharField(_("status"), max_length=30, blank=True)
    milliseconds = models.PositiveBigIntegerField(_("time (ms)"), default=0)
    tokens = models.PositiveBigIntegerField(_("tokens"), default=0)
    spans = models.JSONField()

    class Meta:
        verbose_name = _("trace")
        verbose_name_plural = _("traces")
        ordering = ["-started_at"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.id
