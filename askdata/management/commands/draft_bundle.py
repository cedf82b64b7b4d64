from argparse import ArgumentParser
from typing import Any

from agents.curating.naming import with_model_names
from agents.gateway import Gateway
from agents.releases.current import published
from askdata.management.base import HomeCommand
from metadata.sources import get_source
from metrics.bundle.reading import FORMAT, Bundle
from metrics.bundle.writing import write_bundle
from metrics.drafting.merging import chosen_part, merged
from metrics.drafts import draft_definitions
from metrics.proposals import propose, suggested


class Command(HomeCommand):
    help = "Print a source's definitions as YAML, with drafts for the tables that have none. Nothing is saved."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("--tables", nargs="+", default=[], metavar="PATTERN", help="such as 'dwd_*' 'dim_*'")
        parser.add_argument("--no-model", action="store_true", help="ask no model for names, even if one is set up")

    def handle(self, *args: Any, **options: Any) -> None:
        source, release = get_source(options["source"]), published()
        draft, own = propose(source, options["tables"]), draft_definitions(source)
        if not options["no_model"]:
            draft = with_model_names(draft, own, Gateway(None, release), release)
        for note in draft.notes:
            self.stderr.write(note, self.style.WARNING)
        # Loading a bundle replaces all of a source's definitions, so the owners' own are printed too.
        definitions = merged(own, chosen_part(draft.definitions, suggested(draft.definitions)))
        self.write_utf8(write_bundle(Bundle(format=FORMAT, **dict(definitions))))
