"""The one value that the agents share. It is saved after each costly step, and the next turn starts from its state."""

from datetime import date
from enum import StrEnum
from typing import Self

from agents.answers import Answer, Intent, Reading, Route, Usage
from agents.dispatching.intents import Likelihood
from agents.exploring.state import Earlier, Progress
from metadata.frozen import Frozen
from metadata.language import Language
from metrics.query import Measure, MetricQuery
from metrics.reading.drawing import View
from metrics.reading.outcomes import Alternative, Unread


class Planned(Frozen):
    """A model's request that has passed the checks."""

    request: MetricQuery
    follows: bool = False
    readings: tuple[Reading, ...] = ()
    dropped: tuple[str, ...] = ()  # words that it does nothing about
    is_guess: bool = False  # it has a metric that only the model's reading asks for
    is_given: bool = False  # no model wrote it: it arrived typed, and waits only for a choice of caliber


class Question(Frozen):
    """A question with all that has been settled about it, so that it can be read again."""

    text: str
    last: MetricQuery | None = None  # the request that it may be following up
    decisions: dict[str, str] = {}
    wants_caliber: bool = False  # it also asks how the figure is worked out
    planned: Planned | None = None  # kept so that asking back costs no second call


class Typed(Frozen):
    """A request that stands in for the question's words, which are then only shown."""

    source: str
    request: MetricQuery
    chosen: dict[str, str] = {}  # calibers, by metric, that outlast it
    period_words: str = ""  # such as "last month" or "April 2026"; empty where the period is that of an earlier turn
    language: Language | None = None


class Access(Frozen):
    """What a user could see of one source at some time."""

    source: str
    fingerprint: str


class Errand(Frozen):
    """What a question holds for the documents. On the data route they are tried only if it gets no answer."""

    route: Route
    for_data: str  # all that the query agent sees of the question
    for_documents: str
    wants_figure: Likelihood = "hardly"
    follows: str = ""  # the earlier question that `for_documents` is only a fragment of


class Pending(Frozen):
    """A question that waits for the asker's choice."""

    question: Question
    topic: str
    alternatives: tuple[Alternative, ...]
    errand: Errand | None = None  # the rest of a question whose data part is waiting
    chart: View | None = None


class State(Frozen):
    """All that a conversation carries from turn to turn. The transcript is not part of it."""

    source: str | None = None
    access: str = ""  # the fingerprint of the access to it under which this was saved
    last: MetricQuery | None = None
    earlier: Earlier | None = None  # in place of `last`, after an answer that was not a typed request
    asks_why: bool = False  # the last answer explained a change, and so does a follow-up that keeps it one figure
    chosen: dict[str, str] = {}  # calibers, by metric; they outlast a fresh question
    pending: Pending | None = None
    skipped: str | None = None  # a question that could not be read, and so changed nothing
    consulted: str = ""  # the asker's question, where documents alone gave the last answer
    language: Language | None = None


class Step(StrEnum):
    READ = "read"
    CLASSIFY = "classify"
    PLAN = "plan"
    RUN_PLAN = "run_plan"
    EXPLORE = "explore"
    DEFINE = "define"
    CONSULT = "consult"
    PASS_ON = "pass_on"
    TURN_AWAY = "turn_away"
    EXPLAIN = "explain"
    ANALYSE = "analyse"
    ADD_CALIBER = "add_caliber"


class Report(Frozen):
    """What a step that gave no answer tells the dispatcher."""

    step: Step
    problem: str = ""  # for a model to mend; none where the step has only handed the question on
    answer: Answer | None = None  # what to say if nothing better comes


class Case(Frozen):
    """A question that code alone has not answered."""

    question: Question
    unread: Unread
    intent: Intent | None = None  # None until rules or a model have decided
    by_rule: bool = False
    follows: bool = False  # as the planning model thinks
    about: tuple[Measure, ...] = ()
    earlier: Earlier | None = None  # set where it follows up an answer that was not a typed request
    reports: tuple[Report, ...] = ()
    progress: Progress = Progress()


class QueryContext(Frozen):
    question: str
    language: Language
    turn: str = ""
    conversation: str = ""
    is_first: bool = False
    repeats: str = ""  # the turn that first asked this, where it is being asked again
    source: str | None = None  # set where the asker named one
    today: date | None = None  # set where the asker named one; otherwise each source has its own
    release: int | None = None
    state: State = State()
    typed: Typed | None = None
    written_under: Access | None = None  # set where the question is not the asker's words, and may quote the data
    case: Case | None = None
    errand: Errand | None = None  # open until the documents have had their turn
    before: State | None = None  # with an errand: the state to return to if only documents answer
    usage: Usage = Usage()  # what was spent before it was last saved
    answer: Answer | None = None
    wants_analysis: bool = False
    wants_caliber: bool = False
    chart: View | None = None  # the kind that the question asks for
    without_chart: str = ""  # the question without the words that do so

    @property
    def to_read(self) -> str:
        return self.without_chart or self.question

    @property
    def open_case(self) -> Case:
        assert self.case, "only the dispatcher's first step runs without a case"
        return self.case

    def with_case(self, **changes: object) -> Self:
        return self.but(case=self.open_case.but(**changes))

    def reporting(self, report: Report) -> Self:
        return self.with_case(reports=(*self.open_case.reports, report))

    def answered(self, answer: Answer, state: State | None = None, **stamp: object) -> Self:
        state = state or self.state
        return self.but(answer=answer.model_copy(update={"source": state.source} | stamp), state=state)
