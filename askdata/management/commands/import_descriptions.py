from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from metadata.dbt import open_manifest
from metadata.descriptions import import_descriptions
from metadata.sources import get_source


class Command(HomeCommand):
    help = "Take the descriptions of a source's tables and columns from a dbt manifest."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("manifest", type=Path, help="such as target/manifest.json")
        parser.add_argument("--overwrite", action="store_true", help="also replace descriptions that are already there")

    def handle(self, *args: Any, source: str, manifest: Path, overwrite: bool, **options: Any) -> None:
        self.stdout.write(str(import_descriptions(get_source(source), open_manifest(manifest), overwrite=overwrite)))
