import uuid

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.models import Document, ReviewItem, Turn
from askdata.models.bots import Bot
from metadata.models import Job, Source


class Ticket(models.Model):
    """One message to a bot, and what became of its reply."""

    class Status(models.TextChoices):
        RECEIVED = "received", _("being answered")
        HELD = "held", _("waiting for review")
        SENDING = "sending", _("being sent")
        SENT = "sent", _("sent")
        REJECTED = "rejected", _("rejected")
        WITHHELD = "withheld", _("withheld")  # the asker may no longer see it
        FAILED = "failed", _("failed")

    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its turn and its reply
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="tickets", verbose_name=_("bot"))
    message_id = models.CharField(max_length=200)
    sender = models.CharField(max_length=200)
    chat = models.CharField(_("chat"), max_length=200)
    thread = models.CharField(max_length=200, blank=True)
    is_group = models.BooleanField(_("in a group"))
    user = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("asked by"))
    question = models.TextField()
    received_at = models.DateTimeField(_("received"), auto_now_add=True)

    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+", verbose_name=_("source"))
    access = models.CharField(max_length=64, blank=True)  # the fingerprint of the access that it was answered under
    answer = models.JSONField(null=True)  # without its rows
    reply = models.TextField(blank=True)

    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.RECEIVED, db_index=True)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")  # the one that may work on it
    attempts = models.PositiveSmallIntegerField(default=0)  # at the present step: answering, or sending
    problem = models.TextField(blank=True)
    review = models.OneToOneField(ReviewItem, models.SET_NULL, null=True, related_name="+")
    document = models.OneToOneField(
        Document, models.SET_NULL, null=True, related_name="+", verbose_name=_("confirmed answer")
    )
    confirmed = models.JSONField(default=dict)  # the reviewer's wording of the question and the answer

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["bot", "message_id"], name="one_ticket_a_message")]
        indexes = [models.Index(fields=["bot", "sender", "chat", "thread"])]
        verbose_name = _("ticket")
        verbose_name_plural = _("tickets")
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return gettext("Ticket {number}").format(number=self.pk)

    def line(self) -> "models.QuerySet[Ticket]":
        """The tickets of its conversation, oldest first."""
        place = {"bot": self.bot_id, "sender": self.sender, "chat": self.chat, "thread": self.thread}
        return Ticket.objects.filter(**place, user=self.user_id, is_group=self.is_group).order_by("pk")
