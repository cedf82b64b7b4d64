from argparse import ArgumentParser
from typing import Any

from askdata.management.base import HomeCommand
from metadata.sources import get_source
from metrics.bundle.loading import dump_bundle


class Command(HomeCommand):
    help = "Print a source's draft definitions, and its access, as YAML that load_bundle reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")

    def handle(self, *args: Any, source: str, **options: Any) -> None:
        self.write_utf8(dump_bundle(get_source(source)))
