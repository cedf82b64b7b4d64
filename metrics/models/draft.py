"""What every editable definition shares: its history, and its conversion to and from an entry of a bundle."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from metadata.models import Source

Entry = dict[str, Any]  # a definition in its JSON form
LAST = 2**31 - 1


class Draft(models.Model):
    """A row holds one frozen value from `metrics.definitions`, in columns named as that value's fields are.

    Rows refer to each other by name, as a bundle does, so each history record can be read by itself.
    """

    belongs_to: ClassVar[str] = "source"  # the foreign key to the source, or to the row that this is a part of
    source_path: ClassVar[str] = "source"

    _change_reason = ""  # simple_history records this

    position = models.PositiveIntegerField(default=LAST, editable=False)
    history = HistoricalRecords(
        inherit=True, excluded_fields=["position"], history_change_reason_field=models.TextField(null=True)
    )

    class Meta:
        abstract = True
        ordering = ["position", "pk"]

    @classmethod
    def of(cls, parent: "Draft | Source", entry: Mapping[str, Any]) -> Self:
        row = cls(**{cls.belongs_to: parent})
        row.assign(entry)
        return row

    @property
    def identity(self) -> str:
        """What makes a bundle's entry the same thing as this row, so that its history carries on."""
        return getattr(self, "name", None) or str(self)

    @property
    def parent(self) -> "Draft | Source":
        parent: Draft | Source = getattr(self, self.belongs_to)
        return parent

    @property
    def own_source(self) -> Source:
        return self.parent.own_source if isinstance(self.parent, Draft) else self.parent

    @property
    def title(self) -> str:
        """Such as "caliber revenue › net"."""
        name = f"{self.parent} › {self}" if isinstance(self.parent, Draft) else self
        return f"{self._meta.verbose_name} {name}"

    def entry(self) -> Entry:
        values = {field.name: getattr(self, field.name) for field in entry_fields(type(self))}
        return {name: value for name, value in values.items() if value not in (None, "", [])}

    def assign(self, entry: Mapping[str, Any]) -> bool:
        """Take on the entry's values, and say whether any differed."""
        before = self._as_text()
        for field in entry_fields(type(self)):
            value = entry.get(field.name)
            setattr(self, field.name, field.get_default() if value is None else field.to_python(value))
        return self._as_text() != before

    def _as_text(self) -> str:
        # As text, because 1, 1.0 and True are equal in Python and are different stored values.
        return json.dumps(self.entry(), default=str)


@cache
def entry_fields(model: type[Draft]) -> list["models.Field[Any, Any]"]:
    return [field for field in model._meta.fields if field.name not in ("id", "position", model.belongs_to)]


def source_field() -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey("metadata.Source", models.CASCADE, related_name="+", verbose_name=_("source"))


def name_field() -> "models.CharField[str, str]":
    help_text = _("Short and without spaces. Other definitions and the API refer to it.")
    return models.CharField(_("identifier"), max_length=200, help_text=help_text)


def names_field(*, blank: bool = True) -> "models.JSONField[list[str], list[str]]":
    help_text = _("What people call it, one name a line. The first name in each language is its label.")
    return models.JSONField(_("names"), default=list, blank=blank, help_text=help_text)
