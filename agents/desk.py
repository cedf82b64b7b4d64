"""What the agents work with during one turn. Unlike the `QueryContext`, none of it is saved."""

from collections.abc import Callable
from concurrent.futures import Future

from django.contrib.auth.models import User
from django.utils.functional import cached_property

from agents.answers import Answer, Usage
from agents.context import QueryContext
from agents.conversations.memory import Memories
from agents.conversations.turns import save_turn
from agents.documents.access import readable_documents
from agents.gateway import Gateway, Role
from agents.releases.current import Published
from agents.source_view import SourceView, no_source, views_for
from agents.tools import ToolContext
from metadata.connectors import Cancel


class Desk:
    def __init__(
        self,
        user: User,
        release: Published,
        context: QueryContext,
        *,
        memories: Memories | None = None,
        cancel: Cancel | None = None,
        on_step: Callable[[str], None] | None = None,
        keeps: bool = True,
    ) -> None:
        self.user, self.release, self.turn, self.cancel = user, release, context.turn, cancel or Cancel()
        self.keeps = self.keeps_trace = keeps  # false in a rehearsal, which must leave nothing behind
        self.agrees = False  # true where an evaluation says yes to the model's reading, in order to score it
        self.on_step = on_step or (lambda step: None)
        self.gateway = Gateway(user, release, context.conversation or None, self.cancel)
        self.views = views_for(
            user, release, context.source, context.today, memories, unpublished=self.gateway.has(Role.SQL)
        )
        self.consulting: Future[Answer] | None = None  # the documents' answer, while it is made beside the data's
        self._spent = context.usage
        self.has_saved = context.case is not None or context.answer is not None

    @property
    def usage(self) -> Usage:
        """With what the turn had spent before it was resumed."""
        now, before = self.gateway.usage, self._spent
        return Usage(model_calls=before.model_calls + now.model_calls, tokens=before.tokens + now.tokens)

    @cached_property
    def has_documents(self) -> bool:
        return readable_documents(self.user).exists()

    def find(self, source: str | None) -> SourceView | None:
        return next((view for view in self.views if view.name == source), None)

    def view(self, source: str | None) -> SourceView:
        if view := self.find(source):
            return view
        raise no_source()

    def tools(self, view: SourceView) -> ToolContext:
        return ToolContext(self.user, self.release, view.today, self.cancel)

    def access_to(self, source: str | None) -> str:
        view = self.find(source)
        return view.policy.fingerprint if view else ""

    def save(self, context: QueryContext) -> None:
        if self.keeps and not (context.answer and context.errand):  # half an answer must not be kept as the whole
            access = self.access_to(context.answer.source if context.answer else context.state.source)
            state = context.state.but(access=self.access_to(context.state.source))
            save_turn(self.user, context.but(usage=self.usage, state=state), access, is_new=not self.has_saved)
            self.has_saved = True
