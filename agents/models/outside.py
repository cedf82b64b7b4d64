"""Outside MCP servers and their tools. Like grants, they stand outside releases and take effect at once."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.models.keys import Keyed, is_plain_url
from agents.outside.form import SERVER_NAME, Address, Offer
from metadata.language import gettext
from metadata.problems import Code, refuse


def validate_server_url(url: str) -> None:
    if not is_plain_url(url):
        raise ValidationError(_("Give a URL such as https://host/mcp, with no password and no query in it."))


class OutsideServer(Keyed):
    name = models.CharField(
        _("name"),
        max_length=40,
        unique=True,
        validators=[RegexValidator(rf"\A{SERVER_NAME}\Z", _("A name holds only small letters, digits and _."))],
        help_text=_("Skills call its tools by this name, and answers show it."),
    )
    url = models.CharField(
        "URL",
        max_length=500,
        validators=[validate_server_url],
        help_text=_("Its streamable HTTP endpoint. Changing it turns all its tools off."),
    )
    timeout = models.FloatField(
        _("time limit (s)"),
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(60)],
        help_text=_("For one call, from connecting to the last byte."),
    )
    tested_at = models.DateTimeField(_("last passed the test"), null=True, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name = _("outside server")
        verbose_name_plural = _("outside servers")

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        if OutsideServer.objects.filter(pk=self.pk).exclude(url=self.url).exists():
            self.tested_at = None
            self.tools.update(is_picked=False)
        super().save(*args, **kwargs)

    def address(self) -> Address:
        if (token := self.reveal_key()) is None:
            message = gettext("The token of the outside server {server} must be entered again.")
            raise refuse(Code.SOURCE_UNAVAILABLE, message.format(server=self.name))
        return Address(self.name, self.url, self.timeout, token)

    @transaction.atomic
    def record(self, offers: Iterable[Offer]) -> None:
        """What the server offers now. A tool that it has withdrawn keeps its row, and so its groups."""
        offered = {offer.name: offer for offer in offers}
        for tool in self.tools.all():
            if (offer := offered.pop(tool.name, None)) != (tool.offer if tool.is_offered else None):
                tool.became(offer)
        OutsideTool.objects.bulk_create(OutsideTool(server=self, **dict(offer)) for offer in offered.values())
        OutsideServer.objects.filter(pk=self.pk).update(tested_at=timezone.now())


class OutsideTool(models.Model):
    server = models.ForeignKey(OutsideServer, models.CASCADE, related_name="tools", verbose_name=_("outside server"))
    name = models.CharField(_("name"), max_length=128)
    description = models.TextField(_("description"), blank=True)
    input_schema = models.TextField(blank=True)
    output_schema = models.TextField(blank=True)
    claims_read_only = models.BooleanField(_("says that it only reads"), default=False)
    is_offered = models.BooleanField(default=True)
    has_changed = models.BooleanField(default=False)  # since it was picked
    is_picked = models.BooleanField(
        _("skills may use it"),
        default=False,
        help_text=_("Pick only tools that change nothing: a question calls them without asking first."),
    )
    model_may_call = models.BooleanField(
        _("a model may also call it"),
        default=False,
        help_text=_("With no skill, and with any arguments that the model or the asker chooses."),
    )
    groups = models.ManyToManyField(
        Group,
        blank=True,
        related_name="+",
        verbose_name=_("groups"),
        help_text=_("They see all that it replies, whatever their grants. With no group, only superusers may use it."),
    )

    class Meta:
        ordering = ["server__name", "name"]
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_outside_tool_by_name")]
        verbose_name = _("outside tool")
        verbose_name_plural = _("outside tools")

    def __str__(self) -> str:
        return f"{self.server.name}.{self.name}"

    @property
    def offer(self) -> Offer:
        return Offer(**{name: getattr(self, name) for name in Offer.model_fields})

    def became(self, offer: Offer | None) -> None:
        """The server now describes it otherwise, or not at all, so it is off until it is picked again."""
        has_changed = self.has_changed or self.is_picked
        OutsideTool.objects.filter(pk=self.pk).update(
            is_picked=False, is_offered=offer is not None, has_changed=has_changed, **dict(offer or {})
        )
