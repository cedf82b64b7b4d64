from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from metadata.language import gettext as _
from metadata.snapshots import catalog_of
from metadata.sources import get_source
from metrics.drafts import draft_definitions
from metrics.sheets.exchange import apply_import, fingerprint
from metrics.sheets.importing import dry_run


class Command(HomeCommand):
    help = "Show what an Excel or CSV file of calibers or terms would change, and with --apply save that as drafts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("file", type=Path)
        parser.add_argument("--apply", action="store_true")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        source = get_source(options["source"])
        own = draft_definitions(source)
        run = dry_run(file, own, catalog_of(source))
        for difference in run.differences:
            self.stdout.write(str(difference))
        if not run.differences:
            self.stdout.write(_("The file changes nothing."))
        elif options["apply"]:
            apply_import(source, run.definitions, fingerprint(own), file.name)
            self.stdout.write(_("The changes are saved as drafts."))
        else:
            self.stdout.write(_("Nothing was saved. Add --apply to save these changes."))
