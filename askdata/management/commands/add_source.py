from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from askdata.management.base import HomeCommand
from metadata.language import gettext as _
from metadata.language import listed
from metadata.notes import masked_columns
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metadata.sources import add_source, check_connection


class Command(HomeCommand):
    help = "Connect a database, take a snapshot of its schema and profile its tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "url", help="mysql://, clickhouse://, postgresql://, sqlite:////abs/path or duckdb:////abs/path"
        )
        parser.add_argument("--time-zone", default="", help="such as Asia/Shanghai; the default is this machine's")

    def handle(self, *args: Any, **options: Any) -> None:
        source = add_source(options["name"], options["url"], time_zone=options["time_zone"])
        added = _("Added the source {name}. Tables: {count}.")
        self.stdout.write(added.format(name=source, count=len(catalog_of(source).tables)))
        if masked := sorted(f"{table}.{name}" for table, names in masked_columns(source).items() for name in names):
            note = _("Columns that look sensitive, masked until an owner decides otherwise: {count} ({columns}).")
            columns = masked if len(masked) <= 10 else [*masked[:10], "…"]
            self.stdout.write(note.format(count=len(masked), columns=listed(columns)))
        with suppress(Refusal):  # the source has been added, whatever this second look meets
            for warning in check_connection(source).warnings:
                self.stderr.write(warning, self.style.WARNING)
