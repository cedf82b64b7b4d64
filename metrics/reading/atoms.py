"""The units that text is matched in: words, runs of digits, Chinese characters and single marks.

A name matches whole atoms only, so a short value is never found inside a longer word.
"""

import re

from metrics.text import normalise

_HAN = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
# A hyphen or underscore inside a word is a space, but "a-" keeps its mark.
ATOM = re.compile(rf"\d+|[^\W\d_{_HAN}]+|[^\s_-]|(?<![^\W_])-|-(?![^\W_])")


def key_of(name: str) -> str:
    """The form in which a name is looked up."""
    return " ".join(ATOM.findall(normalise(name)))
