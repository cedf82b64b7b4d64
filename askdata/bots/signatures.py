"""Signatures in the Standard Webhooks scheme: HMAC-SHA256 over a message's id, its time and its body."""

import base64
import hmac
import re
import time
from collections.abc import Mapping

from django.views.decorators.debug import sensitive_variables

from metadata.language import gettext as _
from metadata.problems import Code, refuse

REPLAY_WINDOW_SECONDS = 300
SHORTEST_KEY = 24


@sensitive_variables()
def key_of(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if len(key) < SHORTEST_KEY:
        raise refuse(
            Code.INVALID,
            _("A webhook's secret is at least {count} random bytes in base64.").format(count=SHORTEST_KEY),
            _("Make one with: openssl rand -base64 32"),
        )
    return key


@sensitive_variables()
def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signature = _signature(secret, message_id, timestamp, body)
    return {"webhook-id": message_id, "webhook-timestamp": timestamp, "webhook-signature": signature}


@sensitive_variables()
def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Several signatures may be given, as while a secret is being replaced."""
    message_id, timestamp = headers.get("webhook-id", ""), headers.get("webhook-timestamp", "")
    if not re.fullmatch(r"[0-9]{1,12}", timestamp) or abs(time.time() - int(timestamp)) > REPLAY_WINDOW_SECONDS:
        return False
    right = _signature(secret, message_id, timestamp, body).encode()
    return any(hmac.compare_digest(right, given.encode()) for given in headers.get("webhook-signature", "").split())


@sensitive_variables()
def _signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    digest = hmac.digest(key_of(secret), f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"
