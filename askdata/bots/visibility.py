"""One rule for who may see a ticket's question and reply: its reviewer, its asker at sending, or a group."""

from django.contrib.auth.models import User

from askdata.models import Ticket
from evaluation.cases.visibility import Viewer


class Onlooker:
    """One person, for the length of one request."""

    def __init__(self, user: User) -> None:
        self._user, self._viewer = user, Viewer(user)

    def may_see(self, ticket: Ticket) -> bool:
        """Whether their present access covers the data, the documents and the outside tools behind the answer."""
        if self._user.is_superuser:
            return True
        if ticket.answer is None:
            return False
        if not ticket.answer.get("source"):
            return self._viewer.may_see_quotes([ticket.answer])
        return bool(ticket.source and self._viewer.may_see_answers(ticket.source, ticket.access, [ticket.answer]))
