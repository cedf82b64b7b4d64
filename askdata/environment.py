"""Reading `ASKDATA_*` variables. A bad value is named, but a URL is never quoted: it may hold a password."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

# With these, libpq gives up on a host that has vanished within half a minute. The system would take hours.
TIME_LIMITS = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 25_000}
SHORTEST_KEY = 50  # what `check --deploy` asks for


def count(name: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more, not {text!r}.")
    return int(text)


def choice(name: str, default: str, *others: str) -> str:
    text = os.environ.get(name, "").strip().lower() or default
    if text not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join((default, *others))}, not {text!r}.")
    return text


def text_or_file(name: str) -> str:
    """The variable's value, or else the content of the file that NAME_FILE names."""
    text, file = (os.environ.get(variable, "").strip() for variable in (name, f"{name}_FILE"))
    if text and file:
        raise ImproperlyConfigured(f"Set {name} or {name}_FILE, not both.")
    if not file:
        return text
    try:
        content = Path(file).read_text(encoding="utf-8").strip()
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not text"
        raise ImproperlyConfigured(f"The file in {name}_FILE cannot be read: {cause}.") from None
    if not content:
        raise ImproperlyConfigured(f"The file in {name}_FILE is empty.")
    return content


def secret(name: str) -> str:
    key = text_or_file(name)
    if 0 < len(key) < SHORTEST_KEY:
        raise ImproperlyConfigured(f"{name} needs {SHORTEST_KEY} characters or more. `openssl rand -hex 32` makes one.")
    return key


def url(name: str, *schemes: str) -> str:
    """The URL in this variable, or "" where it is not set."""
    text = text_or_file(name)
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


def networks(name: str) -> list[str]:
    """The addresses and networks in this variable, which has commas between them."""
    try:
        return [str(ip_network(part.strip())) for part in os.environ.get(name, "").split(",") if part.strip()]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks such as 10.0.0.0/24: {error}.") from None


def model() -> tuple[str, str, str]:
    """The URL, key and model that serve every chat role until the admin routes it."""
    address = url("ASKDATA_MODEL_URL", "https", "http")
    key, name = text_or_file("ASKDATA_MODEL_KEY"), os.environ.get("ASKDATA_MODEL", "").strip()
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
    database["OPTIONS"] = TIME_LIMITS | database.get("OPTIONS", {})
    return database
