"""Reports that live elsewhere, such as in a BI tool: what they use, and the figures that they published."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from metadata.models.sources import Source


class Report(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="reports", verbose_name=_("source"))
    name = models.CharField(_("name"), max_length=300)
    description = models.TextField(_("description"), blank=True)
    owner = models.CharField(_("owner"), max_length=200, blank=True)
    url = models.URLField(_("address"), max_length=1000, blank=True)

    class Meta:
        ordering = ["source_id", "name"]
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_report_a_name")]
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return self.name


class ReportColumn(models.Model):
    report = models.ForeignKey(Report, models.CASCADE, related_name="columns")
    table = models.CharField(_("table"), max_length=600)  # as lineage names it
    column = models.CharField(_("column"), max_length=600, blank=True, help_text=_("Left empty, it is all of them."))

    class Meta:
        ordering = ["table", "column"]
        verbose_name = _("column that it reads")
        verbose_name_plural = _("columns that it reads")

    def __str__(self) -> str:
        return f"{self.table}.{self.column or '*'}"


class ReportMetric(models.Model):
    """Metrics are named, not linked: a report outlives a draft, and follows what is published."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="metrics", verbose_name=_("report"))
    metric = models.CharField(_("metric"), max_length=200)
    caliber = models.CharField(_("caliber"), max_length=200, blank=True)
    calculation = models.TextField(
        _("further calculation"), blank=True, help_text=_("What the report does to the figure, such as rounding it.")
    )

    class Meta:
        ordering = ["metric", "caliber"]
        constraints = [models.UniqueConstraint(fields=["report", "metric", "caliber"], name="one_use_a_caliber")]
        verbose_name = _("metric that it shows")
        verbose_name_plural = _("metrics that it shows")

    def __str__(self) -> str:
        return f"{self.metric}:{self.caliber}" if self.caliber else self.metric


class PublishedValue(models.Model):
    shown = models.ForeignKey(ReportMetric, models.CASCADE, related_name="published")
    day = models.DateField()
    value = models.CharField(max_length=100)  # a decimal, as text because SQLite would keep only 15 digits

    class Meta:
        ordering = ["-day"]
        constraints = [models.UniqueConstraint(fields=["shown", "day"], name="one_value_a_day")]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.shown} {self.day}"
