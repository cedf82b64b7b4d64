"""Drafts of metrics and their calibers."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from metrics.definitions import Level, label_among
from metrics.models.draft import Draft, name_field, names_field, source_field
from metrics.periods.calendar import Grain


class Metric(Draft):
    source = source_field()
    name = name_field()
    names = names_field()
    unit = models.TextField(
        _("unit"), blank=True, help_text=_("Such as CNY. Write percent for a fraction that is shown as a percentage.")
    )
    better = models.CharField(
        _("better when"),
        max_length=20,
        blank=True,
        choices=[("higher", _("Higher")), ("lower", _("Lower"))],
        help_text=_("What best and worst mean in a ranking. Left empty, AskData asks."),
    )
    owners = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="+",
        verbose_name=_("owners"),
        help_text=_("Data owners who may edit this metric and its calibers without owning the whole source."),
    )

    class Meta(Draft.Meta):
        verbose_name = _("metric")
        verbose_name_plural = _("metrics")
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_metric_of_a_name")]

    def __str__(self) -> str:
        return label_among(self.names, self.name)


class Caliber(Draft):
    belongs_to = "metric"
    source_path = "metric__source"

    metric = models.ForeignKey(Metric, models.CASCADE, related_name="calibers", verbose_name=_("metric"))
    name = name_field()
    names = names_field()
    level = models.CharField(
        _("level"),
        max_length=30,
        default=Level.COMPANY.value,
        choices=[
            (Level.COMPANY.value, _("Company standard")),
            (Level.DEPARTMENT.value, _("Department standard")),
            (Level.TEMPORARY.value, _("Temporary")),
        ],
        help_text=_("Unless a question names a caliber, the highest level in force answers."),
    )
    definition = models.TextField(
        _("definition"), blank=True, help_text=_("In plain words. It is shown with every answer.")
    )
    owner = models.TextField(_("owner"), blank=True, help_text=_("Whom to ask about this caliber."))
    department = models.TextField(
        _("department"), blank=True, help_text=_("A group. In a tie, its members get this caliber.")
    )
    expires = models.DateField(
        _("last day in force"), null=True, blank=True, help_text=_("A temporary caliber needs one.")
    )
    dataset = models.TextField(_("dataset"), blank=True, help_text=_("The rows that are aggregated."))
    aggregate = models.TextField(
        _("aggregate"), blank=True, help_text=_("One SQL expression, such as SUM(price * quantity).")
    )
    filter = models.TextField(
        _("row filter"), blank=True, help_text=_("A SQL condition. Write dataset.column for a joined dataset.")
    )
    time = models.TextField(
        _("time dimension"), blank=True, help_text=_("Periods apply to this. Without it, the figure is a current one.")
    )
    formula = models.TextField(
        _("formula"), blank=True, help_text=_("Instead of an aggregate: arithmetic over metrics, such as a / b.")
    )
    over_time = models.CharField(
        _("over time"),
        max_length=20,
        blank=True,
        choices=[("last", _("Take the last date"))],
        help_text=_("For a balance or stock, which is never summed over days."),
    )
    whole_period = models.BooleanField(
        _("whole period"), default=False, help_text=_("For targets and budgets: this month means all of it.")
    )
    additive = models.BooleanField(
        _("rows can be added up"), default=True, help_text=_("Turn off for a stored distinct count or ratio.")
    )
    to_date = models.CharField(
        _("running total since the start of the"),
        max_length=20,
        blank=True,
        choices=[
            (Grain.DAY.value, _("Day")),
            (Grain.WEEK.value, _("Week")),
            (Grain.MONTH.value, _("Month")),
            (Grain.QUARTER.value, _("Quarter")),
            (Grain.YEAR.value, _("Year")),
        ],
    )
    trailing_days = models.PositiveIntegerField(_("running total over days"), null=True, blank=True)
    default_period = models.TextField(
        _("default period"), blank=True, help_text=_("Used when a question gives none, such as last 30 days.")
    )

    class Meta(Draft.Meta):
        verbose_name = _("caliber")
        verbose_name_plural = _("calibers")

    def __str__(self) -> str:
        return label_among(self.names, self.name)
