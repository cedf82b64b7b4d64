"""The units that text is matched in: words, runs of digits, Chinese characters and single marks.

A name matches whole atoms only, so a short value is never found inside a longer word.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from metrics.text import normalise

_HAN = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
# A hyphen or underscore inside a word is a space, but "a-" keeps its mark.
ATOM = re.compile(rf"\d+|[^\W\d_{_HAN}]+|[^\s_-]|(?<![^\W_])-|-(?![^\W_])")

Place = tuple[int, int]


def key_of(name: str) -> str:
    """The form in which a name is looked up."""
    return " ".join(ATOM.findall(normalise(name)))


def whole_words(text: str, places: Sequence[Place], names: Sequence[Place]) -> list[Place]:
    """Widens each place to Chinese words as a person would cut them, though never into one of the `names`.

    A character that is a word by itself would otherwise cut up an unknown word, as 满 would 员工满意度.
    """
    if not any(re.search(f"[{_HAN}]", text[start:end]) for start, end in places):
        return list(places)
    from rjieba import cut

    edges = {0, *accumulate(map(len, cut(text, False))), *(edge for name in names for edge in name)}
    edges |= {at + side for at, character in enumerate(text) if character.isascii() for side in (0, 1)}
    words: list[Place] = []
    for start, end in places:
        start, end = max(at for at in edges if at <= start), min(at for at in edges if at >= end)
        words.append((words.pop()[0] if words and words[-1][1] >= start else start, end))
    return words
