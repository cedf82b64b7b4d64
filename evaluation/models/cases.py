from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.answers import Intent
from evaluation.cases.form import Case, Expect
from metadata.models import Source

EXPECTATIONS = {
    Expect.ROWS.value: _("These rows"),
    Expect.ANSWER.value: _("An answer, whatever its rows"),
    Expect.CLARIFICATION.value: _("A question back"),
    Expect.REFUSAL.value: _("A refusal"),
    Expect.NO_NUMBER.value: _("Anything but a figure"),
}
INTENTS = {
    Intent.DATA.value: _("A question about data"),
    Intent.CALIBER.value: _("What a metric or term means"),
    Intent.KNOWLEDGE.value: _("A policy or procedure"),
    Intent.CALIBER_CHANGE.value: _("A request to change a caliber"),
    Intent.CHAT.value: _("Small talk"),
    Intent.OUT_OF_SCOPE.value: _("Out of scope"),
}
DIFFICULTIES = {"easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard")}
# Where a column's name is not that of the `Case`'s field.
COLUMNS = {"id": "key", "user": "asker"}


class GoldenCase(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="cases", verbose_name=_("source"))
    key = models.CharField(_("case id"), max_length=150)
    turns = models.JSONField(_("questions"))
    today = models.DateField(
        _("today"), default=timezone.localdate, help_text=_("The day that relative periods count from.")
    )
    asker = models.JSONField(_("asker"), null=True, blank=True)  # an `Asker`; null sees everything
    expect = models.CharField(_("expected"), max_length=20, choices=EXPECTATIONS, default=Expect.ROWS.value)
    intent = models.CharField(_("intent"), max_length=20, choices=INTENTS, blank=True)
    calibers = models.JSONField(_("calibers"), default=list, blank=True)
    sql = models.TextField(
        _("reference SQL"), blank=True, help_text=_("It runs beside the answer, so new data does not break the case.")
    )
    rows = models.JSONField(_("expected rows"), null=True, blank=True)
    ordered = models.BooleanField(_("the order of the rows counts"), default=False)
    kind = models.CharField(_("kind"), max_length=50, blank=True)
    lang = models.CharField(_("language"), max_length=10, blank=True)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    difficulty = models.CharField(_("difficulty"), max_length=10, choices=DIFFICULTIES, blank=True)
    why = models.TextField(_("note"), blank=True)
    is_enabled = models.BooleanField(_("in use"), default=True)
    # Written by someone with limited access, so the reference SQL sees only what the asker sees.
    is_confined = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["source", "key"]
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_case_with_an_id")]
        verbose_name = _("golden case")
        verbose_name_plural = _("golden cases")

    def __str__(self) -> str:
        return self.key

    @property
    def case(self) -> Case:
        values = {name: getattr(self, COLUMNS.get(name, name)) for name in Case.model_fields}
        return Case.model_validate(values | {"intent": self.intent or None})

    def assign(self, case: Case) -> None:
        for name, value in (case.model_dump(mode="json") | {"today": case.today, "intent": case.intent or ""}).items():
            setattr(self, COLUMNS.get(name, name), value)
