"""What a scheduler runs to fill a source's tables. AskData only keeps the record."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from metadata.models.sources import Source


class Task(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="tasks", verbose_name=_("source"))
    name = models.CharField(_("name"), max_length=300)
    description = models.TextField(_("description"), blank=True)
    owner = models.CharField(_("owner"), max_length=200, blank=True)
    schedule = models.CharField(
        _("schedule"), max_length=200, blank=True, help_text=_("As the scheduler writes it, such as 0 2 * * *.")
    )
    due_by = models.TimeField(
        _("due by"), null=True, blank=True, help_text=_("When each day's run should be over, in the source's zone.")
    )
    depends_on = models.ManyToManyField(
        "self", symmetrical=False, blank=True, related_name="dependants", verbose_name=_("waits for")
    )

    class Meta:
        ordering = ["source_id", "name"]
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_task_a_name")]
        verbose_name = _("scheduler task")
        verbose_name_plural = _("scheduler tasks")

    def __str__(self) -> str:
        return self.name


class TaskOutput(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="outputs")
    table = models.CharField(_("table"), max_length=600, db_index=True)  # as lineage names it

    class Meta:
        ordering = ["table"]
        verbose_name = _("table that it fills")
        verbose_name_plural = _("tables that it fills")

    def __str__(self) -> str:
        return self.table


class TaskStatus(models.TextChoices):
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Succeeded")
    FAILED = "failed", _("Failed")
    SKIPPED = "skipped", _("Skipped")


class TaskRun(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="runs", verbose_name=_("scheduler task"))
    status = models.CharField(_("status"), max_length=10, choices=TaskStatus.choices)
    started_at = models.DateTimeField(_("started"))
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)
    data_date = models.DateField(_("day of the data"), null=True, blank=True)
    rows = models.PositiveBigIntegerField(_("rows written"), null=True, blank=True)
    message = models.TextField(_("message"), blank=True)
    # What the task filled at the time, so that naming other tables later cannot open the count and the message.
    tables = models.JSONField(default=list, editable=False)

    class Meta:
        ordering = ["-started_at"]
        constraints = [models.UniqueConstraint(fields=["task", "started_at"], name="one_run_a_start")]
        verbose_name = _("task run")
        verbose_name_plural = _("task runs")

    def __str__(self) -> str:
        return f"{self.task} {self.started_at:%Y-%m-%d}"
