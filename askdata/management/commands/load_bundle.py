from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from askdata.management.base import HomeCommand
from askdata.management.rulings import add_ruling_arguments, ruling_from
from evaluation.publishing import publish_bundle
from metadata.language import gettext as _
from metrics.access import outdated_grants_warning
from metrics.bundle.loading import open_bundle, save_bundle


class Command(HomeCommand):
    help = "Replace a source's draft definitions, and its access, with those in a YAML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--publish", action="store_true", help="Also publish them, or else change nothing.")
        add_ruling_arguments(parser)

    def handle(self, *args: Any, file: Path, publish: bool, **options: Any) -> None:
        if (ruling := ruling_from(options)) and not publish:
            raise CommandError(_("--accept and --override go with --publish."))
        bundle = open_bundle(file)
        changes, publication = publish_bundle(bundle, ruling) if publish else (save_bundle(bundle), None)
        message = _("Definitions of {source}: {added} added, {changed} changed, {removed} removed.")
        self.stdout.write(message.format(source=bundle.source.name, **vars(changes)))
        if bundle.content.access is None:
            self.stdout.write(_("The bundle has no access section, so access is as it was."))
            if warning := outdated_grants_warning(bundle.source):
                self.stdout.write(warning, self.style.WARNING)
        if publication is None:
            self.stdout.write(
                _("Drafts answer no questions until they are published: add --publish, or use the admin.")
            )
        else:
            self.stdout.write(str(publication))
