"""The drafts of prompts and skills. Each starts as a file that AskData ships, or as someone's own text."""

from typing import Any

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords


class ShippedText(models.Model):
    name = models.CharField(
        _("name"),
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"\A[a-z][a-z0-9_]*\Z", _("A name holds only small letters, digits and _."))],
    )
    text = models.TextField(_("text"))
    version = models.PositiveIntegerField(_("version"), default=1, editable=False)
    based_on = models.TextField(blank=True, editable=False)  # the shipped text that this one started from
    history = HistoricalRecords(inherit=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.text = self.text.replace("\r\n", "\n").strip()
        # From the stored row, so that going back to an earlier text is a new version too.
        if stored := type(self)._default_manager.filter(pk=self.pk).first():
            self.version = stored.version + (stored.text != self.text)
        super().save(*args, **kwargs)

    @property
    def is_edited(self) -> bool:
        return self.text != self.based_on


class Prompt(ShippedText):
    class Meta:
        ordering = ["name"]
        verbose_name = _("prompt")
        verbose_name_plural = _("prompts")


class Skill(ShippedText):
    class Meta:
        ordering = ["name"]
        verbose_name = _("skill")
        verbose_name_plural = _("skills")
