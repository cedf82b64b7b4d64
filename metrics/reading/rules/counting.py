"""What a metric counts names the metric after "how many": "how many visits", "订单有多少"."""

from collections.abc import Iterator

from metrics.query import Measure
from metrics.reading.atoms import key_of
from metrics.reading.lexicon import counts_rows
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary


def _as_measure(span: Span) -> Span:
    return span.meaning(measure=span.senses.get("measure", span["counted"]))


@rule("many .counter")
def how_many(match: Match) -> Senses | list[Span]:
    """多少个 asks for a count, where 多少 alone asks for any figure. In 多少单 the counter is also what is counted."""
    if match.sentence.find("counted", "measure") == [match["counter"]] and not match.context.last:
        return [_as_measure(match["counter"])]
    names_what = match.sentence.after(match["counter"], past=("selection",)).is_a("counted", "measure")
    return {"how_many": "", "many": ""} if names_what else {"how_many": ""}


@rule("many selection? counted")
def counted_after(match: Match) -> list[Span]:
    return [*([match["selection"]] if "selection" in match else []), _as_measure(match["counted"])]


@rule("counted .tail:many|how_many")
def counted_before(match: Match) -> list[Span] | None:
    if match.sentence.after(match["tail"]).is_a("counted", "measure"):
        return None
    counted = _as_measure(match["counted"])
    amounts = _amounts_of(match) if match["tail"].is_a("how_much") else ()
    return [counted.meaning(measure=(*counted["measure"], *amounts))]


def _amounts_of(match: Match) -> Iterator[Measure]:
    """The metrics that are named as the amount of the same thing: 退款金额 for 退款."""
    thing = key_of(match.sentence.words(match["counted"]))
    for amount in vocabulary().spellings("amount", ""):
        yield from match.context.lexicon.senses(f"{thing} {amount}").get("measure", ())


@rule("counted .details")
def counted_rows(match: Match) -> list[Span]:
    """order details"""
    return [_as_measure(match["counted"]), match["details"]]


def _counted_within(match: Match) -> list[Span] | None:
    """how many gold members, where "gold members" is the name of a value"""
    sentence, selection = match.sentence, match["selection"]
    atoms = key_of(sentence.words(selection)).split(" ")
    endings = (match.context.lexicon.senses(" ".join(atoms[start:])) for start in range(1, len(atoms)))
    counted = next((senses["counted"] for senses in endings if "counted" in senses), None)
    if counted is None or sentence.find("measure") or (match.context.last and sentence.find("about")):
        return None
    return sorted([selection, match["count"].meaning(measure=counted)], key=lambda span: span.start)


@rule("rank .counted")
def most_counted(match: Match) -> list[Span] | None:
    """which store has the most members"""
    if match.sentence.find("measure") or match["rank"]["rank"].count:
        return None
    return [match["rank"], _as_measure(match["counted"])]


@rule("word:list")
def listed_rows(match: Match) -> Senses | None:
    """A count does not answer "list yesterday's visits". It does answer "list visits by club"."""
    sentence, last = match.sentence, match.context.last
    things = sentence.find("measure", "counted")
    others = (span for span in sentence.left_over() if span not in things)
    if len(things) != 1 or not things[0].is_a("counted") or sentence.find("many", "total", "asks"):
        return None
    is_split = last and (last.group_by or last.grain) and not sentence.find("period")
    if is_split or match["word"].is_a("inverted", "adjective"):
        return None  # "are there visits"
    if not all(span.is_a("period", "selection", "condition") for span in others):
        return None
    metric = things[0]["counted"][0].metric
    if not all(map(counts_rows, match.context.reach.aggregates(metric))):
        return {"unknown": ""}  # the rows behind a distinct count are not the things that it counts
    sentence.replace(things[0], **_as_measure(things[0]).senses)
    return {"details": ""}


RULES = (
    how_many,
    counted_after,
    counted_before,
    counted_rows,
    most_counted,
    listed_rows,
    Rule("count:many selection", _counted_within),
    Rule("selection .count:many|how_many", _counted_within),
)
