from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import Group
from django.core.management import CommandError

from agents.documents.access import Readers
from agents.documents.embedding import embed_documents
from agents.documents.folders import open_folder
from agents.documents.loading import load_folder
from askdata.accounts.users import ensure_group, get_user
from askdata.management.base import HomeCommand
from metadata.language import gettext as _
from metadata.problems import Refusal, did_you_mean


class Command(HomeCommand):
    help = "Add or update the Markdown, text, Word and PDF documents in a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="or one file")
        readers = parser.add_mutually_exclusive_group()
        readers.add_argument("--group", action="append", default=[], help="may read them, and no other; repeatable")
        readers.add_argument("--everyone", action="store_true", help="everyone who can sign in may read them")
        parser.add_argument("--owner", action="append", default=[], help="a user who manages them; repeatable")
        parser.add_argument("--prune", action="store_true", help="remove the documents whose files are gone")

    def handle(
        self, *args: Any, folder: Path, group: list[str], everyone: bool, owner: list[str], prune: bool, **options: Any
    ) -> None:
        found, owners = open_folder(folder), [get_user(name) for name in owner]
        readers = Readers([self.group(name) for name in group], everyone) if group or everyone else None
        report = load_folder(found, readers, owners, prune=prune)
        self.write_utf8("\n".join([*map(str, report.news), *report.summary]))
        if report.all_failed:
            raise CommandError(_("No document could be loaded."))
        from agents.documents.index import current_index  # NumPy is slow to import

        current_index()  # now, so that no question waits for it
        try:
            embed_documents()
        except Refusal as refusal:
            self.stderr.write(
                _("For now the new passages are found by their words only. {cause}").format(cause=refusal)
            )

    def group(self, name: str) -> Group:
        known = list(Group.objects.values_list("name", flat=True))
        group = ensure_group(name)
        if name not in known:
            message = _("The group {name} is new, and has no members yet.").format(name=name)
            self.stderr.write(f"{message} {did_you_mean(name, known)}".strip())
        return group
