"""A URL with a secret that is sent there, and nowhere else."""

import json
from urllib.parse import urlsplit

from django.db import models
from django.views.decorators.debug import sensitive_variables

from metadata.encryption import decrypt, encrypt
from metadata.problems import Refusal


class Keyed(models.Model):
    url: "models.CharField[str, str]"
    encrypted_key = models.TextField(editable=False, blank=True)

    class Meta:
        abstract = True

    @sensitive_variables()
    def store_key(self, key: str) -> None:
        """The key is sealed together with the URL, so no later edit can send it elsewhere."""
        self.encrypted_key = encrypt(json.dumps([self.url, key]).encode()) if key else ""

    @sensitive_variables()
    def reveal_key(self) -> str | None:
        """None when it has to be entered again: the URL has changed, or the encryption key has."""
        if not self.encrypted_key:
            return ""
        try:
            url, key = json.loads(decrypt(self.encrypted_key))
        except Refusal:
            return None
        return key if url == self.url else None


def is_plain_url(url: str) -> bool:
    """HTTP or HTTPS, with no place in it for a secret."""
    try:
        parts = urlsplit(url)
        fits = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(fits) and not ("@" in parts.netloc or parts.query or parts.fragment or " " in url)
