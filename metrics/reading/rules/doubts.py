"""Small words that are passed over in most places, and the places where they may change the number.

There they become unknown, so that the question is declined and the word is named.
"""

from itertools import dropwhile

from metrics.periods.calendar import Grain
from metrics.reading.atoms import key_of
from metrics.reading.rules.patterns import Match, doubt, rule
from metrics.reading.spans import EDGE, NAMES, Sentence, Span, any_is
from metrics.reading.vocabulary import vocabulary

_VALUES = ("value", "term", "period")
_SETS_AGAINST = ("versus", "compare", "growth", "share", "comparative")
_AMENDS = ("replace", "instead", "also", "only", "filter")
_PICKS = ("top", "extreme", "judged", "sort", "which", "which_many", "share")


def _leads_a_metric(sentence: Sentence, span: Span) -> bool:
    """A and B's fees, but not "A from the fees"."""
    rest = sentence.spans[sentence.spans.index(span) :]
    beyond = dropwhile(lambda other: other.is_a(*_VALUES, "and", "owns", "possessive", "total"), rest)
    return next(beyond, EDGE).is_a("measure", "counted", "aside")


@doubt("departs")
def _sent_away(sentence: Sentence, word: Span) -> bool:
    """A can go; 把A下了. Not "how did A go", 把A看下 or A下的收入."""
    subject = sentence.before(word)
    between = sentence.leading(word)
    if not subject.is_a(*NAMES, "period") or not all(span.is_a("modal", "copula") for span in between):
        return False
    if subject.is_a("measure") and word.is_a("withdraws") and not sentence.touching(word, 1).is_a("completed"):
        return False  # A收入下 is short for 看下
    is_asked = any_is(sentence.earlier(word), "asks", "many", "how", "which")
    asks_on = any_is(sentence.trailing(word), "asks", "many", "list", "about", "possessive")
    return any_is(between, "obliges") or (sentence.ends_clause(word) and not is_asked and not asks_on)


@doubt("withdraws")
def _withdrawn(sentence: Sentence, word: Span) -> bool:
    """pull out A; done with A. Not "pull out A's fees" or "visits done with A"."""
    before, what = sentence.neighbours(word)
    if word.is_a("departs") and not sentence.touching(word, 1).is_a("completed"):
        return False  # 看下A, unlike 下了A
    if word.is_a("asks"):  # "pull A", but not "pull March" or "pull A by month, fees"
        return what.is_a("value", "term") and not sentence.find("measure", "counted")
    return what.is_a(*_VALUES) and not before.is_a("measure", "counted") and not _leads_a_metric(sentence, what)


@doubt("towards")
def _towards(sentence: Sentence, word: Span) -> bool:
    """fees to March; fees to visits. Not "compare fees to March" or "switch fees to visits"."""
    before, after = sentence.before(word), sentence.touching(word, 1)
    if any_is(sentence.spans, *_SETS_AGAINST, *_AMENDS) or not before.is_a(*NAMES, "counted", "unit", "periodic"):
        return False
    if after.is_a("measure"):
        return before.is_a("measure")
    return sentence.after(word).is_a("period") and not _leads_a_metric(sentence, sentence.after(word))


@doubt("passes")
def _past_a_period(sentence: Sentence, word: Span) -> bool:
    """过了3月; 3月过了"""
    has_passed = sentence.touching(word, -1).is_a("period") and sentence.touching(word, 1).is_a("completed")
    return has_passed or (sentence.after(word).is_a("period") and not sentence.touching(word, -1).is_a("glue"))


@doubt("to")
def _open_range(sentence: Sentence, word: Span) -> bool:
    """3月~"""
    return sentence.touching(word, -1).is_a("period") and sentence.touching(word, 1).is_a("edge", "possessive")


@doubt("and_more")
def _more_periods(sentence: Sentence, word: Span) -> bool:
    """3月等等"""
    return sentence.touching(word, -1).is_a("period")


def _grain_before(sentence: Sentence, word: Span) -> Grain | None:
    """The one month or year whose name runs into this word."""
    span = sentence.touching(word, -1)
    period = span["period"].period if span.is_a("period") and span.end == word.start else None
    if period is None or period.unit not in (Grain.MONTH, Grain.YEAR) or period.units != 1:
        return None
    return period.unit if "unit" in vocabulary().words.get(sentence.words(span)[-1], {}) else None


@doubt("middle")
def _mid_period(sentence: Sentence, word: Span) -> bool:
    """3月中 is mid-March, unless something is picked from among its days."""
    grain = _grain_before(sentence, word)
    has_parts = grain is Grain.YEAR or any_is(sentence.spans, "unit", "which_unit")
    return grain is not None and not (has_parts and any_is(sentence.spans, *_PICKS))


