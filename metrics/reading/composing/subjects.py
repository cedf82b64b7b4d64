"""What a ranking or a bound is about: "highest revenue", "by growth in orders", "销售额同比增长超过"."""

from collections.abc import Callable
from dataclasses import dataclass

from metrics.query import Aspect
from metrics.reading.spans import Sentence, Span, any_is

_ASPECTS = ("growth", "share", "absolute")
_ON_THE_WAY = (*_ASPECTS, "compare", "period", "sort", "daily_average", "average", "variant", "caliber")


@dataclass(frozen=True, slots=True)
class Subject:
    measure: Span | None = None
    on: Aspect = "value"
    falling: bool = False  # of a drop, so that "largest" and "over" turn around

    def __bool__(self) -> bool:
        return self.measure is not None or self.on != "value"


def subject_of(sentence: Sentence, span: Span) -> Subject:
    left, right = _scan(sentence, span, sentence.before), _scan(sentence, span, sentence.after)
    if span.is_a("bounds"):
        # "stores in 2025 with over 100 orders": only what touches the bound on its left comes first.
        return left if left and (not right or not sentence.before(span).is_a("period")) else right
    for by in sentence.spans:
        if by.is_a("by", "sort") and by is not span and (named := _scan(sentence, by, sentence.after)):
            return named
    return left if left and (not right or not sentence.leading(span)) else right


def ranked_measures(sentence: Sentence) -> set[Span]:
    """The measures that a ranking or a bound is about."""
    subjects = (subject_of(sentence, span) for span in sentence.find("rank", "sort", "direction", "bounds"))
    return {subject.measure for subject in subjects if subject.measure}


def _scan(sentence: Sentence, origin: Span, step: Callable[[Span], Span]) -> Subject:
    words, span = [], step(origin)
    while span.is_a(*_ON_THE_WAY) and not span.is_a("measure"):
        words.append(span)
        span = step(span)
    measure = span if span.is_a("measure") else None
    if measure and measure.start > origin.start:
        # "By revenue growth" is about growth. "By revenue with growth" and "by revenue YoY" are not.
        following = sentence.after(measure, past=("compare",))
        if following.is_a(*_ASPECTS) and not sentence.trailing(measure):
            words.append(following)
    return Subject(measure, _aspect(words), any(word.senses.get("growth") == "fall" for word in words))


def _aspect(words: list[Span]) -> Aspect:
    if any_is(words, "share"):
        return "share"
    if any_is(words, "absolute"):
        return "change"
    return "growth" if any_is(words, "growth", "compare") else "value"
