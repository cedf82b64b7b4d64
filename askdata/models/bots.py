"""Bots in team chat, and who the people that write to them are."""

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_variables

from agents.models.keys import Keyed
from metadata.language import gettext
from metadata.problems import Code, refuse


class Bot(Keyed):
    class Kind(models.TextChoices):
        WEBHOOK = "webhook", _("Signed webhook")
        FEISHU = "feishu", _("Feishu")

    name = models.SlugField(_("name"), max_length=100, unique=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    url = models.CharField(
        "URL",
        max_length=500,
        blank=True,
        help_text=_("For a webhook, where replies are posted. For Feishu, empty unless you use Lark or your own host."),
    )
    app_id = models.CharField(_("app ID"), max_length=100, blank=True, help_text=_("Only for Feishu."))
    reviews_group_replies = models.BooleanField(
        _("review replies to groups"),
        default=True,
        help_text=_("Without review, everyone in a group sees whatever the asker may see."),
    )
    is_enabled = models.BooleanField(_("enabled"), default=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("bot")
        verbose_name_plural = _("bots")

    def __str__(self) -> str:
        return self.name

    @sensitive_variables()
    def reveal_secret(self) -> str:
        if secret := self.reveal_key():
            return secret
        # A fault of ours, so that senders deliver their messages again.
        message = gettext("Enter the bot's secret again: its URL or the encryption key changed.")
        raise refuse(Code.SOURCE_UNAVAILABLE, message)


class Identity(models.Model):
    """A sender on one bot. Until it is linked to a user, it gets nothing."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="identities", verbose_name=_("bot"))
    sender = models.CharField(_("sender ID"), max_length=200, help_text=_("As the platform sends it."))
    name = models.CharField(_("name in the chat"), max_length=200, blank=True, editable=False)
    user = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("user"),
        help_text=_("The sender asks with this user's access. Check the ID, since anyone can choose a name."),
    )
    last_seen = models.DateTimeField(_("last message"), null=True, editable=False)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["bot", "sender"], name="one_identity_a_sender")]
        verbose_name = _("chat identity")
        verbose_name_plural = _("chat identities")

    def __str__(self) -> str:
        return self.sender
