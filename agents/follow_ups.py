"""Follow-ups to an answer that came from SQL. The reader has no request to change there, and would start afresh."""

from agents.answers import Intent
from agents.context import Question
from agents.exploring.state import Earlier
from agents.intents import intent_by_rules
from agents.recognition import Recognition, recognise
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
    if said.cued("afresh") or intent_by_rules(said) not in (None, Intent.DATA):
        return False
    opens = any(said.text.startswith(cue.words) for cue in said.cued(*_OPENERS))
    if said.cued("about", "instead", "refers") or (opens and not (said.measures and said.periods)):
        return True
    is_bare = not (said.measures or said.unread or said.groups) and bool(said.periods or said.values)
    return is_bare or (isinstance(outcome, Ambiguity) and outcome.topic == METRIC)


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
