"""Numbers in normalised text: digits, Chinese numerals and English words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class NumberSpan:
    start: int
    end: int
    value: int | float  # an int when whole; a percentage is a fraction
    is_percent: bool = False
    is_ordinal: bool = False


@dataclass(frozen=True, slots=True)
class _Amount:
    """A number while it is being read, exact."""

    start: int
    end: int
    value: Decimal
    scale: Decimal = Decimal(1)  # what a last 万, k or %, or a 百分之, multiplied it by
    is_percent: bool = False
    is_ordinal: bool = False


_DIGITS = dict(zip("零〇一二两俩三仨四五六七八九", "00122233456789", strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth "
    "eightieth ninetieth"
)
_VALUES = (*range(20), *range(20, 100, 10))
_ORDINAL = dict(zip(_ORDINALS.split(), _VALUES, strict=True))
_SMALL = dict(zip(_CARDINALS.split(), _VALUES, strict=True)) | _ORDINAL
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SUFFIXES = _SCALES | {"k": 10**3, "w": 10**4, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_LONGEST = 28  # characters; longer runs are codes, and past what Decimal keeps exact

_FIGURES = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)*|(?<![a-z0-9.])\.[0-9]+"
_HAN = f"[{''.join(_DIGITS)}]"
_PLACE = "(?:(?![百千万]分之)(?:[十万亿]|百(?![分货])|千(?![克米瓦卡])))"
_NUMBER = re.compile(
    rf"(?P<figures>(?:{_FIGURES})(?: ?(?!十){_PLACE}+(?:(?:[0-9]+|{_HAN}+){_PLACE}+)*(?:零?(?:[0-9]+|{_HAN}))?)?)"
    rf"|(?P<chinese>(?:{_HAN}|十|(?<=百分之)百(?!分))(?:{_HAN}|{_PLACE}|点(?={_HAN}))*)"
    rf"|(?<![a-z])(?:(?:half )?an?(?= (?:{'|'.join(_SCALES)}))|{'|'.join(_SMALL)})(?![a-z])"
)
_CHINESE_PART = re.compile(rf"[0-9.]+|{_HAN}+(?:点{_HAN}+)?|.")
_AS_DIGITS = str.maketrans({**_DIGITS, "点": "."})
_NEXT_WORD = re.compile(r"(?: and |[ -])([a-z]+)")
_SUFFIX = re.compile(rf"(?: ?({'|'.join(_SCALES)}|bn|mn|k)|([wmb]))(?![a-z0-9])")
_PERCENT = re.compile(r" ?(?:%|(?:percent|per cent|pct)(?![a-z]))")
_TENTHS = re.compile("成(?![本交都员功品人长绩单果为立熟色衣])([一二三四五六七八九半])?")
_ORDINAL_ENDING = re.compile("(?:st|nd|rd|th)(?![a-z])")
_MINUS = re.compile(r"(?:(?<![a-z0-9%十百千万亿年月日号-])(?<![0-9] )-|负|(?<![a-z])(?:minus|negative) )$")
_RANGE = re.compile(" ?(?:到|至|~|-|to) ?")
_NOT_ONE = re.compile("一[共下起般直样些]")


def find_numbers(text: str) -> list[NumberSpan]:
    """Every number, left to right. The 三 of 三亚 is found too: only a caller that knows the name can rule it out."""
    amounts = list(_amounts(text))
    for index, (low, high) in enumerate(pairwise(amounts)):
        if not _RANGE.fullmatch(text, low.end, high.start):
            continue
        # In 10到20万, "5 to 10%" and 百分之十到二十 the scale is said once for both.
        if low.scale == 1 and low.value < high.value / high.scale:
            amounts[index] = replace(low, value=low.value * high.scale, is_percent=high.is_percent)
        elif high.scale == 1 and "分之" in text[low.start : low.end]:
            amounts[index + 1] = replace(high, value=high.value * low.scale, is_percent=True)
    return [NumberSpan(each.start, each.end, _plain(each.value), each.is_percent, each.is_ordinal) for each in amounts]


def _plain(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() else float(value)


def _amounts(text: str) -> Iterator[_Amount]:
    position = 0
    while found := _NUMBER.search(text, position):
        amount = _written(text, found) if found.lastgroup else _spelled(text, found)
        position = found.end()
        if amount:
            amount = _with_prefix(text, _with_suffix(text, amount))
            position = amount.end
            yield amount


def _written(text: str, found: re.Match[str]) -> _Amount | None:
    """Digits, Chinese numerals, or a mix such as 3万5."""
    start, end = found.span()
    if _NOT_ONE.match(text, end - 1) and not text.endswith(("十", "第"), 0, end - 1):
        end -= 1
    written = text[start:end].replace(",", "").replace(" ", "")
    if not 0 < len(written) <= _LONGEST or written.count(".") + written.count("点") > 1:
        return None
    value = _chinese_value(written)
    scale = re.fullmatch("[^万亿]+?([百千]?[万亿]+)", written)
    size = _chinese_value(f"1{scale[1]}") if scale else None
    return None if value is None else _Amount(start, end, value, size or Decimal(1))


def _chinese_value(written: str) -> Decimal | None:
    """None for what is no single number, such as the "three or four" of 三四."""
    groups: list[Decimal] = []  # each is finished by a place, and smaller than the one before
    pending: Decimal | None = None
    place, part = 1, ""
    for part in _CHINESE_PART.findall(written):
        if part not in _PLACES:
            digits = part.translate(_AS_DIGITS)
            is_guess = part[0] in _DIGITS and len(digits) == 2 and "0" not in digits
            if is_guess or pending is not None or not digits.strip("."):
                return None
            pending = Decimal(digits)
            continue
        if _PLACES[part] == place < 10**4:
            return None
        place, group = _PLACES[part], pending or Decimal(0)
        while groups and groups[-1] < place * (10**4 if pending is None and part == "亿" else 1):
            group += groups.pop()
        groups.append((group if group or pending is not None else Decimal(1)) * place)
        pending = None
    if pending is not None:
        # 一万五 is 15,000, but 一万零五 is 10,005.
        groups.append(pending * (place // 10) if groups and len(part) == 1 else pending)
    return sum(groups, Decimal(0))


def _spelled(text: str, found: re.Match[str]) -> _Amount:
    """English words, for as long as each can follow the one before."""
    word, end = found[0], found.end()
    total, group = Decimal(0), Decimal("0.5") if word.startswith("half") else Decimal(_SMALL.get(word, 1))
    ceiling = 10**15
    while word not in _ORDINAL and (following := _NEXT_WORD.match(text, end)):
        new, after_and = following[1], following[0].startswith(" and ")
        if new in _SCALES and not after_and and 0 < group < max(_SCALES[new], 100) and _SCALES[new] < ceiling:
            group *= _SCALES[new]
            if _SCALES[new] > 100:
                total, group, ceiling = total + group, Decimal(0), _SCALES[new]
        elif new in _SMALL and _continues(word, _SMALL[new], after_and):
            group += _SMALL[new]
        else:
            break
        word, end = new, following.end()
    return _Amount(found.start(), end, total + group, Decimal(_SCALES.get(word, 1)), is_ordinal=word in _ORDINAL)


def _continues(word: str, value: int, after_and: bool) -> bool:
    if word in _SCALES:
        return word != "dozen"
    return _SMALL.get(word, 0) >= 20 and 0 < value < 10 and not after_and


def _with_suffix(text: str, amount: _Amount) -> _Amount:
    end, value = amount.end, amount.value
    if text[end - 1].isdigit():
        if found := _ORDINAL_ENDING.match(text, end):
            return replace(amount, end=found.end(), is_ordinal=True)
        if found := _SUFFIX.match(text, end):
            scale = Decimal(_SUFFIXES[found[1] or found[2]])
            return replace(amount, end=found.end(), value=value * scale, scale=scale)
    if found := _PERCENT.match(text, end):
        return replace(amount, end=found.end(), value=value / 100, scale=Decimal("0.01"), is_percent=True)
    if value <= 10 and (found := _TENTHS.match(text, end)):
        value += Decimal(_DIGITS.get(found[1], 5) if found[1] else 0) / 10
        return replace(amount, end=found.end(), value=value / 10, scale=Decimal("0.1"), is_percent=True)
    return amount


def _with_prefix(text: str, amount: _Amount) -> _Amount:
    if text.endswith("第", 0, amount.start):
        return replace(amount, start=amount.start - 1, is_ordinal=True)
    for prefix, whole in (("百分之", 100), ("千分之", 1000), ("万分之", 10000)):
        if text.endswith(prefix, 0, amount.start):
            start, scale = amount.start - len(prefix), Decimal(1) / whole
            amount = replace(amount, start=start, value=amount.value * scale, scale=scale, is_percent=True)
    if minus := _MINUS.search(text, max(amount.start - len("negative "), 0), amount.start):
        return replace(amount, start=minus.start(), value=-amount.value)
    return amount
