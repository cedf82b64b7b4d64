from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from metadata.models import Source


class ReviewItem(models.Model):
    """Something that waits for the owners of a source."""

    class Kind(models.TextChoices):
        CALIBER_CHANGE = "caliber_change", _("caliber change")
        FEEDBACK = "feedback", _("feedback")
        BOT_REPLY = "bot_reply", _("bot reply")

    class Status(models.TextChoices):
        OPEN = "open", _("waiting")
        ACCEPTED = "accepted", _("accepted")
        REJECTED = "rejected", _("rejected")

    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OPEN)
    # None where no source was chosen for the question. Such an item waits for a superuser.
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+", verbose_name=_("source"))
    turn = models.ForeignKey("agents.Turn", models.SET_NULL, null=True, editable=False, related_name="reviews")
    subject = models.CharField(_("about"), max_length=200, blank=True)  # such as the metrics that a request names
    text = models.TextField(_("message"))
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("sent by")
    )
    created_at = models.DateTimeField(_("sent at"), auto_now_add=True)
    resolution = models.TextField(_("resolution"), blank=True)
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("reviewed by")
    )
    reviewed_at = models.DateTimeField(_("reviewed at"), null=True)

    class Meta:
        verbose_name = _("review item")
        verbose_name_plural = _("review queue")
        ordering = ["-created_at"]
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return (self.text or self.subject)[:80]
