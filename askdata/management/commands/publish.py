from argparse import ArgumentParser
from typing import Any

from askdata.management.base import HomeCommand
from askdata.management.rulings import add_ruling_arguments, ruling_from
from evaluation.publishing import publish_pending
from metadata.language import gettext as _
from metadata.sources import get_source


class Command(HomeCommand):
    help = "Run the golden cases on the pending changes, and publish them unless a case gets worse."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--source", action="append", default=[], metavar="NAME", help="Only this source's changes.")
        parser.add_argument("--note", default="", help="Kept with the release.")
        add_ruling_arguments(parser)

    def handle(self, *args: Any, source: list[str], note: str, **options: Any) -> None:
        publication = publish_pending(list(map(get_source, source)), note=note, ruling=ruling_from(options))
        self.stdout.write(str(publication) if publication.number else _("There is nothing to publish."))
