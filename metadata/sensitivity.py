"""Tell which columns look like phone numbers, identity numbers, cards, e-mail addresses or secrets.

A masked column cannot be joined, grouped or summed, so a false alarm breaks honest metrics. Hence a name counts by
its last word (`home_phone` does, `phone_brand` does not), and bare digits count only where nothing else explains them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Literal

from metadata.catalog import Column, Kind

Looks = Literal["phone", "identity", "card", "email", "secret", ""]

# Names are matched as lower-case words with one space between them.
_NUMBER = "(?:no|nr|num|number)"
_ENGLISH: dict[Looks, str] = {
    "phone": f"(?:tele|cell|mobile|home|work)?phone{_NUMBER}?|mobile{_NUMBER}?|tel{_NUMBER}?|fax|msisdn"
    f"|(?:contact|cell) {_NUMBER}|shouji(?:hao)?|dianhua",
    "identity": f"id ?card{_NUMBER}?|ssn|social security|passport|national id|(?:identity|cert|id) ?{_NUMBER}"
    "|identity card|drivers? licen[cs]e|sfzh?|shenfenzheng",
    "card": f"(?:credit|debit|bank) ?card|card ?{_NUMBER}|bank account|iban",
    "email": "e ?mail(?:address)?|mailbox|youxiang",
    "secret": "passw(?:or)?d|pwd|passphrase|passcode|secret|(?:api|access|private|secret) ?key|token|cvv|cvc",
}
_CHINESE: dict[Looks, str] = {
    "phone": "手[机機]|[电電][话話]|座机|传真|联系方式",
    "identity": "身[份分][证證]|[证證]件号|护照|社保号|驾驶证号",
    "card": "银行卡|信用卡号|^卡号|银行[账帐]户?号",
    "email": "[邮郵]箱|电子邮件|电邮|邮件地址",
    "secret": "密[码碼]|口令|[密秘私]钥|令牌",
}
_TAIL = (
    rf"(?: ?(?:{_NUMBER}|addr|address|hash|md|sha|enc|encrypted|plain|raw|home|work|office"
    r"|\d+\b|[号號][码碼]?|地址|密文))*$"
)
_NAMES = {looks: re.compile(rf"(?:\b(?:{_ENGLISH[looks]})|{_CHINESE[looks]}){_TAIL}") for looks in _ENGLISH}
_FLAG = re.compile(r"^(?:is|has|have|can|allow|by|via|count|total|number of|num of)\b|^(?:是否|有无)")
_MEASURE = re.compile(
    r"(?:\b(?:amount|amt|price|cost|total|sum|balance|revenue|sales|fee|qty|count|cnt|bytes|size|cents|fen"
    r"|time|timestamp|ts|at|ms|date)|[额价量数费值]|收入|成本|利润|时间戳?|日期)$"
)
_KEY = re.compile(rf"(?:\b(?:id|key|sn|code|sku|serial|{_NUMBER})|[号码])$")

_MOBILE = r"1(?:3\d|4[5-9]|5[0-35-9]|6[2567]|7[0-8]|8\d|9[0-35-9])\d{8}"
_RESIDENT = (
    r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4}"
    r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dXx]"
)
_ALONE = r"(?<![\w./-])(?:{})(?![\w/-]|\.\d)"
# Shapes that speak for themselves, also inside a longer text.
_SHAPES: dict[Looks, re.Pattern[str]] = {
    "email": re.compile(r"[\w.+-]@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.(?!png|jpe?g|gif|webp)[A-Za-z]{2,}\b"),
    "secret": re.compile(
        r"^\$(?:2[aby]|argon2\w*|scrypt)\$|^pbkdf2[_:]|\beyJ[\w-]{8,}\.[\w-]{8,}\.|PRIVATE KEY-----"
        r"|\b(?:sk[-_]|gh[pos]_|xox[bp]-)[\w-]{20,}|\bAKIA[0-9A-Z]{16}\b"
    ),
    "identity": re.compile(_ALONE.format(rf"{_RESIDENT}|\d{{3}}-\d\d-\d{{4}}"), re.ASCII),
    "card": re.compile(_ALONE.format(r"[3-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{1,3})?"), re.ASCII),
    "phone": re.compile(
        _ALONE.format(
            rf"(?:86-?)?{_MOBILE}|1[3-9]\d[ -]\d{{4}}[ -]\d{{4}}|\+\d[\d ()-]{{8,18}}\d|0\d{{2,3}}-\d{{7,8}}"
            r"|\(\d{1,4}\) ?\d{2,4}[ .-]\d[\d .-]{2,8}\d|(?:1-)?[2-9]\d\d[.-]\d{3}[.-]\d{4}"
        ),
        re.ASCII,
    ),
}
ENOUGH_VALUES = 300
SHAPED_SHARE = 0.2
DIGITS_SHARE = 0.7


def classify(column: Column, sample: Iterable[object] = (), *, is_key: bool = False) -> Looks:
    """What the column looks like, by its name, its comment and a sample of its values; "" if it looks ordinary."""
    if column.kind.is_time or column.kind is Kind.BOOLEAN:
        return ""
    values = [text for value in islice(dict.fromkeys(sample), ENOUGH_VALUES) if (text := _text(value))]
    name = _words(column.name)
    named = _by_name(name) or _by_name(_words(re.split(r"[,，;；:：。(（]", column.comment)[0]))
    if named and (not column.kind.is_number or _numbers_could_be(named, name, values)):
        return named
    if column.kind.is_number:
        values = [value for value in values if not value.endswith("00000")]  # round, so an amount
    return _by_shape(values, column.kind) or _by_digits(values, name, is_key=is_key)


def looks_private(value: str) -> bool:
    """Whether one value must not be quoted, even though its column as a whole is ordinary."""
    return _is_card(value) or any(shape.search(value) for shape in _SHAPES.values())


def _words(name: str) -> str:
    name = re.sub(r"[(（].*", "", name)
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]+", name)).lower()


def _text(value: object) -> str:
    if isinstance(value, float | Decimal):
        return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
    return "" if value is None else str(value).strip()


def _by_name(name: str) -> Looks:
    return "" if _FLAG.search(name) else next((looks for looks, words in _NAMES.items() if words.search(name)), "")


def _numbers_could_be(looks: Looks, name: str, values: Sequence[str]) -> bool:
    """Numbers under `mobile` or `email` are often a channel's sales, and those under `token` a count."""
    if looks == "secret":
        return not name.endswith("token")
    return looks != "email" and (not values or _share(values, lambda v: v.isdigit() and len(v) >= 7) >= 0.5)


