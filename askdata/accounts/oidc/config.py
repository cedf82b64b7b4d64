"""The `ASKDATA_OIDC_*` variables."""

import os
from dataclasses import dataclass, field
from typing import Self, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from pydantic import TypeAdapter, ValidationError

from askdata import environment

LOOPBACK = ("127.0.0.1", "localhost", "::1")
Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Config:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: list[str]
    username_claim: str
    groups_claim: str
    required_group: str
    groups: dict[str, list[str]]  # a provider's group, and the AskData groups that it gives
    attributes: dict[str, str]  # an attribute, and the claim that fills it
    session_hours: int

    @classmethod
    def from_environment(cls) -> Self | None:
        issuer, client_id = environment.url("ASKDATA_OIDC_ISSUER", "https", "http"), _text("ASKDATA_OIDC_CLIENT_ID")
        if not issuer and not client_id:
            return None
        if not issuer or not client_id:
            raise ImproperlyConfigured("ASKDATA_OIDC_ISSUER and ASKDATA_OIDC_CLIENT_ID must be set together.")
        if urlsplit(issuer).scheme != "https" and urlsplit(issuer).hostname not in LOOPBACK:
            raise ImproperlyConfigured("ASKDATA_OIDC_ISSUER must be an https:// URL, unless it is on loopback.")
        groups = _mapping("ASKDATA_OIDC_GROUPS", dict[str, str | list[str]], '{"bi-team": ["data_owner", "sales"]}')
        return cls(
            issuer=issuer.rstrip("/"),
            client_id=client_id,
            client_secret=environment.text_or_file("ASKDATA_OIDC_CLIENT_SECRET"),
            name=_text("ASKDATA_OIDC_NAME"),
            scopes=["openid", *(_text("ASKDATA_OIDC_SCOPES") or "profile email").replace(",", " ").split()],
            username_claim=_text("ASKDATA_OIDC_USERNAME_CLAIM") or "preferred_username",
            groups_claim=_text("ASKDATA_OIDC_GROUPS_CLAIM") or "groups",
            required_group=_text("ASKDATA_OIDC_REQUIRED_GROUP"),
            groups={theirs: [ours] if isinstance(ours, str) else ours for theirs, ours in groups.items()},
            attributes=_mapping("ASKDATA_OIDC_ATTRIBUTES", dict[str, str], '{"home_region": "region"}'),
            session_hours=environment.count("ASKDATA_OIDC_SESSION_HOURS", 10, least=1),
        )


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _mapping(name: str, shape: type[Shape], example: str) -> Shape:
    try:
        return TypeAdapter(shape).validate_json(_text(name) or "{}")
    except ValidationError:
        raise ImproperlyConfigured(f"{name} must be a JSON object such as {example}.") from None
