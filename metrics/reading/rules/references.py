"""Words that point back at the last request: "that city", "in the same month", 当天."""

from metrics.periods.calendar import Grain
from metrics.reading.rules.patterns import Match, Senses, rule
from metrics.reading.spans import Span, any_is

_REFERS = {"refers": ""}
_SETS_APART = ("versus", "extreme", "judged")


@rule("word:same_period")
def same_period(match: Match) -> Senses | None:
    word, last = match["word"], match.context.last
    period = last.period if last else None
    said = (span["period"].period for span in match.sentence.find("period") if span is not word)
    if period and any(each and each.unit is Grain.YEAR for each in said) and not match.sentence.find(*_SETS_APART):
        return {"unknown": ""}  # "the same month in 2024" is not all of that year
    if period is None or match.sentence.touching(word, -1).is_a("possessive", "period"):
        return None  # 最高的那天
    if word["same_period"] == "any" and match.sentence.find("versus"):
        return None  # 同期对比 is with an earlier one
    return _REFERS if word["same_period"] == "any" or (period.unit, period.units) == (word["same_period"], 1) else None


@rule("points .counter? .dimension")
def same_value(match: Match) -> Senses | None:
    last, named = match.context.last, set(match["dimension"]["dimension"])
    if last is None or match.sentence.after(match["dimension"]).is_a("value", "term", "code"):
        return None
    filtered = {condition.dimension for condition in last.filters if condition.op == "in"} - set(last.group_by)
    picked = last.group_by if last.ranking and last.ranking.limit == 1 else ()
    return None if named.isdisjoint({*filtered, *picked}) else _REFERS


@rule("of .word:the_answer|that_is")
def part_of_it(match: Match) -> list[Span] | None:
    """how much of that was A. "The last 3 days of it" would have to be counted inside the last period."""
    sentence, of, word = match.sentence, match["of"], match["word"]
    if not match.context.last or any_is(sentence.earlier(of), "measure") or not sentence.words(word).isascii():
        return None
    if sentence.touching(of, -1).is_a("period"):
        return [Span(of.start, word.end, {"unknown": ""})]
    return [of, word.meaning(**{**word.senses, **_REFERS, "among": ""})]


RULES = (same_period, same_value, part_of_it)
