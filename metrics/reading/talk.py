"""Questions that ask for no figures: greetings, help, definitions, and what AskData should remember."""

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.query import Measure
from metrics.reading.composing import filters_of
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.outcomes import Meaning, Talk, Unread
from metrics.reading.rules import apply_rules
from metrics.reading.spans import NAMES, Sentence, Span


def read_talk(sentence: Sentence, context: ReadingContext) -> Talk | None:
    content = [
        span
        for span in sentence.spans
        if span.is_a(*NAMES, "define") or not (span.is_transparent or span.is_a("pause", "so"))
    ]

    def only(*kinds: str) -> bool:
        return bool(sentence.find(kinds[0])) and all(span.is_a(*kinds) for span in content)

    if not content and not (context.last and sentence.find("total")):
        return Talk("greeting")
    if only("help") or only("metrics", "which", "which_many", "all", "define"):
        return Talk("help")
    if only("memory"):
        return Talk("memory")
    if only("remember", "caliber", "option", "instead"):
        return Talk("remember")
    if sentence.find("remember") and (meaning := _meaning(sentence, context)):
        return Talk("remember", meaning=meaning)
    measures = tuple(measure for span in sentence.find("measure") for measure in span["measure"])
    terms = tuple(term for span in sentence.find("term") for term in span["term"])
    if only("forget", "own", "measure", "caliber", "option") and (
        sentence.find("meaning", "caliber") or not _in_use(measures, context)
    ):
        return Talk("forget", measures, meaning=next((span["meaning"] for span in sentence.find("meaning")), None))
    if _asks_for_definition(sentence, context) and only(
        "define", "measure", "term", "how", "which", "and", "caliber", "metrics"
    ):
        return Talk("define", measures or (context.last.measures if context.last and not terms else ()), terms)
    if (
        only("term")
        and any(span.is_a("asks") and not span.is_a("many") for span in sentence.spans)
        and not context.last
        and sentence.spans[-1].is_a("term", "pause")
        and not sentence.find("filler")
    ):
        return Talk("define", terms=terms)
    return None


def _in_use(measures: tuple[Measure, ...], context: ReadingContext) -> bool:
    """ "Forget orders" drops a metric from the last request, if that has it beside others."""
    last = context.last.measures if context.last else ()
    return len(last) > 1 and any(measure in last for measure in measures)


def _asks_for_definition(sentence: Sentence, context: ReadingContext) -> bool:
    """ "Use the finance definition" and "calculated revenue" do not."""
    words = [span for span in sentence.find("define") if not span.is_a(*NAMES)]
    if not words or not (sentence.find("measure", "term") or context.last):
        return False
    if all(word.is_a("average", "filler") for word in words):
        return any(span.is_a("how", "asks") for span in sentence.spans) and sentence.after(words[-1]).is_a(
            "edge", "pause"
        )
    return not (
        context.last
        and all(word.is_a("caliber") for word in words)
        and sentence.find("measure")
        and not sentence.find("asks", "which")
    )


def _meaning(sentence: Sentence, context: ReadingContext) -> Meaning | None:
    """remember that south means A and B; 记住：我说的南方是指A和B"""
    spans = sentence.spans[sentence.spans.index(sentence.find("remember")[0]) + 1 :]
    verb = next((span for span in spans[1:] if span.is_a("means")), None)
    if verb is None:
        return None
    phrase = [span for span in spans if span.end <= verb.start]
    while phrase and phrase[0].is_a("says", "pause", "glue", "quote", "remember"):
        phrase.pop(0)
    while phrase and phrase[-1].is_a("pause", "glue", "quote"):
        phrase.pop()
    if not phrase:
        return None
    words = sentence.text[phrase[0].start : phrase[-1].end]
    if len(words) < 2 or not any(span.is_a("unknown", "term", "own", "role", "noun", "measure") for span in phrase):
        raise refuse(Code.INVALID, _("“{words}” already has a meaning that cannot be changed.").format(words=words))
    return _as_meaning(words, sentence.text[verb.end :], context)


def _as_meaning(phrase: str, said: str, context: ReadingContext) -> Meaning:
    sentence = Sentence(*cover(said, context))
    apply_rules(sentence, context)
    content: list[Span] = [span for span in sentence.spans if not span.is_transparent and not span.is_a("pause")]
    if len(content) == 1 and len(content[0].senses.get("measure", ())) == 1:
        return Meaning(phrase=phrase, measure=content[0]["measure"][0])
    if unknown := sentence.find("unknown"):
        raise Unread(tuple((span.start, span.end) for span in unknown), sentence.text)
    filters = filters_of(sentence, context)
    if len(filters) != 1 or filters[0].op != "in":
        raise refuse(
            Code.INVALID, _("I can remember a phrase for one metric, or for a list of values of one dimension.")
        )
    return Meaning(phrase=phrase, filter=filters[0])


def refuse_out_of_scope(sentence: Sentence, context: ReadingContext) -> None:
    """Give the real reason where an unread question is of a kind that AskData never serves."""
    if any(not span.is_transparent and not span.is_a(*NAMES) for span in sentence.find("forecast")):
        raise refuse(Code.UNANSWERABLE, _("I report what the data holds, and make no forecasts."))
    if any(
        not (context.last and span.is_a("instead", "remove"))
        for span in sentence.find("write")
        if not span.is_a(*NAMES)
    ):
        raise refuse(Code.NOT_READ_ONLY, _("I only read data, and cannot change it."))


def refuse_asking_why(sentence: Sentence) -> None:
    if any(not span.is_a(*NAMES) for span in sentence.find("why")):
        raise refuse(
            Code.UNANSWERABLE,
            _("I cannot explain causes."),
            _("A breakdown compared with the previous period shows where a change came from."),
        )
