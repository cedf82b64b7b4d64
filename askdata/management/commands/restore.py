import logging
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.backups.restoring import restore
from askdata.management.base import PlainCommand
from metadata.language import gettext as _


class Command(PlainCommand):
    help = "Load a backup into an empty home, with the embedded database or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="An archive that `askdata backup` wrote.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        logging.getLogger("psycopg").setLevel(logging.ERROR)  # it would echo each row that we refuse by name
        manifest = restore(file)
        said = _("Restored the backup of {time:%Y-%m-%d %H:%M} UTC. Rows: {rows:,}; files: {files:,}.")
        self.stdout.write(said.format(time=manifest.made_at, rows=manifest.rows, files=len(manifest.files)))
