"""What the agents work with during one turn. Unlike the `QueryContext`, none of it is saved."""

from collections.abc import Callable

from django.contrib.auth.models import User

from agents.context import QueryContext
from agents.memory import Memories
from agents.releases import Published
from agents.source_view import views_for
from metadata.connectors import Cancel

Step = Callable[[str], None]


class Desk:
    def __init__(
        self,
        user: User,
        release: Published,
        context: QueryContext,
        *,
        memories: Memories | None = None,
        cancel: Cancel | None = None,
        on_step: Step | None = None,
        keeps: bool = True,
    ) -> None:
        self.user, self.release, self.cancel = user, release, cancel or Cancel()
        self.keeps = keeps  # false in a rehearsal, which must leave nothing behind
        self.views = views_for(user, release, context.source, context.today, memories)
        self.on_step = on_step or (lambda step: None)
