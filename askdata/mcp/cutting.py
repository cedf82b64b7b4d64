"""Keeps a listing small enough for a model to read, and says how to get each part that was left out.

{"items": [120 tables]} -> {"items": [the first 50], "cut": [{"path": "items", "total": 120, "more": "items:50", ...}]}
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import Field

from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse

MOST_ITEMS = 50
MOST_CHARACTERS = 200
_MORE = re.compile(r"(\w{1,40}(?:\.\w{1,40}){0,9})(?::([0-9]{1,9}))?", re.ASCII)
_NUMBER = re.compile(r"-?\d+(\.\d+)?(E[-+]?\d+)?")

Path = tuple[str, ...]


class Cut(Frozen):
    path: str = Field(description="Where, in the whole result. Positions count from 0.")
    unit: Literal["items", "characters"]
    start: int = 0
    shown: int
    total: int
    more: str | None = Field(description="Gives the next items, or the whole text. Null after the last item.")


@dataclass(frozen=True, slots=True)
class Place:
    """The list to go on with, or the text to give whole."""

    path: Path = ()
    start: int = 0

    @classmethod
    def read(cls, more: object) -> Self:
        if not more:
            return cls()
        if not isinstance(more, str) or not (match := _MORE.fullmatch(more)):
            raise _unknown_place()
        return cls(tuple(match[1].split(".")), int(match[2] or 0))


def shorten(body: dict[str, Any], whole: Collection[str], more: Place) -> dict[str, Any]:
    cutter = _Cutter(whole, more)
    shortened = cutter.walk(body, ())
    if not cutter.has_reached:
        raise _unknown_place()
    return {**shortened, "cut": [cut.model_dump() for cut in cutter.cuts]}


@dataclass
class _Cutter:
    whole: Collection[str]
    more: Place
    cuts: list[Cut] = field(default_factory=list)
    has_reached: bool = False

    def walk(self, value: Any, path: Path) -> Any:
        is_wanted = path == self.more.path
        self.has_reached |= is_wanted
        match value:
            case dict():
                return {key: self.walk(each, (*path, key)) for key, each in value.items()}
            case list():
                return [self.walk(value[at], (*path, str(at))) for at in self._window(len(value), path)]
            case str() if len(value) > MOST_CHARACTERS and not is_wanted:
                return value if path[-1] in self.whole or _NUMBER.fullmatch(value) else self._clip(value, path)
        return value

    def _window(self, total: int, path: Path) -> range:
        """Of a list on the way to the wanted place, only the item that holds it."""
        start, size, wanted = 0, MOST_ITEMS, self.more.path
        if wanted == path:
            start = self.more.start
        elif wanted[: len(path)] == path and wanted[len(path)].isdigit():
            start, size = int(wanted[len(path)]), 1
        window, name = range(total)[start : start + size], ".".join(path)
        if len(window) < total:
            more = f"{name}:{window.stop}" if window.stop < total else None
            self.cuts.append(Cut(path=name, unit="items", start=start, shown=len(window), total=total, more=more))
        return window

    def _clip(self, text: str, path: Path) -> str:
        # Half of a number would pass for a smaller one.
        kept = text[: MOST_CHARACTERS - 1]
        if text[len(kept)] in "0123456789.,":
            kept = kept.rstrip("0123456789.,")
        name = ".".join(path)
        self.cuts.append(Cut(path=name, unit="characters", shown=len(kept), total=len(text), more=name))
        return f"{kept}…"


def _unknown_place() -> Exception:
    return refuse(Code.INVALID, _("`more` must come from the `cut` of the same call."))
