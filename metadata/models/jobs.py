"""The one row type for all background work."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from metadata.language import current_language
from metadata.models.sources import Source


class JobKind(models.TextChoices):
    """Each is also the name of the Celery task that does the work."""

    SYNC = "sync", _("Sync")
    DAILY = "daily", _("Daily sync")
    UPLOAD = "upload", _("Loading a file")
    EVALUATE = "evaluate", _("Evaluation")
    EMBED = "embed", _("Embeddings")
    REPLY = "reply", _("Reply in team chat")


class JobStatus(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")


UNFINISHED = models.Q(status__in=[JobStatus.QUEUED, JobStatus.RUNNING])


class Job(models.Model):
    kind = models.CharField(_("kind"), max_length=30, choices=JobKind.choices)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="jobs", verbose_name=_("source"))
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("requested by")
    )
    language = models.CharField(max_length=2, default=current_language)  # of whoever asked, for its messages
    status = models.CharField(_("status"), max_length=10, choices=JobStatus.choices, default=JobStatus.QUEUED)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(_("message"), blank=True)  # the step under way, then the outcome
    queued_at = models.DateTimeField(_("queued"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["kind", "source"], condition=UNFINISHED, name="one_unfinished_job_a_kind")
        ]
        verbose_name = _("job")
        verbose_name_plural = _("jobs")

    def __str__(self) -> str:
        return f"{self.get_kind_display()} #{self.pk}"

    @property
    def has_waited_long(self) -> bool:
        return self.status == JobStatus.QUEUED and self.lease_until is not None  # its message had to be sent again

    @property
    def is_finished(self) -> bool:
        return self.status in (JobStatus.DONE, JobStatus.FAILED)
