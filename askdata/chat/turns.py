"""One turn of the chat, as the fragments that the page swaps in."""

import logging
import uuid
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from agents.answers import Answer, Status
from agents.asking import analyse, ask
from askdata.chat.sidebar import recent_conversations
from askdata.middleware import core_language
from evaluation.cases.from_answers import case_sources
from metadata.language import speaking
from metadata.problems import Refusal

logger = logging.getLogger(__name__)


class Message(BaseModel):
    """What the page sends. Other keys are ignored, since htmx adds its own."""

    question: str
    conversation: str = Field("", pattern=r"^[\w-]{0,100}$")
    turn: str = Field(default_factory=lambda: uuid.uuid4().hex, pattern=r"^[A-Za-z0-9_-]{1,64}$")  # sent to resume
    language: str = Field("en", pattern="^(en|zh-hans)$")


def take_turn(user: User, message: Message, emit: Callable[[str], object]) -> Answer:
    def show(fragment: str, **context: Any) -> None:
        with translation.override(message.language):
            emit(render_to_string(f"chat/live/{fragment}.html", context))

    question = message.question.replace("\x00", "")
    show("question", question=question, turn=message.turn, resumes="turn" in message.model_fields_set)
    with translation.override(message.language), speaking(core_language()):
        try:
            answer = ask(
                user,
                question,
                conversation=message.conversation or None,
                turn=message.turn,
                on_step=lambda step: show("step", step=step),
            )
        except Refusal as refusal:
            answer = Answer(status=Status.DECLINED, text=str(refusal))
        except Exception:
            logger.exception("A turn failed")
            answer = Answer(
                status=Status.FAILED, text=_("Something went wrong in AskData. The cause is in the server's log.")
            )
        conversation = answer.conversation or message.conversation
        around = {"recent": recent_conversations(user), "case_sources": case_sources(user)}
        show("answer", question=question, answer=answer, conversation=conversation, **around)
    return answer


def analysis_fragment(user: User, message: Message) -> str:
    """Nothing, where no model may word the answer or it has strayed from the facts."""
    try:
        answer = analyse(user, message.turn)
    except Refusal:
        return ""
    with translation.override(message.language):
        return render_to_string("chat/live/analysis.html", {"answer": answer}) if answer.analysis else ""
