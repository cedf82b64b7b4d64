"""The steps for messages that ask for no figures. They leave the conversation's constraints as they were."""

from agents.answers import Answer, Intent, Option, Status
from agents.context import QueryContext
from agents.curating.review import submit
from agents.desk import Desk
from agents.dispatching.talking import talk_reply
from agents.models import ReviewItem
from agents.replying.replies import declined_reply
from agents.replying.suggestions import working_questions
from metadata.language import gettext as _
from metrics.reading.outcomes import Talk


def define(context: QueryContext, desk: Desk) -> QueryContext:
    case, view = context.open_case, desk.view(context.state.source)
    if not case.about:
        return context.with_case(intent=Intent.OUT_OF_SCOPE)
    answer = talk_reply(Talk("define", case.about), view, desk.views, context.state)
    return context.answered(answer, intent=Intent.CALIBER, rung=1 if case.by_rule else 3)


def pass_on(context: QueryContext, desk: Desk) -> QueryContext:
    """A request to change a caliber changes nothing. A model's word alone is not enough to trouble an owner."""
    case, view = context.open_case, desk.view(context.state.source)
    if not case.by_rule:
        say = _("Request a caliber change: {question}").format(question=case.question.text)
        answer = Answer(
            status=Status.NEEDS_CLARIFICATION,
            text=_("Only a data owner can change a definition. Shall I pass this on to them?"),
            options=(Option(label=_("Pass it on"), say=say),),
        )
        return context.answered(answer, intent=Intent.CALIBER_CHANGE)
    if desk.keeps:
        subject = ", ".join(dict.fromkeys(measure.metric for measure in case.about))
        submit(ReviewItem.Kind.CALIBER_CHANGE, desk.user, view.source, case.question.text, subject=subject)
    text = _("I have passed your request to the owners of {source}. Nothing changes until they publish it.")
    answer = declined_reply(text.format(source=view.name))
    return context.answered(answer, intent=Intent.CALIBER_CHANGE)


def turn_away(context: QueryContext, desk: Desk) -> QueryContext:
    answer = declined_reply(_("I answer only questions about your company's data."), working_questions(desk.views))
    return context.answered(answer, intent=context.open_case.intent)
