"""Snapshots of a source's schema, and its tables and columns with what owners have noted about them.

A table or column that goes keeps its row, so that its notes are there if it comes back.
"""

from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from metadata.models.sources import Source


class Snapshot(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="snapshots", verbose_name=_("source"))
    version = models.PositiveIntegerField(_("version"))
    taken_at = models.DateTimeField(_("taken"), default=timezone.now)
    table_count = models.PositiveIntegerField(_("tables"))
    change_count = models.PositiveIntegerField(_("changes"))
    content = models.BinaryField()  # a compressed `Catalog`

    class Meta:
        ordering = ["-taken_at"]
        constraints = [models.UniqueConstraint(fields=["source", "version"], name="one_snapshot_a_version")]
        verbose_name = _("snapshot")
        verbose_name_plural = _("snapshots")

    def __str__(self) -> str:
        return f"{self.source} v{self.version}"


class Layer(models.TextChoices):
    ODS = "ods", "ODS"
    DIM = "dim", "DIM"
    DWD = "dwd", "DWD"
    DWS = "dws", "DWS"
    ADS = "ads", "ADS"


class CatalogTable(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="tables", verbose_name=_("source"))
    name = models.CharField(_("name"), max_length=600)  # a `Table.full_name`
    comment = models.TextField(_("comment in the database"), blank=True)
    is_view = models.BooleanField(_("view"), default=False)
    dropped_on = models.DateField(_("dropped on"), null=True, blank=True)

    description = models.TextField(_("description"), blank=True)
    owner = models.CharField(
        _("owner"),
        max_length=200,
        blank=True,
        help_text=_("The person or team to ask about this table. Left empty, it is the source's owners."),
    )
    layer = models.CharField(_("layer"), max_length=3, blank=True, choices=Layer.choices)
    replacement = models.CharField(
        _("replacement"), max_length=600, blank=True, help_text=_("What to use instead, once this is dropped.")
    )

    class Meta:
        ordering = ["source_id", "name"]
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_table_a_name")]
        verbose_name = _("table")
        verbose_name_plural = _("tables")

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self.source.revise()


class Sensitivity(models.TextChoices):
    AUTOMATIC = "", _("As detected")
    SENSITIVE = "sensitive", _("Sensitive: mask it")
    ORDINARY = "ordinary", _("Not sensitive: show it")


class Detected(models.TextChoices):
    PHONE = "phone", _("Phone numbers")
    IDENTITY = "identity", _("Identity numbers")
    CARD = "card", _("Card or account numbers")
    EMAIL = "email", _("E-mail addresses")
    SECRET = "secret", _("Secrets")
    UNCHECKED = "unchecked", _("Its content could not be checked yet")
    RENAMED = "renamed", _("A masked column under a new name")


MASKED = models.Q(sensitivity=Sensitivity.SENSITIVE) | models.Q(sensitivity=Sensitivity.AUTOMATIC, detected__gt="")


class CatalogColumn(models.Model):
    table = models.ForeignKey(CatalogTable, models.CASCADE, related_name="columns", verbose_name=_("table"))
    name = models.CharField(_("name"), max_length=600)
    position = models.PositiveIntegerField(default=0, editable=False)
    native_type = models.TextField(_("type"), blank=True)
    comment = models.TextField(_("comment in the database"), blank=True)
    dropped_on = models.DateField(_("dropped on"), null=True, blank=True)
    detected = models.CharField(_("looks like"), max_length=10, blank=True, choices=Detected.choices)

    description = models.TextField(_("description"), blank=True)
    unit = models.CharField(_("unit"), max_length=40, blank=True, help_text=_("Such as 元, 分 or kg."))
    sensitivity = models.CharField(
        _("sensitivity"),
        max_length=10,
        blank=True,
        choices=Sensitivity.choices,
        help_text=_("A column that looks sensitive is masked until you decide otherwise."),
    )
    replacement = models.CharField(
        _("replacement"), max_length=600, blank=True, help_text=_("What to use instead, once this is dropped.")
    )

    class Meta:
        ordering = ["table_id", "position"]
        constraints = [models.UniqueConstraint(fields=["table", "name"], name="one_column_a_name")]
        verbose_name = _("column")
        verbose_name_plural = _("columns")

    def __str__(self) -> str:
        return f"{self.table}.{self.name}"

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        if self.is_masked and (profile := TableProfile.objects.filter(table=self.table).first()):
            profile.content["columns"].pop(self.name, None)
            profile.save()
        self.table.source.revise()

    @property
    def is_masked(self) -> bool:
        return self.sensitivity == Sensitivity.SENSITIVE or (not self.sensitivity and bool(self.detected))


class TableProfile(models.Model):
    """The latest profile of a table. Read it through `metadata.profiles`, which minds access and age."""

    table = models.OneToOneField(CatalogTable, models.CASCADE, primary_key=True, related_name="profile")
    taken_at = models.DateTimeField()
    content = models.JSONField()
    row_counts = models.JSONField(default=dict)  # by ISO date, for the last few weeks

    def __str__(self) -> str:
        return str(self.table)