def _by_shape(values: Sequence[str], kind: Kind) -> Looks:
    texts = [] if kind.is_number else [value for value in values if not value.isdigit()]
    for looks, shape in _SHAPES.items():
        if texts and sum(1 for text in texts if shape.search(text)) >= SHAPED_SHARE * len(values):
            return looks
    return ""


def _by_digits(values: Sequence[str], name: str, *, is_key: bool) -> Looks:
    long = [value for value in values if len(value) >= 11]
    if not long or len(long) < len(values) / 2 or _MEASURE.search(name):
        return ""
    # Serial numbers can fall in any range, so an id needs evidence that a counter would not give.
    is_key = is_key or bool(_KEY.search(name))
    if _share(long, re.compile(_MOBILE).fullmatch) >= DIGITS_SHARE:
        return "phone" if not is_key or len({value[:3] for value in long}) >= 4 else ""
    if _share(long, _is_checked_resident if is_key else re.compile(_RESIDENT).fullmatch) >= DIGITS_SHARE:
        return "identity"
    if _share(long, _is_card) >= DIGITS_SHARE and (not is_key or len(long) >= 4):
        return "card"
    return ""


def _share(values: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for value in values if test(value)) / len(values)


def _is_checked_resident(value: str) -> bool:
    """A Chinese resident identity number whose check digit (ISO 7064, MOD 11-2) is right."""
    if not re.fullmatch(_RESIDENT, value):
        return False
    return sum((10 if char in "Xx" else int(char)) << place for place, char in enumerate(reversed(value))) % 11 == 1


def _is_card(value: str) -> bool:
    """An issuer's prefix and a right Luhn check digit."""
    if not re.fullmatch(r"(?:3[47]|4\d|5[1-5]|6\d)\d{13,17}", value):
        return False
    return sum(sum(divmod(int(char) << place % 2, 10)) for place, char in enumerate(reversed(value))) % 10 == 0
