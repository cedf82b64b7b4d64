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
        case "with" if has_last and not left and not any_is(spans, "about", *_COMPARES):
            named = next((span for span in spans[index + 1 :] if not span.is_a("article")), EDGE)
            if _sorts([named]) == [_MEASURE]:
                return ["unknown"] if any_is(spans, "summed") else [*word.senses, "also"]
            return [*word.senses, "also"] if _sorts([named]) == [_VALUE] else []
        case "together":
            return ["also"] if has_last and left + right == [_MEASURE] else []
        case "beside" if left and right:
            if right[0] not in left:
                return ["unknown"]
            return ["and", "apart"] if right[0] in (_VALUE, _PERIOD) else ["and"]
        case "beside" | "abreast" if not any_is(spans, *_COMPARES):
            return _side_by_side(left + right, has_last, is_mutual=word["joins"] == "abreast")
    return []


def _side_by_side(named: list[int], has_last: bool, *, is_mutual: bool) -> list[str]:
    """The wording "A and B side by side" is complete. "A and B alongside" lacks the other side."""
    listed = {sort for sort in named if named.count(sort) > 1}
    if has_last and named and not (is_mutual and (listed or _DIMENSION in named)):
        return ["also", "apart"] if {_VALUE, _PERIOD} & set(named) else ["also"]
    return ["apart"] if not named or {_VALUE, _PERIOD} & listed else ["filler"]
