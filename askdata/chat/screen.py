"""What one open page shows, and the fragments that bring it level with the database."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any, Literal

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils import translation

from agents.answers import Answer
from agents.conversations.turns import own_turns, saved_turn
from agents.graph.running import is_running
from evaluation.cases.from_answers import case_sources

Stage = Literal["running", "interrupted", "answered"]


class Gone(Exception):
    """The conversation was deleted while the page waited for an answer in it."""


@dataclass
class Screen:
    """Knowing what the page has, it adds each turn once and after that replaces it."""

    emit: Callable[[str], object]
    language: str = "en"
    conversation: str = ""
    turns: dict[str, Stage] = field(default_factory=dict)

    @property
    def is_waiting(self) -> bool:
        return "running" in self.turns.values()

    def show(self, fragment: str, **context: Any) -> None:
        with translation.override(self.language):
            self.emit(render_to_string(f"chat/live/{fragment}.html", context))

    def show_waiting(self, turn: str, question: str, stage: Stage = "running") -> None:
        self._put(turn, stage, question=question, is_interrupted=stage == "interrupted")

    def show_answer(self, user: User, question: str, answer: Answer, amend: str = "") -> None:
        self._put(
            answer.turn, "answered", question=question, answer=answer, amend=amend, case_sources=case_sources(user)
        )

    def show_analysis(self, user: User, turn: str) -> None:
        saved = saved_turn(user, turn) if self.turns.get(turn) == "answered" else None
        if saved and saved.answer and saved.answer.analysis:
            self.show("analysis", answer=saved.answer)

    def catch_up(self, user: User) -> None:
        """Show what has changed, under the user's present access. Turns before the page's first are left out."""
        if not self.conversation:
            return
        stored = list(own_turns(user).filter(conversation_id=self.conversation).values_list("key", flat=True))
        if not stored and self.is_waiting:
            raise Gone
        for turn in list(dropwhile(lambda key: key not in self.turns, stored)) or stored:
            if self.turns.get(turn) != "answered":
                self._refresh(user, turn)

    def _refresh(self, user: User, turn: str) -> None:
        # In this order, since a turn stores its answer before it gives up its lease.
        stage: Stage = "running" if is_running(user, turn) else "interrupted"
        saved = saved_turn(user, turn)
        if saved and saved.answer:
            self.show_answer(user, saved.question, saved.answer)
        elif saved and self.turns.get(turn) != stage:
            self.show_waiting(turn, saved.question, stage)

    def _put(self, turn: str, stage: Stage, **context: Any) -> None:
        self.show("turn", turn=turn, is_new=turn not in self.turns, conversation=self.conversation, **context)
        self.turns[turn] = stage
