"""The answer to one question, as every door receives it."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field

from agents.explaining.form import Explanation
from metadata.connectors import ResultColumn
from metadata.frozen import Frozen
from metadata.language import Language, sentences
from metadata.language import gettext as _
from metadata.problems import Code
from metrics.query import MetricQuery
from metrics.reading.drawing import View
from metrics.wording import ConstraintKind

Cell = bool | int | float | str | None
TurnId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Status(StrEnum):
    ANSWERED = "answered"
    NEEDS_CLARIFICATION = "needs_clarification"
    DECLINED = "declined"
    FAILED = "failed"


class Intent(StrEnum):
    """What kind of message a question is."""

    DATA = "data"
    CALIBER = "caliber"  # what a metric or term means
    KNOWLEDGE = "knowledge"  # policies and procedures
    CALIBER_CHANGE = "caliber_change"
    CHAT = "chat"
    OUT_OF_SCOPE = "out_of_scope"


class Route(StrEnum):
    """Where the dispatcher sent a question."""

    DATA = "data"
    KNOWLEDGE = "knowledge"
    BOTH = "both"  # side by side
    DATA_FIRST = "data_first"  # and its result goes on to the documents


class AnswerColumn(Frozen):
    name: str
    label: str
    type: str
    role: str = "detail"
    unit: str = ""
    value_labels: dict[str, str] = {}  # display names, by the stored value as text
    additive: bool = False  # the cells are known to add up to the ungrouped figure
    better: Literal["higher", "lower"] | None = None

    @classmethod
    def of(cls, column: ResultColumn) -> Self:
        """A column of SQL that no caliber describes."""
        return cls(name=column.name, label=column.name, type=column.kind)

    @property
    def is_fraction(self) -> bool:
        """Whether 0.25 is shown as 25%."""
        return self.unit == "percent" or self.role in ("growth", "share")


class Days(Frozen):
    start: date
    end: date


class Option(Frozen):
    """Something to click: `say` is sent as the next question."""

    label: str
    say: str
    detail: str = ""


class CaliberCard(Frozen):
    id: str  # metric:caliber
    metric: str
    label: str
    level: str
    definition: str
    owner: str
    reason: str
    others: tuple[str, ...] = ()


class Constraint(Frozen):
    """One thing that is in force in the conversation, in words."""

    kind: ConstraintKind
    text: str


class Reading(Frozen):
    """What a model took words to mean that the reader did not know."""

    words: str
    meaning: str


class Citation(Frozen):
    """A passage of a document that an answer rests on."""

    number: int  # `text` refers to it as [1]
    document: str  # its title
    document_id: int
    heading: str = ""
    page: int | None = None
    text: str
    is_weak: bool = False  # it is only among the closest, and may not answer the question

    @property
    def place(self) -> str:
        """Where to look it up, as one line."""
        page = _("page {page}").format(page=self.page) if self.page else ""
        return " · ".join(dict.fromkeys(filter(None, [self.document, self.heading, page])))


class Error(Frozen):
    code: Code
    message: str


class Usage(Frozen):
    model_calls: int = 0
    tokens: int = 0


class Answer(Frozen):
    status: Status
    text: str
    trust: Literal["governed", "verified", "exploratory"] | None = None
    intent: Intent = Intent.DATA
    route: Route = Route.DATA
    rung: int = 5  # 1 the reader, 2 an approved query, 3 a model's request, 4 a model's SQL, 5 no answer
    approved: str = ""  # on rung 2, the key of the approved query
    conversation: str = ""
    turn: str = ""
    is_unfinished: bool = False  # only in a history: asking again with its `turn` resumes it
    language: Language = "en"
    source: str | None = None
    columns: tuple[AnswerColumn, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    truncated: bool = False
    sql: str | None = None
    calibers: tuple[str, ...] = ()
    caliber_cards: tuple[CaliberCard, ...] = ()
    period: Days | None = None
    previous_period: Days | None = None
    complete_through: date | None = None  # later days were not over, or not loaded, when it was answered
    chart: View | None = None  # how the asker wants to see it, where they have said so
    data_through: date | None = None  # how far the data is known to reach; for a limited asker, at most `period.end`
    answered_at: datetime | None = None
    request: MetricQuery | None = None
    constraints: tuple[Constraint, ...] = ()
    notes: tuple[str, ...] = ()  # caveats; `text` ends with them
    readings: tuple[Reading, ...] = ()
    citations: tuple[Citation, ...] = ()  # `text` already quotes or words them; it does not say where each is from
    from_documents: str = ""  # the part of `text` that does so, between the figures' summary and the notes
    is_worded: bool = False  # a model wrote that part; otherwise it is the passages themselves
    explanation: Explanation | None = None  # why a figure changed, or the report of a skill
    analysis: str | None = None  # a model's wording, once asked for; empty where it strayed from the facts
    is_helpful: bool | None = None  # the asker's thumb, once they have given one
    options: tuple[Option, ...] = ()
    error: Error | None = None
    usage: Usage = Usage()
    release: int | None = None
    snapshot_version: int | None = None
    trace_id: str = ""

    @property
    def is_unsure(self) -> bool:
        """Whether its passages are shown only as the closest, and not as the answer."""
        return bool(self.citations) and not self.is_worded and all(each.is_weak for each in self.citations)

    @property
    def summary(self) -> str:
        """`text` without the notes that it ends with."""
        return self.text.removesuffix(sentences(self.notes)).strip()
