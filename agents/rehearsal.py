"""Conversations that take the real path and leave nothing behind, for evaluation."""

import uuid
from datetime import date

from django.contrib.auth.models import User

from agents.answers import Answer
from agents.asking import opening, take_turn, with_analysis
from agents.context import State
from agents.conversations.memory import Memories
from agents.desk import Desk
from agents.releases.current import Published
from metadata.connectors import Cancel
from metadata.monitoring import about


class Rehearsal:
    """One conversation on any release, such as the candidate `Published(None, content)`.

    It stores no turn, unread word, request, template or lesson, and spends none of the user's rate. What it is told to
    remember lasts as long as it does. Its queries are audited and its model calls are counted: both really happen.
    """

    def __init__(
        self,
        user: User,
        release: Published,
        *,
        source: str | None = None,
        today: date | None = None,
        cancel: Cancel | None = None,
        keep_traces: bool = False,
    ) -> None:
        self._user, self._release, self._source, self._today = user, release, source, today
        self._cancel, self._memories = cancel or Cancel(), Memories(user, keeps=False)
        self._keep_traces = keep_traces
        self.state = State()
        self.conversation = str(uuid.uuid4())  # its model calls are booked under this

    def ask(self, question: str, *, analyse: bool = False, agree: bool = False) -> Answer:
        """With `agree`, a metric that the model read into a word is taken as confirmed."""
        context = opening(question, self.state, self._source, self._today).but(conversation=self.conversation)
        desk = Desk(self._user, self._release, context, memories=self._memories, cancel=self._cancel, keeps=False)
        desk.keeps_trace, desk.agrees = self._keep_traces, agree
        with about(door="rehearsal"):
            answer, context = take_turn(context, desk)
            self.state = context.state
            return with_analysis(context, desk) if analyse else answer
