"""Names, units and value names, as people write them in comments: `经营类型 / Business type: 1=自营, 2=第三方`."""

import re

from metrics.drafting.words import is_chinese

_CODE = r"-?\d+|[A-Za-z]\w{0,19}"
# Tried in this order, since a colon may also end the column's own name.
_PAIRS = [
    re.compile(rf"(?<![A-Za-z0-9_.])(?P<code>{code})\s*(?:{sign})\s*(?=[^\s\d])", re.ASCII)
    for code, sign in ((_CODE, "=>?|＝|->"), (r"-?\d+|[A-Z]{1,3}", "[:：-]|表示|代表|为"), (r"\d+", r"[.、]?"))
]
_HUNDREDTHS = re.compile(r"(?:^|[ _(（:：]|单位为?)分(?:$|[)）,，;；\s])|[ _](?:fen|cents?)\b", re.IGNORECASE)
_UNIT = re.compile(
    r"[(（](?:单位[:：]?)?([万亿千]?美?元|件|kg|km|[A-Z]{3})[)）]|\bin ([A-Z]{3})\b|单位[:：]\s*(\w{1,3})"
)
LONGEST_NAME = 12  # Chinese characters
MOST_WORDS = 4


def value_names(comment: str) -> dict[str, str]:
    """Two pairs at least, because one alone is more often prose."""
    for pattern in _PAIRS:
        found = list(pattern.finditer(comment))
        ends = [match.start() for match in found[1:]] + [len(comment)]
        names = {m["code"]: _first_phrase(comment[m.end() : end]) for m, end in zip(found, ends, strict=False)}
        if len(names) == len(found) >= 2 and all(names.values()):
            return names
    return {}


def labels(comment: str) -> list[str]:
    """The phrase with which the comment starts in each language, where it is short enough to be a name."""
    phrases = (_first_phrase(re.split(r"\s*\w?\d|\s\w+=| in [A-Z]", part)[0]) for part in comment.split(" / ")[:2])
    short = (p for p in phrases if p and (len(p) <= LONGEST_NAME if is_chinese(p) else len(p.split()) <= MOST_WORDS))
    return [re.sub(r"^(?:the|an?) ", "", p if p.isupper() or is_chinese(p) else p.lower()) for p in short]


def in_hundredths(text: str) -> bool:
    return bool(_HUNDREDTHS.search(text)) and "积分" not in text  # points are counted in 分 too


def without_unit(name: str) -> str:
    return re.sub(r" (?:fen|cents?|分|[万亿千]?元)$", "", name)


def unit_in(text: str) -> str:
    match = _UNIT.search(text)
    return match[match.lastindex or 0] if match else ""


def _first_phrase(text: str) -> str:
    return re.split(r"[,，;；:：。、|()（）\[\]\n]|\.(?:\s|$)", text.strip())[0].strip(" /")
