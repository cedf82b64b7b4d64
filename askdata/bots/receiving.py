"""Take a message in. Once `receive` returns, the message is stored and the platform may be acknowledged."""

from django.db import transaction
from django.utils import timezone

from askdata.bots.interface import Incoming
from askdata.bots.scheduling import start_next
from askdata.models import Bot, Identity, Ticket
from metrics.reading.reader import LONGEST_QUESTION


@transaction.atomic
def receive(bot: Bot, message: Incoming) -> Ticket | None:
    """The new ticket. There is none for a repeated delivery, an unknown sender or a bot that is switched off."""
    if not Bot.objects.filter(pk=bot.pk, is_enabled=True).exists():  # a connection holds its bot for days
        return None
    # This locks the sender's row, so their messages get their places in line one at a time.
    seen = {"last_seen": timezone.now()} | ({"name": message.sender_name} if message.sender_name else {})
    identity, _ = Identity.objects.update_or_create(bot=bot, sender=message.sender, defaults=seen)
    if not (identity.user and identity.user.is_active):
        return None
    # One character past the limit is enough to decline it.
    question = message.text.replace("\x00", "").strip()[: LONGEST_QUESTION + 1].encode(errors="replace").decode()
    fields = message.model_dump(include={"sender", "chat", "thread", "is_group"})
    ticket, is_new = Ticket.objects.get_or_create(
        bot=bot, message_id=message.id, defaults=fields | {"user": identity.user, "question": question}
    )
    if not is_new:
        return None
    start_next(ticket)
    return ticket
