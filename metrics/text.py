"""One spelling for text that is to be compared: questions, names and stored values alike."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

_PLAIN = {
    **dict.fromkeys("‘’‚‛′ʼ", "'"),
    **dict.fromkeys("“”„‟「」『』", '"'),
    **dict.fromkeys("‐‒–—―−", "-"),
    "〜": "~",
    # Invisible characters come along with pasted text.
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")
_CHINESE = re.compile("[\u3400-\u9fff\U00020000-\U000323af]+")


def normalise(text: str) -> str:
    """Lower case, half-width forms, simplified Chinese, plain quotes and dashes, and single spaces.

    The length may change, so offsets into the result do not fit the original.
    """
    if not text.isascii():
        text = _FANCY.sub(lambda found: _PLAIN[found[0]], unicodedata.normalize("NFKC", text))
        # Only runs of Chinese go to the converter, which cannot take a lone surrogate.
        text = _CHINESE.sub(lambda found: _simplifier()(found[0]), text)
    return " ".join(text.lower().split())


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert
