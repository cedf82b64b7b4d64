from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from metadata.lineage.files import scripts_in
from metadata.lineage.loading import load_scripts
from metadata.sources import get_source


class Command(HomeCommand):
    help = "Read column lineage from a folder of ETL scripts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("folder", type=Path, help="or one file")
        parser.add_argument("--dialect", default="", help="such as hive or spark; the default is the source's own")
        parser.add_argument("--prune", action="store_true", help="forget the scripts that are not in the folder")

    def handle(self, *args: Any, source: str, folder: Path, dialect: str, prune: bool, **options: Any) -> None:
        loaded = load_scripts(get_source(source), scripts_in(folder, dialect), prune=prune)
        self.stdout.write("\n".join(loaded.lines()))
