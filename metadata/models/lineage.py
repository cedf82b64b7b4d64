"""The SQL that fills a source's tables, and the lineage that was read from it."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from metadata.models.sources import Source


class ScriptOrigin(models.TextChoices):
    FILE = "file", _("Script file")
    VIEW = "view", _("View in the database")
    DBT = "dbt", _("dbt model")


class EtlScript(models.Model):
    """Written only by `metadata.lineage.loading`, together with its edges."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="scripts", verbose_name=_("source"))
    origin = models.CharField(_("origin"), max_length=10, choices=ScriptOrigin.choices)
    name = models.CharField(_("name"), max_length=600)
    dialect = models.CharField(_("dialect"), max_length=30)
    text = models.TextField(_("SQL"))
    statements = models.PositiveIntegerField(_("statements"))
    unread = models.PositiveIntegerField(_("not parsed"))
    problems = models.JSONField(default=list)  # of [line, message]
    loaded_at = models.DateTimeField(_("loaded"), default=timezone.now)

    class Meta:
        ordering = ["source_id", "-unread", "name"]
        constraints = [models.UniqueConstraint(fields=["source", "origin", "name"], name="one_script_a_name")]
        verbose_name = _("ETL script")
        verbose_name_plural = _("ETL scripts")

    def __str__(self) -> str:
        return self.name


class LineageEdge(models.Model):
    """An `Edge`. It holds names, since a script may read tables that are outside the source, or gone."""

    script = models.ForeignKey(EtlScript, models.CASCADE, related_name="edges")
    from_table = models.CharField(max_length=600, db_index=True)
    from_column = models.TextField(blank=True)
    to_table = models.CharField(max_length=600, db_index=True)
    to_column = models.TextField(blank=True)
    steps = models.JSONField(default=list)
    line = models.PositiveIntegerField()
    doubt = models.CharField(max_length=20, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.from_table}.{self.from_column} → {self.to_table}.{self.to_column}"
