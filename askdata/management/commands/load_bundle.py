from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from evaluation.publishing import publish_bundle
from metadata.language import gettext as _
from metrics.access import outdated_grants_warning
from metrics.bundle.loading import open_bundle, save_bundle


class Command(HomeCommand):
    help = "Replace a source's draft definitions, and its access, with those in a YAML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--publish", action="store_true", help="Also publish them, or else change nothing.")

    def handle(self, *args: Any, file: Path, publish: bool, **options: Any) -> None:
        bundle = open_bundle(file)
        changes, publication = publish_bundle(bundle) if publish else (save_bundle(bundle), None)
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
        elif publication.is_new:
            self.stdout.write(_("Published release {number}.").format(number=publication.number))
        else:
            self.stdout.write(_("Release {number} already holds these definitions.").format(number=publication.number))
