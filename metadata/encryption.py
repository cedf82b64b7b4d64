"""Encryption at rest, for credentials and for results that are kept."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

from metadata.language import gettext as _
from metadata.problems import Code, refuse


def encrypt(plain: bytes) -> str:
    return _cipher().encrypt(plain).decode()


def decrypt(token: str) -> bytes:
    try:
        return _cipher().decrypt(token)
    except InvalidToken:
        raise refuse(
            Code.SOURCE_UNAVAILABLE,
            _("The stored credentials cannot be read, because the encryption key has changed."),
            _("Restore the encryption key, or enter the source's URL again."),
        ) from None


def _cipher() -> Fernet:
    # The key is long and random, so one hash is enough to bring it to Fernet's size.
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(settings.ASKDATA_ENCRYPTION_KEY.encode()).digest()))
