from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from askdata.management.base import HomeCommand
from evaluation.cases.loading import save_cases
from evaluation.cases.reading import read_cases
from metadata.language import gettext as _
from metadata.sources import get_source


class Command(HomeCommand):
    help = "Add the golden cases in a JSONL, Excel or CSV file to a source, and update those that it already has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--source", required=True, metavar="NAME")

    def handle(self, *args: Any, file: Path, source: str, **options: Any) -> None:
        loaded = save_cases(get_source(source), read_cases(file))
        message = _("Cases of {source}: {added} added, {changed} changed, {unchanged} unchanged.")
        self.stdout.write(message.format(source=source, **asdict(loaded)))
