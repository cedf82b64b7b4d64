"""Words that only say the metric again: "how many bookings were booked", 销售额卖了多少, "fees, in dollars"."""

from metrics.definitions import Metric
from metrics.reading.atoms import key_of
from metrics.reading.lexicon import Lexicon
from metrics.reading.spans import Sentence, Span
from metrics.reading.units import is_currency, units_in
from metrics.reading.vocabulary import vocabulary

_UNCLAIMED = {"unknown", "role", "amount", "measured", "noun", "variant"}


def drop_echoes(sentence: Sentence, lexicon: Lexicon) -> None:
    """With several metrics, a word must echo them all."""
    named = sentence.find("measure")
    metrics = [lexicon.definitions.metric[measure.metric] for span in named for measure in span["measure"]]
    said = {stem for span in named for stem in _stems(sentence.words(span))}
    for span in sentence.find("unknown", "role", "amount", "measured") if metrics else ():
        is_free = span.senses.keys() <= _UNCLAIMED and not _describes_next(sentence, span)
        is_free = is_free and not _is_qualified(sentence, span)
        if is_free and all(_echoes(sentence, span, metric, said) for metric in metrics):
            sentence.replace(span, filler="")


def _describes_next(sentence: Sentence, span: Span) -> bool:
    """In "new members of new clubs", the second "new" is about the clubs."""
    following = sentence.after(span)
    return (
        following.is_a("group", "noun", "counted", "unknown")
        and not following.is_a("measure")
        and len(sentence.trailing(span)) == 0
    )


def _is_qualified(sentence: Sentence, span: Span) -> bool:
    """Neither "buyers who bought again" nor "orders to ship" says only the metric."""
    before, after = sentence.touching(span, -1), sentence.touching(span, 1)
    is_hedged = before.is_filler("modal") or before.is_filler("manner") or before.is_a("infinitive")
    return span.is_a("unknown") and not after.is_a("measure") and (is_hedged or after.is_filler("manner"))


def _echoes(sentence: Sentence, span: Span, metric: Metric, said: set[str]) -> bool:
    if span.is_a("amount"):
        return is_currency(metric.unit)
    if span.is_a("measured"):
        return span["measured"] in units_in(metric.unit)
    own = {stem for name in metric.names for stem in _stems(name)}
    words = _stems(sentence.words(span))
    if sentence.after(span).is_a("measure") and not sentence.trailing(span) and not words.isdisjoint(said):
        return False  # "refund refund rate" is something else
    return words <= own


def _stems(text: str) -> set[str]:
    return set(map(vocabulary().stem, key_of(text).split(" ")))
