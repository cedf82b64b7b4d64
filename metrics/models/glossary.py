"""Drafts of the words that a company adds to the language: terms, named periods and its calendar."""

from django.db import models
from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from metrics.definitions import label_among
from metrics.models.draft import Draft, names_field, source_field


class Term(Draft):
    source = source_field()
    names = names_field(blank=False)
    definition = models.TextField(_("definition"), blank=True, help_text=_("What the term means, in plain words."))

    class Meta(Draft.Meta):
        verbose_name = _("term")
        verbose_name_plural = _("terms")

    def __str__(self) -> str:
        return label_among(self.names, "")

    @property
    def identity(self) -> str:
        return self.names[0] if self.names else ""


class Condition(Draft):
    belongs_to = "term"
    source_path = "term__source"

    term = models.ForeignKey(Term, models.CASCADE, related_name="where", verbose_name=_("term"))
    dimension = models.TextField(_("dimension"))
    op = models.CharField(
        _("comparison"),
        max_length=20,
        default="in",
        choices=[
            ("in", _("is one of")),
            ("not_in", _("is none of")),
            ("gt", _("is more than")),
            ("gte", _("is at least")),
            ("lt", _("is less than")),
            ("lte", _("is at most")),
            ("contains", _("contains")),
            ("not_contains", _("does not contain")),
        ],
    )
    values = models.JSONField(_("values"), default=list, help_text=_("As they are stored, one a line."))

    class Meta(Draft.Meta):
        verbose_name = _("condition")
        verbose_name_plural = _("conditions")

    def __str__(self) -> str:
        return self.dimension


class NamedPeriod(Draft):
    source = source_field()
    names = names_field(blank=False)
    dates = models.JSONField(
        _("dates"),
        default=list,
        help_text=_("One year a line, with its first and last day: 2026 = 2026-06-01, 2026-06-20"),
    )

    class Meta(Draft.Meta):
        verbose_name = _("named period")
        verbose_name_plural = _("named periods")

    def __str__(self) -> str:
        return label_among(self.names, "")

    @property
    def identity(self) -> str:
        return self.names[0] if self.names else ""


class Calendar(Draft):
    """The top-level keys of a source's bundle."""

    source = models.OneToOneField("metadata.Source", models.CASCADE, related_name="+", verbose_name=_("source"))
    time_zone = models.TextField(
        _("time zone"), blank=True, help_text=_("The zone in which instants become days, such as Asia/Shanghai.")
    )
    fiscal_year_start = models.PositiveSmallIntegerField(
        _("first month of the fiscal year"), null=True, blank=True, choices=MONTHS
    )

    class Meta(Draft.Meta):
        verbose_name = _("calendar")
        verbose_name_plural = _("calendars")

    def __str__(self) -> str:
        return str(self.source)

    @property
    def identity(self) -> str:
        return ""
