"""Whether a text says only what some facts hold."""

import re
from collections.abc import Collection, Iterator, Mapping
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
_SENTENCE_END = re.compile(r"[.!?](?!\d)|[。\n]")
_CLAUSE_END = re.compile(r",(?!\d{3}\b)|[;、]|\b(?:and|while|but|against|versus|than)\b")

Figure = tuple[Decimal, bool]  # its size, and whether it is a percentage


def unsupported(text: str, facts: str) -> list[str]:
    """The stretches of the text that the facts do not bear out: figures, causes, arithmetic and directions."""
    text, facts = normalise(text), normalise(facts)
    found = _unknown_figures(text, facts)
    found += [
        match[0] for kind in (_CAUSE, _ARITHMETIC, _LINK) for match in kind.finditer(text) if match[0] not in facts
    ]
    found += [match[0] for way in _DIRECTIONS if not way.search(facts) for match in way.finditer(text)]
    return found + [text[LONGEST_TEXT:]] * (len(text) > LONGEST_TEXT)


def invented(text: str, facts: str) -> list[str]:
    """For a text that words documents, which do give causes and advice: figures that they lack, and any link."""
    text = normalise(text)
    return _unknown_figures(text, normalise(facts)) + _LINK.findall(text)


def misplaced(text: str, cells: Mapping[str, str], summary: str, period: str) -> list[str]:
    """The figures that stand beside one name and belong to another. `cells` has each name's figures, as text."""
    owned = {normalise(name): _figures_in(normalise(own)) for name, own in cells.items() if name.strip()}
    if len(owned) < 2:
        return []
    for _words, figure, names in _named_figures(summary, owned):  # such as a share, which no cell holds
        for name in names:
            owned[name].add(figure)
    claimed = {figure for own in owned.values() for figure in own} - _figures_in(normalise(period))
    return [
        words
        for words, figure, names in _named_figures(text, owned)
        if figure in claimed and not all(figure in owned[name] for name in names)
    ]


def _named_figures(text: str, names: Collection[str]) -> Iterator[tuple[str, Figure, list[str]]]:
    """A figure goes with the names before it in its clause, or else those after it, or else the sentence's last."""

    def named(stretch: str) -> list[str]:
        return sorted((name for name in names if marks[name] in stretch), key=lambda name: stretch.index(marks[name]))

    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # Each name becomes one private character, so that digits and commas within it are not read.
    marks = {name: chr(0xF0000 + place) for place, name in enumerate(names)}
    marked = re.sub(rf"(?<![a-z0-9])(?:{choices})(?![a-z])", lambda name: marks[name[0]], normalise(text))
    for sentence in _SENTENCE_END.split(marked):
        last: list[str] = []
        for rest in _CLAUSE_END.split(sentence):
            near: list[str] = []
            for words, figure in list(_figures(rest)):
                before, _words, rest = rest.partition(words) if words in rest else ("", "", rest)
                near = named(before) or near
                yield words, figure, near or named(rest)[:1] or last
            last = named(rest) or near or last


def _unknown_figures(text: str, facts: str) -> list[str]:
    known = _figures_in(facts)
    return [words for words, figure in _figures(text) if figure not in known]


def _figures_in(text: str) -> set[Figure]:
    return {figure for _words, figure in _figures(text)}


def _figures(text: str) -> Iterator[tuple[str, Figure]]:
    """Without their signs, since "fell 5%" words -5%. Digits that the numeral grammar passes over count too."""
    text = _DATE.sub(lambda date: " ; ".join(part.lstrip("0") for part in date.groups("")), text)
    rest = list(text)
    for number in find_numbers(text):
        words = text[number.start : number.end]
        rest[number.start : number.end] = " " * len(words)
        if words not in ("one", "一", "first"):
            yield words, (abs(Decimal(str(number.value))), number.is_percent)
    for digits in re.findall(r"\d+", "".join(rest)):
        yield digits, (Decimal(digits), False)
