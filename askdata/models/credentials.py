"""Random keys that stand for a user. Only their hashes are stored."""

import hashlib
import secrets
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from typing import Self, cast

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.tools import Scope
from metadata.access.withholding import withholding_rows
from metadata.compiled import compiled
from metadata.language import gettext
from metadata.problems import Code, refuse

PREFIX = "askdata_"  # lets logs and secret scanners recognise a key
HINT_LENGTH = len(PREFIX) + 4
NAME_LENGTH = 100
USE_NOTED_EVERY = timedelta(minutes=5)  # so that a request seldom writes


class State(models.TextChoices):
    ACTIVE = "active", _("In force")
    EXPIRED = "expired", _("Expired")
    REVOKED = "revoked", _("Revoked")
    DEACTIVATED = "user_deactivated", _("User deactivated")


class Credential(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, verbose_name=_("user"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField(_("starts with"), max_length=HINT_LENGTH, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.hint}…"

    @classmethod
    def issue(cls, user: User, lifetime: timedelta | None = None, **fields: bool | str) -> str:
        """A new key. It cannot be read again."""
        key = PREFIX + secrets.token_urlsafe(32)
        expires_at = None if lifetime is None else timezone.now() + lifetime
        cls(user=user, digest=_digest(key), hint=key[:HINT_LENGTH], expires_at=expires_at, **fields).save()
        return key

    @classmethod
    def find(cls, key: str) -> Self | None:
        """The credential of this key, if it is in force and its user is active."""
        found = cls._stored(key)
        return found if found and found.state is State.ACTIVE else None

    @classmethod
    def _stored(cls, key: str) -> Self | None:
        for found in _with_digest(cls, _digest(key)):
            if users := _user(found.user_id):
                found.user = users[0]
                return cast(Self, found)
        return None

    @property
    def state(self) -> State:
        if self.expires_at and self.expires_at <= timezone.now():
            return State.EXPIRED
        return State.ACTIVE if self.user.is_active else State.DEACTIVATED


class ApiToken(Credential):
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True, help_text=_("What the token is for."))
    last_used_at = models.DateTimeField(_("last used"), null=True, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)
    may_explore = models.BooleanField(
        _("metadata scope"), default=True, help_text=_("Read schemas, definitions, lineage, tasks and documents.")
    )
    may_query = models.BooleanField(
        _("query scope"), default=True, help_text=_("Ask questions and run queries, and so read the warehouse's rows.")
    )

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    @classmethod
    def authenticate(cls, key: str) -> Self:
        """The token of this key, or a refusal that tells its holder why it no longer works."""
        token = cls._stored(key.strip())
        if token is None:
            raise refuse(Code.UNAUTHENTICATED, gettext("The token is unknown, expired or revoked."))
        if token.state is not State.ACTIVE:
            reasons = {
                State.EXPIRED: gettext("The token has expired. Ask your administrator for a new one."),
                State.REVOKED: gettext("The token was revoked. Ask your administrator for a new one."),
                State.DEACTIVATED: gettext("The token's user is deactivated."),
            }
            raise refuse(Code.UNAUTHENTICATED, reasons[token.state])
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > USE_NOTED_EVERY:
            cls._default_manager.filter(pk=token.pk).update(last_used_at=now)
        return token

    @staticmethod
    def revoke(tokens: "models.QuerySet[ApiToken]") -> int:
        """Ends these tokens for good, and says how many were not revoked before."""
        return tokens.filter(revoked_at=None).update(revoked_at=timezone.now())

    @property
    def state(self) -> State:
        return State.REVOKED if self.revoked_at else super().state

    def has(self, scope: Scope) -> bool:
        return self.may_query if scope is Scope.QUERY else self.may_explore

    def used_for(self, *scopes: Scope) -> AbstractContextManager[None]:
        """Refuses work that needs a scope which the token lacks. Without `query`, the work inside gets no rows."""
        for scope in scopes:
            if not self.has(scope):
                raise refuse(Code.PERM_DENIED, gettext("This token lacks the {scope} scope.").format(scope=scope))
        return nullcontext() if self.may_query else withholding_rows()


class SignInLink(Credential):
    class Meta:
        verbose_name = _("sign-in link")
        verbose_name_plural = _("sign-in links")
        default_permissions = ()


@compiled
def _with_digest(kind: type[Credential], digest: str) -> "models.QuerySet[Credential]":
    return kind._default_manager.filter(digest=digest)


@compiled
def _user(pk: int) -> "models.QuerySet[User]":
    return User.objects.filter(pk=pk)


def _digest(key: str) -> str:
    # A key holds 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
