"""A scheduler's placeholders are not SQL, so each stands as a plain name while the script is parsed.

WHERE dt = ${bizdate}  ->  WHERE dt = __placeholder0__
"""

import re

_VALUE = r"\$\{[^{}\n]{1,200}\}|\$\[[^\[\]\n]{1,200}\]|#\{[^{}\n]{1,200}\}|\{\{[^{}]{1,500}\}\}|%\(\w{1,100}\)s"
_BARE = r"(?<![\w$])\$[A-Za-z_]\w{0,100}+(?!\$)"  # but not a dollar quote's $tag$
_FORMATTED = r"\{[A-Za-z_]\w{0,100}\}"  # as Python's format fills it
_PLACEHOLDER = re.compile(f"{_VALUE}|{_BARE}|{_FORMATTED}")
_TEMPLATE_TAG = re.compile(r"\{%[^{}]{1,500}%\}|\{#[^{}]{1,2000}#\}")
_STAND_IN = re.compile(r"__placeholder(\d{1,9})__", re.IGNORECASE)


class Placeholders:
    """`sql` has the same lines as the script."""

    def __init__(self, script: str) -> None:
        self._numbers: dict[str, int] = {}
        self.sql = _PLACEHOLDER.sub(self._stand_in, _TEMPLATE_TAG.sub(lambda tag: " " + _breaks(tag), script))
        self._written = dict(enumerate(self._numbers))

    def restore(self, text: str) -> str:
        return _STAND_IN.sub(lambda found: self._written.get(int(found[1]), found[0]), text) if self._written else text

    def _stand_in(self, found: re.Match[str]) -> str:
        return f"__placeholder{self._numbers.setdefault(found[0], len(self._numbers))}__{_breaks(found)}"


def is_placeholder(name: str) -> bool:
    return name.startswith("__") and _STAND_IN.fullmatch(name) is not None


def _breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
