"""Confirmed answers: a ticket's answer, reworded by a reviewer, as a document for the knowledge agent."""

from collections.abc import Sequence

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.utils import timezone

from agents.answers import Answer
from agents.documents.library import remove_text, store_text
from agents.models import Document
from askdata.bots.reviewing import require_sight
from askdata.bots.visibility import Onlooker
from askdata.models import Ticket
from evaluation.cases.askers import stand_in
from evaluation.cases.form import Asker
from metadata.language import gettext as _
from metadata.language import language_of, listed, speaking
from metadata.problems import Code, refuse

LONGEST_QUESTION = 150  # with its date, it is the document's title
LONGEST_ANSWER = 4000


def draft(ticket: Ticket) -> str:
    """A wording to start from. Figures are one asker's and one day's, so of a query it keeps only the calibers."""
    answer = Answer.model_validate(ticket.answer)
    if answer.trust or answer.explanation:
        return "\n\n".join(f"{card.label}: {card.definition}" for card in answer.caliber_cards)
    return answer.text if answer.status == "answered" else ""


@transaction.atomic
def confirm(
    ticket: Ticket, reviewer: User, question: str, text: str, groups: Sequence[Group], *, widens: bool = False
) -> None:
    """`widens` is the reviewer's word that the wording suits groups that could not see the answer it came from."""
    require_sight(ticket, reviewer)
    outside = [group.name for group in groups if not Onlooker(stand_in(Asker(groups=(group.name,)))).may_see(ticket)]
    if outside and not widens:
        raise refuse(
            Code.PERM_DENIED,
            _("The access of these groups does not cover the original answer: {groups}.").format(
                groups=listed(outside)
            ),
            _("Leave them out, or take out what they may not see and tick the box."),
        )
    # The date is in the title because every citation shows that, whichever passage it quotes.
    with speaking(language_of(question + text)):
        day = timezone.localdate(ticket.received_at)
        title = _("{question} (answer of {day})").format(question=question, day=day)
        caveat = _("(As answered on {day}. Any figures are not current.)").format(day=day)
    dated = "\n\n".join(f"{part} {caveat}" if _has_digit(part) else part for part in _paragraphs(text))
    document = store_text(_name(ticket), title, dated, groups, Document.Kind.CONFIRMED_ANSWER)
    document.owners.add(reviewer)
    Ticket.objects.filter(pk=ticket.pk).update(document=document, confirmed={"question": question, "answer": text})


def withdraw(ticket: Ticket) -> None:
    remove_text(_name(ticket))


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\r\n", "\n").split("\n\n") if part.strip()]


def _has_digit(text: str) -> bool:
    return any(char.isdigit() for char in text)


def _name(ticket: Ticket) -> str:
    return f"ticket-{ticket.pk}"
