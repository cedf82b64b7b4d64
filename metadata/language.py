"""Translation for code that knows no Django.

A reply follows the language of its question rather than that of the browser, so the language is set around a
piece of work. The catalog is the one that Django reads too.
"""

import gettext as gnu
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]

_current: ContextVar[Language] = ContextVar("language", default="en")


def current_language() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def gettext(message: str) -> str:
    return _chinese().gettext(message) if current_language() == "zh" else message


def listed(items: Iterable[str]) -> str:
    """Items in a row, with the separator of the current language."""
    return ("、" if current_language() == "zh" else ", ").join(items)


def sentences(parts: Iterable[str]) -> str:
    return ("" if current_language() == "zh" else " ").join(parts)


def capitalised(sentence: str) -> str:
    """For an English sentence that opens with a name. One such as iPhone or sku_1 keeps its spelling."""
    is_plain_word = re.match(r"[a-z]+(?:-[a-z]+)*(?:[ ,:]|$)", sentence)
    return sentence[0].upper() + sentence[1:] if is_plain_word and current_language() == "en" else sentence


def language_of(text: str) -> Language:
    return "zh" if re.search("[\u3400-\u9fff\U00020000-\U0010ffff]", text) else "en"


@cache
def _chinese() -> gnu.NullTranslations:
    return gnu.translation("django", Path(__file__).parent / "locale", ["zh_Hans"], fallback=True)
