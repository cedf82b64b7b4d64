"""Model endpoints, which take effect at once, and the drafts of routes, which wait for a release."""

from decimal import Decimal
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from simple_history.models import HistoricalRecords

from agents.models.keys import Keyed, is_plain_url
from agents.releases.routes import Features, Role, Route

ROLES = [
    (Role.DISPATCH.value, _("Dispatch")),
    (Role.PLAN.value, _("Plan")),
    (Role.SQL.value, "SQL"),
    (Role.ANALYSIS.value, _("Analysis")),
    (Role.JUDGE.value, _("Judge")),
    (Role.EMBED.value, _("Embed")),
    (Role.RERANK.value, _("Rerank")),
]
_USUAL = Route(role=Role.SQL, endpoint="", model="")


def validate_base_url(url: str) -> None:
    if not is_plain_url(url):
        raise ValidationError(_("Give a URL such as https://host/v1, with no password and no query in it."))
    if urlsplit(url).path.rstrip("/").endswith(("/chat/completions", "/embeddings", "/rerank")):
        raise ValidationError(_("Give only the start of the URL, such as https://host/v1. AskData adds the rest."))


class ModelEndpoint(Keyed):
    name = models.SlugField(_("name"), max_length=100, unique=True, allow_unicode=True)
    url = models.CharField(
        "URL",
        max_length=500,
        validators=[validate_base_url],
        help_text=_("The base URL of an OpenAI-compatible API, such as http://localhost:11434/v1."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("model endpoint")
        verbose_name_plural = _("model endpoints")

    def __str__(self) -> str:
        return self.name


def _price(label: StrOrPromise) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(label, max_digits=12, decimal_places=4, default=0, validators=[MinValueValidator(0)])


class ModelRoute(models.Model):
    role = models.CharField(_("role"), max_length=20, choices=ROLES)
    is_fallback = models.BooleanField(
        _("fallback"), default=False, help_text=_("Used only when the role's first model is not available.")
    )
    endpoint = models.ForeignKey(ModelEndpoint, models.PROTECT, related_name="routes", verbose_name=_("endpoint"))
    model = models.CharField(_("model"), max_length=200, help_text=_("The name that the endpoint knows it by."))
    temperature = models.FloatField(
        _("temperature"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(2)],
        help_text=_("Left empty, it is 0.1 for dispatch, 0.4 for analysis and 0 for the rest."),
    )
    context_limit = models.PositiveIntegerField(
        _("context limit (tokens)"), default=_USUAL.context_limit, help_text=_("The prompt and the reply together.")
    )
    reply_limit = models.PositiveIntegerField(
        _("reply limit (tokens)"),
        default=_USUAL.reply_limit,
        validators=[MinValueValidator(1)],
        help_text=_("A model's reasoning counts as part of its reply."),
    )
    timeout = models.FloatField(
        _("time limit (s)"),
        default=_USUAL.timeout,
        validators=[MinValueValidator(1), MaxValueValidator(600)],
        help_text=_("For one call, with all its retries."),
    )
    input_price = _price(_("price of a million input tokens"))
    output_price = _price(_("price of a million output tokens"))

    response_format = models.CharField(
        _("structured replies"),
        max_length=20,
        blank=True,
        default=_USUAL.features.response_format,
        choices=[("json_schema", "JSON Schema"), ("json_object", _("JSON mode")), ("", _("Only through the prompt"))],
    )
    reply_limit_field = models.CharField(
        _("parameter for the reply limit"),
        max_length=30,
        blank=True,
        default=_USUAL.features.reply_limit_field,
        choices=[("max_tokens", "max_tokens"), ("max_completion_tokens", "max_completion_tokens"), ("", _("Not sent"))],
    )
    takes_temperature = models.BooleanField(_("takes a temperature"), default=True)
    streams = models.BooleanField(_("streams its replies"), default=True)
    streams_usage = models.BooleanField(_("counts tokens in a stream"), default=True)
    batch_size = models.PositiveSmallIntegerField(
        _("texts in one embedding request"), default=_USUAL.features.batch_size, validators=[MinValueValidator(1)]
    )
    tested_at = models.DateTimeField(_("last passed the test"), null=True, editable=False)
    history = HistoricalRecords(excluded_fields=["tested_at"])

    class Meta:
        ordering = ["role", "is_fallback"]
        constraints = [
            models.UniqueConstraint(
                fields=["role", "is_fallback"],
                name="one_route_and_one_fallback",
                violation_error_message=_("A role has one first model and one fallback. Edit the one that exists."),
            )
        ]
        verbose_name = _("model route")
        verbose_name_plural = _("model routes")

    def __str__(self) -> str:
        role = self.get_role_display()
        return gettext("{role} (fallback)").format(role=role) if self.is_fallback else str(role)

    def clean(self) -> None:
        if self.role not in list(Role) or None in (self.context_limit, self.reply_limit):
            return
        if Role(self.role).is_chat and self.context_limit - self.reply_limit < 1000:
            raise ValidationError(_("The context limit must be at least 1,000 tokens more than the reply limit."))
        other = ModelRoute.objects.filter(role=Role.EMBED).exclude(pk=self.pk).exclude(model=self.model)
        if self.role == Role.EMBED and other.filter(is_fallback=not self.is_fallback).exists():
            raise ValidationError(_("Vectors of two models cannot be compared, so a fallback must be the same model."))

    @classmethod
    def described(cls, route: Route) -> dict[str, str]:
        """A route's settings, in the words of the admin's form."""
        described = {}
        for name, value in (
            route.model_dump(exclude={"role", "is_fallback", "features"}) | dict(route.features)
        ).items():
            field = cls._meta.get_field(name)
            assert isinstance(field, models.Field)
            if isinstance(value, Decimal):
                value = f"{value.normalize():f}"  # a release does not keep the zeros of 0.0000
            words = {True: _("Yes"), False: _("No")} if isinstance(value, bool) else dict(field.flatchoices)
            described[str(field.verbose_name)] = "" if value is None else str(words.get(value, value))
        return described

    def as_route(self) -> Route:
        features = Features(**{name: getattr(self, name) for name in Features.model_fields})
        values = {name: getattr(self, name) for name in Route.model_fields if name != "features"}
        return Route(**values | {"endpoint": self.endpoint.name, "features": features})
