"""What a reviewer decides about a reply. Each step happens once, however often it is asked for."""

from django.contrib.auth.models import User
from django.db import transaction

from agents.curating.review import resolve
from agents.models import ReviewItem
from askdata.bots.scheduling import start, start_next
from askdata.bots.visibility import Onlooker
from askdata.models import Ticket
from metadata.language import gettext as _
from metadata.problems import Code, refuse

Status = Ticket.Status


@transaction.atomic
def approve(ticket: Ticket, reviewer: User, note: str = "") -> None:
    require_sight(ticket, reviewer)
    _move(ticket, Status.HELD, Status.SENDING)
    _close(ticket, reviewer, ReviewItem.Status.ACCEPTED, note)
    start(ticket)


@transaction.atomic
def reject(ticket: Ticket, reviewer: User, note: str = "") -> None:
    """It discloses nothing, so it needs no sight of the reply."""
    _move(ticket, Status.HELD, Status.REJECTED)
    _close(ticket, reviewer, ReviewItem.Status.REJECTED, note)
    start(ticket)  # to tell the asker


@transaction.atomic
def retry(ticket: Ticket, reviewer: User) -> None:
    """A failed ticket has a reply only if that was cleared for sending."""
    require_sight(ticket, reviewer)
    _move(ticket, Status.FAILED, Status.SENDING if ticket.reply else Status.RECEIVED)
    (start if ticket.reply else start_next)(ticket)


def require_sight(ticket: Ticket, reviewer: User) -> None:
    if not Onlooker(reviewer).may_see(ticket):
        raise refuse(Code.PERM_DENIED, _("Your access does not cover this answer."))


def _move(ticket: Ticket, old: str, new: str) -> None:
    if not Ticket.objects.filter(pk=ticket.pk, status=old).update(status=new, job=None, attempts=0, problem=""):
        raise refuse(Code.INVALID, _("This ticket has been dealt with already."))
    ticket.refresh_from_db()


def _close(ticket: Ticket, reviewer: User, status: str, note: str) -> None:
    if ticket.review:
        resolve(ticket.review, reviewer, status, note)
