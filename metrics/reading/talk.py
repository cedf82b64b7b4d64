"""Questions that ask for no figures: greetings, help, definitions, memory, and what AskData never does."""

from collections.abc import Callable, Sequence

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.query import Measure
from metrics.reading.context import ReadingContext
from metrics.reading.meanings import read_meaning
from metrics.reading.outcomes import Talk
from metrics.reading.spans import NAMES, Sentence, Span, any_is

# With nothing named, these still ask for something: 另一个呢, "how many?".
_ASKING = ("about", "asks", "joins", "list", "many", "only", "points", "refers", "seeks", "so", "the_answer", "whether")


def read_talk(sentence: Sentence, context: ReadingContext) -> Talk | None:
    content = [s for s in sentence.spans if s.is_a(*NAMES, "define") or not (s.is_transparent or s.is_a("pause", "so"))]
    kinds = sentence.kinds()

    def only(first: str, *others: str) -> bool:
        return first in kinds and all(span.is_a(first, *others) for span in content)

    if not content and not (context.last and "total" in kinds):
        words = [span for span in sentence.spans if not span.is_a("greeting", "yes")]
        return Talk("unclear" if any_is(words, *_ASKING) else "greeting")
    if only("help") or only("metrics", "which", "which_many", "all", "define"):
        return Talk("help")
    return _about_memory(sentence, context, only) or _about_definitions(sentence, context, only)


def refuse_out_of_scope(sentence: Sentence, context: ReadingContext, unread: Sequence[tuple[int, int]] = ()) -> None:
    """Give the real reason where an unread question is of a kind that AskData never serves."""
    if _words(sentence, "forecast") or _looks_ahead(sentence, context, unread):
        raise refuse(Code.UNANSWERABLE, _("I report what the data holds, and make no forecasts."))
    if any(not (context.last and word.is_a("instead", "remove")) for word in _words(sentence, "write")):
        raise refuse(Code.NOT_READ_ONLY, _("I only read data, and cannot change it."))


def _looks_ahead(sentence: Sentence, context: ReadingContext, unread: Sequence[tuple[int, int]]) -> bool:
    """本月收入能到多少. Not of a period that is over, nor 能退的有多少."""
    periods = filter(None, (span["period"].period for span in sentence.find("period")))
    return any(period.whole_end >= context.today for period in periods) and any(
        (word.start, word.end) in unread
        and not any_is(sentence.trailing(word), "possessive")
        and not sentence.after(word).is_a("unknown")
        for word in _words(sentence, "prospect")
    )


def _words(sentence: Sentence, kind: str) -> list[Span]:
    """A name that is spelt like one of the language's words is taken as the name."""
    return [span for span in sentence.find(kind) if not span.is_a(*NAMES)]


def _named_measures(sentence: Sentence) -> tuple[Measure, ...]:
    return tuple(measure for span in sentence.find("measure") for measure in span["measure"])


def _about_memory(sentence: Sentence, context: ReadingContext, only: Callable[..., bool]) -> Talk | None:
    if only("memory"):
        return Talk("memory")
    if only("remember", "caliber", "option", "instead"):
        return Talk("remember")
    if _words(sentence, "remember") and (meaning := read_meaning(sentence, context)):
        return Talk("remember", meaning=meaning)
    if not only("forget", "own", "measure", "caliber", "option"):
        return None
    measures, shown = _named_measures(sentence), context.last.measures if context.last else ()
    if len(shown) > 1 and not set(measures).isdisjoint(shown) and not sentence.find("meaning", "caliber"):
        return None  # "forget orders" drops a metric from the last request
    return Talk("forget", measures, meaning=next((span["meaning"] for span in sentence.find("meaning")), None))


def _about_definitions(sentence: Sentence, context: ReadingContext, only: Callable[..., bool]) -> Talk | None:
    terms = tuple(term for span in sentence.find("term") for term in span["term"])
    if only("define", "measure", "term", "how", "which", "and", "caliber", "metrics") and _asks_meaning(sentence):
        measures = _named_measures(sentence) or (context.last.measures if context.last and not terms else ())
        return Talk("define", measures, terms) if measures or terms else None
    # "What is X?" asks for a figure where X is a metric, and for a meaning where it is a term.
    is_bare = only("term") and sentence.spans[-1].is_a("term", "pause") and not sentence.find("filler", "many")
    return Talk("define", terms=terms) if is_bare and sentence.find("asks") and not context.last else None


def _asks_meaning(sentence: Sentence) -> bool:
    """Neither "calculated revenue" nor "use the gross revenue definition" does."""
    words = _words(sentence, "define")
    if all(word.is_a("average", "filler") for word in words):
        return bool(words) and any_is(sentence.spans, "how", "asks") and sentence.ends_clause(words[-1])
    names_a_caliber = any(measure.caliber for measure in _named_measures(sentence))
    return not (names_a_caliber and all(word.is_a("caliber") for word in words) and not sentence.find("asks", "which"))
