"""Follow-ups that the reader cannot apply: it has unread words, or the last answer came from SQL."""

from agents.answers import Intent
from agents.context import Question
from agents.dispatching.intents import intent_by_rules
from agents.dispatching.recognition import Recognition, recognise
from agents.exploring.state import Earlier
from agents.source_view import SourceView
from metadata.problems import Refusal
from metrics.query import MetricQuery
from metrics.reading.outcomes import METRIC, Ambiguity, Reading, Talk
from metrics.reading.spans import TRANSPARENT

_OPENERS = ("so", "also", "only", "not", "by", "each", "split", "sort", "versus")
_FRAMING = TRANSPARENT | {"pause", "so", "instead", "replace"}


def is_fragment(question: Question, outcome: Reading | Refusal, view: SourceView) -> bool:
    if isinstance(outcome, Refusal | Talk):
        return False
    said = recognise(question.text, view.reading_context(question))
    if intent_by_rules(said) not in (None, Intent.DATA):
        return False
    lacks_metric = isinstance(outcome, Ambiguity) and outcome.topic == METRIC
    return follows(said, guess=lacks_metric)


def follows(said: Recognition, *, guess: bool) -> bool:
    """Whether the question builds on the last one. A model's `guess` counts only where the wording leaves it open."""
    if said.cued("afresh"):
        return False
    if said.cued("about", "instead", "refers"):
        return True
    if said.measures and said.periods:
        return False
    is_bare = not (said.measures or said.unread or said.groups) and bool(said.periods or said.values)
    return guess or is_bare or any(said.text.startswith(cue.words) for cue in said.cued(*_OPENERS))


def restated(earlier: Earlier, fragment: str, view: SourceView) -> str | None:
    """The earlier question with the fragment's period and values in place of its own, if that is all it says."""
    before = recognise(earlier.question, view.reading_context(Question(text=earlier.question)))
    period = before.periods[0].reading.period if before.periods else None
    now = recognise(fragment, view.reading_context(Question(text=fragment, last=MetricQuery(period=period))))
    if now.measures or now.unread or now.groups or any(_FRAMING.isdisjoint(cue.kinds) for cue in now.cues):
        return None
    swaps = _swaps(before, now)
    if not swaps or any(len(old) != 1 or before.text.count(old[0]) != 1 for old, _new in swaps):
        return None
    text = before.text
    for old, new in swaps:
        text = text.replace(old[0], new)
    return text


def _swaps(before: Recognition, now: Recognition) -> list[tuple[list[str], str]]:
    swaps = []
    for said in now.periods:
        days = said.reading.period
        # "March" is the March of the year under discussion, which the restated question would not show.
        new = f"{days.start} ~ {days.end}" if days and not said.reading.year_given else said.words
        swaps.append(([old.words for old in before.periods], new))
    for value in now.values:
        places = {meaning.dimension for meaning in value.meanings}
        rivals = [old.words for old in before.values if places & {meaning.dimension for meaning in old.meanings}]
        swaps.append((rivals, value.words))
    return swaps
