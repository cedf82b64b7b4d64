from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from askdata.upkeep import refresh_source
from metadata.language import gettext as _
from metadata.language import listed
from metadata.models import Source
from metadata.notes import masked_columns
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metadata.sources import add_source, check_connection, get_source
from metadata.uploads.loading import add_file_source, load_tables, plans_for
from metadata.uploads.sheets import read_sheets
from metadata.uploads.spellings import ColumnType
from metadata.uploads.warehouse import check_columns


class Command(HomeCommand):
    help = "Connect a database or load a CSV or Excel file, take a snapshot of its schema and profile its tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "url",
            help="mysql://, clickhouse://, postgresql://, sqlite:////abs/path, duckdb:////abs/path, or a file's path",
        )
        parser.add_argument("--time-zone", default="", help="such as Asia/Shanghai; the default is this machine's")
        parser.add_argument("--replace", action="store_true", help="load the file into a source made from files")
        parser.add_argument("--encoding", default="", help="of a CSV file, such as gb18030; by default it is detected")
        parser.add_argument(
            "--type", action="append", default=[], type=column_type, metavar="COLUMN=TYPE", help=", ".join(ColumnType)
        )

    def handle(self, *args: Any, name: str, url: str, **options: Any) -> None:
        # What may be a mistyped URL is not taken for a path, since messages quote paths and a URL holds a password.
        if "://" in url or (":" in url[2:] and not Path(url).exists()):
            source = add_source(name, url, time_zone=options["time_zone"])
        else:
            source = self._from_file(name, Path(url).expanduser(), options)
        added = _("Updated the source {name}. Tables: {count}.")
        added = added if options["replace"] else _("Added the source {name}. Tables: {count}.")
        self.stdout.write(added.format(name=source, count=len(catalog_of(source).tables)))
        if masked := sorted(f"{table}.{name}" for table, names in masked_columns(source).items() for name in names):
            note = _("Columns that look sensitive, masked until an owner decides otherwise: {count} ({columns}).")
            columns = masked if len(masked) <= 10 else [*masked[:10], "…"]
            self.stdout.write(note.format(count=len(masked), columns=listed(columns)))
        with suppress(Refusal):  # the source has been added, whatever this second look meets
            for warning in check_connection(source).warnings:
                self.stderr.write(warning, self.style.WARNING)

    def _from_file(self, name: str, path: Path, options: dict[str, Any]) -> Source:
        source, types = get_source(name) if options["replace"] else None, dict(options["type"])
        plans = plans_for(read_sheets(path, options["encoding"]), path.name, source, types)
        check_columns(plans, types)
        if source:
            loaded = load_tables(source, plans)
            refresh_source(source)
        else:
            source, loaded = add_file_source(name, plans, options["time_zone"])
        self.stdout.write(str(loaded))
        return source


def column_type(text: str) -> tuple[str, ColumnType]:
    name, _equals, kind = text.rpartition("=")
    return name, ColumnType(kind)
