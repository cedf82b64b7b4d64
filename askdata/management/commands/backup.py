from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.backups.making import back_up
from askdata.management.base import PlainCommand
from metadata.language import gettext as _


class Command(PlainCommand):
    help = "Write the database, the keys and the uploaded files to one archive. The server can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The archive to write. An earlier backup of this name is replaced.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = back_up(file)
        said = _("Wrote {path}. Rows: {rows:,}; files: {files:,}. It holds the keys, so keep it secret.")
        self.stdout.write(said.format(path=file, rows=manifest.rows, files=len(manifest.files)))
