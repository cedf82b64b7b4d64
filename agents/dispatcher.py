"""One turn: settle what was asked, send it to whatever can answer, and say what state it leaves."""

from collections.abc import Callable, Sequence

from agents.answers import Answer
from agents.context import Pending, QueryContext, Question, State
from agents.memory import describe_meaning
from agents.replies import clarification_reply, figures_reply, refusal_reply, unread_reply
from agents.source_view import SourceView
from agents.suggestions import working_questions
from agents.talking import remember_calibers, talk_reply
from agents.understanding import SPELLING, understand
from agents.unread import count_unread
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.calibers import TiedCalibers, highest
from metrics.query import MetricQuery
from metrics.reading.choices import names_a_metric, pick
from metrics.reading.continuity import looks_like_follow_up
from metrics.reading.outcomes import METRIC, Alternative, Ambiguity, Request, Talk, Unread
from metrics.reading.reader import check_length

_CALIBER = "caliber:"  # with a metric's name, the topic of a tie between its calibers


class Dispatcher:
    def __init__(
        self, context: QueryContext, views: Sequence[SourceView], on_step: Callable[[str], None] | None
    ) -> None:
        self._context, self._views = context, views
        self._state = context.state
        self._step = on_step or (lambda text: None)

    def respond(self) -> tuple[Answer, State]:
        self._step(_("Reading the question"))
        try:
            check_length(self._context.question)
            if not self._views:
                raise refuse(Code.PERM_DENIED, _("No published source is open to you."), _("Ask a data owner."))
            question = self._resumed() or Question(text=self._context.question, last=self._state.last)
        except Refusal as refusal:
            return refusal_reply(refusal), self._state
        understanding = understand(question, self._views, self._state.source)
        view = understanding.view
        if view.name != self._state.source:
            question = question.model_copy(update={"last": None})
        answer, state = self._route(question, view, understanding.outcome)
        return answer.model_copy(update={"source": view.name}), state

    def _resumed(self) -> Question | None:
        """The question that was waiting, if this one settles it."""
        pending, reply = self._state.pending, self._context.question
        view = next((view for view in self._views if view.name == self._state.source), None)
        if not pending or not view:
            return None
        waiting, reading = pending.question, view.reading_context(pending.question)
        if picked := pick(reply, pending.alternatives, reading):
            if pending.topic == SPELLING:
                return waiting.model_copy(update={"text": picked.decision})
            return waiting.model_copy(update={"decisions": waiting.decisions | {pending.topic: picked.decision}})
        if pending.topic == METRIC and names_a_metric(reply, reading):
            return waiting.model_copy(update={"text": f"{waiting.text}, {reply}"})
        return None

    def _route(
        self, question: Question, view: SourceView, outcome: Request | Ambiguity | Unread | Talk | Refusal
    ) -> tuple[Answer, State]:
        state = self._state if view.name == self._state.source else State(source=view.name)
        match outcome:
            case Request():
                return self._answer(question, view, outcome, state)
            case Talk():
                try:
                    return talk_reply(outcome, view, self._views, state), self._state
                except Refusal as refusal:
                    return refusal_reply(refusal), self._state
            case Ambiguity():
                count_unread(view.source, outcome.unknown_words)
                return _ask_back(question, outcome, _after_failure(state, question, view))
            case Unread():
                count_unread(view.source, outcome.words if outcome.unknown else ())
                answer = unread_reply(outcome, working_questions([view], outcome.measures))
            case Refusal():
                answer = refusal_reply(outcome, [] if outcome.problem.code.is_fault else working_questions([view]))
        return answer, _after_failure(state, question, view)

    def _answer(self, question: Question, view: SourceView, read: Request, state: State) -> tuple[Answer, State]:
        picked = {
            topic.removeprefix(_CALIBER): name
            for topic, name in question.decisions.items()
            if topic.startswith(_CALIBER)
        }
        chosen = _still_defined(state.chosen, view) | picked | _choices_in(read, question.last, view)
        request = read.query.model_copy(
            update={"calibers": _still_defined(chosen | read.query.calibers, view) | picked}
        )
        state = State(source=view.name, last=request, chosen=chosen)
        self._step(_("Querying {source}").format(source=view.name))
        try:
            figures = view.run(request)
            notes = [*read.notes, *(describe_meaning(meaning, view.definitions) for meaning in read.meanings)]
            notes += remember_calibers(view, state) if read.remember else []
        except TiedCalibers as tie:
            return _ask_back(question, _which_caliber(tie), state)
        except Refusal as refusal:
            if refusal.problem.code.is_fault:
                return refusal_reply(refusal), state
            kept = (
                state.model_copy(update={"last": question.last, "chosen": self._state.chosen})
                if read.follows
                else state
            )
            return refusal_reply(refusal, working_questions([view], request.measures)), kept
        self._step(_("Writing the answer"))
        return figures_reply(request, figures, view, notes, offer_periods=read.vague_period), state


def _ask_back(question: Question, ambiguity: Ambiguity, state: State) -> tuple[Answer, State]:
    pending = Pending(question=question, topic=ambiguity.topic, alternatives=ambiguity.alternatives)
    return clarification_reply(ambiguity), state.model_copy(update={"pending": pending})


def _which_caliber(tie: TiedCalibers) -> Ambiguity:
    alternatives = (
        Alternative(
            label=caliber.label,
            decision=caliber.name,
            detail=caliber.definition,
            names=(*caliber.names, caliber.department or caliber.name),
        )
        for caliber in tie.calibers
    )
    return Ambiguity(_CALIBER + tie.metric.name, str(tie), tuple(alternatives))


def _after_failure(state: State, question: Question, view: SourceView) -> State:
    """After a new question that got no answer, "and last year?" must not quietly return to an older one."""
    last = (
        question.last if question.last and looks_like_follow_up(question.text, view.reading_context(question)) else None
    )
    return state.model_copy(update={"last": last, "pending": None})


def _choices_in(read: Request, last: MetricQuery | None, view: SourceView) -> dict[str, str]:
    """Naming a caliber is a lasting choice where it settles a tie, or replaces the caliber of the last answer."""
    asked_before = {measure.metric for measure in last.measures} if last and read.follows else set()
    named = {m.metric: m.caliber for m in read.query.measures if m.caliber}
    choices = {
        metric: name
        for metric, name in read.query.calibers.items()
        if not last or (last.calibers.get(metric) != name and metric not in asked_before)
    }
    for metric, name in named.items():
        standing = highest(view.definitions.metric[metric].calibers)
        switched = metric in asked_before and last and all(m.caliber != name for m in last.measures)
        if sum(m.metric == metric for m in read.query.measures) == 1 and (
            switched or any(caliber.name == name for caliber in standing)
        ):
            choices[metric] = name
    return choices


def _still_defined(calibers: dict[str, str], view: SourceView) -> dict[str, str]:
    metrics = view.definitions.metric
    return {metric: name for metric, name in calibers.items() if metric in metrics and metrics[metric].caliber(name)}
