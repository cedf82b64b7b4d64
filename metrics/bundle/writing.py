"""A bundle as YAML that reads back to the same values."""

from enum import Enum
from typing import Any

import yaml

from metrics.bundle.reading import FORMAT, Bundle
from metrics.bundle.scalars import typed_value, value_text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)  # lists are indented under their key


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    style = None
    if typed_value(text) != text or "，" in text or not text.replace("\n", "").isprintable():
        style = '"'
    elif "\n" in text:
        # After a block that ends in an empty line PyYAML ends the document, and more sections may follow.
        style = '"' if f"\n{text}".endswith("\n\n") else "|"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _number(dumper: yaml.SafeDumper, number: float) -> yaml.Node:
    # PyYAML would write 1e+30 as 1.0e+30, which a bundle reads as text.
    text = value_text(number)
    return dumper.represent_scalar(dumper.resolve(yaml.ScalarNode, text, (True, False)), text)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(float, _number)
_Dumper.add_representer(tuple, _Dumper.represent_list)
_Dumper.add_multi_representer(Enum, lambda dumper, member: _text(dumper, member.value))


def write_bundle(bundle: Bundle) -> str:
    data = {"format": FORMAT} | bundle.model_dump(exclude_defaults=True)
    sections = (_dump({key: value}) for key, value in data.items())
    return "".join(section if section.count("\n") == 1 else f"\n{section}" for section in sections)


def _dump(section: dict[str, Any]) -> str:
    # Lists and mappings of scalars go on one line, except at the top level.
    flow = None if any(isinstance(value, tuple) for value in section.values()) else False
    return yaml.dump(section, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=118)
