"""What models were used for, and how much each user may use. No prompt or reply is kept here."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.models.routes import ROLES


class ModelCall(models.Model):
    at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("user")
    )
    # Not a foreign key: deleting a conversation must not refund it.
    conversation = models.UUIDField(_("conversation"), null=True, db_index=True)
    role = models.CharField(_("role"), max_length=20, choices=ROLES)
    endpoint = models.CharField(_("endpoint"), max_length=100, blank=True)
    model = models.CharField(_("model"), max_length=200)
    input_tokens = models.PositiveBigIntegerField(_("input tokens"), default=0)
    output_tokens = models.PositiveBigIntegerField(_("output tokens"), default=0)
    is_estimate = models.BooleanField(_("tokens are estimated"), default=False)
    cost = models.DecimalField(_("cost"), max_digits=20, decimal_places=10, default=0)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    milliseconds = models.PositiveIntegerField(_("time taken (ms)"), default=0)
    code = models.CharField(_("error code"), max_length=30, blank=True)
    error = models.TextField(_("error"), blank=True)

    class Meta:
        ordering = ["-at"]
        indexes = [models.Index(fields=["user", "at"])]
        default_permissions = ["view"]
        verbose_name = _("model call")
        verbose_name_plural = _("model usage")

    def __str__(self) -> str:
        return f"{self.get_role_display()} · {self.model}"


class ModelAllowance(models.Model):
    """One user's own limits, in place of those in the settings."""

    _HELP = _("0 is no limit. Left empty, the server's setting applies.")

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user"))
    tokens_a_day = models.PositiveBigIntegerField(_("tokens a day"), null=True, blank=True, help_text=_HELP)
    calls_a_minute = models.PositiveIntegerField(_("model calls a minute"), null=True, blank=True, help_text=_HELP)

    class Meta:
        verbose_name = _("model budget")
        verbose_name_plural = _("model budgets")

    def __str__(self) -> str:
        return str(self.user)
