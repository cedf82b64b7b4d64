"""What a "no" or a "not" is said of. One that answers the last reply excludes nothing."""

from metrics.reading.rules.patterns import Match, Senses, doubt, rule
from metrics.reading.spans import Sentence, Span, any_is

_VALUES = ("value", "term", "own")


@rule("word:objects .following:speaker|asks|about|only|instead|request|pause")
def _objection(match: Match) -> list[Span] | None:
    """no just A; no I meant A; 不是，我要A"""
    word, following = match["word"], match["following"]
    if word is not match.sentence.spans[0] or following is match.sentence.spans[-1]:
        return None
    return [word.meaning(instead=""), following]


@rule("word:after_all")
def _second_thought(match: Match) -> Senses | None:
    """还是A吧, 还是看A. Not 还是A吗."""
    spans = match.sentence.spans
    opens = match.context.last and match["word"] is spans[0]
    is_settled = match["word"]["after_all"] == "surely" and not any_is(spans[1:], "after_all", "whether")
    return {"instead": ""} if opens and (is_settled or any_is(spans[-2:], "supposes")) else None


@rule("word:rolls_up .unit")
def _longer_unit(match: Match) -> list[Span] | None:
    """roll it up to quarters. A dimension there might replace any of the breakdowns."""
    grain = match.context.last and match.context.last.grain
    return [match["word"].meaning(by=""), match["unit"]] if grain else None


@rule("word:widens .period")
def _longer_period(match: Match) -> list[Span] | None:
    """widen it to the last 60 days. "Extend it to June" would add to the last period, and not replace it."""
    old, new = match.context.last and match.context.last.period, match["period"]["period"]
    is_wider = old and (new.all_time or (new.period and new.period.start < old.start and old.end <= new.period.end))
    return [match["word"].meaning(instead=""), match["period"]] if is_wider else None


@doubt("not|remove")
def _said_of_something_else(sentence: Sentence, word: Span) -> bool:
    """ignore that show me A; 不要了看A; 不要只看A. Not "don't show me A" or 去掉了A."""
    what = sentence.after(word)
    between = sentence.trailing(word)
    if not what.is_a(*_VALUES, "period") or not between:
        return False
    is_over = between[0].is_a("completed") and len(between) > 1
    is_turned = any_is(between, "about") or (word.is_a("remove", "denies") and any_is(between, "only"))
    has_subject = between[0].is_a("intervenes") or (word.is_a("denies") and any_is(between, "intervenes"))
    return is_over or is_turned or has_subject or (word.is_a("objects") and word.is_a("remove"))


@rule("word:denies .left:value|term pause? .joint:or_else .right:value|term")
def _one_or_the_other(match: Match) -> list[Span] | None:
    """不是A就是B. With a comma it may as well put A right."""
    word, left, joint, right = (match[name] for name in ("word", "left", "joint", "right"))
    if "pause" in match:
        return [word.meaning(unknown=""), left, match["pause"], joint, right]
    return [left, joint.meaning(**{"or": ""}), right]


@rule("word:besides .left:value|term pause? .joint:plus")
def _besides(match: Match) -> list[Span] | None:
    """除了A还有B may want both, or neither."""
    if match.sentence.find("not_after"):
        return None
    word, *others = match.spans.values()
    return [word.meaning(unknown=""), *others]


@doubt("not|remove")
def _asks_yes_or_no(sentence: Sentence, word: Span) -> bool:
    """是不是A; 不是A吗; isn't it A. None of them excludes A."""
    words = sentence.words(word)
    if words.isascii():
        return word.is_a("denies") and sentence.starts_clause(word)
    repeats_the_verb = len(words) > 1 and sentence.text[: word.start].endswith(words[1])
    return repeats_the_verb or (word.is_a("denies") and any_is(sentence.spans[-2:], "whether"))


@doubt("the_answer")
def _asks_what_was_counted(sentence: Sentence, word: Span) -> bool:
    """is that only A; 这是A的吗. A new figure would pass for a yes. Not "is that up on March"."""
    spans = sentence.spans
    if any_is(spans, "versus", "compare", "growth", "comparative", "bound", "asks", "many", "request"):
        return False
    if sentence.words(word).isascii():
        is_asked = spans[0].is_a("copula") and word is spans[1]
    else:
        is_stated = word is spans[0] and sentence.touching(word, 1).is_a("qualifies", "not")
        is_asked = is_stated and any_is(spans[-2:], "whether", "supposes")
    return is_asked and any_is(spans, *_VALUES, "period") and not any_is(spans, "measure")


RULES = (
    _objection,
    _second_thought,
    _longer_period,
    _longer_unit,
    _one_or_the_other,
    _besides,
    _said_of_something_else,
    _asks_yes_or_no,
    _asks_what_was_counted,
)
