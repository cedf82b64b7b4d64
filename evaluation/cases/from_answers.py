"""A turn of the chat as a golden case."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from agents.answers import Answer, Status
from agents.conversations.turns import day_of
from agents.models import Turn
from agents.releases.current import published
from evaluation.cases.askers import asker_of
from evaluation.cases.expecting import confirmed, expecting, with_fixed_rows
from evaluation.cases.form import MOST_TURNS, Asker, Case, Expect
from evaluation.cases.visibility import Viewer
from evaluation.models import GoldenCase
from metadata.access.grants import policy_for
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse
from metrics.ownership import Holdings


def case_sources(user: User) -> set[str]:
    """The names of the sources to which the user may add cases."""
    return set(_writable(user).values_list("name", flat=True))


def keep_answer(turn: Turn, writer: User) -> GoldenCase:
    """Expects what was answered, of someone with the access that its asker has."""
    asker, source = turn.conversation.user, _source_of(turn, writer)
    if policy_for(asker, source).fingerprint != turn.access:
        raise refuse(Code.INVALID, _("The asker's access has changed since this was answered."))
    return _keep(turn, _in_words(turn), Answer.model_validate(turn.answer), asker_of(asker), writer)


def keep_correction(turn: Turn, right: Answer, writer: User, *, alone: str = "") -> GoldenCase:
    """Expects `right`, which was worked out under the writer's own access, and so is asked with that.

    A question that is given as `alone` stands for the whole conversation.
    """
    return _keep(turn, [alone] if alone else _in_words(turn), right, asker_of(writer), writer)


def questions_up_to(turn: Turn) -> list[str]:
    return list(_leading_to(turn).values_list("context__question", flat=True))[::-1]


def _leading_to(turn: Turn) -> QuerySet[Turn]:
    earlier = Turn.objects.filter(conversation_id=turn.conversation_id, pk__lte=turn.pk, source=turn.source)
    return earlier.order_by("-pk")[:MOST_TURNS]


def _in_words(turn: Turn) -> list[str]:
    """A case asks its questions again, and the line that is shown for a click would not ask the same."""
    if any("typed" in context for context in _leading_to(turn).values_list("context", flat=True)):
        message = _("A case is made of questions, and part of this conversation was made by clicks.")
        raise refuse(Code.INVALID, message, _("Ask it in words in a new conversation."))
    return questions_up_to(turn)


def _writable(user: User) -> QuerySet[Source]:
    if not user.has_perm("evaluation.add_goldencase"):
        return Source.objects.none()
    return Holdings(user).whole_sources()


def _source_of(turn: Turn, writer: User) -> Source:
    if source := _writable(writer).filter(name=turn.source).first():
        return source
    raise refuse(Code.PERM_DENIED, _("Only an owner of the source can save a case."))


def _keep(turn: Turn, questions: list[str], answer: Answer, asker: Asker | None, writer: User) -> GoldenCase:
    source = _source_of(turn, writer)
    if answer.status is Status.FAILED or (answer.error and answer.error.code is Code.CANCELLED):
        raise refuse(Code.INVALID, _("An answer that failed or was stopped cannot be what a case expects."))
    if answer.truncated:
        raise refuse(Code.TOO_LARGE, _("An answer that was cut short cannot be what a case expects."))
    key = f"chat-{turn.pk}"
    row = source.cases.filter(key=key).first() or GoldenCase(source=source)
    ranking = answer.request.ranking if answer.request else None
    case = Case(
        id=key,
        turns=tuple(questions),
        today=day_of(turn, source),
        user=asker,
        expect=Expect.ANSWER,
        intent=answer.intent if answer.status is Status.ANSWERED else None,
        calibers=answer.calibers,
        ordered=ranking is not None and not ranking.within,
        kind="chat",
        lang=turn.context["language"],
    )
    case = expecting(case, answer, source)
    row.assign(case if policy_for(writer, source).may_run_sql else with_fixed_rows(case, answer))
    viewer = Viewer(writer)
    viewer.require_writable(source, asker, row.sql)  # before the reference is tried
    row.is_confined = viewer.is_limited(source)
    row.assign(confirmed(row, row.case, answer, published()))
    viewer.admit(row)
    row.save()
    return row
