"""Reading `ASKDATA_*` variables. A bad value is named, but a URL is never quoted: it may hold a password."""

import os
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

CONNECT_SECONDS = 10


def count(name: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more, not {text!r}.")
    return int(text)


def url(name: str, *schemes: str) -> str:
    """The URL in this variable, or "" where it is not set."""
    text = os.environ.get(name, "").strip()
    try:
        parts = urlsplit(text)
        fits = parts.scheme in schemes and parts.port != 0
    except ValueError:
        fits = False
    if text and not fits:
        raise ImproperlyConfigured(
            f"{name} must be a URL such as {schemes[0]}://host:port, with special characters percent-encoded."
        )
    return text


def model() -> tuple[str, str, str]:
    """The URL, key and model that serve every chat role until the admin routes it."""
    address = url("ASKDATA_MODEL_URL", "https", "http")
    key, name = (os.environ.get(variable, "").strip() for variable in ("ASKDATA_MODEL_KEY", "ASKDATA_MODEL"))
    if address and not name:
        raise ImproperlyConfigured("ASKDATA_MODEL must name the model that ASKDATA_MODEL_URL serves.")
    if not (key.isascii() and key.isprintable()):
        raise ImproperlyConfigured("ASKDATA_MODEL_KEY must be one line of ASCII characters.")
    return address, key, name


def postgresql(name: str) -> dict[str, Any] | None:
    """Django's settings for the PostgreSQL database in this variable."""
    if not (text := url(name, "postgresql", "postgres")):
        return None
    database: dict[str, Any] = environ.Env.db_url_config(text)
    if not database["NAME"]:
        raise ImproperlyConfigured(f"{name} must name a database, as in postgresql://user@host/askdata.")
    database.setdefault("OPTIONS", {}).setdefault("connect_timeout", CONNECT_SECONDS)
    return database
