"""Words that set one thing with another. Where the question names only one, the other is in the last answer."""

from metrics.reading.spans import EDGE, NAMES, Span, any_is

_SORTS = (("measure", "counted"), ("value", "term", "own"), ("period",), ("dimension",))
_MEASURE, _VALUE, _PERIOD, _DIMENSION = range(len(_SORTS))
_COMPARES = ("versus", "compare", "growth", "comparative")


def settle_joining(spans: list[Span], has_last: bool) -> list[Span]:
    settled = list(spans)
    for index, word in enumerate(spans):
        if word.is_a("joins") and not word.is_a(*NAMES) and (kinds := _kinds(spans, index, has_last)):
            settled[index] = word.meaning(**dict.fromkeys(kinds, ""))
            if index and spans[0].is_a("verb") and not spans[0].is_a(*NAMES):
                settled[0] = spans[0].meaning(filler="")  # the "put" of "put visits alongside" qualifies nothing
    return settled


def _sorts(spans: list[Span]) -> list[int]:
    found = (next((sort for sort, kinds in enumerate(_SORTS) if span.is_a(*kinds)), None) for span in spans)
    return [sort for sort in found if sort is not None]


def _kinds(spans: list[Span], index: int, has_last: bool) -> list[str]:
    """What the word comes to, or nothing where it stays as it is."""
    word, left, right = spans[index], _sorts(spans[:index]), _sorts(spans[index + 1 :])
    match word["joins"]:
        case "with" if has_last and not left and not any_is(spans, "about"):
            return _leading(spans, index)
        case "together" if has_last and len(left + right) == 1:
            is_whole = any_is(spans, "term", "period", "dimension") and not spans[0].is_a("joins")  # "Q1 together"
            if left + right == [_VALUE] and word.is_a("summed") and not is_whole:
                return ["also", "total"]
            return [] if is_whole else _side_by_side(left + right, has_last, is_mutual=True)
        case "another":  # 再来个 adds a metric, and before anything else only says "next"
            return ["also"] if set(right) == {_MEASURE} else ["so"]
        case "beside" if left and right:
            if right[0] not in left:
                return ["unknown"]
            return ["and", "apart"] if right[0] in (_VALUE, _PERIOD) else ["and"]
        case "beside" | "abreast" if any_is(spans, *_COMPARES):
            return ["filler"]
        case "beside" | "abreast":
            return _side_by_side(left + right, has_last, is_mutual=word["joins"] == "abreast")
    return []


def _leading(spans: list[Span], index: int) -> list[str]:
    """along with visits; 和西安差多少. Not 和3月比, nor the arithmetic of 和预约数加起来."""
    named = _sorts([next((span for span in spans[index + 1 :] if not span.is_a("article")), EDGE)])
    compares = any(span.is_a(*_COMPARES) and not (span.is_a("gap") and named == [_VALUE]) for span in spans)
    if compares or named in ([], [_DIMENSION]):
        return []
    if named == [_MEASURE] and any_is(spans, "summed", "share"):
        return ["unknown"]
    return [*spans[index].senses, "also", *(["apart"] if named == [_PERIOD] and not any_is(spans, "summed") else [])]


def _side_by_side(named: list[int], has_last: bool, *, is_mutual: bool) -> list[str]:
    """The wording "A and B side by side" is complete. "A and B alongside" lacks the other side."""
    listed = {sort for sort in named if named.count(sort) > 1}
    if has_last and named and not (is_mutual and (listed or _DIMENSION in named)):
        return ["also", "apart"] if {_VALUE, _PERIOD} & set(named) else ["also"]
    return ["apart"] if not named or {_VALUE, _PERIOD} & listed else ["filler"]
