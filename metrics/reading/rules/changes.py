"""Words of size that, beside a comparison, only ask for the comparison."""

from metrics.reading.rules.patterns import Match, Senses, rule
from metrics.reading.spans import Sentence, Span, any_is


@rule("outdoes .period")
def against_a_period(match: Match) -> list[Span] | None:
    """is it higher than last year"""
    versus = match["outdoes"].meaning(versus="", against="")
    return [versus, match["period"]] if _only_asks_whether(match.sentence) else None


@rule("comparative")
def whether_higher(match: Match) -> Senses | None:
    """比去年高吗"""
    sentence = match.sentence
    is_last = sentence.ends_clause(match["comparative"]) and not match["comparative"].is_a("versus")
    return {"filler": ""} if is_last and sentence.find("versus") and _only_asks_whether(sentence) else None


@rule("change:growth|compare pause? which? percent")
def grew_by_percent(match: Match) -> Senses | None:
    """增长了百分之多少, but not "growth, percent of total" in a list."""
    if any_is(match.sentence.trailing(match["percent"])[:1], "of"):
        return None
    return {kind: sense for kind, sense in match["change"].senses.items() if kind != "absolute"}


@rule("by .which .percent")
def by_what_percent(match: Match) -> Senses | None:
    return {"filler": ""} if match.sentence.find("growth") else None


@rule("verb:contributes")
def contributed(match: Match) -> Senses | None:
    """贡献了多少收入; how much revenue did A contribute. Not 收入贡献了多少, or "how much of revenue"."""
    sentence, verb = match.sentence, match["verb"]
    asks_amount = any(sentence.touching(span, -1).is_a("asks", "many") for span in sentence.find("measure"))
    has_whole = sentence.find("share", "growth", "compare", "total", "all") != [verb]
    is_part = has_whole or sentence.touching(verb, 1).is_a("towards") or sentence.find("rank", "inside", "of")
    is_verb = sentence.touching(verb, 1).is_a("completed") or sentence.words(verb).isascii()
    return {"filler": "event"} if asks_amount and is_verb and not is_part and not sentence.find("group") else None


def _only_asks_whether(sentence: Sentence) -> bool:
    """Both figures answer that. They do not answer which groups are higher."""
    picks = sentence.find("dimension", "which", "which_many") or any(
        span["group"].how != "each" for span in sentence.find("group")
    )
    return not picks and (sentence.spans[0].is_a("auxiliary") or any_is(sentence.spans, "whether"))


RULES = (against_a_period, whether_higher, grew_by_percent, by_what_percent, contributed)
