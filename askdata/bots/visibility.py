"""One rule for who may see a ticket's question and reply: its reviewer, its asker at sending, or a group."""

from functools import cached_property

from django.contrib.auth.models import User

from agents.documents.access import readable_documents
from askdata.models import Ticket
from evaluation.cases.visibility import Viewer


class Onlooker:
    """One person, for the length of one request."""

    def __init__(self, user: User) -> None:
        self._user, self._viewer = user, Viewer(user)

    def may_see(self, ticket: Ticket) -> bool:
        """Whether their present access covers the data that the answer read and each document that it cites."""
        if self._user.is_superuser:
            return True
        if (answer := ticket.answer) is None:
            return False
        if any(citation["document_id"] not in self._documents for citation in answer.get("citations", ())):
            return False
        if not answer.get("source"):
            return True
        return ticket.source is not None and self._viewer.may_see_answers(ticket.source, ticket.access, [answer])

    @cached_property
    def _documents(self) -> set[int]:
        return set(readable_documents(self._user).values_list("pk", flat=True))
