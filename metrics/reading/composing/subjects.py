"""What a ranking or a bound is about: "highest revenue", "by growth in orders", "销售额同比增长超过"."""

from collections.abc import Callable
from dataclasses import dataclass

from metrics.query import Aspect
from metrics.reading.spans import Sentence, Span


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
        return left or right
    for by in sentence.spans:
        if by.is_a("by", "sort") and by is not span and (named := _scan(sentence, by, sentence.after)):
            return named
    return left if left and (not right or not sentence.leading_to(span)) else right


def attached(sentence: Sentence, *kinds: str) -> set[Span]:
    """The measures that spans of these kinds are about."""
    subjects = (subject_of(sentence, span) for span in sentence.spans if span.is_a(*kinds))
    return {subject.measure for subject in subjects if subject.measure}


def _scan(sentence: Sentence, origin: Span, step: Callable[[Span], Span]) -> Subject:
    words, span = [], step(origin)
    while span.is_a(
        "growth", "compare", "share", "absolute", "period", "sort", "daily_average", "average", "variant", "caliber"
    ) and not span.is_a("measure"):
        words.append(span)
        span = step(span)
    measure = span if span.is_a("measure") else None
    # "by revenue growth" is about growth; "by revenue with growth" is not.
    while (
        measure
        and span.start > origin.start
        and not sentence.trailing(span)
        and (span := step(span)).is_a("growth", "compare", "share", "absolute")
    ):
        words += [span] * (not span.is_a("compare"))
    on: Aspect = "value"
    if any(word.is_a("share") for word in words):
        on = "share"
    elif any(word.is_a("absolute") for word in words):
        on = "change"
    elif any(word.is_a("growth", "compare") for word in words):
        on = "growth"
    return Subject(measure, on, any(word.senses.get("growth") == "fall" for word in words))
