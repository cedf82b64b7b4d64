"""Read one question. Where a word has rival meanings, each is tried, and the asker settles any real doubt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.reading.composing import compose
from metrics.reading.context import ReadingContext
from metrics.reading.continuity import ways_to_continue
from metrics.reading.cover import cover
from metrics.reading.echoes import drop_echoes
from metrics.reading.outcomes import METRIC, Alternative, Ambiguity, Reading, Request, Talk, Unread
from metrics.reading.rules import apply_rules
from metrics.reading.spans import NAMES, PARTS, Sentence, Span
from metrics.reading.talk import read_talk, refuse_out_of_scope
from metrics.reading.why import read_why
from metrics.wording import describe_request

LONGEST_QUESTION = 2000
_MOST_PHRASES = 120  # content spans; what has more is not one request
_MOST_RIVALS = 4  # words with rival meanings; each can double the work
_MOST_DOUBTS = 2  # followed up within one rival reading
_RIVAL_NAMES = (("measure",), ("dimension",), ("value", "term", "own"))
_MEANINGLESS = {"unknown", "role"}  # once the rules have found no use for it
_GRAMMAR = ("glue", "not", "remove", "inside", "value", "term")  # where these are in doubt, no definition would help
# The rules tell these from names by their place.
_NO_RIVALS = {"amount", "area", "counter", "end", "level", "measured", "name", "time"}


def read(question: str, context: ReadingContext) -> Reading:
    """Raises `Refusal` for a question that is understood but cannot be served."""
    check_length(question)
    text, spans = cover(question, context)
    if len(spans) > 2 * _MOST_PHRASES or _heeded(spans) > _MOST_PHRASES:
        raise refuse(Code.TOO_LARGE, _("The question has too many parts."), _("Ask one thing at a time."))
    why = read_why(question, text, context)
    try:
        if why:
            return replace(_settle_or_ask(text, spans := why.spans, context), why=why.movement)
        return read_talk(Sentence(text, spans), context) or _settle_or_ask(text, spans, context)
    except Ambiguity as ambiguity:
        refuse_out_of_scope(Sentence(text, spans), context)
        return ambiguity
    except Unread as unread:
        refuse_out_of_scope(Sentence(text, spans), context, unread.places)
        if context.last and any(s.is_a("the_answer") and unread.places == ((s.start, s.end),) for s in spans[:2]):
            return Talk("unclear")  # "is that only A?"
        named = tuple(measure for span in spans for measure in span.senses.get("measure", ()))
        dimensions = frozenset(name for span in spans for name in span.senses.get("dimension", ()))
        measures = named or (context.last.measures if context.last else ())
        return replace(unread, measures=measures, dimensions=dimensions, asks_why=why is not None)


def check_length(question: str) -> None:
    if len(question) > LONGEST_QUESTION:
        message = _("The question is longer than {limit:,} characters.").format(limit=LONGEST_QUESTION)
        raise refuse(Code.TOO_LARGE, message, _("Ask one thing at a time."))


def _settle_or_ask(text: str, spans: list[Span], context: ReadingContext) -> Request:
    """Asking back is pointless if words would be left unread whatever the answer."""
    try:
        return _settle(text, spans, context)
    except Ambiguity as doubt:
        if doubt.topic == METRIC:
            raise
        failures = [_left_unread(text, spans, decided) for decided in _decided(context, doubt)]
        if failures and failures[0] and all(failures):
            raise failures[0] from None
        raise


def _left_unread(text: str, spans: list[Span], context: ReadingContext) -> Unread | None:
    try:
        with suppress(Ambiguity, Refusal):
            _settle(text, spans, context)
    except Unread as unread:
        return unread
    return None


def _settle(text: str, spans: list[Span], context: ReadingContext) -> Request:
    served: dict[tuple[Span, ...], list[Request]] = {}
    failures: dict[tuple[Span, ...], Ambiguity | Refusal | Unread] = {}
    for reading in _readings(text, spans):
        try:
            served[reading] = _requests(Sentence(text, reading), context)
        except (Ambiguity, Refusal, Unread) as failure:
            failures[reading] = failure
    if not served:
        raise min(failures.values(), key=lambda failure: [Ambiguity, Refusal, Unread].index(type(failure)))
    requests = [request for found in served.values() for request in found]
    for reading, outcome in failures.items():
        if isinstance(outcome, Refusal) and _heeded(reading) > max(map(_heeded, served)):
            raise outcome  # that a value cannot be applied does not make it a word to pass over
        if isinstance(outcome, Ambiguity):
            requests += _however_decided(text, reading, context, _MOST_DOUBTS)
    return _one_of(requests, context)


def _heeded(spans: Sequence[Span]) -> int:
    return sum(not span.is_transparent for span in spans)


def _however_decided(text: str, reading: tuple[Span, ...], context: ReadingContext, doubts: int) -> list[Request]:
    """What a reading could come to. Needing a decision does not make it less likely than a reading that needs none."""
    try:
        return _requests(Sentence(text, reading), context)
    except (Refusal, Unread):
        return []
    except Ambiguity as doubt:
        if not doubts or doubt.topic == METRIC:
            return []
        return [
            found for each in _decided(context, doubt) for found in _however_decided(text, reading, each, doubts - 1)
        ]


def _decided(context: ReadingContext, doubt: Ambiguity) -> Iterator[ReadingContext]:
    for option in doubt.alternatives:
        yield replace(context, decisions={**context.decisions, doubt.topic: option.decision})


def _one_of(requests: list[Request], context: ReadingContext) -> Request:
    if all(request.query == requests[0].query for request in requests[1:]):
        return requests[0]
    requests = list({request.query.model_dump_json(): request for request in requests}.values())
    alternatives = [
        Alternative(label=describe_request(request.query, context.definitions), decision=str(index))
        for index, request in enumerate(requests)
    ]
    return requests[int(context.decide("reading", _("Which of these do you mean?"), alternatives))]


def _requests(sentence: Sentence, context: ReadingContext) -> list[Request]:
    said = list(sentence.spans)
    apply_rules(sentence, context)
    drop_echoes(sentence, context.lexicon)
    if unknown := [span for span in sentence.spans if span.senses.keys() <= _MEANINGLESS]:
        raise _unknown(sentence.text, unknown, said)
    cues = frozenset(kind for span in (*said, *sentence.find("refers", "instead")) for kind in span.senses)
    meanings = tuple(span["meaning"] for span in said if span.is_a("meaning"))
    return [
        replace(compose(Sentence(sentence.text, sentence.spans), context, cues, follows), meanings=meanings)
        for follows in ways_to_continue(sentence, said, context)
    ]


def _readings(text: str, spans: list[Span]) -> Iterator[tuple[Span, ...]]:
    choices = [_rivals(span) for span in spans]
    contested = [span for span, rivals in zip(spans, choices, strict=True) if len(rivals) > 1]
    if len(contested) > _MOST_RIVALS:
        raise Unread(tuple((span.start, span.end) for span in contested), text)
    return product(*choices)


def _rivals(span: Span) -> list[Span]:
    """A word that is both a name and something else, such as a plan called "Monthly", is read both ways."""
    if len(span.senses) == 1:
        return [span]
    names = [{kind: span[kind] for kind in kinds if span.is_a(kind)} for kinds in _RIVAL_NAMES]
    parts = {kind: span[kind] for kind in PARTS if span.is_a(kind)}
    rest = {kind: sense for kind, sense in span.senses.items() if kind not in PARTS | NAMES}
    rivals = [name if "value" in name else name | parts for name in names if name]
    if rivals and rest.keys() - _NO_RIVALS:
        rivals.append(rest | parts)
    return [Span(span.start, span.end, senses) for senses in rivals] if len(rivals) > 1 else [span]


def _unknown(text: str, unknown: list[Span], spans: list[Span]) -> Unread:
    """Known words beside an unknown one may be part of it: a new store's name can hold a known city."""
    stretches: list[tuple[int, int]] = []
    for span in unknown:
        left = [other.start for other in spans if other.end <= span.start][-3:]
        right = [other.end for other in spans if other.start >= span.end][:3]
        stretches += product([span.start, *reversed(left)], [span.end, *right])
    places = tuple((span.start, span.end) for span in unknown)
    names = tuple((span.start, span.end) for span in spans if span.is_a(*NAMES, "period"))
    said = [span for span in spans if any(start < span.end and span.start < end for start, end in places)]
    if all(span.is_a(*_GRAMMAR) for span in said):
        return Unread(places, text)
    return Unread(places, text, unknown=True, stretches=tuple(dict.fromkeys(stretches)), names=names)
