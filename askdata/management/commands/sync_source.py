from argparse import ArgumentParser
from typing import Any

from askdata.management.base import HomeCommand
from askdata.upkeep import refresh_source
from metadata.sources import get_source

SIGNS = {"added": "+", "dropped": "-", "changed": "~"}
MOST_LINES = 50


class Command(HomeCommand):
    help = "Read a source's schema and profiles again, and check the published definitions against them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, **options: Any) -> None:
        refreshed = refresh_source(get_source(options["name"]))
        self.stdout.write(str(refreshed))
        for change in refreshed.changes[:MOST_LINES]:
            self.stdout.write(f"{SIGNS[change.what]} {change.table}.{change.column}".removesuffix("."))
