"""Drafts of datasets, their joins and their dimensions."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from metrics.definitions import label_among
from metrics.models.draft import Draft, Entry, name_field, names_field, source_field

STORED_AS = [
    ("yyyyMMdd", "20260513"),
    ("yyyyMM", "202605"),
    ("yyyy-MM", "2026-05"),
    ("epoch_s", _("Seconds since 1970")),
    ("epoch_ms", _("Milliseconds since 1970")),
]


class Dataset(Draft):
    source = source_field()
    name = name_field()
    table = models.TextField(_("table"), help_text=_("One table may serve as several datasets, one for each role."))
    key = models.JSONField(
        _("key"),
        default=list,
        blank=True,
        help_text=_("The columns that tell rows apart, one a line. Leave out version, snapshot and validity columns."),
    )
    filter = models.TextField(
        _("row filter"),
        blank=True,
        help_text=_("Only rows that meet this SQL condition exist, such as is_deleted = 0."),
    )
    latest_by = models.TextField(
        _("version column"), blank=True, help_text=_("Of the rows with one key, only the greatest version exists.")
    )
    snapshot = models.TextField(
        _("snapshot column"), blank=True, help_text=_("The table holds a full copy for each day in this column.")
    )
    valid = models.JSONField(
        _("validity columns"),
        default=list,
        blank=True,
        help_text=_("For a history table: the start column, then the end column on a second line."),
    )
    lag_days = models.PositiveIntegerField(
        _("days not yet loaded"), null=True, blank=True, help_text=_("With 1, figures stop at yesterday.")
    )
    partition_column = models.TextField(
        _("partition column"), blank=True, help_text=_("Queries also bound this column, so that they read less.")
    )
    partition_follows = models.TextField(
        _("follows"), blank=True, help_text=_("The time dimension whose day decides a row's partition.")
    )
    partition_stored_as = models.CharField(_("stored as"), max_length=20, blank=True, choices=STORED_AS)
    partition_early_days = models.PositiveIntegerField(
        _("days early"), null=True, blank=True, help_text=_("How far a row's partition can lie before that day.")
    )
    partition_late_days = models.PositiveIntegerField(
        _("days late"), null=True, blank=True, help_text=_("How far a row's partition can lie after that day.")
    )

    class Meta(Draft.Meta):
        verbose_name = _("dataset")
        verbose_name_plural = _("datasets")
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_dataset_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def entry(self) -> Entry:
        entry = super().entry()
        for name in [name for name in entry if name.startswith("partition_")]:
            entry.setdefault("partition", {})[name.removeprefix("partition_")] = entry.pop(name)
        return entry

    def assign(self, entry: Mapping[str, Any]) -> bool:
        partition = {f"partition_{name}": value for name, value in entry.get("partition", {}).items()}
        return super().assign({**entry, **partition})


class Join(Draft):
    belongs_to = "dataset"
    source_path = "dataset__source"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="joins", verbose_name=_("dataset"))
    to = models.TextField(_("to"), help_text=_("Each row here has at most one row in that dataset."))
    columns = models.JSONField(
        _("columns"), default=list, help_text=_("One pair a line: a column here = a key column there.")
    )
    as_of = models.TextField(
        _("as of"), blank=True, help_text=_("For a history table: join the row that held on this date.")
    )

    class Meta(Draft.Meta):
        verbose_name = _("join")
        verbose_name_plural = _("joins")

    def __str__(self) -> str:
        return self.to


class Dimension(Draft):
    source = source_field()
    name = name_field()
    names = names_field()
    dataset = models.TextField(_("dataset"))
    sql = models.TextField(_("column or expression"), help_text=_("A column of the dataset, or SQL over its columns."))
    type = models.CharField(
        _("type"),
        max_length=20,
        default="category",
        choices=[("category", _("Category")), ("time", _("Time")), ("number", _("Number"))],
        help_text=_("Categories are split and filtered by value, times by period, and numbers by size."),
    )
    values = models.JSONField(
        _("value names"),
        default=list,
        blank=True,
        help_text=_("One stored value a line, with what people call it: 1 = online, 线上"),
    )
    stored_as = models.CharField(
        _("stored as"),
        max_length=20,
        blank=True,
        choices=STORED_AS,
        help_text=_("For a time that is kept as text or as a number."),
    )
    grain = models.CharField(
        _("grain"),
        max_length=20,
        blank=True,
        choices=[("month", _("Month"))],
        help_text=_("Choose Month if each row stands for a whole month."),
    )
    also = models.JSONField(
        _("also in"),
        default=list,
        blank=True,
        help_text=_("Other datasets that hold the same dimension, one a line: dataset = column"),
    )

    class Meta(Draft.Meta):
        verbose_name = _("dimension")
        verbose_name_plural = _("dimensions")
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_dimension_of_a_name")]

    def __str__(self) -> str:
        return label_among(self.names, self.name)