@rule("period .word:shifts")
def _part_or_since(match: Match) -> list[Span] | None:
    """3月下的收入; 去年来的收入. Before something that is counted, these are verbs: 3月来的会员."""
    sentence, word = match.sentence, match["word"]
    what = sentence.after(word)
    is_counted = not what.is_a("measure") or vocabulary().counted_by(key_of(sentence.words(what)))
    is_verb = is_counted or sentence.touching(word, 1).is_a("completed")
    if is_verb or _grain_before(sentence, word) is None:
        return None
    runs_to_today = word["shifts"] == "since" and match["period"]["period"].period.end >= match.context.today
    return None if runs_to_today else [match["period"], word.meaning(unknown="")]


@doubt("stirs")
def _moved(sentence: Sentence, word: Span) -> bool:
    """收入上来了吗; did fees pick up. Not "how are fees holding up", or things that were picked up."""
    before = sentence.touching(word, -1)
    is_thing = word.is_a("collects") and not sentence.spans[0].is_a("auxiliary") and before.is_a("counted", "noun")
    return before.is_a("measure") and not is_thing and not any_is(sentence.earlier(word), "how")


@doubt("alike")
def _asks_whether_alike(sentence: Sentence, word: Span) -> bool:
    """A和B收入一样吗; are fees over last month"""
    is_yes_or_no = sentence.spans[0].is_a("copula") or sentence.touching(word, 1).is_a("whether")
    return is_yes_or_no and sentence.before(word).is_a(*NAMES, "period") and not sentence.after(word).is_a("number")


@doubt("likeness")
def _example(sentence: Sentence, word: Span) -> bool:
    """cities like A; fees like A. Not "what were fees like in A"."""
    before = sentence.touching(word, -1)
    example = sentence.touching(word, 1) if before.is_a("measure") else sentence.after(word)
    return before.is_a("dimension", "noun", "measure") and example.is_a("value", "term")


@doubt("spans")
def _over_a_value(sentence: Sentence, word: Span) -> bool:
    """fees over A. Not "fees over in A"."""
    return sentence.before(word).is_a("measure") and sentence.touching(word, 1).is_a("value", "term")


@doubt("gauges")
def _standing_among_others(sentence: Sentence, word: Span) -> bool:
    """A在各城市里是什么水平 wants more than A's figure."""
    return any_is(sentence.earlier(word), "in", "inside")


@doubt("even")
def _included(sentence: Sentence, word: Span) -> bool:
    """fees, even in A"""
    return sentence.after(word).is_a(*_VALUES) and any_is(sentence.earlier(word), "measure")


@rule("left:measure|value .right:measure|value")
def _hyphenated(match: Match) -> list[Span] | None:
    """收入-利润 is a difference, and A-B of one dimension a route or a range. A hyphen inside a word has no span."""
    left, right = match["left"], match["right"]
    if match.sentence.text[left.end : right.start] != "-":
        return None
    ones, others = ({stored.dimension for stored in span.senses.get("value", ())} for span in (left, right))
    are_metrics = left.is_a("measure") and right.is_a("measure") and left["measure"] != right["measure"]
    return [left, Span(left.end, right.start, {"unknown": ""}), right] if are_metrics or ones & others else None


def _names_no_groups(sentence: Sentence) -> bool:
    return not any_is(sentence.spans, "group", "rank", "sort", "bounds", "trend", "versus", "comparative")


@doubt("seeks")
def _asks_for_names(sentence: Sentence, word: Span) -> bool:
    """who had visits; where are fees coming from. Not "where do fees stand"."""
    if not sentence.starts_clause(word) or any_is(sentence.earlier(word), "measure"):
        return False
    if word["seeks"] != "who" and not sentence.touching(word, 1).is_a("auxiliary", "inverted"):
        return False  # "where city is A"
    return _names_no_groups(sentence) and not (word["seeks"] == "where" and any_is(sentence.spans, "standing"))


@doubt("heading")
def _stranded(sentence: Sentence, word: Span) -> bool:
    """what are fees coming from"""
    is_last = all(span.is_a("pause") for span in sentence.spans[sentence.spans.index(word) + 1 :])
    return is_last and word["heading"] == "from" and _names_no_groups(sentence)


# Tried on the words as they were said.
WORDS = (
    _sent_away,
    _withdrawn,
    _towards,
    _past_a_period,
    _open_range,
    _more_periods,
    _mid_period,
    _part_or_since,
    _moved,
    _asks_whether_alike,
    _example,
    _over_a_value,
    _standing_among_others,
    _included,
    _hyphenated,
)
# Tried once it is known whether the question names any groups.
QUESTIONS = (_asks_for_names, _stranded)
