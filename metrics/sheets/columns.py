"""The columns of the two sheets. Headings and choices are the admin's own labels, and are read in either language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from metadata.language import gettext as _
from metadata.language import listed
from metadata.uploads.spellings import sure_day
from metrics.bundle.scalars import typed_value, value_text
from metrics.models import Caliber, Condition, Metric, Term
from metrics.models.draft import entry_fields
from metrics.text import normalise

_YES_OR_NO = [(True, gettext_lazy("Yes")), (False, gettext_lazy("No"))]
_SEPARATOR = re.compile("[、，；;]")  # of the items in a cell that has only one line


@dataclass(frozen=True, slots=True)
class SheetColumn:
    key: str
    field: "models.Field[Any, Any]"
    heading: "str | Promise"

    def is_headed(self, text: str) -> bool:
        return _plain(text) in {_plain(self.key), *_in_each_language(self.heading)}

    def cell(self, value: Any) -> str:
        if isinstance(value, list):
            text = "\n".join(map(value_text, value))
            return f'"{text}"' if len(value) == 1 and _SEPARATOR.search(text) else text
        return "" if value is None else str(dict(self._choices).get(value, value)).strip()

    def value(self, cell: str) -> Any:
        """As in a definition's JSON form, and None for an empty cell. Raises ValueError with what to write instead."""
        if not cell:
            return None
        if isinstance(self.field, models.JSONField):
            items = list(filter(None, map(str.strip, _items(cell))))
            return list(map(typed_value, items)) if self.key == "values" else items
        if self._choices:
            for value, label in self._choices:
                if _plain(cell) in {_plain(str(value)), *_in_each_language(label)}:
                    return value
            raise ValueError(_("Write one of: {choices}.").format(choices=listed(str(c) for _v, c in self._choices)))
        if isinstance(self.field, models.DateField):
            if day := sure_day(cell):
                return day
            raise ValueError(_("Write the date like 2026-05-13."))
        return cell

    @property
    def _choices(self) -> list[tuple[Any, Any]]:
        return _YES_OR_NO if isinstance(self.field, models.BooleanField) else list(self.field.flatchoices)


def _columns(model: Any, prefix: str = "", **headings: "str | Promise") -> list[SheetColumn]:
    fields = entry_fields(model)
    return [SheetColumn(prefix + field.name, field, headings.get(field.name, field.verbose_name)) for field in fields]


METRIC = _columns(Metric, "metric_", name=gettext_lazy("metric"), names=gettext_lazy("names of the metric"))
CALIBER = _columns(Caliber, name=gettext_lazy("caliber"), names=gettext_lazy("names of the caliber"))
TERM = _columns(Term, names=gettext_lazy("term"))
CONDITION = _columns(Condition)


def _items(cell: str) -> list[str]:
    if "\n" in cell:
        return cell.split("\n")
    is_quoted = cell[0] == cell[-1] == '"' and _SEPARATOR.search(cell)
    return [cell[1:-1]] if is_quoted else _SEPARATOR.split(cell)


def _in_each_language(label: "str | Promise") -> Iterator[str]:
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            text = str(label)
        yield _plain(text)


def _plain(text: str) -> str:
    return normalise(text.replace("_", " "))
