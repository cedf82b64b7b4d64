"""A person's own phrases: "remember that south means A and B", 记住：我说的南方是指A和B."""

from itertools import dropwhile

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.reading.composing import filters_of
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.outcomes import Meaning
from metrics.reading.rules import apply_rules
from metrics.reading.spans import Sentence, any_is

_MARKS = ("pause", "glue", "quote")


def read_meaning(sentence: Sentence, context: ReadingContext) -> Meaning | None:
    start = sentence.spans.index(sentence.find("remember")[0])
    spans = list(dropwhile(lambda span: span.is_a("remember", "says", *_MARKS), sentence.spans[start:]))
    verb = next((span for span in spans[1:] if span.is_a("means")), None)
    if verb is None:
        return None
    phrase = spans[: spans.index(verb)]
    last = next(span for span in reversed(phrase) if not span.is_a(*_MARKS))
    words = sentence.text[phrase[0].start : last.end]
    # Giving "last month" or "top" another meaning would quietly change later questions.
    if len(words) < 2 or not any_is(phrase, "unknown", "term", "own", "role", "noun", "meaning"):
        raise refuse(Code.INVALID, _("“{words}” already has a meaning that cannot be changed.").format(words=words))
    return _meaning(words, Sentence(*cover(sentence.text[verb.end :], context)), context)


def _meaning(phrase: str, said: Sentence, context: ReadingContext) -> Meaning:
    apply_rules(said, context)
    content = said.left_over()
    if len(content) == 1 and len(content[0].senses.get("measure", ())) == 1:
        return Meaning(phrase=phrase, measure=content[0]["measure"][0])
    filters = filters_of(said, context)
    if len(filters) != 1 or filters[0].op != "in":
        message = _("I can remember a phrase for one metric, or for a list of values of one dimension.")
        raise refuse(Code.INVALID, message)
    return Meaning(phrase=phrase, filter=filters[0])
