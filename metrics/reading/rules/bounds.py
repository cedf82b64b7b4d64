"""Numbers as conditions: "over 100", "between 5 and 10 minutes", "20% or more"."""

from metrics.reading.atoms import key_of
from metrics.reading.phrases import Amount, Bound, Limit
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.spans import Span, any_is
from metrics.reading.units import own_units
from metrics.reading.vocabulary import vocabulary


def _amount(match: Match, name: str) -> Amount:
    number = match[name]["number"]
    units = (s.senses.get("measured", "piece") for s in match.spans.values() if s.is_a("measured", "counter"))
    return Amount(number.value, number.is_percent, next(units, ""))


def _bounds(match: Match, *bounds: Bound) -> list[Span] | None:
    spans = list(match.spans.values())
    if any(span["number"].is_ordinal for span in spans if span.is_a("number")):
        return None
    # In "over 10 hours" the seeming unit can be the metric itself.
    kept = [spans.pop()] if spans[-1].is_a("measure") else []
    return [Span(spans[0].start, spans[-1].end, {"bounds": bounds}), *kept]


@rule("number .word:unknown|role|dimension")
def own_unit(match: Match) -> list[Span] | None:
    """功率超过50瓦, where another name of that dimension is 瓦数"""
    word, dimensions = match["word"], match.context.definitions.dimension
    unit = vocabulary().singular(key_of(match.sentence.words(word)))
    named = (name for span in match.sentence.earlier(word) for name in span.senses.get("dimension", ()))
    if word.is_a("measured") or not any(unit in own_units(dimensions[name]) for name in named):
        return None
    return [match["number"], word.meaning(measured=unit)]


@rule(
    "between? .a:measured? .low:number .b:measured? joint:to|and .c:measured? .high:number .d:measured? .tail:between?"
)
def between(match: Match) -> list[Span] | None:
    if not (match["joint"].is_a("to") or "between" in match or "tail" in match):
        return None
    if match["low"].is_a("period") and match.sentence.before(match["low"]).is_a("replace"):
        return None  # "switch from 2024 to 2025"
    low, high = _amount(match, "low"), _amount(match, "high")
    # "5 to 10k" and "5 to 10%" leave the first number's scale to be guessed.
    low_is_bare, high_is_bare = (match.sentence.words(match[name])[-1].isdigit() for name in ("low", "high"))
    if low.value >= high.value or (low_is_bare and not high_is_bare and 0 < low.value < high.value / 100):
        return None
    return _bounds(match, Bound("gte", low), Bound("lte", high))


@rule("bound sign:measured? number .unit:measured|counter? .bound_after?")
def leading(match: Match) -> list[Span] | None:
    return _bounds(match, Bound(match["bound"]["bound"], _amount(match, "number")))


@rule("sign:measured? .number .unit:measured|counter? bound_after")
def trailing(match: Match) -> list[Span] | None:
    return _bounds(match, Bound(match["bound_after"]["bound_after"], _amount(match, "number")))


@rule("left:bounds and? right:bounds")
def both_sides(match: Match) -> Senses | None:
    if "and" in match and match.sentence.after(match["right"]).is_a("measure"):
        return None
    return {"bounds": (*match["left"]["bounds"], *match["right"]["bounds"])}


def _on_rows(match: Match) -> Senses | None:
    """area over 100; rating of 5"""
    word = match["word"]
    names = word["dimension"] if word.is_a("dimension") else word["role"]
    if word.is_a("measure") or any(match.context.definitions.dimension[name].type != "number" for name in names):
        return None
    if "number" in match and match["number"]["number"].is_ordinal:
        return None
    if "bounds" in match and match.sentence.before(match["bounds"]).is_a("measure", "growth", "share"):
        return None
    bounds = match["bounds"]["bounds"] if "bounds" in match else _bare_bounds(match)
    return {"condition": Limit(names, match.sentence.words(word), bounds)} if bounds else None


def _bare_bounds(match: Match) -> tuple[Bound, ...]:
    """A number is the exact value only if no small word says otherwise, as in "from 30", "about 30" or "30 up"."""
    sentence = match.sentence
    between = sentence.between(match["word"], match["number"])
    following = sentence.touching([*match.spans.values()][-1], 1)
    if following.is_a("up", "shifts") or not all(span.is_a("exactly", "within") for span in between):
        return ()
    is_a_limit = any_is(between, "within") or (following.is_a("within") and following.is_a("inside"))
    return (Bound("lte" if is_a_limit else "eq", _amount(match, "number")),)


@rule("bounds")
def of_age(match: Match) -> Senses | None:
    """60岁以上 needs no name beside it."""
    span, names = match["bounds"], match.context.lexicon.sized_in("age")
    is_number = all(match.context.definitions.dimension[name].type == "number" for name in names)
    if len(names) != 1 or not is_number or any(bound.amount.unit != "age" for bound in span["bounds"]):
        return None
    return {"condition": Limit(names, match.sentence.words(span), span["bounds"])}


RULES = (
    own_unit,
    between,
    leading,
    trailing,
    both_sides,
    Rule("word:dimension|role bounds", _on_rows),
    Rule("bounds word:dimension", _on_rows),
    Rule("word:dimension number .measured?", _on_rows),
    of_age,
)
