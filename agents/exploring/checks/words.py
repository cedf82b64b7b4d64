"""The model says what it did with each word that the reader could not read, and its SQL bears that out."""

from collections.abc import Sequence

from agents.exploring.checks.draft import Draft, Findings, fault, names
from agents.exploring.state import WordReading
from metadata.language import gettext as _
from metrics.text import normalise


def of_the_question(readings: Sequence[WordReading], text: str) -> tuple[WordReading, ...]:
    """A reading of words that nobody said explains nothing."""
    return tuple(each for each in readings if each.uses and each.words.strip() and normalise(each.words) in text)


def dropped_words(unread: Sequence[str], readings: Sequence[WordReading]) -> list[str]:
    """Those that the model admits to having left out of the query."""
    return [words for words in unread if (own := _readings_of(words, readings)) and not any(r.uses for r in own)]


def account_for_words(draft: Draft) -> Findings:
    tables = {unit.table.full_name for unit in draft.flow.units.values() if unit.table}
    calibers = {choice.id for choice in draft.expected.choices}
    unread = {words: _readings_of(words, draft.readings) for words in draft.expected.recognition.unread}
    for words, readings in (*unread.items(), *((kept.words, [kept]) for kept in draft.expected.kept)):
        message = _("The query does not account for “{words}”.").format(words=words)
        if not readings:
            yield fault("words", message, "Add a reading for these words.")
        for use in (use for reading in readings for use in reading.uses if use not in calibers):
            if not any(names(use, *place) for place in draft.places) and not any(names(use, t) for t in tables):
                yield fault("words", message, f"They were said to use {use}, and the SQL does not.")


def _readings_of(words: str, readings: Sequence[WordReading]) -> list[WordReading]:
    """The model may take the words with their neighbours, or take them apart as long as none is lost."""
    if whole := [reading for reading in readings if words in normalise(reading.words)]:
        return whole
    parts, rest = [reading for reading in readings if reading.words and normalise(reading.words) in words], words
    for part in sorted(parts, key=lambda reading: -len(reading.words)):
        rest = rest.replace(normalise(part.words), "")
    return [] if rest.strip() else parts
