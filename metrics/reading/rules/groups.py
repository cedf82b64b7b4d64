"""Breakdowns and rankings: "by store", "which month", "the 3 highest"."""

from dataclasses import replace
from typing import Literal

from metrics.periods.calendar import Grain
from metrics.reading.atoms import key_of
from metrics.reading.phrases import Group, Rank
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary

_LONGEST_RANKING = 1000


def _group(match: Match, how: Literal["each", "which", "bare"], count: int | None = None) -> Senses:
    what = match["what"]
    key = key_of(match.sentence.words(what))
    plural = vocabulary().singular(key) != key or "which_many" in match
    if what.is_a("dimension"):
        return {"group": Group(how, what["dimension"], None, count, plural, what.is_a("head"))}
    return {"group": Group(how, grain=Grain(what["unit"]), count=count, plural=plural)}


def _count(span: Span) -> int | None:
    number = span["number"]
    whole = not number.is_percent and not number.is_ordinal and number.value == int(number.value)
    return int(number.value) if whole and 1 <= number.value <= _LONGEST_RANKING else None


@rule("top .number .counter?")
def top_n(match: Match) -> Senses | None:
    count = _count(match["number"])
    return {"rank": Rank(match["top"]["top"] == "most", count)} if count else None


@rule("word:top|extreme|judged")
def superlative(match: Match) -> Senses | None:
    word = match["word"]
    if word.is_a("judged"):
        return {"rank": Rank(None, superlative=True, best=word["judged"] == "most")}
    if word.is_a("extreme"):
        return {"rank": Rank(word["extreme"] == "most", superlative=True, of_pace=word.is_a("pace"))}
    # Without a number, a lone character such as 后 is more likely to mean something else.
    return {"rank": Rank(word["top"] == "most", superlative=True)} if word.end - word.start > 1 else None


def _counted_rank(match: Match) -> Senses | None:
    rank, count = match["rank"]["rank"], _count(match["number"])
    return {"rank": replace(rank, count=count)} if count and rank.count is None else None


@rule("lead:by|each|split each? .counter? what:dimension|unit .name?")
def each_of(match: Match) -> Senses:
    return _group(match, "each")


@rule("lead:by|each|split? periodic")
def periodic(match: Match) -> Senses | None:
    if match["periodic"].is_a("unit") and "lead" not in match:
        return None  # also a plain unit, as in "the highest 季度"; `remaining` decides
    return {"group": Group("each", grain=Grain(match["periodic"]["periodic"]))}


@rule("group joint:and|pause .counter? what:dimension|unit")
def further_group(match: Match) -> list[Span] | None:
    """by store and channel"""
    what = match["what"]
    if match["group"]["group"].how != "each" or match.sentence.after(what).is_a(
        "value", "code", "bound", "not", "rank"
    ):
        return None
    if match["joint"].is_a("pause") and match.sentence.before(what) is not match["joint"]:
        return None
    return [match["group"], Span(what.start, what.end, _group(match, "each"))]


@rule("group .what:dimension")
def adjoining_group(match: Match) -> list[Span] | None:
    """按门店渠道拆分"""
    what = match["what"]
    if match["group"]["group"].how != "each" or not match.sentence.after(what).is_a("split", "edge"):
        return None
    return [match["group"], Span(what.start, what.end, _group(match, "each"))]


def _which(match: Match) -> Senses | None:
    count = _count(match["number"]) if "number" in match else None
    return None if "number" in match and not count else _group(match, "which", count)


@rule("number .counter? .what:dimension|unit")
def so_many_of(match: Match) -> Senses | None:
    """the 3 stores with the most"""
    count = _count(match["number"])
    return _group(match, "which", count) if count and match.sentence.find("rank") else None


@rule("what:dimension|unit .name?")
def remaining(match: Match) -> Senses | None:
    what = match["what"]
    if what.is_a("periodic") and not match.sentence.find("rank"):
        return {"group": Group("each", grain=Grain(what["periodic"]))}
    return _group(match, "bare")


@rule("lead:many .counter")
def how_many(match: Match) -> Senses:
    return (
        {"how_many": "", "many": ""}
        if match.sentence.after(match["counter"]).is_a("counted", "measure")
        else {"how_many": ""}
    )


@rule("lead:many selection? counted")
def counted_after(match: Match) -> list[Span] | None:
    """how many gold members"""
    span = match["counted"]
    measure = Span(span.start, span.end, {"measure": span.senses.get("measure", span["counted"])})
    return [match["selection"], measure] if "selection" in match else [measure]


@rule("counted .tail:many|how_many")
def counted_before(match: Match) -> Senses | None:
    """订单有多少"""
    span = match["counted"]
    if match.sentence.after(match["tail"]).is_a("counted", "measure"):
        return None
    return {"measure": span.senses.get("measure", span["counted"])}


@rule("rank .counted")
def most_counted(match: Match) -> list[Span] | None:
    """which store has the most members"""
    span = match["counted"]
    if match.sentence.find("measure") or match["rank"]["rank"].count or span.is_a("measure"):
        return None
    return [match["rank"], Span(span.start, span.end, {"measure": span["counted"]})]


INTRODUCED = (
    top_n,
    superlative,
    each_of,
    periodic,
    further_group,
    adjoining_group,
    Rule("which .number? .counter? .what:dimension|unit .name?", _which),
    Rule("which_many .counter? .what:dimension|unit .name?", _which),
)
REMAINING = (
    how_many,
    counted_after,
    counted_before,
    most_counted,
    so_many_of,
    Rule("rank number .counter?", _counted_rank),
    Rule("number .counter? rank", _counted_rank),
    remaining,
)
