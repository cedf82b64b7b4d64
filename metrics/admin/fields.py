"""Lists and mappings as lines of text, so that nobody edits JSON. Double quotes keep any item exactly as typed."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from metrics.bundle.scalars import typed_value, value_text
from metrics.definitions import Value
from metrics.models import Condition

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_EQUALS, _COMMAS = "=＝", ",，、"
Reading = Callable[[str], Value]


def code_area(rows: int) -> UnfoldAdminTextareaWidget:
    style = "font-family: monospace; field-sizing: content; min-height: 6em"
    return UnfoldAdminTextareaWidget({"rows": rows, "spellcheck": "false", "style": style})


class OptionalJsonField(forms.JSONField):
    """Django's would show "null" where there is no value."""

    def prepare_value(self, value: Any) -> Any:
        return "" if value is None else super().prepare_value(value)


class LinesField(forms.Field):
    """A list, one item a line."""

    read: Reading = staticmethod(str)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=UnfoldAdminTextareaWidget({"rows": 3, "style": "field-sizing: content"}), **kwargs)

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else "\n".join(map(self.write_line, value or ()))

    def to_python(self, value: str | None) -> list[Any]:
        return [self.read_line(line.strip()) for line in re.split(r"[\r\n]", value or "") if line.strip()]

    def write_line(self, item: Any) -> str:
        return _written(item, self.read, _COMMAS)

    def read_line(self, line: str) -> Any:
        if set(line) & set(_COMMAS) and not re.fullmatch(_QUOTED, line):
            message = _("Put each item on a line of its own, or double quotes around one with a comma: {line}")
            raise ValidationError(message.format(line=line))
        return _item(line, self.read)


class ValuesField(LinesField):
    read = staticmethod(typed_value)


class PairsField(LinesField):
    """A mapping, as lines of `key = text`."""

    def write_line(self, item: Any) -> str:
        return f"{_written(item[0], self.read, _EQUALS)} = {self.write_right(item[1])}"

    def read_line(self, line: str) -> Any:
        match = re.fullmatch(rf"({_QUOTED}|[^{_EQUALS}]+?)\s*[{_EQUALS}]\s*(.*)", line)
        if match is None:
            raise ValidationError(_("This line needs an equals sign between its two parts: {line}").format(line=line))
        return [_item(match[1], self.read), self.read_right(match[2])]

    def write_right(self, right: Any) -> str:
        return _written(right, str, "")

    def read_right(self, text: str) -> Any:
        return _item(text, str)

    def validate(self, value: list[Any]) -> None:
        super().validate(value)
        seen: set[Value] = set()
        for key, _right in value:
            if {key, value_text(key)} & seen:
                raise ValidationError(_("{key} is on more than one line.").format(key=value_text(key)))
            seen |= {key, value_text(key)}


class ValueListsField(PairsField):
    """A mapping from stored values to lists, as lines of `value = one, another`."""

    read = staticmethod(typed_value)

    def write_right(self, right: Sequence[str]) -> str:
        return ", ".join(_written(item, str, _COMMAS) for item in right)

    def read_right(self, text: str) -> list[Value]:
        items = re.findall(rf"\s*({_QUOTED}(?=\s*(?:[{_COMMAS}]|$))|[^{_COMMAS}]+)", text)
        return [_item(item.strip(), str) for item in items if item.strip()]


def list_field(field: "models.Field[Any, Any]") -> type[LinesField]:
    """The input for one of a draft's JSON fields."""
    if field.name == "values":
        return ValuesField if field.model is Condition else ValueListsField
    return {"columns": PairsField, "also": PairsField, "dates": ValueListsField}.get(field.name, LinesField)


def _written(item: Value, read: Reading, separators: str) -> str:
    text = value_text(item)
    is_bare = text and text == text.strip() and text.isprintable() and text[0] != '"' and read(text) == item
    if not isinstance(item, str) or (is_bare and not set(separators) & set(text)):
        return text
    return json.dumps(text, ensure_ascii=False)


def _item(text: str, read: Reading) -> Value:
    if not re.fullmatch(_QUOTED, text):
        return read(text)
    with suppress(ValueError):
        item = str(json.loads(text)).encode().decode()  # an escape could give half of a character
        if "\0" not in item:
            return item
    raise ValidationError(_("Between quotes, write a backslash twice: {text}").format(text=text))


class SuggestingInput(UnfoldAdminTextInputWidget):
    """A text box that completes known names as they are typed. A menu of 10,000 tables would be of no use."""

    def __init__(self, known: Iterable[str]) -> None:
        super().__init__()
        self.known = list(known)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, {**(attrs or {}), "list": f"known-{name}", "autocomplete": "off"}, renderer)
        options = format_html_join("", '<option value="{}">', ((known,) for known in self.known))
        return format_html('{}<datalist id="known-{}">{}</datalist>', box, name, options)
