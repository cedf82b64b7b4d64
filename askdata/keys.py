"""Every process of one database needs the same keys. With others it would store what the rest cannot read."""

from django.conf import settings
from django.core.management import CommandError
from django.utils.crypto import salted_hmac

from askdata.models import KeyDigest
from metadata.language import gettext as _
from metadata.language import listed


def require_known_keys() -> None:
    """The first process to use a database says what its keys are."""
    if differing := _differing():
        message = _(
            "This process has other keys than its database is used with: {names}. Set the same ones as for the other "
            "processes; generated keys are the files secret_key and encryption_key in the first one's home folder. "
            "If a key was lost or changed on purpose, stop every process and run `askdata accept_keys`."
        )
        raise CommandError(message.format(names=listed(differing)))


def accept_keys() -> list[str]:
    """Make this process's keys the database's, and name those that were not."""
    digests, differing = key_digests(), _differing()
    for name in differing:
        KeyDigest(name, digests[name]).save()
    return differing


def _differing() -> list[str]:
    return [
        name
        for name, digest in key_digests().items()
        if KeyDigest.objects.get_or_create(setting=name, defaults={"digest": digest})[0].digest != digest
    ]


def key_digests() -> dict[str, str]:
    keys = {"ASKDATA_SECRET_KEY": settings.SECRET_KEY, "ASKDATA_ENCRYPTION_KEY": settings.ASKDATA_ENCRYPTION_KEY}
    # Salted, because the plain hash of the encryption key is the cipher's key.
    return {name: salted_hmac("askdata.keys", name, key, algorithm="sha256").hexdigest() for name, key in keys.items()}
