"""The one value that the steps of a turn share. It is saved with the turn, and the next turn starts from its state."""

from datetime import date

from metadata.frozen import Frozen
from metadata.language import Language
from metrics.query import MetricQuery
from metrics.reading.outcomes import Alternative


class Question(Frozen):
    """A question with all that has been settled about it, so that it can be read again."""

    text: str
    last: MetricQuery | None = None  # the request that it may be following up
    decisions: dict[str, str] = {}


class Pending(Frozen):
    """A question that waits for the asker's choice."""

    question: Question
    topic: str
    alternatives: tuple[Alternative, ...]


class State(Frozen):
    """All that a conversation carries from turn to turn. The transcript is not part of it."""

    source: str | None = None
    last: MetricQuery | None = None
    chosen: dict[str, str] = {}  # calibers, by metric; they outlast a fresh question
    pending: Pending | None = None
    skipped: str | None = None  # a follow-up to `last` that could not be read, and so changed nothing
    language: Language | None = None


class QueryContext(Frozen):
    question: str
    language: Language
    source: str | None = None  # set where the asker named one
    today: date | None = None  # set where the asker named one; otherwise each source has its own
    release: int | None = None
    state: State = State()
