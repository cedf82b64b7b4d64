"""Numbers as conditions: "over 100", "between 5 and 10 minutes", "20% or more"."""

from metrics.reading.phrases import Amount, Bound
from metrics.reading.rules.patterns import Match, Senses, rule
from metrics.reading.spans import Span


def _amount(match: Match, name: str, *units: str) -> Amount:
    number = match[name]["number"]
    unit = next((match[u]["measured"] for u in units if u in match), "")
    return Amount(number.value, number.is_percent, unit)


def _bounds(match: Match, *bounds: Bound) -> list[Span] | None:
    spans = list(match.spans.values())
    if any(span["number"].is_ordinal for span in spans if span.is_a("number")):
        return None
    # In "more than 15 units sold" and "over 10 hours" the seeming unit can be the metric itself.
    kept = [spans.pop()] if spans[-1].is_a("measure") else []
    return [Span(spans[0].start, spans[-1].end, {"bounds": bounds}), *kept]


@rule(
    "between? .sign:measured? .low:number .unit:measured? joint:to|and .sign2:measured? .high:number .unit2:measured? .tail:between?"
)
def between(match: Match) -> list[Span] | None:
    if not (match["joint"].is_a("to") or "between" in match or "tail" in match):
        return None
    low, high = (_amount(match, name, "sign", "unit", "sign2", "unit2") for name in ("low", "high"))
    # "5 to 10k" and "5 to 10%" leave the first number's scale to be guessed.
    said = [match.sentence.words(match[name]) for name in ("low", "high")]
    if low.value >= high.value or (said[0][-1].isdigit() and not said[1][-1].isdigit() and low.value):
        return None
    return _bounds(match, Bound("gte", low), Bound("lte", high))


@rule("bound sign:measured? number .unit:measured? .tail:bound_after?")
def leading(match: Match) -> list[Span] | None:
    return _bounds(match, Bound(match["bound"]["bound"], _amount(match, "number", "sign", "unit")))


@rule("sign:measured? .number .unit:measured? tail:bound_after")
def trailing(match: Match) -> list[Span] | None:
    return _bounds(match, Bound(match["tail"]["bound_after"], _amount(match, "number", "sign", "unit")))


@rule("left:bounds and? right:bounds")
def both_sides(match: Match) -> Senses | None:
    if match.sentence.after(match["right"]).is_a("measure") and "and" in match:
        return None
    return {"bounds": (*match["left"]["bounds"], *match["right"]["bounds"])}


@rule("dimension number .unit:measured?")
def exactly(match: Match) -> list[Span] | None:
    """rating of 5"""
    dimensions = [match.context.definitions.dimension[name] for name in match["dimension"]["dimension"]]
    if any(dimension.type != "number" for dimension in dimensions) or match["number"]["number"].is_ordinal:
        return None
    end = match["unit" if "unit" in match else "number"].end
    bound = Bound("eq", _amount(match, "number", "unit"))
    return [match["dimension"], Span(match["number"].start, end, {"bounds": (bound,)})]


RULES = (between, leading, trailing, both_sides, exactly)
