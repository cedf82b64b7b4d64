from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from askdata.keys import accept_keys
from askdata.management.base import migrate
from metadata.language import gettext as _
from metadata.models import Source
from metadata.uploads.loading import point_at


class Command(BaseCommand):
    help = "Use the database with this process's keys from now on, after one was lost or changed."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        outcomes = {
            "ASKDATA_SECRET_KEY": _("The new secret key is in use. Everyone has to sign in again."),
            "ASKDATA_ENCRYPTION_KEY": _(
                "The new encryption key is in use. Enter the sources' URLs and all stored keys again in the admin."
            ),
        }
        told = [outcomes[name] for name in accept_keys()]
        for source in Source.objects.filter(is_managed=True):
            point_at(source, Path(source.address))
        self.stdout.write("\n".join(told) or _("The database already uses these keys."))
