from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from askdata.management.base import HomeCommand
from metadata.language import gettext as _
from metadata.sources import get_source
from metrics.sheets.exchange import export_sheet
from metrics.sheets.layouts import LAYOUTS


class Command(HomeCommand):
    help = "Write a source's draft calibers or glossary to an Excel or CSV file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("kind", choices=list(LAYOUTS))
        parser.add_argument("file", type=Path, help="Excel if it ends in .xlsx, and otherwise CSV")

    def handle(self, *args: Any, source: str, kind: str, file: Path, **options: Any) -> None:
        content = export_sheet(get_source(source), kind, as_excel=file.suffix.lower() == ".xlsx")
        try:
            file.write_bytes(content)
        except OSError as error:
            message = _("The file {path} cannot be written: {reason}.")
            raise CommandError(message.format(path=file, reason=error.strerror)) from None
