"""The job behind a ticket: answer it, then hold the reply for review or send it."""

import re
import unicodedata
import uuid

from django.db import transaction

from agents.answers import Answer
from agents.answers import Status as Outcome
from agents.asking import ask
from agents.conversations.turns import own_turns
from agents.curating.review import submit
from agents.models import ReviewItem
from askdata.bots.interface import Outgoing, platform_of
from askdata.bots.scheduling import start_next
from askdata.bots.visibility import Onlooker
from askdata.bots.wording import notice_text, only_text, reply_text
from askdata.models import Identity, Ticket
from metadata.jobs import Progress
from metadata.language import gettext as _
from metadata.language import language_of, speaking
from metadata.models import Job, Source
from metadata.problems import Code, Refusal, refuse

Status = Ticket.Status


def work_on(job: Job, progress: Progress) -> str:
    """Each write names the job, so a worker that was given up for dead changes nothing when it wakes."""
    if (ticket := Ticket.objects.filter(job=job).first()) is None:
        return ""
    try:
        if ticket.status == Status.RECEIVED:
            _answer(ticket)
        if sendable := Ticket.objects.filter(job=job, status=Status.SENDING).first():
            _send(sendable)
    except Refusal as refusal:
        final = {} if refusal.problem.code.is_fault else {"status": Status.FAILED}
        _record(ticket, problem=str(refusal), **final)
        raise
    finally:
        start_next(ticket)
    if unsent := Ticket.objects.filter(job=job, status__in=[Status.HELD, Status.REJECTED, Status.WITHHELD]).first():
        _give_notice(unsent)
    return str(ticket)


def _answer(ticket: Ticket) -> None:
    if not _is_still_linked(ticket):
        _record(ticket, status=Status.WITHHELD, problem=_unlinked())
        return
    answer = _ask(ticket)
    turn = own_turns(ticket.user).filter(key=ticket.key.hex).first()
    source = Source.objects.filter(name=answer.source or "").first()
    # Where there is no question, the reply is a fixed line and needs no review.
    is_held = ticket.is_group and ticket.bot.reviews_group_replies and bool(ticket.question)
    outcome = {
        "answer": answer.model_dump(mode="json", exclude_defaults=True, exclude={"rows"}),
        "reply": reply_text(answer),
        "status": Status.HELD if is_held else Status.SENDING,
    }
    with transaction.atomic():
        is_ours = _record(ticket, turn=turn, source=source, access=turn.access if turn else "", attempts=1, **outcome)
        if is_ours and is_held:
            # The queue lists this text for every owner, so it quotes nothing.
            item = submit(ReviewItem.Kind.BOT_REPLY, ticket.user, source, f"#{ticket.pk}", subject=ticket.bot.name)
            _record(ticket, review=item)


def _ask(ticket: Ticket) -> Answer:
    """Under the ticket's key, so that after a crash the turn is resumed and not asked twice."""
    if not ticket.question:
        return Answer(status=Outcome.DECLINED, text=only_text())
    earlier = ticket.line().filter(pk__lt=ticket.pk)
    last_turn = own_turns(ticket.user).filter(pk__in=earlier.values("turn")).only("conversation").last()
    conversation = str(last_turn.conversation_id) if last_turn else None
    question = _picked(ticket.question, earlier.last())
    with speaking(language := language_of(question)):
        try:
            return ask(ticket.user, question, conversation=conversation, turn=ticket.key.hex)
        except Refusal as refusal:
            return Answer(status=Outcome.DECLINED, text=str(refusal), language=language)


def _picked(question: str, last: Ticket | None) -> str:
    """A bare number stands for that option of the reply before it."""
    number = re.fullmatch(r"([1-9][0-9]?)[.)。、]?", unicodedata.normalize("NFKC", question))
    if not (number and last and last.status in (Status.SENDING, Status.SENT)):
        return question
    options = Answer.model_validate(last.answer).options
    return options[int(number[1]) - 1].say if int(number[1]) <= len(options) else question


def _send(ticket: Ticket) -> None:
    """Access is checked at each attempt: a reply may have waited for days."""
    if not _is_still_linked(ticket):
        _record(ticket, status=Status.WITHHELD, problem=_unlinked())
    elif not Onlooker(ticket.user).may_see(ticket):
        _record(ticket, status=Status.WITHHELD, problem=_("The asker's access no longer covers this answer."))
    elif not ticket.bot.is_enabled:
        raise refuse(Code.NOT_ALLOWED, _("The bot is switched off."))
    else:
        _post(ticket, ticket.key, ticket.reply)
        _record(ticket, status=Status.SENT)


def _give_notice(ticket: Ticket) -> None:
    """Say why no reply comes. It is tried once, and a failure is the job's and not the ticket's."""
    if ticket.answer and ticket.bot.is_enabled and _is_still_linked(ticket):
        text = notice_text(Answer.model_validate(ticket.answer).language, is_waiting=ticket.status == Status.HELD)
        _post(ticket, uuid.uuid5(ticket.key, ticket.status), text, is_notice=True)


def _post(ticket: Ticket, key: uuid.UUID, text: str, *, is_notice: bool = False) -> None:
    place = {name: getattr(ticket, name) for name in ("sender", "chat", "thread", "is_group")}
    message = Outgoing(id=key.hex, reply_to=ticket.message_id, text=text, is_notice=is_notice, **place)
    platform_of(ticket.bot).send(ticket.bot, message)


def _is_still_linked(ticket: Ticket) -> bool:
    return Identity.objects.filter(
        bot=ticket.bot, sender=ticket.sender, user=ticket.user, user__is_active=True
    ).exists()


def _unlinked() -> str:
    return _("The sender is no longer linked to this user, or the user is inactive.")


def _record(ticket: Ticket, **changes: object) -> bool:
    return bool(Ticket.objects.filter(pk=ticket.pk, job=ticket.job_id).update(**{"problem": ""} | changes))
