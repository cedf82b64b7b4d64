"""Bots and identities. Whoever may change either can ask as any user, so only administrators may."""

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from agents.admin.keys import KeyForm
from agents.models.keys import is_plain_url
from askdata.admin.people import ChangedByAdministrators
from askdata.bots.interface import platform_of
from askdata.models import Bot, Identity
from metadata.problems import Refusal


class BotForm(forms.ModelForm[Bot]):
    secret = deepcopy(KeyForm.base_fields["key"])
    secret.label = _("Secret")

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if url and not is_plain_url(url):
            raise forms.ValidationError(_("Give an http or https URL, with no password and no query in it."))
        return url

    @sensitive_variables()
    def clean(self) -> None:
        super().clean()
        data, bot = self.cleaned_data, self.instance
        if self.errors:
            return
        if not (data["secret"] or bot.pk):
            raise forms.ValidationError({"secret": self.fields["secret"].error_messages["required"]})
        bot.kind, bot.url, bot.app_id = data.get("kind", bot.kind), data["url"], data["app_id"]
        try:
            secret = data["secret"] or bot.reveal_secret()
            platform_of(bot).check(bot, secret)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        bot.store_key(secret)


@admin.register(Bot)
class BotAdmin(ChangedByAdministrators):
    form = BotForm
    list_display = ["name", "kind", "address", "reviews_group_replies", "is_enabled"]
    fields = ["name", "kind", "url", "app_id", "secret", "reviews_group_replies", "is_enabled"]

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser

    def get_readonly_fields(self, request: HttpRequest, obj: Bot | None = None) -> list[str]:
        return ["kind"] if obj else []  # a sender's ID means something on one platform only

    @method_decorator(sensitive_post_parameters("secret"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().changeform_view(request, *args, **kwargs)

    @admin.display(description=_("takes messages at"))
    def address(self, bot: Bot) -> str | None:
        return reverse("bot-message", args=[bot.name]) if bot.kind == Bot.Kind.WEBHOOK else None


@admin.register(Identity)
class IdentityAdmin(ChangedByAdministrators):
    list_display = ["sender", "name", "bot", "user", "last_seen"]
    list_filter = [("user", admin.EmptyFieldListFilter), "bot"]
    list_select_related = ["bot", "user"]
    search_fields = ["sender", "name", "user__username"]
    fields = ["bot", "sender", "name", "user", "last_seen"]
    readonly_fields = ["name", "last_seen"]
    autocomplete_fields = ["user"]
