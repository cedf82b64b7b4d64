"""Whether a text says only what some facts hold."""

import re
from collections.abc import Iterator
from decimal import Decimal

from metrics.numerals import find_numbers
from metrics.text import normalise

LONGEST_TEXT = 800
_DATE = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")
_CAUSE = re.compile(
    r"\b(?:because|due to|owing to|thanks to|caused?|causing|driven|drove|drives?|driving|led to"
    r"|result(?:s|ed|ing)? (?:of|from)|attribut\w+|reflect\w*|suggest\w*|indicat\w+"
    r"|explain\w*|likely|probably|perhaps|may|might)\b(?! \d)"
    r"|因为|由于|原因|导致|得益于|归因|源于|带动|驱动|推动|拉动|影响|可能|或许|说明|表明"
)
_ARITHMETIC = re.compile(r"\b(?:half|halved|twice|doubled?|tripled?|\w+fold)\b|一半|过半|减半|翻[番倍]|倍")
_DIRECTIONS = (
    re.compile(r"\b(?:up|rose|risen|rising|grew|grown|increas\w+|climb\w+)\b|增长|上升|增加|上涨"),
    re.compile(r"\b(?:down|fell|fallen|falling|drop\w*|declin\w+|decreas\w+|shrank)\b|下降|下滑|减少|下跌"),
)
_LINK = re.compile(r"://|www\.|<[a-z/!]|\]\(")


def unsupported(text: str, facts: str) -> list[str]:
    """The stretches of the text that the facts do not bear out: figures, causes, arithmetic and directions."""
    text, facts = normalise(text), normalise(facts)
    known = {(value, is_percent) for _words, value, is_percent in _figures(facts)}
    found = [words for words, value, is_percent in _figures(text) if (value, is_percent) not in known]
    found += [
        match[0] for kind in (_CAUSE, _ARITHMETIC, _LINK) for match in kind.finditer(text) if match[0] not in facts
    ]
    found += [match[0] for way in _DIRECTIONS if not way.search(facts) for match in way.finditer(text)]
    return found + [text[LONGEST_TEXT:]] * (len(text) > LONGEST_TEXT)


def _figures(text: str) -> Iterator[tuple[str, Decimal, bool]]:
    """Without their signs, since "fell 5%" words -5%. Digits that the numeral grammar passes over count too."""
    text = _DATE.sub(lambda date: " ; ".join(part.lstrip("0") for part in date.groups("")), text)
    rest = list(text)
    for number in find_numbers(text):
        words = text[number.start : number.end]
        rest[number.start : number.end] = " " * len(words)
        if words not in ("one", "一", "first"):
            yield words, abs(Decimal(str(number.value))), number.is_percent
    for digits in re.findall(r"\d+", "".join(rest)):
        yield digits, Decimal(digits), False
