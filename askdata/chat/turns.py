"""One turn of the chat, as the page that asked sees it."""

import logging
import uuid
from collections.abc import Callable
from typing import Literal

from django.contrib.auth.models import User
from django.utils import translation
from pydantic import BaseModel, Field

from agents.amending.turns import amended
from agents.answers import Answer, TurnId
from agents.asking import analyse, ask
from agents.context import QueryContext
from agents.conversations.turns import saved_turn
from agents.graph.running import is_running
from agents.replying.replies import internal_fault, refusal_reply
from askdata.chat.screen import Screen, Stage
from askdata.middleware import core_language
from metadata.language import speaking
from metadata.outages import DATABASE_DOWN
from metadata.problems import Refusal

logger = logging.getLogger(__name__)


class Watch(BaseModel):
    """What a page says each time that it connects: its conversation, and the turns of it that it has."""

    watch: uuid.UUID | Literal[""]
    turns: dict[TurnId, Stage] = Field(max_length=10_000)
    language: Literal["en", "zh-hans"] = "en"


class Message(BaseModel):
    """A question. The page names the turn, so that sending it twice asks it once."""

    question: str
    conversation: str = Field("", max_length=100, pattern=r"^[\w-]*$")  # \w{0,100} would compile to 6 MB
    turn: TurnId = Field(default_factory=lambda: uuid.uuid4().hex)
    again: TurnId | None = None  # the turn that it repeats
    amend: str = Field("", max_length=100_000)  # a change to an earlier answer's request
    language: Literal["en", "zh-hans"] = "en"


def take_turn(user: User, message: Message, screen: Screen, on_stored: Callable[[], object]) -> Answer | None:
    """No answer, where another socket is already working on this turn."""
    question, typed = message.question.replace("\x00", ""), None

    def show_stored(context: QueryContext) -> None:
        nonlocal question
        question, screen.conversation = context.question, context.conversation
        screen.show_waiting(message.turn, question)
        on_stored()

    screen.language = message.language
    with translation.override(message.language), speaking(core_language()):
        try:
            if message.amend:
                question, typed = amended(user, message.amend)
            answer = ask(
                user,
                question,
                conversation=message.conversation or None,
                turn=message.turn,
                typed=typed,
                again=message.again,
                on_stored=show_stored,
                on_step=lambda step: screen.show("step", turn=message.turn, step=step),
            )
        except Refusal as refusal:
            if is_running(user, message.turn):
                if saved := saved_turn(user, message.turn):
                    show_stored(saved)
                return None
            answer = refusal_reply(refusal)
        except DATABASE_DOWN:
            raise  # the socket closes, and the page catches up when it can
        except Exception:
            logger.exception("Turn %s failed", message.turn)
            answer = refusal_reply(internal_fault(message.turn))
        screen.conversation = answer.conversation or screen.conversation
        screen.show_answer(user, question, answer.model_copy(update={"turn": message.turn}), message.amend)
    return answer


def add_analysis(user: User, turn: str, screen: Screen) -> bool:
    """False, where no model may word the answer or it has strayed from the facts."""
    try:
        answer = analyse(user, turn)
    except Refusal:
        return False
    if answer.analysis:
        screen.show("analysis", answer=answer)
    return bool(answer.analysis)
