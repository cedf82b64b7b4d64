"""What the reader made of a question that it could not finish. A model's request or SQL is held against this."""

from collections.abc import Iterator
from dataclasses import dataclass

from metadata.problems import Refusal
from metrics.numerals import NumberSpan
from metrics.periods.spans import PeriodSpan
from metrics.query import Filter, Measure
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.echoes import drop_echoes
from metrics.reading.outcomes import Unread
from metrics.reading.phrases import Bound, Group, Limit, Rank
from metrics.reading.rules import apply_rules
from metrics.reading.spans import NAMES, PARTS, Sentence, Span

_UNPLACED = PARTS | {"unknown", "term"}  # with no other sense, these are left only where no rule had a use for them


@dataclass(frozen=True, slots=True)
class SaidMeasure:
    words: str
    meanings: tuple[Measure, ...]  # several where metrics share a name; `caliber` is set where the words name one


@dataclass(frozen=True, slots=True)
class SaidValue:
    """A stored value or a glossary term, with a filter for each dimension that it could belong to."""

    words: str
    meanings: tuple[Filter, ...]
    excluded: bool = False


@dataclass(frozen=True, slots=True)
class SaidDimension:
    words: str
    meanings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SaidPeriod:
    words: str
    reading: PeriodSpan  # `.period` has the dates


@dataclass(frozen=True, slots=True)
class Cue:
    """One of the language's own words, such as "top" or "excluding", by its kinds in `metrics/reading/words`."""

    words: str
    kinds: dict[str, str]


@dataclass(frozen=True, slots=True)
class Recognition:
    text: str  # the question, normalised; all `words` are stretches of it
    measures: tuple[SaidMeasure, ...] = ()
    values: tuple[SaidValue, ...] = ()
    dimensions: tuple[SaidDimension, ...] = ()
    periods: tuple[SaidPeriod, ...] = ()
    numbers: tuple[NumberSpan, ...] = ()
    cues: tuple[Cue, ...] = ()
    unread: tuple[str, ...] = ()  # unknown words, and known ones that no rule could place
    groups: tuple[Group, ...] = ()
    ranks: tuple[Rank, ...] = ()
    bounds: tuple[Bound, ...] = ()

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if not cue.kinds.keys().isdisjoint(kinds)]


def recognise(question: str, context: ReadingContext, unread: Unread | None = None) -> Recognition:
    """`unread` is what reading the question came to. An impossible date raises `Refusal`."""
    text, said = cover(question, context)
    sentence = Sentence(text, said)
    apply_rules(sentence, context)
    drop_echoes(sentence, context.lexicon)
    periods = tuple(SaidPeriod(sentence.words(span), span["period"]) for span in said if span.is_a("period"))
    for problem in filter(None, (period.reading.problem for period in periods)):
        raise Refusal(problem)
    measures = tuple(_measures(sentence))
    places = {(span.start, span.end) for span in sentence.left_over() if span.senses.keys() <= _UNPLACED}
    return Recognition(
        text,
        measures,
        tuple(_values(sentence)),
        tuple(SaidDimension(sentence.words(span), span["dimension"]) for span in said if span.is_a("dimension")),
        periods,
        tuple(span["number"] for span in said if span.is_a("number") and not span.is_a("period")),
        tuple(Cue(sentence.words(span), kinds) for span in said if (kinds := _kinds(span))),
        tuple(dict.fromkeys(text[start:end] for start, end in sorted(places.union(unread.places if unread else ())))),
        tuple(span["group"] for span in sentence.find("group")),
        tuple(span["rank"] for span in sentence.find("rank")),
        tuple(_bounds(sentence)),
    )


def _bounds(sentence: Sentence) -> Iterator[Bound]:
    for span in sentence.find("bounds"):
        yield from span["bounds"]
    for span in sentence.find("condition"):
        if isinstance(span["condition"], Limit):
            yield from span["condition"].bounds


def _measures(sentence: Sentence) -> Iterator[SaidMeasure]:
    """A word that sets one of a named metric's calibers apart, as in "finance revenue", goes with that metric."""
    for span in sentence.find("measure"):
        meanings = span["measure"]
        for word in sentence.find("variant"):
            named = tuple(each for each in word["variant"] if Measure(metric=each.metric) in meanings)
            if named and word.senses.keys() <= _UNPLACED:
                meanings = named
                sentence.use(word)
        yield SaidMeasure(sentence.words(span), meanings)


def _values(sentence: Sentence) -> Iterator[SaidValue]:
    for span in sentence.find("selection"):
        yield from (SaidValue(p.words, p.meanings, span["selection"].negated) for p in span["selection"].picks)
    for span in sentence.find("condition"):
        if isinstance(span["condition"], Filter):
            yield SaidValue(sentence.words(span), (span["condition"],))


def _kinds(span: Span) -> dict[str, str]:
    if span.is_a(*NAMES, "period", "unknown"):
        return {}
    return {kind: variant for kind, variant in span.senses.items() if isinstance(variant, str)}
