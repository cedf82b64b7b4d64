"""Breakdowns: "by store", "monthly", "which 3 products"."""

from typing import Literal

from metrics.periods.calendar import Grain
from metrics.reading.atoms import key_of
from metrics.reading.phrases import Group
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.rules.ranks import count_of
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary


def _group(match: Match, how: Literal["each", "which", "bare"], count: int | None = None) -> Group:
    what = match["what"]
    key = key_of(match.sentence.words(what))
    plural = vocabulary().singular(key) != key or "which_many" in match
    if what.is_a("dimension"):
        return Group(how, what["dimension"], None, count, plural, what.is_a("head"))
    return Group(how, grain=Grain(what["unit"]), count=count, plural=plural)


@rule("word:unknown")
def short_name(match: Match) -> Senses | None:
    """各省; 收入最高的市. Not 省内 or 省了多少."""
    sentence, word, lexicon = match.sentence, match["word"], match.context.lexicon
    before = sentence.touching(word, -1)
    is_led = before.is_a("each", "by", "apart", "which", "which_many", "all", "counter") and not before.is_a("whole")
    is_last = before.is_a("possessive") and sentence.ends_clause(word)
    if not (is_led or is_last) or sentence.touching(word, 1).is_a("inside", "completed", "counter"):
        return None
    name = vocabulary().short_names.get(sentence.words(word))
    dimensions = (name and lexicon.senses(key_of(name)).get("dimension")) or lexicon.headed_by(sentence.words(word))
    return {"dimension": dimensions} if dimensions else None


@rule("each? .counter? .dimension .summed")
def added_up(match: Match) -> list[Span] | None:
    """Neither 各城市加起来 nor "cities combined" wants a row for each."""
    first, what = next(iter(match.spans.values())), match["dimension"]
    if "each" not in match and not (first is what and match.sentence.before(what).is_a("edge")):
        return None
    return [Span(first.start, what.start, {"all": ""}), what, match["summed"]]


@rule("what:dimension|unit|group .cross .other:dimension|unit")
def crossed(match: Match) -> list[Span]:
    """city × sport"""
    first = match["what"] if match["what"].is_a("group") else match["what"].meaning(group=_group(match, "each"))
    return [first, match["cross"].meaning(each=""), match["other"]]


@rule("pause .what:dimension .by .dimension")
def one_by_another(match: Match) -> list[Span] | None:
    """fees, city by sport"""
    sentence = match.sentence
    if not sentence.ends_clause(match["dimension"]) or sentence.find("rank", "sort", "which", "which_many"):
        return None
    return [match["pause"], match["what"].meaning(group=_group(match, "each")), match["by"], match["dimension"]]


@rule("lead:by|each|split each? .counter? what:dimension|unit .name?")
def each_of(match: Match) -> Senses | None:
    if match["lead"].is_a("by") and match.sentence.after(match["what"]).is_a("bound", "contains"):
        return None  # 按面积大于100: a condition
    return {"group": _group(match, "each")}


@rule("lead:by|each|split? periodic")
def periodic(match: Match) -> Senses | None:
    if match["periodic"].is_a("unit") and match.sentence.find("rank", "which"):
        return None  # also a plain unit, as in 最高的季度
    return {"group": Group("each", grain=Grain(match["periodic"]["periodic"]))}


@rule("group joint:and|pause? .counter? .what:dimension|unit")
def further(match: Match) -> list[Span] | None:
    """by store and channel; 按门店渠道拆分"""
    following = match.sentence.after(match["what"])
    if match["group"]["group"].how != "each" or following.is_a("value", "code", "bound", "not", "rank", "contains"):
        return None
    if "joint" not in match and not following.is_a("split", "edge"):
        return None
    return [match["group"], match["what"].meaning(group=_group(match, "each"))]


@rule("each_of period")
def each_unit_of(match: Match) -> list[Span] | None:
    """each of the last 3 months"""
    period = match["period"]["period"].period
    if not (period and period.unit and period.units > 1):
        return None
    return [match["each_of"].meaning(group=Group("each", grain=period.unit)), match["period"]]


@rule("what:dimension|unit .wise")
def wise(match: Match) -> Senses:
    """city-wise"""
    return {"group": _group(match, "each")}


def _which(match: Match) -> Senses | None:
    count = count_of(match["number"]) if "number" in match else None
    return None if "number" in match and not count else {"group": _group(match, "which", count)}


@rule("which_unit")
def which_unit(match: Match) -> Senses | None:
    """几月最高 asks which month, where 这几月 and 最高的几月 mean a few months."""
    sentence, word = match.sentence, match["which_unit"]
    means_a_few = any(span.end == word.start for span in sentence.find("demonstrative", "possessive", "top"))
    if means_a_few or not sentence.find("rank") or sentence.after(word).is_a("dimension"):
        return None
    return {"group": Group("which", grain=Grain(word["which_unit"]))}


@rule("number .counter? .what:dimension|unit")
def so_many(match: Match) -> Senses | None:
    """the 3 stores with the most"""
    if match.sentence.find("rank"):
        return _which(match)
    return match["what"].senses if _counts_them_all(match) else None


def _counts_them_all(match: Match) -> bool:
    """三个仓库 says no more than 仓库 where there are just three, and nothing narrows them."""
    context, names = match.context, match["what"].senses.get("dimension", ())
    is_narrowed = context.last and (context.last.leaves_groups_out or context.last.filters)
    if len(names) != 1 or is_narrowed or match.sentence.find("selection", "condition", "bounds"):
        return False
    values = context.lexicon.stored.get(names[0], ())
    return 1 < len(values) == count_of(match["number"]) and all(map(context.may_see, values))


@rule("what:dimension|unit .name?")
def bare(match: Match) -> Senses:
    return {"group": _group(match, "bare")}


# These come before values are bound to their dimensions' names, so that "by country" is never the start of a filter.
INTRODUCED = (
    short_name,
    added_up,
    one_by_another,
    each_of,
    crossed,
    each_of,
    each_unit_of,
    periodic,
    wise,
    which_unit,
    further,
    further,
    Rule("which .number? .counter? .what:dimension|unit .name?", _which),
    Rule("which_many .counter? .what:dimension|unit .name?", _which),
)
