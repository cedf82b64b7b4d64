"""Pinyin. The library's phrases take 40 MB, so those that sound just as their characters do are left out."""

import json
import os
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from threading import Lock

_loading = Lock()


def syllables(words: str) -> list[str]:
    with _loading:
        read = _reader()
    return read(words)


@cache
def _reader() -> Callable[[str], list[str]]:
    os.environ.update(PYPINYIN_NO_PHRASES="1", PYPINYIN_NO_DICT_COPY="1")  # read as it is imported
    from pypinyin import lazy_pinyin, load_phrases_dict  # slow to import
    from pypinyin.contrib.tone_convert import to_normal

    toneless, usual = cache(to_normal), cache(lambda character: lazy_pinyin(character)[0])

    def irregular(phrases: list[tuple[str, list[list[str]]]]) -> str:
        """As text, since any object that was kept would pin the memory of its neighbours."""
        return json.dumps(
            {
                phrase: readings
                for phrase, readings in phrases
                if any(toneless(said[0]) != usual(each) for each, said in zip(phrase, readings, strict=False))
            }
        )

    listed = files("pypinyin").joinpath("phrases_dict.json").read_bytes()
    load_phrases_dict(json.loads(json.loads(listed, object_pairs_hook=irregular)))
    return lazy_pinyin
