"""Where each sort of filler is harmless. Anywhere else it becomes unknown, so the question is declined.

Most small words can be about the asking ("please confirm the fees") or about the rows ("how many did we confirm").
Only their place tells which.
"""

from itertools import takewhile

from metrics.reading.rules.patterns import doubt
from metrics.reading.spans import NAMES, Sentence, Span, any_is

_NOUNS = ("measure", "counted", "noun", "dimension")


def _clause_so_far(sentence: Sentence, word: Span) -> list[Span]:
    """Nearest first."""
    return list(takewhile(lambda span: not span.is_a("pause"), reversed(sentence.earlier(word))))


def _follows_a_name(sentence: Sentence, word: Span) -> bool:
    return any_is(_clause_so_far(sentence, word), *NAMES, *_NOUNS, "period")


def _is_verb(span: Span) -> bool:
    return span.is_a("verb") or span.is_filler("event")


def _is_said_of_the_rows(sentence: Sentence, word: Span) -> bool:
    """how many did we keep; which members are interested; 复核了多少; 导出的订单"""
    before, after = sentence.touching(word, -1), sentence.touching(word, 1)
    if after.is_a("completed"):
        return sentence.touching(word, 2).is_a("many", "asks", "which_many")
    if after.is_a("possessive"):
        described = sentence.touching(word, 2)
        return described.is_a(*_NOUNS) or (described.is_a("many") and not word.is_a(*NAMES))  # 不错的有多少
    has_subject = before.is_a("speaker", "copula") and not word.is_a("aside")
    return has_subject and _follows_a_name(sentence, word) and not _introduces(sentence, word)


def _introduces(sentence: Sentence, word: Span) -> bool:
    """how many were just yoga"""
    return word.is_a("only", "also") and sentence.after(word).is_a(*NAMES)


@doubt("filler|aside|greeting|also|instead|replace|only")
def _frame(sentence: Sentence, word: Span) -> bool:
    if word.is_a("filler", *NAMES) and not word.is_filler("frame"):
        return False
    describes = word.is_a("greeting") and sentence.touching(word, 1).is_a("dimension") and not word.is_a("aside")
    return _is_said_of_the_rows(sentence, word) or (describes and sentence.touching(word, -1).is_a("aside"))


@doubt("filler")
def _manner(sentence: Sentence, word: Span) -> bool:
    """how many came again; bookings handled quickly; 会员又来了"""
    if not word.is_filler("manner") or not _follows_a_name(sentence, word):
        return False
    return _is_verb(sentence.touching(word, -1)) or _is_verb(sentence.touching(word, 1))


@doubt("filler")
def _modal(sentence: Sentence, word: Span) -> bool:
    """what could fees be; fees we need; 收入要做到多少. Not "can you show" or 收入要大连的."""
    trailing = sentence.trailing(word)
    if not word.is_filler("modal") or any_is(trailing, "request"):
        return False
    asking = (span for span in (*_clause_so_far(sentence, word), *trailing[:3]) if not span.is_a("request"))
    if any(span.is_a("asks", "which") or (span.is_a("many") and span.end <= word.start) for span in asking):
        return True
    if any_is(trailing[:2], "possessive"):
        return True
    is_predicate = sentence.ends_clause(word) or any(map(_is_verb, trailing)) or any_is(trailing[:1], "in")
    return is_predicate and _follows_a_name(sentence, word)


@doubt("filler")
def _naming(sentence: Sentence, word: Span) -> bool:
    """how many members called"""
    return word.is_filler("naming") and not sentence.after(word).is_a("value", "term", "code", "own")


@doubt("infinitive")
def _yet_to_happen(sentence: Sentence, word: Span) -> bool:
    """bookings to handle; fees to be received"""
    after = sentence.touching(word, 1)
    is_action = (_is_verb(after) or after.is_filler("frame")) and not after.is_a("request")
    return is_action and _follows_a_name(sentence, word)


@doubt("particle")
def _state(sentence: Sentence, word: Span) -> bool:
    """how many are out"""
    return sentence.touching(word, -1).is_a("copula") and sentence.ends_clause(word)


@doubt("time_of_day")
def _part_of_a_day(sentence: Sentence, word: Span) -> bool:
    """visits yesterday afternoon"""
    return sentence.touching(word, -1).is_a("period")


RULES = (_manner, _modal, _yet_to_happen, _frame, _naming, _state, _part_of_a_day)
