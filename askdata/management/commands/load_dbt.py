from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from metadata.lineage.dbt import load_artifacts
from metadata.sources import get_source
from metadata.uploads.files import check_size


class Command(HomeCommand):
    help = "Read column lineage and tasks from dbt's manifest.json, and their runs from run_results.json."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("files", type=Path, nargs="+", help="target/manifest.json, target/run_results.json or both")

    def handle(self, *args: Any, source: str, files: list[Path], **options: Any) -> None:
        for file in files:
            check_size(file)
        self.stdout.write("\n".join(load_artifacts(get_source(source), [file.read_bytes() for file in files])))
